package wasi

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/leash/leash/wasmbin/meter"
	"github.com/tetratelabs/wazero/api"
)

// maxIdle is how many instances of a module wait for a command: enough for a long pipeline.
const maxIdle = 6

// pool reuses the instances of a built-in module, since starting Go's runtime
// costs far more than copying back the state that it had once it had started.
// Every byte and global is restored, so nothing passes from one command to the next.
type pool struct {
	memory  []byte
	globals []uint64

	mu   sync.Mutex
	idle []*instance
}

// initialise starts the first instance and saves its state.
func (m *Module) initialise() error {
	g := &guest{module: m}
	in, err := m.instantiate(g, false)
	if err != nil {
		return err
	}
	if _, err := in.module.ExportedFunction("_initialize").Call(g.context()); err != nil {
		in.close()
		return fmt.Errorf("initialising module %s: %w", m.name, err)
	}
	in.findExports()
	m.pool.memory = slices.Clone(in.memory.bytes())
	for _, global := range in.globals {
		m.pool.globals = append(m.pool.globals, global.Get())
	}
	m.pool.idle = append(m.pool.idle, in)
	return nil
}

func (in *instance) findExports() {
	in.run = in.module.ExportedFunction("run")
	for i := 0; ; i++ {
		global, ok := in.module.ExportedGlobal(meter.GlobalPrefix + strconv.Itoa(i)).(api.MutableGlobal)
		if !ok {
			return
		}
		in.globals = append(in.globals, global)
	}
}

func (m *Module) runPooled(g *guest) (int, error) {
	if err := g.reserve(int64(len(m.pool.memory))); err != nil {
		return 0, err
	}
	in := m.pool.take()
	if in == nil {
		// Never wait for one: the commands that hold the others may be waiting for this.
		var err error
		if in, err = m.instantiate(g, false); err != nil {
			return 0, err
		}
		in.findExports()
		in.module.Memory().Grow(uint32((len(m.pool.memory) - in.memory.size) / pageSize))
		m.pool.restore(in)
	}
	g.memory, in.memory.user = in.memory, g
	status, err := g.outcome(in.run.Call(g.context()))
	in.memory.user = nil
	g.closeFiles()
	// Memory cannot shrink, and a deep recursion leaves a large native stack behind.
	if in.memory.size != len(m.pool.memory) || err != nil && g.stopped == nil {
		in.close()
	} else {
		m.pool.put(in)
	}
	return status, err
}

func (p *pool) restore(in *instance) {
	copy(in.memory.bytes(), p.memory)
	for i, global := range in.globals {
		global.Set(p.globals[i])
	}
}

func (p *pool) take() *instance {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	in := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return in
}

func (p *pool) put(in *instance) {
	p.restore(in)
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == maxIdle {
		in.close()
		return
	}
	p.idle = append(p.idle, in)
}

func (p *pool) drain() {
	for in := p.take(); in != nil; in = p.take() {
		in.close()
	}
}
