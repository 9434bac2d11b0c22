// Clocks, and waiting for time or for descriptors.
#include <sys/times.h>

#include "linux.h"

static int64_t idle_time;

static int64_t host_time(int clock) {
  int64_t time;
  wasi_clock_time_get(clock, 1, &time);
  return time;
}

int64_t monotonic_time(void) { return host_time(WASI_MONOTONIC); }

// busy_time stands in for processor time: it is the time since the start, less sleeping, polling and waiting for children.
int64_t busy_time(void) { return monotonic_time() - idle_time; }

void count_as_idle(int64_t since) { idle_time += monotonic_time() - since; }

int64_t to_nanoseconds(const struct timespec *time) {
  const int64_t most = INT64_MAX / BILLION - 1;
  int64_t seconds = time->tv_sec > most ? most : time->tv_sec < -most ? -most : time->tv_sec;
  return seconds * BILLION + time->tv_nsec;
}

static int64_t to_timeout(const struct timespec *time) { return time ? to_nanoseconds(time) : FOREVER; }

static struct timespec from_nanoseconds(int64_t time) { return (struct timespec){.tv_sec = time / BILLION, .tv_nsec = time % BILLION}; }

// read_clock returns a negated errno for a clock that does not exist.
static int64_t read_clock(int clock) {
  // The clock of a process or a thread has a negative number.
  switch (clock < 0 ? CLOCK_PROCESS_CPUTIME_ID : clock) {
  case CLOCK_REALTIME:
  case CLOCK_REALTIME_COARSE:
  case CLOCK_TAI: return host_time(WASI_REALTIME);
  case CLOCK_MONOTONIC:
  case CLOCK_MONOTONIC_COARSE:
  case CLOCK_MONOTONIC_RAW:
  case CLOCK_BOOTTIME: return monotonic_time();
  case CLOCK_PROCESS_CPUTIME_ID:
  case CLOCK_THREAD_CPUTIME_ID: return busy_time();
  }
  return -EINVAL;
}

static long get_time(int clock, struct timespec *out, bool resolution) {
  int64_t time = read_clock(clock);
  if (time < 0) return time;
  if (out) *out = from_nanoseconds(resolution ? 1 : time);
  return 0;
}

long pause_for(int64_t nanoseconds) {
  int64_t started = monotonic_time();
  long result = from_host(leash_sleep(nanoseconds == FOREVER ? INT64_MAX : nanoseconds));
  count_as_idle(started);
  return result;
}

static long sleep_on(int clock, int flags, const struct timespec *time, struct timespec *remaining) {
  int64_t started = read_clock(clock);
  if (started < 0 || time->tv_sec < 0) return -EINVAL;
  int64_t length = to_nanoseconds(time) - (flags & TIMER_ABSTIME ? started : 0);
  long result = pause_for(length > 0 ? length : 0);
  int64_t left = length - (read_clock(clock) - started);
  if (result == -EINTR && remaining) *remaining = from_nanoseconds(left > 0 ? left : 0);
  return result;
}

// With one thread, only a signal or the time running out ends a wait for a lock.
static long futex(const int *place, int operation, int expected, const struct timespec *timeout) {
  enum { WAIT = 0, PRIVATE = 128 };
  if ((operation & ~PRIVATE) != WAIT) return 0;
  if (*place != expected) return -EAGAIN;
  TRY(pause_for(to_timeout(timeout)));
  return -ETIMEDOUT;
}

static short poll_result(const struct wasi_event *event) {
  if (event->error) return POLLNVAL;
  if (event->kind == WASI_EVENT_WRITE) return event->hung_up ? POLLOUT | POLLERR : POLLOUT;
  return (event->hung_up ? POLLHUP : 0) | (event->bytes || !event->hung_up ? POLLIN : 0);
}

static long poll_files(struct pollfd *files, size_t count, int64_t timeout) {
  if (count > MAX_FILES) return -EINVAL;
  struct wasi_subscription wanted[2 * count + 1];
  struct wasi_event events[2 * count + 1];
  size_t subscribed = 0, fired;
  for (size_t i = 0; i < count; i++) {
    files[i].revents = 0;
    if (files[i].fd < 0) continue;
    if (files[i].events & POLLIN) wanted[subscribed++] = (struct wasi_subscription){i, WASI_EVENT_READ, files[i].fd};
    if (files[i].events & POLLOUT) wanted[subscribed++] = (struct wasi_subscription){i, WASI_EVENT_WRITE, files[i].fd};
  }
  wanted[subscribed++] = (struct wasi_subscription){count, WASI_EVENT_CLOCK, WASI_MONOTONIC, timeout == FOREVER ? INT64_MAX : timeout};
  int64_t started = monotonic_time();
  long ready = from_host(wasi_poll_oneoff(wanted, events, subscribed, &fired));
  count_as_idle(started);
  TRY(ready);
  for (size_t i = 0; i < fired; i++) {
    if (events[i].kind == WASI_EVENT_CLOCK) continue;
    ready += files[events[i].id].revents == 0;
    files[events[i].id].revents |= poll_result(&events[i]);
  }
  return ready;
}

static long select_files(int limit, fd_set *readers, fd_set *writers, fd_set *exceptional, int64_t timeout) {
  struct pollfd files[FD_SETSIZE];
  int count = 0, ready = 0;
  for (int fd = 0; fd < limit && fd < FD_SETSIZE; fd++) {
    short events = (readers && FD_ISSET(fd, readers) ? POLLIN : 0) | (writers && FD_ISSET(fd, writers) ? POLLOUT : 0);
    if (events || (exceptional && FD_ISSET(fd, exceptional))) TRY(check_open(fd));
    if (events) files[count++] = (struct pollfd){fd, events};
  }
  TRY(poll_files(files, count, timeout));
  if (exceptional) FD_ZERO(exceptional);
  for (int i = 0; i < count; i++) {
    bool readable = files[i].revents & (POLLIN | POLLHUP), writable = files[i].revents & POLLOUT;
    if (readers && !readable) FD_CLR(files[i].fd, readers);
    if (writers && !writable) FD_CLR(files[i].fd, writers);
    ready += readable + writable;
  }
  return ready;
}

static long get_ticks(struct tms *out) {
  enum { TICK = BILLION / 100 };
  if (out) *out = (struct tms){.tms_utime = busy_time() / TICK};
  return monotonic_time() / TICK;
}

long time_call(long number, const argument *a) {
  switch (number) {
  case SYS_clock_gettime64: return get_time(a[0].number, a[1].pointer, false);
  case SYS_clock_getres_time64: return get_time(a[0].number, a[1].pointer, true);
  case SYS_clock_settime64: return -EPERM;
  case SYS_clock_nanosleep_time64: return sleep_on(a[0].number, a[1].number, a[2].pointer, a[3].pointer);
  case SYS_futex_time64: return futex(a[0].pointer, a[1].number, a[2].number, a[3].pointer);
  case SYS_ppoll_time64: return poll_files(a[0].pointer, a[1].number, to_timeout(a[2].pointer));
  case SYS_pselect6_time64: return select_files(a[0].number, a[1].pointer, a[2].pointer, a[3].pointer, to_timeout(a[4].pointer));
  case SYS_times: return get_ticks(a[0].pointer);
  }
  return UNHANDLED;
}
