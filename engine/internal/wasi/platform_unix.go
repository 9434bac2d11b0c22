//go:build unix

package wasi

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// makePrivate reports whether only this user can write to dir, which holds code that will run.
func makePrivate(dir string) bool {
	info, err := os.Stat(dir)
	if err != nil {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || int(stat.Uid) != os.Geteuid() || info.Mode()&0o022 != 0 {
		return false
	}
	return info.Mode()&0o077 == 0 || os.Chmod(dir, 0o700) == nil
}

func reserve(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
}

func commit(part []byte) error { return unix.Mprotect(part, unix.PROT_READ|unix.PROT_WRITE) }

func release(reserved []byte) error { return unix.Munmap(reserved) }
