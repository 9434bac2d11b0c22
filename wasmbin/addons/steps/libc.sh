# Builds musl for WebAssembly with Linux's own constants and system calls, so that programs configure and behave as on Linux.
# It leaves a sysroot, and cc, a compiler for it. wasi-libc would give them other error numbers, and no processes, modes or time zones.

cp -r "$SOURCES/src/musl" build
cd build || exit

# 32-bit RISC-V has the plainest of Linux's interfaces, and WebAssembly's sizes.
cp -r arch/riscv32 arch/wasm32
rm arch/wasm32/bits/fenv.h
sed -i -E 's/^(#define _(Addr|Reg)) int/\1 long/' arch/wasm32/bits/alltypes.h.in
cp "$RECIPES"/musl/*.h arch/wasm32/
make ARCH=wasm32 prefix="$LIBC/sysroot" install-headers obj/src/internal/version.h

target='--target=wasm32-wasi -U__wasi__ -D__linux__ -D__unix__ -mbulk-memory -mnontrapping-fptoint -msign-ext'
cat >"$LIBC/cc" <<END
#!/bin/sh
exec clang-19 $target --sysroot="$LIBC/sysroot" -Qunused-arguments "\$@"
END
chmod +x "$LIBC/cc"

# Left out: what needs a loader, a second thread or a stack of its own, and what start.c and the allocator replace.
rm -r src/{aio,complex,mq,ipc} src/linux/{sbrk,brk}.c src/string/mem{cpy,move,set}.c src/thread/__{unmapself,set_thread_area}.c
find src/malloc -name '*.c' ! -name reallocarray.c ! -name memalign.c ! -name replaced.c -delete
flags="$target -O2 -w -std=c99 -nostdinc -ffreestanding -fno-strict-aliasing -D_XOPEN_SOURCE=700"
includes=$(printf -- '-I%s ' arch/wasm32 arch/generic obj/src/internal src/include src/internal obj/include include)
printf '%s\n' src/*/*.c | sed 's/c$/o/' | xargs make -s -j"$JOBS" -f /dev/null CC=clang-19 CFLAGS="$flags $includes"

# musl's allocators need mmap.
llvm-ar-19 x "$SOURCES/deb/wasi-libc/usr/lib/wasm32-wasi/libc.a" dlmalloc.o sbrk.o
"$LIBC/cc" -O2 -Wall -Werror -c "$RECIPES"/musl/*.c

lib=$LIBC/sysroot/lib/wasm32-wasi
mkdir -p "$lib"
mv start.o "$lib/crt1.o"
find . -name '*.o' | sort | xargs llvm-ar-19 qcs "$lib/libc.a"
for name in m rt pthread dl util; do
  llvm-ar-19 rc "$lib/lib$name.a"
done
# With these left open, a configure script can link its probes without ../linux.
printf '%s\n' __linux_call __linux_start >"$lib/libc.imports"
cd "$LIBC" || exit
rm -r build
