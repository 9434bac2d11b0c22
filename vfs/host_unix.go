//go:build unix

package vfs

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// nonBlocking keeps open from hanging on a FIFO that was swapped in for a file.
const nonBlocking = syscall.O_NONBLOCK | syscall.O_NOCTTY

func withPortableMode(info fs.FileInfo) fs.FileInfo { return info }

func nativeInfo(info fs.FileInfo) fs.FileInfo { return info }

func portableError(err error) error { return err }

func isJunction(fs.FileMode) bool { return false }

// unfitName says why the host cannot hold a name, or returns "".
func unfitName(string) string { return "" }

func folderLinks(info fs.FileInfo) int {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return max(2, int(stat.Nlink))
	}
	return 2
}

// forListing trades a folder for a handle that os does not know to be in a Root.
// In one, ReadDir describes every entry, which doubles the cost of a walk.
func forListing(folder *os.File) (*os.File, error) {
	fd, err := unix.FcntlInt(folder.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	err = errors.Join(err, folder.Close())
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), folder.Name()), nil
}

const canOpenEntries = true

// openEntry opens a name from a folder's own listing, unless it is a link.
func openEntry(folder *os.File, name string) (*os.File, error) {
	fd, err := unix.Openat(int(folder.Fd()), name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_CLOEXEC|nonBlocking, 0)
	if err != nil {
		return nil, err
	}
	// Told of the flag, os would try to add every file to its poller.
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_SETFL, 0); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	return os.NewFile(uintptr(fd), folder.Name()+"/"+name), nil
}

// chmodVerified goes through a descriptor, since chmod by name would follow a link swapped in.
func chmodVerified(dir hostFolder, base string, info fs.FileInfo, mode fs.FileMode) error {
	file, err := openVerified(dir, base, info)
	if err != nil {
		return err
	}
	return errors.Join(file.Chmod(mode), file.Close())
}

func replace(dir hostFolder, replacement, original string) error {
	return dir.Rename(replacement, original)
}

// keepOwner gives a replacement the owner of the file that it replaces, or at least the group, if this user may.
func keepOwner(original, replacement *os.File) {
	info, err := original.Stat()
	if err != nil {
		return
	}
	const unchanged = -1
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && replacement.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = replacement.Chown(unchanged, int(stat.Gid))
	}
}
