package wasi

import (
	"github.com/leash/leash/engine/internal/proc"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	pageSize = 64 << 10
	// maxLinear keeps every address positive as an i32.
	maxLinear = 1<<31 - pageSize
)

// linearMemory is an instance's memory, outside the Go heap: it grows without
// copying, and goes back to the system as soon as the instance is closed.
type linearMemory struct {
	reserved []byte
	size     int
	user     *guest // who pays for growth; nil while the host prepares the instance
}

var errHostMemory = &proc.LimitError{Message: "out of memory: a command cannot grow any further (execution.max_memory_bytes)"}

func newLinearMemory(limit int64) (*linearMemory, error) {
	// Even under a tiny limit a module has to initialise; running it is then refused.
	reserved, err := reserve(int(min(max(limit+pageSize, 64<<20), maxLinear)) &^ (pageSize - 1))
	if err != nil {
		return nil, errHostMemory
	}
	return &linearMemory{reserved: reserved}, nil
}

func (m *linearMemory) bytes() []byte { return m.reserved[:m.size] }

func (m *linearMemory) Allocate(_, _ uint64) experimental.LinearMemory { return m }

// Reallocate stops the command rather than fail, so that it prints no traceback of its own.
func (m *linearMemory) Reallocate(size uint64) []byte {
	if size > uint64(m.size) {
		if m.user != nil {
			m.user.charge(int64(size) - int64(m.size))
		}
		if size > uint64(len(m.reserved)) || commit(m.reserved[m.size:size]) != nil {
			panic(errHostMemory)
		}
		m.size = int(size)
	}
	return m.reserved[:size:size]
}

func (m *linearMemory) Free() {
	if m.reserved != nil {
		_ = release(m.reserved) // it fails only for a range that was never mapped
		m.reserved = nil
	}
}
