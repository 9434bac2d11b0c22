package sys

import (
	"io/fs"
	"strconv"
)

// Errno is a WASI error number. Its text is the one that GNU tools print.
type Errno uint32

// The errors that the host reports.
const (
	E2BIG        Errno = 1
	EACCES       Errno = 2
	EAGAIN       Errno = 6
	EBADF        Errno = 8
	EBUSY        Errno = 10
	ECHILD       Errno = 12
	EEXIST       Errno = 20
	EFBIG        Errno = 22
	EINVAL       Errno = 28
	EIO          Errno = 29
	EISDIR       Errno = 31
	ELOOP        Errno = 32
	EMFILE       Errno = 33
	ENAMETOOLONG Errno = 37
	ENOENT       Errno = 44
	ENOMEM       Errno = 48
	ENOSPC       Errno = 51
	ENOSYS       Errno = 52
	ENOTDIR      Errno = 54
	ENOTEMPTY    Errno = 55
	ENOTSUP      Errno = 58
	ENXIO        Errno = 60
	EPERM        Errno = 63
	EPIPE        Errno = 64
	EROFS        Errno = 69
	ESPIPE       Errno = 70
	ESRCH        Errno = 71
	ETIMEDOUT    Errno = 73
	EXDEV        Errno = 75
)

var errnoText = [...]string{
	E2BIG:        "Argument list too long",
	EACCES:       "Permission denied",
	EAGAIN:       "Resource temporarily unavailable",
	EBADF:        "Bad file descriptor",
	EBUSY:        "Device or resource busy",
	ECHILD:       "No child processes",
	EEXIST:       "File exists",
	EFBIG:        "File too large",
	EINVAL:       "Invalid argument",
	EIO:          "Input/output error",
	EISDIR:       "Is a directory",
	ELOOP:        "Too many levels of symbolic links",
	EMFILE:       "Too many open files",
	ENAMETOOLONG: "File name too long",
	ENOENT:       "No such file or directory",
	ENOMEM:       "Cannot allocate memory",
	ENOSPC:       "No space left on device",
	ENOSYS:       "Function not implemented",
	ENOTDIR:      "Not a directory",
	ENOTEMPTY:    "Directory not empty",
	ENOTSUP:      "Operation not supported",
	ENXIO:        "No such device or address",
	EPERM:        "Operation not permitted",
	EPIPE:        "Broken pipe",
	EROFS:        "Read-only file system",
	ESPIPE:       "Illegal seek",
	ESRCH:        "No such process",
	ETIMEDOUT:    "Connection timed out",
	EXDEV:        "Invalid cross-device link",
}

func (e Errno) Error() string {
	if int(e) < len(errnoText) && errnoText[e] != "" {
		return errnoText[e]
	}
	return "Unknown error " + strconv.Itoa(int(e))
}

// Is matches the portable errors of io/fs, which libraries look for.
func (e Errno) Is(target error) bool {
	return (target == fs.ErrNotExist && e == ENOENT) || (target == fs.ErrExist && e == EEXIST)
}

func (e Errno) orNil() error {
	if e == 0 {
		return nil
	}
	return e
}
