// Starting commands through the gate, and waiting for them. Each process leads a group of its own descendants.
#include <sys/wait.h>

#include "child.h"
#include "linux.h"

static int pid_of(bool parent) {
  int pids[2];
  leash_pids(pids);
  return pids[parent];
}

int own_pid(void) { return pid_of(false); }

// join returns a list's strings one after another, to be freed.
static char *join(char *const *list, size_t *size) {
  *size = 0;
  for (char *const *item = list; item && *item; item++) *size += strlen(*item) + 1;
  char *joined = malloc(*size + 1), *end = joined;
  for (char *const *item = list; joined && item && *item; item++) end = stpcpy(end, *item) + 1;
  return joined;
}

static long start_unchecked(const struct spawn *child, const char *folder) {
  struct leash_start start = {SIZED(child->path), .folder = SIZED(folder), child->files, MAX_FILES, child->default_signals};
  char *arguments = join(child->arguments, &start.arguments_size), *environment = join(child->environment, &start.environment_size);
  start.arguments = arguments;
  start.environment = environment;
  while (start.file_count > 0 && child->files[start.file_count - 1] < 0) start.file_count--;
  int pid;
  long failure = arguments && environment ? from_host(leash_start(&start, &pid)) : -ENOMEM;
  free(arguments);
  free(environment);
  return failure ? failure : pid;
}

void spawn_inherit(struct spawn *child) {
  for (int fd = 0; fd < MAX_FILES; fd++) child->files[fd] = descriptors[fd].closes_on_exec ? -1 : fd;
}

long spawn_start(const struct spawn *child) {
  char folder[PATH_MAX], program[2 * PATH_MAX];
  struct leash_info info;
  TRY(resolve(AT_FDCWD, child->folder ? child->folder : ".", folder));
  if (!*child->path) return -ENOENT;
  if (strlen(child->path) >= PATH_MAX) return -ENAMETOOLONG;
  stpcpy(*child->path == '/' ? program : stpcpy(stpcpy(program, folder), "/"), child->path);
  TRY(describe(AT_FDCWD, program, 0, &info));
  if (!S_ISREG(info.mode) || !(info.mode & S_IXUSR)) return -EACCES;
  // Without a slash, the gate would search PATH.
  struct spawn found = *child;
  if (!strchr(child->path, '/')) found.path = program;
  return start_unchecked(&found, folder);
}

void spawn_report_missing(char *const *arguments, char *const *environment) {
  struct spawn child = {"", arguments, environment};
  struct leash_child ended;
  char folder[PATH_MAX];
  memset(child.files, -1, sizeof child.files);
  long pid = resolve(AT_FDCWD, ".", folder) ? -ENOENT : start_unchecked(&child, folder);
  while (pid > 0 && from_host(leash_wait(pid, FOREVER, &ended)) == -EINTR) continue;
}

static long wait_for_child(int kind, int pid, siginfo_t *info, int options) {
  enum { ANY_CHILD = -1 };
  struct leash_child ended;
  if ((options & WNOWAIT) || kind == P_PIDFD) return -ENOSYS;
  if (kind == P_ALL || (kind == P_PGID && pid == 0)) pid = ANY_CHILD;
  int64_t started = monotonic_time();
  long failure = from_host(leash_wait(pid, options & WNOHANG ? 0 : FOREVER, &ended));
  count_as_idle(started);
  *info = (siginfo_t){0};
  if (failure) return failure == -ETIMEDOUT ? 0 : failure;
  info->si_signo = SIGCHLD;
  info->si_pid = ended.pid;
  info->si_uid = AGENT_ID;
  info->si_code = ended.killer ? CLD_KILLED : CLD_EXITED;
  info->si_status = ended.killer ? ended.killer : ended.status;
  return 0;
}

static pid_t successor;

static void pass_on(int signal) { leash_signal(successor, signal); }

// replace runs a program as a child, and stays only to pass on signals and end as it does.
static long replace(const char *path, char *const *arguments, char *const *environment) {
  struct spawn child = {path, arguments, environment};
  siginfo_t ended;
  spawn_inherit(&child);
  successor = spawn_start(&child);
  TRY(successor);
  leash_alarm(0, 0);
  for (int fd = 0; fd < MAX_FILES; fd++) wasi_fd_close(fd);
  for (int number = 1; number < SIGRTMIN; number++) {
    if (number != SIGCHLD) signal(number, pass_on);
  }
  while (wait_for_child(P_PID, successor, &ended, 0) == -EINTR) continue;
  if (ended.si_code == CLD_KILLED) {
    signal(ended.si_status, SIG_DFL);
    raise(ended.si_status);
  }
  wasi_proc_exit(ended.si_status);
}

static long watch(int pid) {
  int fd;
  TRY(from_host(leash_watch(pid, &fd)));
  return opened(fd, O_CLOEXEC);
}

static long group_of(int pid) {
  if (pid == 0) return own_pid();
  TRY(from_host(leash_signal(pid, 0)));
  return pid;
}

long process_call(long number, const argument *a) {
  switch (number) {
  case SYS_exit:
  case SYS_exit_group: wasi_proc_exit(a[0].number);
  case SYS_execve: return replace(a[0].pointer, a[1].pointer, a[2].pointer);
  case SYS_waitid: return wait_for_child(a[0].number, a[1].number, a[2].pointer, a[3].number);
  case SYS_pidfd_open: return watch(a[0].number);
  case SYS_getppid: return pid_of(true);
  case SYS_getpid:
  case SYS_gettid:
  case SYS_setsid:
  case SYS_set_tid_address: return own_pid();
  case SYS_getpgid:
  case SYS_getsid: return group_of(a[0].number);
  case SYS_setpgid: return a[1].number == 0 || a[1].number == group_of(a[0].number) ? 0 : -EPERM;
  }
  return UNHANDLED;
}
