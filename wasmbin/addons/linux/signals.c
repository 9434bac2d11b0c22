// Signals. The host keeps dispositions, and calls leash_deliver for a caught signal: after a system call, or wherever the meter stops.
#include <sys/time.h>

#include "linux.h"

enum { LAST_SIGNAL = 64, MILLION = 1000000 };

// What rt_sigaction takes.
static struct kernel_action {
  void (*handler)(int);
  unsigned long flags;
  void (*restorer)(void);
  uint32_t mask[2];
} actions[LAST_SIGNAL + 1];

static uint64_t blocked, pending;
static int64_t alarm_due, alarm_interval;

static uint64_t bit(int signal) { return 1ull << (signal - 1); }

// A set in memory is aligned only for its halves.
static uint64_t load_set(const uint32_t *set) { return set[0] | (uint64_t)set[1] << 32; }
static void store_set(void *set, uint64_t value) { memcpy(set, &value, sizeof value); }

void inherit_signals(void) {
  uint64_t ignored;
  leash_ignored_signals(&ignored);
  for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
    if (ignored & bit(signal)) actions[signal].handler = SIG_IGN;
  }
}

// A blocked signal is caught even if it has no handler, so that it can wait here.
static void tell_host(int signal) {
  void (*handler)(int) = actions[signal].handler;
  bool caught = handler != SIG_DFL || (blocked & bit(signal));
  leash_disposition(signal, handler == SIG_IGN ? LEASH_IGNORE : caught ? LEASH_CATCH : LEASH_DEFAULT);
}

static void handle(int signal) {
  struct kernel_action action = actions[signal];
  if (action.handler == SIG_IGN) return;
  if (action.handler == SIG_DFL) {
    tell_host(signal); // the shell that this program replaced may have caught it
    leash_signal(own_pid(), signal);
    return;
  }
  if (action.flags & SA_RESETHAND) {
    actions[signal].handler = SIG_DFL;
    tell_host(signal);
  }
  if (action.flags & SA_SIGINFO) {
    ((void (*)(int, siginfo_t *, void *))action.handler)(signal, &(siginfo_t){.si_signo = signal}, NULL);
  } else {
    action.handler(signal);
  }
}

static int take_pending(uint64_t among) {
  if (!(pending & among)) return 0;
  int signal = __builtin_ctzll(pending & among) + 1;
  pending &= ~bit(signal);
  return signal;
}

__attribute__((noinline)) static void handle_pending(void) {
  int saved = errno;
  for (int signal; (signal = take_pending(~blocked));) handle(signal);
  errno = saved;
}

__attribute__((export_name("leash_deliver"))) void leash_deliver(int signal) {
  // A function that calls nothing keeps up to 128 bytes below the stack pointer.
  char untouched[256];
  __asm__ volatile("" : : "r"(untouched));
  pending |= bit(signal);
  handle_pending();
  __asm__ volatile("" : : "r"(untouched));
}

static long set_action(int signal, const struct kernel_action *action, struct kernel_action *old) {
  if (signal < 1 || signal > LAST_SIGNAL || (action && (signal == SIGKILL || signal == SIGSTOP))) return -EINVAL;
  if (old) *old = actions[signal];
  if (action) {
    actions[signal] = *action;
    tell_host(signal);
  }
  return 0;
}

static uint64_t swap_mask(uint64_t mask) {
  uint64_t old = blocked;
  blocked = mask & ~(bit(SIGKILL) | bit(SIGSTOP));
  for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
    if ((old ^ blocked) & bit(signal)) tell_host(signal);
  }
  handle_pending();
  return old;
}

static long set_mask(int how, const uint32_t *set, void *old) {
  if (set && how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK) return -EINVAL;
  uint64_t given = set ? load_set(set) : 0;
  if (old) store_set(old, blocked);
  if (set) swap_mask(how == SIG_BLOCK ? blocked | given : how == SIG_UNBLOCK ? blocked & ~given : given);
  return 0;
}

static long suspend(uint64_t mask) {
  bool waiting = pending & ~mask;
  uint64_t old = swap_mask(mask);
  if (!waiting) pause_for(FOREVER);
  swap_mask(old);
  return -EINTR;
}

static long wait_for(uint64_t wanted, siginfo_t *info, const struct timespec *timeout) {
  uint64_t old = swap_mask(blocked | wanted);
  long result = pending & wanted ? 0 : pause_for(timeout ? to_nanoseconds(timeout) : FOREVER);
  int signal = take_pending(wanted);
  swap_mask(old);
  if (!signal) return result ? result : -EAGAIN;
  if (info) *info = (siginfo_t){.si_signo = signal, .si_uid = AGENT_ID};
  return signal;
}

// The kernel's timer is the interval and then the time left, each in seconds and microseconds.
static int64_t load_span(const long *span) { return (int64_t)span[0] * BILLION + (int64_t)span[1] * (BILLION / MILLION); }

static void store_span(long *span, int64_t time) {
  span[0] = time / BILLION;
  span[1] = time % BILLION / (BILLION / MILLION);
}

static long set_timer(int which, const long *timer, long *old) {
  if (which != ITIMER_REAL) return which == ITIMER_VIRTUAL || which == ITIMER_PROF ? -ENOSYS : -EINVAL;
  if (timer && (load_span(timer) < 0 || load_span(timer + 2) < 0)) return -EINVAL;
  int64_t now = monotonic_time(), left = alarm_due - now;
  if (left <= 0) left = alarm_interval ? alarm_interval + left % alarm_interval : 0;
  if (old) {
    store_span(old, alarm_interval);
    store_span(old + 2, left);
  }
  if (timer) {
    left = load_span(timer + 2);
    alarm_due = now + left;
    alarm_interval = left ? load_span(timer) : 0;
    leash_alarm(left, alarm_interval);
  }
  return 0;
}

long signal_call(long number, const argument *a) {
  switch (number) {
  case SYS_rt_sigaction: return set_action(a[0].number, a[1].pointer, a[2].pointer);
  case SYS_rt_sigprocmask: return set_mask(a[0].number, a[1].pointer, a[2].pointer);
  case SYS_rt_sigpending: store_set(a[0].pointer, pending); return 0;
  case SYS_rt_sigsuspend: return suspend(load_set(a[0].pointer));
  case SYS_rt_sigtimedwait_time64: return wait_for(load_set(a[0].pointer), a[1].pointer, a[2].pointer);
  case SYS_setitimer: return set_timer(a[0].number, a[1].pointer, a[2].pointer);
  case SYS_getitimer: return set_timer(a[0].number, NULL, a[1].pointer);
  case SYS_kill: return from_host(leash_signal(a[0].number ? a[0].number : -own_pid(), a[1].number));
  case SYS_tkill: return from_host(leash_signal(a[0].number, a[1].number));
  }
  return UNHANDLED;
}
