// Linux's system calls, answered with leash's. musl reaches them through __linux_call.
// As in the kernel, a function returns its result or a negated errno, and leaves errno alone.
#pragma once
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "host.h"

enum { MAX_FILES = 1024, AGENT_ID = 1000, PAGE = 4096, BILLION = 1000000000, FOREVER = -1 };

// TRY returns from the function if a call fails.
#define TRY(call)                     \
  do {                                \
    long failure_ = (call);           \
    if (failure_ < 0) return failure_; \
  } while (0)

// UNHANDLED is what a group of calls answers to a number that is not its own.
#define UNHANDLED (-ENOSYS)

// An argument, as whatever the call takes it for.
typedef union {
  long number;
  void *pointer;
} argument;

static inline int64_t join_halves(const argument *low) { return (uint32_t)low[0].number | (int64_t)low[1].number << 32; }

long descriptor_call(long number, const argument *a);
long path_call(long number, const argument *a);
long memory_call(long number, const argument *a);
long process_call(long number, const argument *a);
long signal_call(long number, const argument *a);
long socket_call(long number, const argument *a);
long system_call(long number, const argument *a);
long time_call(long number, const argument *a);

// errors.c
long from_host(int wasi_error);

// descriptors.c
struct descriptor {
  bool closes_on_exec;
  uint64_t next_entry; // of a folder
};
extern struct descriptor descriptors[MAX_FILES];
long opened(int fd, int flags);
long check_open(int fd);
long transfer(int fd, void *buffer, size_t size, bool writes);

// locks.c
long lock_file(int fd, int operation);
long lock_range(int fd, int command, struct flock *range);

// paths.c
long resolve(int folder, const char *name, char absolute[PATH_MAX]);
long check_access(int folder, const char *name, int wanted, int flags);

// metadata.c
long describe(int folder, const char *name, int flags, struct leash_info *info);
long metadata_call(long number, const argument *a);

// signals.c
void inherit_signals(void);

// time.c
int64_t monotonic_time(void);
int64_t busy_time(void);
int64_t to_nanoseconds(const struct timespec *time);
void count_as_idle(int64_t since);
long pause_for(int64_t nanoseconds);

// processes.c
int own_pid(void);
