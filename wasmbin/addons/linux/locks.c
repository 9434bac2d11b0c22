// flock and fcntl's locks.
#include <sys/file.h>

#include "linux.h"

static long take(int fd, int operation, struct leash_lock *lock, bool waits) {
  enum { RETRY_AFTER = BILLION / 500 };
  for (;;) {
    long result = from_host(leash_lock(fd, operation, lock));
    if (result != -EAGAIN || !waits) return result;
    TRY(pause_for(RETRY_AFTER));
  }
}

long lock_file(int fd, int operation) {
  struct leash_lock lock = {.end = INT64_MAX};
  switch (operation & ~LOCK_NB) {
  case LOCK_UN: lock.kind = LEASH_UNLOCKED; break;
  case LOCK_SH: lock.kind = LEASH_SHARED; break;
  case LOCK_EX: lock.kind = LEASH_EXCLUSIVE; break;
  default: return -EINVAL;
  }
  return take(fd, LEASH_LOCK_FILE, &lock, !(operation & LOCK_NB));
}

static long measure(int fd, const struct flock *range, struct leash_lock *lock) {
  int64_t start = 0;
  if (range->l_whence == SEEK_END) {
    struct leash_info info;
    TRY(from_host(leash_fstat(fd, &info)));
    start = info.size;
  } else if (range->l_whence == SEEK_CUR) {
    TRY(from_host(wasi_fd_seek(fd, 0, SEEK_CUR, &start)));
  }
  start += range->l_start;
  lock->start = range->l_len < 0 ? start + range->l_len : start;
  lock->end = range->l_len == 0 ? INT64_MAX : lock->start + llabs(range->l_len);
  return lock->start < 0 ? -EINVAL : 0;
}

long lock_range(int fd, int command, struct flock *range) {
  static const short types[] = {[LEASH_UNLOCKED] = F_UNLCK, [LEASH_SHARED] = F_RDLCK, [LEASH_EXCLUSIVE] = F_WRLCK};
  struct leash_lock lock = {0};
  while (types[lock.kind] != range->l_type) {
    if (++lock.kind > LEASH_EXCLUSIVE) return -EINVAL;
  }
  TRY(measure(fd, range, &lock));
  if (command != F_GETLK) return take(fd, LEASH_LOCK_RANGE, &lock, command == F_SETLKW);
  TRY(take(fd, LEASH_LOCK_ASK, &lock, false));
  range->l_type = types[lock.kind];
  if (lock.kind != LEASH_UNLOCKED) {
    range->l_whence = SEEK_SET;
    range->l_start = lock.start;
    range->l_len = lock.end == INT64_MAX ? 0 : lock.end - lock.start;
    range->l_pid = lock.pid;
  }
  return 0;
}
