// Error numbers and their texts.
#include <locale.h>
#include <stdio.h>

#include "linux.h"

long from_host(int wasi_error) {
  static const unsigned char numbers[] = {
      [1] = E2BIG,      [2] = EACCES,     [6] = EAGAIN,   [8] = EBADF,   [10] = EBUSY,        [12] = ECHILD,
      [20] = EEXIST,    [21] = EFAULT,    [22] = EFBIG,   [27] = EINTR,  [28] = EINVAL,       [31] = EISDIR,
      [32] = ELOOP,     [33] = EMFILE,    [44] = ENOENT,  [48] = ENOMEM, [37] = ENAMETOOLONG, [51] = ENOSPC,
      [52] = ENOSYS,    [54] = ENOTDIR,   [57] = ENOTSOCK, [60] = ENXIO, [55] = ENOTEMPTY,    [58] = ENOTSUP,
      [63] = EPERM,     [64] = EPIPE,     [69] = EROFS,   [70] = ESPIPE, [73] = ETIMEDOUT,    [71] = ESRCH,
      [75] = EXDEV,
  };
  if (wasi_error == 0) return 0;
  return (size_t)wasi_error < sizeof numbers && numbers[wasi_error] ? -numbers[wasi_error] : -EIO;
}

char *__real_strerror(int number);

// The linker sends strerror here. Tests and people expect the usual Linux wording, from which musl's departs.
char *__wrap_strerror(int number) {
  static char unknown[32];
  switch (number) {
  case 0: return "Success";
  case EBUSY: return "Device or resource busy";
  case ECHILD: return "No child processes";
  case EDEADLK: return "Resource deadlock avoided";
  case EDOM: return "Numerical argument out of domain";
  case EILSEQ: return "Invalid or incomplete multibyte or wide character";
  case EIO: return "Input/output error";
  case ELOOP: return "Too many levels of symbolic links";
  case EMFILE: return "Too many open files";
  case ENAMETOOLONG: return "File name too long";
  case ENOMEM: return "Cannot allocate memory";
  case ENOSYS: return "Function not implemented in the leash sandbox";
  case ENOTSOCK: return "Socket operation on non-socket";
  case ENOTSUP: return "Operation not supported";
  case ENOTTY: return "Inappropriate ioctl for device";
  case EOVERFLOW: return "Value too large for defined data type";
  case ERANGE: return "Numerical result out of range";
  case ESPIPE: return "Illegal seek";
  case ETIMEDOUT: return "Connection timed out";
  case EXDEV: return "Invalid cross-device link";
  }
  char *text = __real_strerror(number);
  if (text != __real_strerror(0)) return text;
  snprintf(unknown, sizeof unknown, "Unknown error %d", number);
  return unknown;
}
