package vfs

import (
	"maps"
	"slices"

	"github.com/leash/leash/internal/openflag"
	"github.com/leash/leash/internal/record"
)

const (
	// maxUnnamedReads is where the record stops taking files that a command only came upon.
	maxUnnamedReads = 20_000
	// maxReads is where any one read is forgotten for each that is added.
	maxReads = 50_000
	// maxReadBytes bounds the contents that the record keeps for merging. The oldest give way.
	maxReadBytes = 4 << 20
)

// readRecord holds the source's files as the sandbox last read them. An edit
// may be made from what was read, so it conflicts with any later change in the source.
type readRecord struct {
	files map[string]record.Base
	// withData lists those whose bytes were kept, oldest first, and bytes counts these.
	withData []string
	bytes    int64
}

func (r readRecord) clone() readRecord {
	return readRecord{maps.Clone(r.files), slices.Clone(r.withData), r.bytes}
}

// allowance bounds what is read between two refreshes only in case it is needed for a diff or a merge.
type allowance struct {
	files int
	bytes int64
}

var fullAllowance = allowance{files: 64, bytes: 512 << 10}

func (a *allowance) spend(bytes int64) bool {
	if a.files == 0 || bytes > a.bytes {
		return false
	}
	a.files, a.bytes = a.files-1, a.bytes-bytes
	return true
}

// noteRead remembers a source's file that is opened for reading.
func (f *FS) noteRead(at place, flag int) {
	m, name := at.mount(), at.path()
	if m.ReadOnly || (f.asGit && m.inGitFolder(name)) {
		return
	}
	now := record.Base{Stamp: at.node.stamp()}
	earlier, known := m.seen.files[name]
	if flag&openflag.Unnamed != 0 {
		if !known && len(m.seen.files) < maxUnnamedReads {
			f.setRead(m, name, now)
		}
		return
	}
	unchanged := known && earlier.Unhashed() == now.Stamp
	if unchanged && earlier.Hashed() {
		return
	}
	if f.mayKeep.spend(now.Size) {
		now = m.withData(name, now.Stamp)
	}
	if !unchanged || now.Hashed() {
		f.setRead(m, name, now)
	}
}

// withData reads a small file, and settles for its stamp if that fails.
func (m *mount) withData(name string, s stamp) record.Base {
	data, err := m.readEntry(name, s)
	if err == nil {
		s.Hash, err = data.Sum()
	}
	if err != nil {
		return record.Base{Stamp: s.Unhashed()}
	}
	return record.Base{Stamp: s, Data: data}
}

// noteAbsent takes note that a command has looked for a file by name, and found it gone.
func (f *FS) noteAbsent(at place, flag int) {
	if m := at.mount(); m != nil && flag&openflag.Unnamed == 0 {
		f.setRead(m, at.path(), record.Base{})
	}
}

// setRead changes the record of one file. An absent base forgets it.
func (f *FS) setRead(m *mount, name string, read record.Base) {
	r := &m.seen
	earlier, known := r.files[name]
	if !known && !read.Exists {
		return
	}
	f.journal.noteRead(name)
	if earlier.Data != nil {
		r.bytes -= earlier.Data.Size()
		r.withData = slices.DeleteFunc(r.withData, func(other string) bool { return other == name })
	}
	if !read.Exists {
		delete(r.files, name)
		return
	}
	if r.files == nil {
		r.files = map[string]record.Base{}
	}
	if !known && len(r.files) >= maxReads {
		for other := range r.files {
			f.setRead(m, other, record.Base{})
			break
		}
	}
	r.files[name] = read
	if read.Data != nil {
		r.withData, r.bytes = append(r.withData, name), r.bytes+read.Data.Size()
	}
	const mostWithData = 1024
	for r.bytes > maxReadBytes || len(r.withData) > mostWithData {
		oldest := r.withData[0]
		f.setRead(m, oldest, record.Base{Stamp: r.files[oldest].Stamp})
	}
}
