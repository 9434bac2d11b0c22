package wasi

import (
	"context"
	"encoding/binary"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/sys"
)

// guest is one run of a command, as its system calls see it.
type guest struct {
	module  *Module
	process *proc.Process // nil while a built-in module initialises
	command proc.Command
	memory  *linearMemory

	files        []*descriptor
	children     []*proc.Process
	childEnded   chan struct{}
	charged      int64
	stackCharged int64 // the part of that which is for the native stack
	stopped      error

	// What only a module with the posix capability uses.
	firstStderr *proc.File
	deliver     api.Function
	delivering  bool
	stopAlarm   func()
	locksRanges bool
}

func newGuest(m *Module, p *proc.Process, cmd proc.Command) *guest {
	const usualFiles = 8
	g := &guest{module: m, process: p, command: cmd, files: make([]*descriptor, 0, usualFiles)}
	g.inheritFiles()
	return g
}

type guestKey struct{}

func (g *guest) context() context.Context {
	return context.WithValue(context.Background(), guestKey{}, g)
}

func (g *guest) close() {
	g.closeFiles()
	if g.stopAlarm != nil {
		g.stopAlarm()
	}
	if g.locksRanges {
		g.process.ReleaseLocks()
	}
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
