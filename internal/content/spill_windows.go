package content

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// createPrivate makes a temporary file that nobody else can open, and that Windows deletes after a crash.
func createPrivate() (*os.File, error) {
	name := filepath.Join(os.TempDir(), "leash-overlay"+rand.Text())
	wide, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return nil, err
	}
	const unshared = 0
	handle, err := windows.CreateFile(wide, windows.GENERIC_READ|windows.GENERIC_WRITE, unshared, nil,
		windows.CREATE_NEW, windows.FILE_ATTRIBUTE_TEMPORARY|windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), name), nil
}
