// The only sockets are connected pairs, which event loops use to wake themselves, and those that lead to the host's gate for HTTP.
#include "linux.h"
#include "request.h"

long request_open(void) {
  int fd;
  TRY(from_host(leash_http(&fd)));
  return opened(fd, O_CLOEXEC);
}

static long make_pair(int family, int type, int fds[2]) {
  int flags = type & (SOCK_CLOEXEC | SOCK_NONBLOCK);
  if (family != AF_UNIX || (type & ~flags) != SOCK_STREAM) return -ENOSYS;
  TRY(from_host(leash_socketpair(fds)));
  opened(fds[0], flags);
  opened(fds[1], flags);
  return 0;
}

static long answer(void *out, socklen_t *room, const void *value, socklen_t size) {
  if (out) memcpy(out, value, *room < size ? *room : size);
  if (room) *room = size;
  return 0;
}

static long get_option(int level, int name, void *out, socklen_t *room) {
  if (level != SOL_SOCKET || (name != SO_TYPE && name != SO_ERROR)) return -ENOPROTOOPT;
  return answer(out, room, &(int){name == SO_TYPE ? SOCK_STREAM : 0}, sizeof(int));
}

static long on_pair(long number, const argument *a) {
  const sa_family_t unnamed = AF_UNIX;
  struct leash_info info;
  int fd = a[0].number;
  TRY(from_host(leash_fstat(fd, &info)));
  if (!S_ISSOCK(info.mode)) return -ENOTSOCK;
  switch (number) {
  case SYS_getsockname:
  case SYS_getpeername: return answer(a[1].pointer, a[2].pointer, &unnamed, sizeof unnamed);
  case SYS_getsockopt: return get_option(a[1].number, a[2].number, a[3].pointer, a[4].pointer);
  case SYS_shutdown: return from_host(wasi_sock_shutdown(fd, a[1].number + 1)); // WASI counts from 1
  }
  if (a[3].number & ~MSG_NOSIGNAL) return -ENOSYS;
  if (number == SYS_recvfrom) answer(NULL, a[5].pointer, NULL, 0);
  return transfer(fd, a[1].pointer, a[2].number, number == SYS_sendto);
}

long socket_call(long number, const argument *a) {
  switch (number) {
  case SYS_socketpair: return make_pair(a[0].number, a[1].number, a[3].pointer);
  case SYS_getsockname:
  case SYS_getpeername:
  case SYS_getsockopt:
  case SYS_shutdown:
  case SYS_sendto:
  case SYS_recvfrom: return on_pair(number, a);
  }
  return UNHANDLED;
}
