package wasi

import (
	"context"
	"encoding/binary"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/vfs"
	"github.com/tetratelabs/wazero/sys"
)

// guest is one run of a command, as its system calls see it.
type guest struct {
	module  *Module
	process *proc.Process // nil while a built-in module initialises
	command proc.Command
	memory  *linearMemory

	files      []*descriptor
	children   []*proc.Process
	childEnded chan struct{}
	charged    int64
	stopped    error
}

// descriptor is an entry in the guest's own table, which is numbered apart from the shell's.
type descriptor struct {
	file    *proc.File // nil for the preopened root
	path    string     // set if it was opened by name
	appends bool
	listing []vfs.Entry
}

const rootFD = 3

func newGuest(m *Module, p *proc.Process, cmd proc.Command) *guest {
	g := &guest{module: m, process: p, command: cmd, files: make([]*descriptor, rootFD+1, 8)}
	for fd := range rootFD {
		if f := p.File(fd); f != nil {
			g.files[fd] = &descriptor{file: f.Retain()}
		}
	}
	g.files[rootFD] = &descriptor{path: "/"}
	return g
}

type guestKey struct{}

func (g *guest) context() context.Context {
	return context.WithValue(context.Background(), guestKey{}, g)
}

func (g *guest) closeFiles() {
	for _, d := range g.files {
		if d != nil {
			d.file.Release()
		}
	}
	g.files = nil
}

func (g *guest) close() {
	g.closeFiles()
	g.process.Memory().Release(g.charged)
}

func (g *guest) reserve(n int64) error {
	err := g.process.Memory().Charge(n)
	if err == nil {
		g.charged += n
	}
	return err
}

// charge is reserve from inside a call: it stops the command if the budget is spent.
func (g *guest) charge(n int64) {
	if err := g.reserve(n); err != nil {
		g.stop(err)
	}
}

// stop unwinds the module's code. An exit error spares wazero building a stack trace.
func (g *guest) stop(cause error) {
	g.stopped = cause
	panic(sys.NewExitError(proc.StatusLimit))
}

func (g *guest) stopIfKilled() {
	if g.process != nil {
		if err := g.process.Err(); err != nil {
			g.stop(err)
		}
	}
}

// fault is the panic of an access outside the guest's memory. The call answers EFAULT.
type fault struct{}

// bytes returns a view of the guest's memory. Addresses and lengths are 32 bits wide, so the sum cannot overflow.
func (g *guest) bytes(address, length uint64) []byte {
	if address+length > uint64(g.memory.size) {
		panic(fault{})
	}
	return g.memory.reserved[address : address+length : address+length]
}

var le = binary.LittleEndian

func (g *guest) put32(address uint64, v uint32) { le.PutUint32(g.bytes(address, 4), v) }
func (g *guest) put64(address, v uint64)        { le.PutUint64(g.bytes(address, 8), v) }

// name reads a path. One that is too long stays too long, without being copied in full.
func (g *guest) name(address, length uint64) string {
	const pastLimit = 4097
	return string(g.bytes(address, length)[:min(length, pastLimit)])
}

func (g *guest) descriptor(fd uint64) (*descriptor, error) {
	if fd >= uint64(len(g.files)) || g.files[fd] == nil {
		return nil, errno.EBADF
	}
	return g.files[fd], nil
}

// file returns the open file at a descriptor, or nil, which reading and writing answer with EBADF.
func (g *guest) file(fd uint64) *proc.File {
	if d, err := g.descriptor(fd); err == nil {
		return d.file
	}
	return nil
}

// install gives d the lowest free number above the preopen, and stores that at an address.
func (g *guest) install(d *descriptor, address uint64) error {
	fd := rootFD + 1
	for fd < len(g.files) && g.files[fd] != nil {
		fd++
	}
	if fd >= proc.MaxFiles || fd > int(g.process.Limits.OpenFiles.Soft) { // the preopen does not count
		d.file.Release()
		return errno.EMFILE
	}
	if fd == len(g.files) {
		g.files = append(g.files, nil)
	}
	g.files[fd] = d
	g.put32(address, uint32(fd))
	return nil
}
