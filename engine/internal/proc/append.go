package proc

import "io"

// Appends reports whether every write goes to the end of the file.
func (f *File) Appends() bool { return f.appends }

// WithAppend opens a file on disk again, at the same offset, with appending on or off.
func (f *File) WithAppend(appends bool) (*File, error) {
	flag := ReadOnly
	if f.readable && f.writable {
		flag = ReadWrite
	} else if f.writable {
		flag = WriteOnly
	}
	if appends {
		flag |= Append
	}
	offset, err := f.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, err
	}
	disk, err := f.Disk().Reopen(flag)
	if err == nil {
		_, _ = disk.Seek(offset, io.SeekStart) // the offset is a valid one
	}
	return fromDisk(disk, flag, err)
}
