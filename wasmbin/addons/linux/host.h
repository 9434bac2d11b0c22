// The calls that leash offers a module with the posix capability. engine/internal/wasi is the other side.
// Each returns 0 or one of WASI's error numbers.
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <sys/uio.h>

#define IMPORT(module, name) __attribute__((import_module(module), import_name(#name)))
#define WASI(name, ...) IMPORT("wasi_snapshot_preview1", name) int wasi_##name(__VA_ARGS__)
#define LEASH(name, ...) IMPORT("leash", name) int leash_##name(__VA_ARGS__)

// A string is passed as its address and its length.
#define TEXT const char *, size_t
#define SIZED(string) string, __builtin_strlen(string)

enum { WASI_APPEND = 1, WASI_DSYNC = 2, WASI_NONBLOCK = 4, WASI_SYNC = 16 };
enum { WASI_RIGHT_READ = 1 << 1, WASI_RIGHT_WRITE = 1 << 6 };
enum { WASI_REALTIME, WASI_MONOTONIC };

struct wasi_fdstat {
  uint8_t type;
  uint16_t flags;
  uint64_t rights, inherited_rights;
};

struct wasi_dirent {
  uint64_t next, inode;
  uint32_t name_size;
  uint8_t type;
};

enum { WASI_EVENT_CLOCK, WASI_EVENT_READ, WASI_EVENT_WRITE };

struct wasi_subscription {
  uint64_t id;
  uint8_t kind;
  _Alignas(8) uint32_t subject; // a clock or a descriptor
  uint64_t timeout, precision;
  uint16_t flags;
};

struct wasi_event {
  uint64_t id;
  uint16_t error;
  uint8_t kind;
  uint64_t bytes;
  uint16_t hung_up;
};

WASI(args_get, char **list, char *text);
WASI(args_sizes_get, size_t *count, size_t *size);
WASI(environ_get, char **list, char *text);
WASI(environ_sizes_get, size_t *count, size_t *size);
WASI(clock_time_get, int clock, int64_t precision, int64_t *time);
WASI(fd_allocate, int fd, int64_t offset, int64_t size);
WASI(fd_close, int fd);
WASI(fd_fdstat_get, int fd, struct wasi_fdstat *);
WASI(fd_fdstat_set_flags, int fd, int flags);
WASI(fd_filestat_set_size, int fd, int64_t size);
WASI(fd_filestat_set_times, int fd, int64_t accessed, int64_t modified, int which);
WASI(fd_pread, int fd, const struct iovec *, size_t count, int64_t offset, size_t *done);
WASI(fd_pwrite, int fd, const struct iovec *, size_t count, int64_t offset, size_t *done);
WASI(fd_read, int fd, const struct iovec *, size_t count, size_t *done);
WASI(fd_readdir, int fd, void *buffer, size_t size, uint64_t cookie, size_t *used);
WASI(fd_seek, int fd, int64_t offset, int whence, int64_t *result);
WASI(fd_sync, int fd);
WASI(fd_write, int fd, const struct iovec *, size_t count, size_t *done);
WASI(path_filestat_set_times, int fd, int follow, TEXT, int64_t accessed, int64_t modified, int which);
WASI(path_link, int from_fd, int follow, TEXT, int to_fd, TEXT);
WASI(path_readlink, int fd, TEXT, char *buffer, size_t size, size_t *used);
WASI(path_remove_directory, int fd, TEXT);
WASI(path_rename, int from_fd, TEXT, int to_fd, TEXT);
WASI(path_symlink, TEXT, int fd, TEXT);
WASI(path_unlink_file, int fd, TEXT);
WASI(poll_oneoff, const struct wasi_subscription *, struct wasi_event *, size_t count, size_t *fired);
WASI(sock_shutdown, int fd, int directions);
WASI(random_get, void *buffer, size_t size);
IMPORT("wasi_snapshot_preview1", proc_exit) _Noreturn void wasi_proc_exit(int status);

struct leash_info {
  uint64_t inode;
  int64_t size, accessed, modified, changed;
  uint32_t mode, links;
};

struct leash_limits {
  uint64_t memory, disk, disk_used, umask;
};

struct leash_child {
  uint32_t pid, status, killer, not_started;
};

enum { LEASH_UNLOCKED, LEASH_SHARED, LEASH_EXCLUSIVE };
enum { LEASH_LOCK_RANGE, LEASH_LOCK_FILE, LEASH_LOCK_ASK };

struct leash_lock {
  int64_t start, end;
  uint32_t kind, pid;
};

enum { LEASH_DEFAULT, LEASH_IGNORE, LEASH_CATCH };
enum { LEASH_OPEN_FILES, LEASH_FILE_SIZE };

// What a child starts with. Each string of a list ends with NUL.
struct leash_start {
  const char *path;
  size_t path_size;
  const char *arguments;
  size_t arguments_size;
  const char *environment;
  size_t environment_size;
  const char *folder;
  size_t folder_size;
  const int *files; // for each of the child's descriptors, the parent's or -1
  size_t file_count;
  uint64_t default_signals;
};

// The files capability. Names are absolute.
LEASH(open, TEXT, int flags, int mode, int *fd);
LEASH(mkdir, TEXT, int mode);
LEASH(mkfifo, TEXT, int mode);
LEASH(chmod, TEXT, int mode);
LEASH(stat, TEXT, int follow, struct leash_info *);
LEASH(fstat, int fd, struct leash_info *);
LEASH(getcwd, char *buffer, size_t size, size_t *used);
LEASH(limits, struct leash_limits *);
LEASH(sleep, int64_t nanoseconds);

// The commands capability. A negative time never runs out.
LEASH(pipe, int fds[2]);
LEASH(wait, int pid, int64_t nanoseconds, struct leash_child *);

// The posix capability.
LEASH(chdir, TEXT);
LEASH(fd_path, int fd, char *buffer, size_t size, size_t *used);
LEASH(umask, int mask);
LEASH(dup, int fd, int lowest, int exactly, int *result);
LEASH(socketpair, int fds[2]);
LEASH(lock, int fd, int operation, struct leash_lock *);
LEASH(rlimit, int resource, int set, int64_t soft_and_hard[2]);
LEASH(pids, int own_and_parent[2]);
LEASH(start, const struct leash_start *, int *pid);
LEASH(watch, int pid, int *fd);
LEASH(signal, int pid, int signal);
LEASH(disposition, int signal, int disposition);
LEASH(ignored_signals, uint64_t *set);
LEASH(alarm, int64_t nanoseconds, int64_t interval);

// The network capability.
LEASH(http, int *fd);
