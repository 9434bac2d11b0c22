package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/leash/leash/internal/errno"
	"golang.org/x/sys/windows"
)

const nonBlocking = 0

type portableInfo struct{ fs.FileInfo }

// withPortableMode supplies the mode bits that Windows lacks. Shell scripts count as executable.
func withPortableMode(info fs.FileInfo) fs.FileInfo { return portableInfo{info} }

func nativeInfo(info fs.FileInfo) fs.FileInfo { return info.(portableInfo).FileInfo }

// isJunction reports whether a mode is the one that Go gives a junction, which scripts see as a symbolic link.
func isJunction(mode fs.FileMode) bool { return mode&fs.ModeIrregular != 0 && !mode.IsDir() }

// portableError names a file that another program holds open, which would otherwise be an input/output error.
func portableError(err error) error {
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return errno.EBUSY
	}
	return err
}

func (i portableInfo) Mode() fs.FileMode {
	mode := i.FileInfo.Mode()
	switch {
	case mode.IsDir():
		return fs.ModeDir | 0o755
	case mode&fs.ModeSymlink != 0 || isJunction(mode):
		return fs.ModeSymlink | fs.ModePerm
	case strings.HasSuffix(i.Name(), ".sh") || strings.HasSuffix(i.Name(), ".bash"):
		mode |= 0o111
	}
	return mode &^ 0o022
}

// unfitName says why the host cannot hold a name, or returns "".
func unfitName(name string) string {
	stem, _, _ := strings.Cut(name, ".")
	switch {
	case strings.ContainsAny(name, `\:*?"<>|`) || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' }):
		return `Windows allows no control character and none of \ : * ? " < > | in a name`
	case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
		return "Windows allows no name that ends in a dot or a space"
	case stem != "" && !filepath.IsLocal(stem):
		return "Windows reserves this name for a device"
	}
	return ""
}

const canOpenEntries = false

func openEntry(*os.File, string) (*os.File, error) { return nil, errors.ErrUnsupported }

func forListing(folder *os.File) (*os.File, error) { return folder, nil }

func folderLinks(fs.FileInfo) int { return 2 }

// chmodVerified sets the read-only attribute, which is all of a mode that Windows keeps.
func chmodVerified(dir hostFolder, base string, info fs.FileInfo, mode fs.FileMode) error {
	if !info.Mode().IsRegular() || (info.Mode()^mode)&mayWrite == 0 {
		return nil
	}
	return dir.Chmod(base, mode)
}

// replace lifts the original's read-only attribute, with which Windows refuses to replace it.
func replace(dir hostFolder, replacement, original string) error {
	info, err := dir.Lstat(original)
	if err != nil || !info.Mode().IsRegular() || info.Mode()&mayWrite != 0 {
		return dir.Rename(replacement, original)
	}
	if err := dir.Chmod(original, info.Mode()|mayWrite); err != nil {
		return err
	}
	if err := dir.Rename(replacement, original); err != nil {
		return errors.Join(err, dir.Chmod(original, info.Mode()))
	}
	return nil
}

// copyAttributes copies the ACL. A disk that keeps none has nothing to lose.
func copyAttributes(from, to *os.File) error {
	descriptor, err := windows.GetSecurityInfo(windows.Handle(from.Fd()), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if errors.Is(err, windows.ERROR_NOT_SUPPORTED) || errors.Is(err, windows.ERROR_INVALID_FUNCTION) {
		return nil
	} else if err != nil {
		return err
	}
	acl, _, err := descriptor.DACL()
	if errors.Is(err, windows.ERROR_OBJECT_NOT_FOUND) {
		return nil
	} else if err != nil {
		return err
	}
	control, _, err := descriptor.Control()
	if err != nil {
		return err
	}
	var what windows.SECURITY_INFORMATION = windows.DACL_SECURITY_INFORMATION
	if control&windows.SE_DACL_PROTECTED != 0 {
		what |= windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	return windows.SetNamedSecurityInfo(to.Name(), windows.SE_FILE_OBJECT, what, nil, nil, acl, nil)
}
