// What musl writes in assembly for other machines: the entry point and the thread pointer.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void __linux_start(void);
void __wasm_call_ctors(void);
int __main_void(void);

int __argument_count;
char **__arguments;
uintptr_t __only_thread;

int __set_thread_area(void *thread) {
  __only_thread = (uintptr_t)thread;
  return 0;
}

void _start(void) {
  __linux_start();
  __wasm_call_ctors();
  exit(__main_void());
}

// The compiler turns these into single instructions.
void *memcpy(void *restrict to, const void *restrict from, size_t size) { return __builtin_memcpy(to, from, size); }
void *memmove(void *to, const void *from, size_t size) { return __builtin_memmove(to, from, size); }
void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

// The allocator, which is wasi-libc's, reports here. Its callers look only at the null pointer.
int errno;
