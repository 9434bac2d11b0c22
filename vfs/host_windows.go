package vfs

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const nonBlocking = 0

type portableInfo struct{ fs.FileInfo }

// withPortableMode supplies the mode bits that Windows lacks. Shell scripts count as executable.
func withPortableMode(info fs.FileInfo) fs.FileInfo { return portableInfo{info} }

func (i portableInfo) Mode() fs.FileMode {
	mode := i.FileInfo.Mode()
	switch {
	case mode.IsDir():
		return fs.ModeDir | 0o755
	case mode&fs.ModeSymlink != 0:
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

func forListing(folder *os.File) (*os.File, error) { return folder, nil }

func folderLinks(fs.FileInfo) int { return 2 }

// chmodVerified sets the read-only attribute, which is all of a mode that Windows keeps.
func chmodVerified(dir *os.Root, base string, info fs.FileInfo, mode fs.FileMode) error {
	if !info.Mode().IsRegular() || (info.Mode()^mode)&mayWrite == 0 {
		return nil
	}
	return dir.Chmod(base, mode)
}

func keepOwner(*os.Root, string, string) {}
