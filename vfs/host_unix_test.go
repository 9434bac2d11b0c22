//go:build unix

package vfs

import (
	"os"
	"syscall"
	"testing"

	"github.com/leash/leash/internal/errno"
)

func TestHostFIFOIsNeverOpened(t *testing.T) {
	dir := t.TempDir()
	must(t, syscall.Mkfifo(dir+"/fifo", 0o644))
	f := overlayOf(t, dir)
	for _, flag := range []int{os.O_RDONLY, os.O_WRONLY, os.O_RDWR | os.O_CREATE} {
		_, err := f.OpenFile("/work/fifo", flag, 0o644)
		wantError(t, err, errno.ENXIO)
	}
	wantError(t, f.Rename("/work/fifo", "/copy"), errno.EPERM)
}
