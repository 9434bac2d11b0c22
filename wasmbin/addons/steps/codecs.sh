# Builds zlib, bzip2 and liblzma into lib and include.

mkdir lib include

# library NAME ARGUMENT... compiles sources into libNAME.a.
library() {
  "$LIBC/cc" -O2 -w -c "${@:2}"
  llvm-ar-19 rcs "lib/lib$1.a" ./*.o
  rm ./*.o
}

zlib=$SOURCES/src/zlib
library z -DHAVE_UNISTD_H "$zlib"/*.c
cp "$zlib"/{zlib,zconf}.h include/

bzip2=$SOURCES/src/bzip2
library bz2 "$bzip2"/{blocksort,huffman,crctable,randtable,compress,decompress,bzlib}.c
cp "$bzip2/bzlib.h" include/

cp -a "$SOURCES/src/xz-utils" xz
cd xz || exit
./configure --host=wasm32-unknown-linux-musl --prefix="$CODECS" --disable-{shared,threads,nls,sandbox,dependency-tracking} \
  CC="$LIBC/cc" CFLAGS=-O2 AR=llvm-ar-19 RANLIB=llvm-ranlib-19
# Debian's patches make the build system look stale.
make -j"$JOBS" -C src/liblzma install ACLOCAL=: AUTOCONF=: AUTOMAKE=: AUTOHEADER=:
cd ..
rm -r xz
