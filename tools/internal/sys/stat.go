package sys

// Mode holds a file's type and permission bits, laid out as on Linux.
type Mode uint32

// File types, and the mask that selects them.
const (
	TypeMask    Mode = 0o170000
	TypePipe    Mode = 0o010000
	TypeDevice  Mode = 0o020000
	TypeDir     Mode = 0o040000
	TypeRegular Mode = 0o100000
	TypeSymlink Mode = 0o120000
)

// Type returns the type bits alone.
func (m Mode) Type() Mode { return m & TypeMask }

// Perm returns the permissions, with the setuid, setgid and sticky bits.
func (m Mode) Perm() Mode { return m & 0o7777 }

// IsDir reports whether the mode is a directory's.
func (m Mode) IsDir() bool { return m&TypeMask == TypeDir }

// IsRegular reports whether the mode is a regular file's.
func (m Mode) IsRegular() bool { return m&TypeMask == TypeRegular }

// IsSymlink reports whether the mode is a symbolic link's.
func (m Mode) IsSymlink() bool { return m&TypeMask == TypeSymlink }

// Info describes a file. The host fills it in place, so its layout is fixed.
// The sandbox is one device: two files are the same if their inodes are.
type Info struct {
	Inode               uint64
	Size                int64
	Atime, Mtime, Ctime int64 // nanoseconds since 1970
	Mode                Mode
	Links               uint32
}

// Stat describes a file, following symbolic links.
func Stat(name string) (Info, error) { return stat(name, true) }

// Lstat describes a file, or the link itself if name is one.
func Lstat(name string) (Info, error) { return stat(name, false) }

func stat(name string, follow bool) (Info, error) {
	var info Info
	e := hostStat(abs(name), follow, &info)
	return info, e.orNil()
}

// Stat describes the open file.
func (f File) Stat() (Info, error) {
	var info Info
	e := hostFstat(f, &info)
	return info, e.orNil()
}

// Disk returns the overlay's quota and how much of it is used, in bytes.
func Disk() (total, used int64) { return hostDisk() }
