package wasi

import (
	"github.com/leash/leash/engine/internal/capability"
	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/vfs"
)

// descriptor is an entry in the guest's table. Numbers that were duplicated share one, and each holds a reference to its file.
type descriptor struct {
	file    *proc.File // nil for the preopened root
	path    string     // set if it was opened by name
	flags   word       // WASI's, but for appending, which the file knows
	listing []vfs.Entry
}

// rootFD is where a WASI module finds the root. One with the posix capability has no such descriptor.
const rootFD = 3

const stderrFD = 2

// isPOSIX reports whether the guest's table is its process's, as /dev/fd shows it. Otherwise they are numbered apart.
func (g *guest) isPOSIX() bool { return g.module.Can.Has(capability.POSIX) }

func (g *guest) inheritFiles() {
	count := rootFD
	if g.isPOSIX() {
		count, g.firstStderr = proc.MaxFiles, g.process.File(stderrFD).Retain()
	}
	for fd := range count {
		if f := g.process.File(fd); f != nil {
			g.put(word(fd), &descriptor{file: f.Retain()})
		}
	}
	if !g.isPOSIX() {
		g.put(rootFD, &descriptor{path: "/"})
	}
}

// put closes what is at a number, and places d there, which may be nil. It takes over a reference to d's file.
func (g *guest) put(fd word, d *descriptor) {
	for word(len(g.files)) <= fd {
		g.files = append(g.files, nil)
	}
	if old := g.files[fd]; old != nil {
		g.unlockOnClose(old.file)
		old.file.Release()
	}
	g.files[fd] = d
	if g.isPOSIX() {
		g.process.SetFile(int(fd), g.file(fd).Retain())
	}
}

func (g *guest) closeFiles() {
	for fd := range g.files {
		g.put(word(fd), nil)
	}
	g.files = nil
	// If a limit stopped the command, that is said where stderr led at the start, not into a test runner's capture.
	if g.firstStderr != nil {
		g.process.SetFile(stderrFD, g.firstStderr)
		g.firstStderr = nil
	}
}

func (g *guest) descriptor(fd word) (*descriptor, error) {
	if fd >= word(len(g.files)) || g.files[fd] == nil {
		return nil, errno.EBADF
	}
	return g.files[fd], nil
}

// file returns the open file at a descriptor, or nil, which reading and writing answer with EBADF.
func (g *guest) file(fd word) *proc.File {
	if d, err := g.descriptor(fd); err == nil {
		return d.file
	}
	return nil
}

// fileLimit returns the first number that is too high.
func (g *guest) fileLimit() word {
	limit := g.process.Limits.OpenFiles.Soft
	if !g.isPOSIX() {
		limit++ // the root does not count
	}
	return word(min(limit, proc.MaxFiles))
}

func (g *guest) freeNumber(fd word) word {
	for fd < word(len(g.files)) && g.files[fd] != nil {
		fd++
	}
	return fd
}

// install gives d the lowest free number, above the root if there is one, and stores that at an address.
func (g *guest) install(d *descriptor, address word) error {
	fd := g.freeNumber(rootFD + 1)
	if g.isPOSIX() {
		fd = g.freeNumber(0)
	}
	if fd >= g.fileLimit() {
		d.file.Release()
		return errno.EMFILE
	}
	g.put(fd, d)
	g.put32(address, uint32(fd))
	return nil
}

// installPair opens two connected files, and stores their numbers at an address.
func (g *guest) installPair(open func() (a, b *proc.File, err error), address word) error {
	numbers := g.bytes(address, 2*wordSize) // a bad address must fail before there is anything to clean up
	first, second, err := open()
	if err != nil {
		return err
	}
	err = g.install(&descriptor{file: first}, address)
	if err != nil {
		second.Release()
		return err
	}
	err = g.install(&descriptor{file: second}, address+wordSize)
	if err != nil {
		g.put(word(le.Uint32(numbers)), nil)
	}
	return err
}
