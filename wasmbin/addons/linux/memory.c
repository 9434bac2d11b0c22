// mmap, on the heap. A mapping of a file is a copy, so one that would be written through is refused.
#include <sys/mman.h>

#include "linux.h"

static long read_whole(int fd, char *buffer, size_t size, int64_t offset) {
  for (size_t done = 0, part = 1; done < size && part > 0; done += part) {
    TRY(from_host(wasi_fd_pread(fd, &(struct iovec){buffer + done, size - done}, 1, offset + done, &part)));
  }
  return 0;
}

static long map(size_t size, int protection, int flags, int fd, int64_t offset) {
  bool from_file = !(flags & MAP_ANONYMOUS);
  if (size == 0 || (flags & MAP_FIXED)) return -EINVAL;
  if (from_file && (flags & MAP_SHARED) && (protection & PROT_WRITE)) return -ENOSYS;
  char *memory = aligned_alloc(PAGE, size);
  if (!memory) return -ENOMEM;
  memset(memory, 0, size);
  long failure = from_file ? read_whole(fd, memory, size, offset) : 0;
  if (failure) free(memory);
  return failure ? failure : (long)memory;
}

long memory_call(long number, const argument *a) {
  switch (number) {
  case SYS_mmap2: return map(a[1].number, a[2].number, a[3].number, a[4].number, (int64_t)a[5].number * PAGE);
  case SYS_munmap: free(a[0].pointer); return 0;
  case SYS_madvise:
  case SYS_msync: return 0;
  }
  return UNHANDLED;
}
