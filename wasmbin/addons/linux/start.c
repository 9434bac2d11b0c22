// The start of a program, and the way from musl to the calls.
#include <elf.h>

#include "linux.h"

extern int __argument_count;
extern char **__arguments;
void __init_libc(char **environment, char *name);

static void *must_allocate(size_t size) {
  void *memory = calloc(1, size);
  if (!memory) __builtin_trap();
  return memory;
}

void __linux_start(void) {
  size_t count, size;
  wasi_args_sizes_get(&count, &size);
  __argument_count = count;
  __arguments = must_allocate((count + 1) * sizeof(char *));
  wasi_args_get(__arguments, must_allocate(size + 1));

  // The kernel's auxiliary vector follows the environment.
  const size_t auxiliary[] = {AT_PAGESZ, PAGE, AT_NULL};
  wasi_environ_sizes_get(&count, &size);
  char **environment = must_allocate((count + 1) * sizeof(char *) + sizeof auxiliary);
  wasi_environ_get(environment, must_allocate(size + 1));
  memcpy(environment + count + 1, auxiliary, sizeof auxiliary);

  __init_libc(environment, __arguments[0]);
  count_as_idle(0);
  inherit_signals();
}

long __linux_call(long number, long a, long b, long c, long d, long e, long f) {
  static long (*const groups[])(long, const argument *) = {
      descriptor_call, metadata_call, path_call, time_call, signal_call, memory_call, process_call, socket_call, system_call,
  };
  const argument arguments[] = {{a}, {b}, {c}, {d}, {e}, {f}};
  long result = UNHANDLED;
  for (size_t i = 0; i < sizeof groups / sizeof *groups && result == UNHANDLED; i++) result = groups[i](number, arguments);
  return result;
}
