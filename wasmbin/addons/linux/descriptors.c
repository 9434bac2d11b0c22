// Open files. The host has the table; close-on-exec and the place in a listing are kept here.
#include <dirent.h>
#include <sys/ioctl.h>

#include "linux.h"

struct descriptor descriptors[MAX_FILES];

long check_open(int fd) { return from_host(wasi_fd_sync(fd)); }

static long get_status(int fd) {
  struct wasi_fdstat status;
  TRY(from_host(wasi_fd_fdstat_get(fd, &status)));
  long flags = O_RDONLY;
  if (status.rights & WASI_RIGHT_WRITE) flags = status.rights & WASI_RIGHT_READ ? O_RDWR : O_WRONLY;
  if (status.flags & WASI_APPEND) flags |= O_APPEND;
  if (status.flags & WASI_NONBLOCK) flags |= O_NONBLOCK;
  return flags;
}

static long set_status(int fd, int flags) {
  return from_host(wasi_fd_fdstat_set_flags(fd, (flags & O_APPEND ? WASI_APPEND : 0) | (flags & O_NONBLOCK ? WASI_NONBLOCK : 0)));
}

// opened takes note of a new descriptor, and returns it.
long opened(int fd, int flags) {
  descriptors[fd] = (struct descriptor){.closes_on_exec = flags & O_CLOEXEC};
  if (flags & O_NONBLOCK) set_status(fd, flags);
  return fd;
}

static long duplicate(int fd, int number, bool exactly, int flags) {
  TRY(from_host(leash_dup(fd, number, exactly, &number)));
  return opened(number, flags & O_CLOEXEC);
}

static long make_pipe(int fds[2], int flags) {
  TRY(from_host(leash_pipe(fds)));
  opened(fds[0], flags);
  opened(fds[1], flags);
  return 0;
}

static long transfer_vector(int fd, const struct iovec *parts, size_t count, bool writes) {
  size_t done;
  TRY(from_host((writes ? wasi_fd_write : wasi_fd_read)(fd, parts, count, &done)));
  return done;
}

static long transfer_vector_at(int fd, const struct iovec *parts, size_t count, int64_t offset, bool writes) {
  size_t done;
  TRY(from_host((writes ? wasi_fd_pwrite : wasi_fd_pread)(fd, parts, count, offset, &done)));
  return done;
}

// transfer_all goes on while the host stops only for having done its most in one call. A negative offset means the file's own.
static long transfer_all(int fd, char *buffer, size_t size, int64_t offset, bool writes) {
  enum { HOST_MOST = 1 << 20 };
  size_t done = 0;
  long part;
  do {
    struct iovec rest = {buffer + done, size - done};
    part = offset < 0 ? transfer_vector(fd, &rest, 1, writes) : transfer_vector_at(fd, &rest, 1, offset + done, writes);
    if (part < 0) return done ? done : part;
    done += part;
  } while (part == HOST_MOST && done < size);
  return done;
}

long transfer(int fd, void *buffer, size_t size, bool writes) { return transfer_all(fd, buffer, size, -1, writes); }

static long transfer_at(const argument *a, bool writes) {
  int64_t offset = join_halves(a + 3);
  return offset < 0 ? -EINVAL : transfer_all(a[0].number, a[1].pointer, a[2].number, offset, writes);
}

static long seek(int fd, int64_t offset, int64_t *result, int whence) {
  long failure = from_host(wasi_fd_seek(fd, offset, whence, result));
  if (failure != -EISDIR) return failure;
  if (whence == SEEK_SET) descriptors[fd].next_entry = offset;
  *result = descriptors[fd].next_entry;
  return 0;
}

static long list_folder(int fd, char *out, size_t size) {
  static const unsigned char types[] = {DT_UNKNOWN, DT_BLK, DT_CHR, DT_DIR, DT_REG, DT_SOCK, DT_SOCK, DT_LNK};
  char listing[2048];
  size_t listed, written = 0;
  TRY(check_open(fd));
  TRY(from_host(wasi_fd_readdir(fd, listing, sizeof listing, descriptors[fd].next_entry, &listed)));
  struct wasi_dirent from;
  for (size_t at = 0; at + sizeof from <= listed; at += sizeof from + from.name_size) {
    memcpy(&from, listing + at, sizeof from);
    size_t needed = (offsetof(struct dirent, d_name) + from.name_size + 8) & ~7;
    if (at + sizeof from + from.name_size > listed || written + needed > size) break;
    struct dirent *to = memset(out + written, 0, needed);
    to->d_ino = from.inode;
    to->d_off = descriptors[fd].next_entry = from.next;
    to->d_reclen = needed;
    to->d_type = types[from.type];
    memcpy(to->d_name, listing + at + sizeof from, from.name_size);
    written += needed;
  }
  return written;
}

