// Package errno names the errors that a script can see. They are the syscall
// package's values, so that errors.Is and os.IsNotExist work on them, with the
// same text on every host. Any other error becomes EIO, so that no host text
// reaches a script.
package errno

import (
	"errors"
	"io/fs"
	"syscall"
)

// Errno is an error number.
type Errno = syscall.Errno

// The errors, under their POSIX names.
const (
	E2BIG        = syscall.E2BIG
	EACCES       = syscall.EACCES
	EAGAIN       = syscall.EAGAIN
	EBADF        = syscall.EBADF
	EBUSY        = syscall.EBUSY
	ECHILD       = syscall.ECHILD
	EEXIST       = syscall.EEXIST
	EFAULT       = syscall.EFAULT
	EFBIG        = syscall.EFBIG
	EINTR        = syscall.EINTR
	EINVAL       = syscall.EINVAL
	EIO          = syscall.EIO
	EISDIR       = syscall.EISDIR
	ELOOP        = syscall.ELOOP
	EMFILE       = syscall.EMFILE
	ENAMETOOLONG = syscall.ENAMETOOLONG
	ENOENT       = syscall.ENOENT
	ENOMEM       = syscall.ENOMEM
	ENOSPC       = syscall.ENOSPC
	ENOSYS       = syscall.ENOSYS
	ENOTDIR      = syscall.ENOTDIR
	ENOTEMPTY    = syscall.ENOTEMPTY
	ENOTSOCK     = syscall.ENOTSOCK
	ENOTSUP      = syscall.ENOTSUP
	ENXIO        = syscall.ENXIO
	EPERM        = syscall.EPERM
	EPIPE        = syscall.EPIPE
	EROFS        = syscall.EROFS
	ESPIPE       = syscall.ESPIPE
	ESRCH        = syscall.ESRCH
	ETIMEDOUT    = syscall.ETIMEDOUT
	EXDEV        = syscall.EXDEV
)

var known = map[Errno]struct {
	wasi uint32
	text string
}{
	E2BIG:        {1, "Argument list too long"},
	EACCES:       {2, "Permission denied"},
	EAGAIN:       {6, "Resource temporarily unavailable"},
	EBADF:        {8, "Bad file descriptor"},
	EBUSY:        {10, "Device or resource busy"},
	ECHILD:       {12, "No child processes"},
	EEXIST:       {20, "File exists"},
	EFAULT:       {21, "Bad address"},
	EFBIG:        {22, "File too large"},
	EINTR:        {27, "Interrupted system call"},
	EINVAL:       {28, "Invalid argument"},
	EIO:          {29, "Input/output error"},
	EISDIR:       {31, "Is a directory"},
	ELOOP:        {32, "Too many levels of symbolic links"},
	EMFILE:       {33, "Too many open files"},
	ENAMETOOLONG: {37, "File name too long"},
	ENOENT:       {44, "No such file or directory"},
	ENOMEM:       {48, "Cannot allocate memory"},
	ENOSPC:       {51, "No space left on device"},
	ENOSYS:       {52, "Function not implemented"},
	ENOTDIR:      {54, "Not a directory"},
	ENOTEMPTY:    {55, "Directory not empty"},
	ENOTSOCK:     {57, "Socket operation on non-socket"},
	ENOTSUP:      {58, "Operation not supported"},
	ENXIO:        {60, "No such device or address"},
	EPERM:        {63, "Operation not permitted"},
	EPIPE:        {64, "Broken pipe"},
	EROFS:        {69, "Read-only file system"},
	ESPIPE:       {70, "Illegal seek"},
	ESRCH:        {71, "No such process"},
	ETIMEDOUT:    {73, "Connection timed out"},
	EXDEV:        {75, "Invalid cross-device link"},
}

// Of reduces a non-nil error to one of this package's.
func Of(err error) Errno {
	if e, ok := errors.AsType[Errno](err); ok && known[e].text != "" {
		return e
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return ENOENT
	case errors.Is(err, fs.ErrExist):
		return EEXIST
	case errors.Is(err, fs.ErrPermission):
		return EACCES
	}
	return EIO
}

// Text returns what GNU tools print for a non-nil error.
func Text(err error) string { return known[Of(err)].text }

// WASI returns an error's number in WASI preview 1, and 0 for nil.
func WASI(err error) uint32 {
	if err == nil {
		return 0
	}
	return known[Of(err)].wasi
}
