// Reading and changing what is known about a file.
#include <sys/statfs.h>

#include "linux.h"

struct kernel_time {
  int64_t seconds;
  uint32_t nanoseconds, unused;
};

// What statx fills in.
struct kernel_info {
  uint32_t known, block_size;
  uint64_t attributes;
  uint32_t links, user, group;
  uint16_t mode;
  uint64_t inode, size, blocks, known_attributes;
  struct kernel_time accessed, born, changed, modified;
  uint32_t represents[2], device[2];
};

// A call means the descriptor itself by giving no name.
static bool is_unnamed(const char *name, int flags) { return !name || (!*name && (flags & AT_EMPTY_PATH)); }

long describe(int folder, const char *name, int flags, struct leash_info *info) {
  char path[PATH_MAX];
  if (is_unnamed(name, flags)) return from_host(leash_fstat(folder, info));
  TRY(resolve(folder, name, path));
  return from_host(leash_stat(SIZED(path), !(flags & AT_SYMLINK_NOFOLLOW), info));
}

static struct kernel_time split_time(int64_t time) {
  int64_t fraction = (time % BILLION + BILLION) % BILLION;
  return (struct kernel_time){(time - fraction) / BILLION, fraction};
}

static long get_info(int folder, const char *name, int flags, struct kernel_info *out) {
  enum { BASIC_FIELDS = 0x7ff, SECTOR = 512 };
  struct leash_info info;
  TRY(describe(folder, name, flags, &info));
  *out = (struct kernel_info){
      .known = BASIC_FIELDS, .block_size = PAGE, .links = info.links, .user = AGENT_ID, .group = AGENT_ID, .mode = info.mode,
      .inode = info.inode, .size = info.size, .blocks = (info.size + PAGE - 1) / PAGE * (PAGE / SECTOR), .device = {0, 1},
      .accessed = split_time(info.accessed), .changed = split_time(info.changed), .modified = split_time(info.modified),
  };
  return 0;
}

static long get_usage(int folder, const char *name, struct statfs *out) {
  enum { TMPFS = 0x01021994 };
  struct leash_info info;
  struct leash_limits limits;
  TRY(describe(folder, name, 0, &info));
  leash_limits(&limits);
  fsblkcnt_t total = limits.disk / PAGE, left = (limits.disk - limits.disk_used) / PAGE;
  *out = (struct statfs){
      .f_type = TMPFS, .f_bsize = PAGE, .f_frsize = PAGE, .f_namelen = NAME_MAX,
      .f_blocks = total, .f_bfree = left, .f_bavail = left, .f_files = total, .f_ffree = left,
  };
  return 0;
}

static long set_mode(int folder, const char *name, int mode, int flags) {
  char path[PATH_MAX] = "";
  struct leash_info info;
  size_t size;
  TRY(describe(folder, name, flags, &info));
  if (S_ISLNK(info.mode)) return -ENOTSUP;
  TRY(is_unnamed(name, flags) ? from_host(leash_fd_path(folder, path, PATH_MAX - 1, &size)) : resolve(folder, name, path));
  return from_host(leash_chmod(SIZED(path), mode));
}

// Every file is the agent's, who may not give it away.
static long set_owner(int folder, const char *name, int user, int group, int flags) {
  struct leash_info info;
  TRY(describe(folder, name, flags, &info));
  return (user == -1 || user == AGENT_ID) && (group == -1 || group == AGENT_ID) ? 0 : -EPERM;
}

static long set_times(int folder, const char *name, const struct timespec *times, int flags) {
  enum { GIVEN = 1, NOW = 2, BITS_EACH = 2 };
  char path[PATH_MAX];
  int64_t values[2] = {0};
  int which = 0;
  for (int i = 0; i < 2; i++) {
    if (!times || times[i].tv_nsec == UTIME_NOW) {
      which |= NOW << i * BITS_EACH;
    } else if (times[i].tv_nsec != UTIME_OMIT) {
      which |= GIVEN << i * BITS_EACH;
      values[i] = to_nanoseconds(&times[i]);
    }
  }
  if (is_unnamed(name, flags)) return from_host(wasi_fd_filestat_set_times(folder, values[0], values[1], which));
  TRY(resolve(folder, name, path));
  return from_host(wasi_path_filestat_set_times(folder, !(flags & AT_SYMLINK_NOFOLLOW), SIZED(path), values[0], values[1], which));
}

static long set_umask(int mask) {
  struct leash_limits before;
  leash_limits(&before);
  leash_umask(mask);
  return before.umask;
}

long metadata_call(long number, const argument *a) {
  int fd = a[0].number;
  switch (number) {
  case SYS_statx: return get_info(fd, a[1].pointer, a[2].number, a[4].pointer);
  case SYS_statfs64: return get_usage(AT_FDCWD, a[0].pointer, a[2].pointer);
  case SYS_fstatfs64: return get_usage(fd, NULL, a[2].pointer);
  case SYS_fchmod: return set_mode(fd, NULL, a[1].number, 0);
  case SYS_fchmodat: return set_mode(fd, a[1].pointer, a[2].number, 0);
  case SYS_fchmodat2: return set_mode(fd, a[1].pointer, a[2].number, a[3].number);
  case SYS_fchown: return set_owner(fd, NULL, a[1].number, a[2].number, 0);
  case SYS_fchownat: return set_owner(fd, a[1].pointer, a[2].number, a[3].number, a[4].number);
  case SYS_utimensat_time64: return set_times(fd, a[1].pointer, a[2].pointer, a[3].number);
  case SYS_umask: return set_umask(a[0].number);
  }
  return UNHANDLED;
}
