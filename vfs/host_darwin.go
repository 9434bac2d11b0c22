package vfs

import (
	"os"
	"syscall"
	"unsafe"

	"github.com/spf13/afero"
	"golang.org/x/sys/unix"
)

// flushToDrive is a plain fsync. File.Sync also empties the drive's own cache, which takes tens of milliseconds each time.
func flushToDrive(file afero.File) error {
	if native, ok := file.(*os.File); ok {
		return unix.Fsync(int(native.Fd()))
	}
	return file.Sync()
}

// flushDrive empties the cache of the drive that holds a file, once for all that flushToDrive has sent there.
func (h *HostDir) flushDrive(name string) {
	if file, err := h.Open(name); err == nil {
		_, _ = file.Sync(), file.Close() // not every drive can
	}
}

// hasSeparateACL reports whether a file has an ACL, which macOS does not show among the extended attributes.
func hasSeparateACL(file *os.File) bool {
	request := unix.Attrlist{Bitmapcount: unix.ATTR_BIT_MAP_COUNT, Commonattr: unix.ATTR_CMN_EXTENDED_SECURITY}
	// The answer's length, then the offset and the length of the attribute, which is empty without an ACL.
	var answer struct{ length, offset, attributeLength uint32 }
	_, _, failure := syscall.Syscall6(syscall.SYS_FGETATTRLIST, file.Fd(),
		uintptr(unsafe.Pointer(&request)), uintptr(unsafe.Pointer(&answer)), unsafe.Sizeof(answer), 0, 0)
	return failure == 0 && answer.attributeLength > 0
}
