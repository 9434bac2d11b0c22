# Links SQLite's shell, and packs the add-on.

mkdir -p addon/about
# shellcheck disable=SC2046 # one word for each flag
"$LIBC/cc" -O2 $(cat "$SQLITE/flags") -DSQLITE_HAVE_ZLIB -I"$SQLITE" -I"$CODECS/include" -c "$SQLITE/shell.c"
"$LINUX/link" -o addon/sqlite3.wasm shell.o "$SQLITE/libsqlite3.a" "$CODECS/lib/libz.a"

cp -r "$SOURCES"/about/{sqlite3,zlib,musl,wasi-libc} addon/about/
cp "$RECIPES/sqlite3/manifest.json" addon/
go -C "$ROOT" run ./wasmbin/addons/pack "$SQLITE3/addon" "$SQLITE3/sqlite3.zip"
rm -r addon
