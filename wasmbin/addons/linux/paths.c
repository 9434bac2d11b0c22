// Calls that open, make, move and remove names.
#include "linux.h"

// The host ignores the descriptor that comes with an absolute name.
enum { NO_FOLDER = -1 };

static long folder_path(int folder, char path[PATH_MAX]) {
  size_t size;
  if (folder == AT_FDCWD) {
    TRY(from_host(leash_getcwd(path, PATH_MAX - 1, &size)));
  } else {
    TRY(from_host(leash_fd_path(folder, path, PATH_MAX - 1, &size)));
  }
  path[size] = 0;
  return size;
}

// resolve makes a name absolute. It leaves ".." for the host, which knows the links.
long resolve(int folder, const char *name, char absolute[PATH_MAX]) {
  if (!name) return -EFAULT;
  if (!*name) return -ENOENT;
  long size = *name == '/' ? 0 : folder_path(folder, absolute);
  TRY(size);
  if (size > 1) absolute[size++] = '/';
  if (size + strlen(name) >= PATH_MAX) return -ENAMETOOLONG;
  strcpy(absolute + size, name);
  return 0;
}

static long get_folder(char *out, size_t room) {
  char path[PATH_MAX];
  struct leash_info info;
  long size = folder_path(AT_FDCWD, path);
  TRY(size);
  TRY(from_host(leash_stat(SIZED(path), true, &info)));
  if ((size_t)size >= room) return -ERANGE;
  strcpy(out, path);
  return size + 1;
}

static long open_at(int folder, const char *name, int flags, int mode) {
  char path[PATH_MAX];
  struct leash_info info;
  int fd;
  if ((flags & O_TMPFILE) == O_TMPFILE) return -ENOTSUP;
  TRY(resolve(folder, name, path));
  if (strcmp(path, "/dev/ptmx") == 0) return -ENOSYS; // says more than that there is no such file
  if ((flags & (O_NOFOLLOW | O_DIRECTORY)) && leash_stat(SIZED(path), !(flags & O_NOFOLLOW), &info) == 0) {
    if ((flags & O_DIRECTORY) && !S_ISDIR(info.mode)) return -ENOTDIR;
    if (S_ISLNK(info.mode) && !(flags & O_EXCL)) return -ELOOP;
  }
  TRY(from_host(leash_open(SIZED(path), flags, mode, &fd)));
  return opened(fd, flags);
}

static long truncate_named(const char *name, int64_t size) {
  long fd = open_at(AT_FDCWD, name, O_WRONLY, 0);
  TRY(fd);
  long result = from_host(wasi_fd_filestat_set_size(fd, size));
  wasi_fd_close(fd);
  return result;
}

long check_access(int folder, const char *name, int wanted, int flags) {
  enum { OWNER_SHIFT = 6 };
  struct leash_info info;
  TRY(describe(folder, name, flags, &info));
  return (info.mode >> OWNER_SHIFT & wanted) == (uint32_t)wanted ? 0 : -EACCES;
}

static long change_folder(int folder, const char *name) {
  char path[PATH_MAX];
  TRY(resolve(folder, name, path));
  return from_host(leash_chdir(SIZED(path)));
}

static long make_node(const char *path, int mode) {
  int fd;
  if (S_ISFIFO(mode)) return from_host(leash_mkfifo(SIZED(path), mode));
  if ((mode & S_IFMT) && !S_ISREG(mode)) return -EPERM;
  TRY(from_host(leash_open(SIZED(path), O_CREAT | O_EXCL | O_WRONLY, mode, &fd)));
  return from_host(wasi_fd_close(fd));
}

// on_name serves the calls whose first two arguments are a folder and a name.
static long on_name(long number, const argument *a) {
  char path[PATH_MAX], second[PATH_MAX];
  size_t size;
  TRY(resolve(a[0].number, a[1].pointer, path));
  switch (number) {
  case SYS_mkdirat: return from_host(leash_mkdir(SIZED(path), a[2].number));
  case SYS_mknodat: return make_node(path, a[2].number);
  case SYS_unlinkat:
    return from_host((a[2].number & AT_REMOVEDIR ? wasi_path_remove_directory : wasi_path_unlink_file)(NO_FOLDER, SIZED(path)));
  case SYS_readlinkat: TRY(from_host(wasi_path_readlink(NO_FOLDER, SIZED(path), a[2].pointer, a[3].number, &size))); return size;
  }
  TRY(resolve(a[2].number, a[3].pointer, second));
  if (number == SYS_linkat) {
    return from_host(wasi_path_link(NO_FOLDER, !!(a[4].number & AT_SYMLINK_FOLLOW), SIZED(path), NO_FOLDER, SIZED(second)));
  }
  return a[4].number ? -EINVAL : from_host(wasi_path_rename(NO_FOLDER, SIZED(path), NO_FOLDER, SIZED(second)));
}

static long make_symlink(const char *target, int folder, const char *name) {
  char path[PATH_MAX];
  TRY(resolve(folder, name, path));
  return from_host(wasi_path_symlink(SIZED(target), NO_FOLDER, SIZED(path)));
}

long path_call(long number, const argument *a) {
  switch (number) {
  case SYS_openat: return open_at(a[0].number, a[1].pointer, a[2].number, a[3].number);
  case SYS_getcwd: return get_folder(a[0].pointer, a[1].number);
  case SYS_chdir: return change_folder(AT_FDCWD, a[0].pointer);
  case SYS_fchdir: return change_folder(a[0].number, ".");
  case SYS_faccessat: return check_access(a[0].number, a[1].pointer, a[2].number, 0);
  case SYS_faccessat2: return check_access(a[0].number, a[1].pointer, a[2].number, a[3].number);
  case SYS_truncate64: return truncate_named(a[0].pointer, join_halves(a + 1));
  case SYS_symlinkat: return make_symlink(a[0].pointer, a[1].number, a[2].pointer);
  case SYS_mkdirat:
  case SYS_mknodat:
  case SYS_unlinkat:
  case SYS_readlinkat:
  case SYS_linkat:
  case SYS_renameat2: return on_name(number, a);
  }
  return UNHANDLED;
}
