// The machine, its one user, and the process's limits.
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include "linux.h"

static long get_name(struct utsname *out) {
  *out = (struct utsname){.sysname = "Linux", .nodename = "leash", .release = "6.1.0-leash", .version = "#1 leash sandbox", .machine = "wasm32"};
  return 0;
}

static long get_memory(struct sysinfo *out) {
  struct leash_limits limits;
  leash_limits(&limits);
  *out = (struct sysinfo){.uptime = monotonic_time() / BILLION, .totalram = limits.memory / PAGE, .procs = 1, .mem_unit = PAGE};
  return 0;
}

static size_t memory_in_use(void) {
  enum { WASM_PAGE = 65536 };
  return __builtin_wasm_memory_size(0) * WASM_PAGE;
}

// The kernel's rusage is all longs: two times in seconds and microseconds, then the peak of memory in KiB, then counts.
static long get_usage(int who, long *out) {
  enum { FIELDS = 18, PEAK = 4 };
  memset(out, 0, FIELDS * sizeof *out);
  if (who == RUSAGE_CHILDREN) return 0;
  int64_t time = busy_time();
  out[0] = time / BILLION;
  out[1] = time % BILLION / 1000;
  out[PEAK] = memory_in_use() / 1024;
  return 0;
}

static long host_limit(int resource, const struct rlimit *wanted, struct rlimit *old) {
  int64_t values[2];
  leash_rlimit(resource, false, values);
  if (old) *old = (struct rlimit){values[0] == INT64_MAX ? RLIM_INFINITY : values[0], values[1] == INT64_MAX ? RLIM_INFINITY : values[1]};
  if (!wanted) return 0;
  values[0] = wanted->rlim_cur > INT64_MAX ? INT64_MAX : wanted->rlim_cur;
  values[1] = wanted->rlim_max > INT64_MAX ? INT64_MAX : wanted->rlim_max;
  return from_host(leash_rlimit(resource, true, values));
}

static long limit(int resource, const struct rlimit *wanted, struct rlimit *old) {
  if (resource < 0 || resource >= RLIM_NLIMITS || (wanted && wanted->rlim_cur > wanted->rlim_max)) return -EINVAL;
  if (resource == RLIMIT_NOFILE) return host_limit(LEASH_OPEN_FILES, wanted, old);
  if (resource == RLIMIT_FSIZE) return host_limit(LEASH_FILE_SIZE, wanted, old);
  if (old) *old = (struct rlimit){resource == RLIMIT_CORE ? 0 : RLIM_INFINITY, RLIM_INFINITY};
  // Nothing would enforce the others. No core is ever dumped, and scripts set the stack's only to recurse deeper.
  bool harmless = !wanted || wanted->rlim_cur == RLIM_INFINITY || resource == RLIMIT_CORE || resource == RLIMIT_STACK;
  return harmless ? 0 : -ENOSYS;
}

static long get_ids(const argument *places, int count) {
  for (int i = 0; i < count; i++) *(uid_t *)places[i].pointer = AGENT_ID;
  return 0;
}

static long set_ids(const argument *ids, int count) {
  for (int i = 0; i < count; i++) {
    if (ids[i].number != -1 && ids[i].number != AGENT_ID) return -EPERM;
  }
  return 0;
}

static long get_processors(size_t size, char *set) {
  memset(set, 0, size);
  set[0] = 1;
  return size;
}

long system_call(long number, const argument *a) {
  enum { NORMAL_PRIORITY = 20 };
  switch (number) {
  case SYS_uname: return get_name(a[0].pointer);
  case SYS_sysinfo: return get_memory(a[0].pointer);
  case SYS_getrusage: return get_usage(a[0].number, a[1].pointer);
  case SYS_prlimit64: return limit(a[1].number, a[2].pointer, a[3].pointer);
  case SYS_getrandom: TRY(from_host(wasi_random_get(a[0].pointer, a[1].number))); return a[1].number;
  case SYS_sched_getaffinity: return get_processors(a[1].number, a[2].pointer);
  case SYS_sched_yield: return 0;
  case SYS_getpriority: return NORMAL_PRIORITY;
  case SYS_getuid:
  case SYS_geteuid:
  case SYS_getgid:
  case SYS_getegid: return AGENT_ID;
  case SYS_getresuid:
  case SYS_getresgid: return get_ids(a, 3);
  case SYS_getgroups: get_ids(a + 1, a[0].number > 0); return 1;
  case SYS_setuid:
  case SYS_setgid: return set_ids(a, 1);
  case SYS_setreuid:
  case SYS_setregid: return set_ids(a, 2);
  case SYS_setresuid:
  case SYS_setresgid: return set_ids(a, 3);
  case SYS_setgroups:
  case SYS_chroot:
  case SYS_sethostname: return -EPERM;
  }
  return UNHANDLED;
}