static long control(int fd, int command, argument value) {
  enum { PIPE_CAPACITY = 65536 };
  TRY(check_open(fd));
  switch (command) {
  case F_DUPFD: return duplicate(fd, value.number, false, 0);
  case F_DUPFD_CLOEXEC: return duplicate(fd, value.number, false, O_CLOEXEC);
  case F_GETFD: return descriptors[fd].closes_on_exec ? FD_CLOEXEC : 0;
  case F_SETFD: descriptors[fd].closes_on_exec = value.number & FD_CLOEXEC; return 0;
  case F_GETFL: return get_status(fd);
  case F_SETFL: return set_status(fd, value.number);
  case F_GETLK:
  case F_SETLK:
  case F_SETLKW: return lock_range(fd, command, value.pointer);
  case F_GETPIPE_SZ: return PIPE_CAPACITY;
  case F_SETPIPE_SZ: return value.number == PIPE_CAPACITY ? PIPE_CAPACITY : -ENOSYS;
  }
  return -EINVAL;
}

static long control_device(int fd, int request, const int *value) {
  long flags = get_status(fd);
  TRY(flags);
  switch (request) {
  case FIOCLEX:
  case FIONCLEX: descriptors[fd].closes_on_exec = request == FIOCLEX; return 0;
  case FIONBIO: return set_status(fd, *value ? flags | O_NONBLOCK : flags & ~O_NONBLOCK);
  }
  return -ENOTTY;
}

long descriptor_call(long number, const argument *a) {
  int fd = a[0].number;
  switch (number) {
  case SYS_read: return transfer(fd, a[1].pointer, a[2].number, false);
  case SYS_write: return transfer(fd, a[1].pointer, a[2].number, true);
  case SYS_readv: return transfer_vector(fd, a[1].pointer, a[2].number, false);
  case SYS_writev: return transfer_vector(fd, a[1].pointer, a[2].number, true);
  case SYS_pread64: return transfer_at(a, false);
  case SYS_pwrite64: return transfer_at(a, true);
  case SYS_preadv: return transfer_vector_at(fd, a[1].pointer, a[2].number, join_halves(a + 3), false);
  case SYS_pwritev: return transfer_vector_at(fd, a[1].pointer, a[2].number, join_halves(a + 3), true);
  case SYS_preadv2:
  case SYS_pwritev2: return -ENOTSUP; // musl uses these only for flags
  case SYS__llseek: return seek(fd, (int64_t)a[1].number << 32 | (uint32_t)a[2].number, a[3].pointer, a[4].number);
  case SYS_close: return from_host(wasi_fd_close(fd));
  case SYS_dup: return duplicate(fd, 0, false, 0);
  case SYS_dup3: return fd == a[1].number ? -EINVAL : duplicate(fd, a[1].number, true, a[2].number);
  case SYS_pipe2: return make_pipe(a[0].pointer, a[1].number);
  case SYS_fcntl64: return control(fd, a[1].number, a[2]);
  case SYS_ioctl: return control_device(fd, a[1].number, a[2].pointer);
  case SYS_flock: return lock_file(fd, a[1].number);
  case SYS_getdents64: return list_folder(fd, a[1].pointer, a[2].number);
  case SYS_ftruncate64: return from_host(wasi_fd_filestat_set_size(fd, join_halves(a + 1)));
  case SYS_fallocate: return a[1].number ? -ENOTSUP : from_host(wasi_fd_allocate(fd, join_halves(a + 2), join_halves(a + 4)));
  // The overlay is in memory, so there is nothing to flush or to read ahead.
  case SYS_fsync:
  case SYS_fdatasync:
  case SYS_fadvise64_64: return check_open(fd);
  case SYS_sync: return 0;
  }
  return UNHANDLED;
}
