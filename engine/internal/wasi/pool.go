package wasi

import (
	"fmt"
	"strconv"
	"sync"

	"github.com/leash/leash/internal/meter"
	"github.com/tetratelabs/wazero/api"
)

// maxIdle is how many instances of a module wait for a command: enough for a long pipeline.
const maxIdle = 6

// pool reuses the instances of a built-in module, since starting Go's runtime
// costs far more than copying back the state that it had once it had started.
// Every global and every byte that may have changed is restored, so nothing passes from one command to the next.
type pool struct {
	snapshot

	mu        sync.Mutex
	idle      []*instance
	restoring int
	restored  sync.WaitGroup
	arrived   sync.Cond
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
		return fmt.Errorf("initialising module %s: %w", m.Name, err)
	}
	in.findExports()
	prepareToWatchWrites()
	m.pool.snapshot, m.pool.arrived.L = takeSnapshot(in), &m.pool.mu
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
	if err := g.reserve(int64(m.pool.size)); err != nil {
		return 0, err
	}
	in := m.pool.take()
	if in == nil {
		// Never wait for one that is in use: the commands that hold the others may be waiting for this.
		var err error
		in, err = m.instantiate(g, false)
		if err != nil {
			return 0, err
		}
		in.findExports()
		in.module.Memory().Grow(uint32((m.pool.size - in.memory.size) / pageSize))
		m.pool.restore(in)
	}
	g.memory, in.memory.user = in.memory, g
	g.warnIfInterpreted(in.run)
	status, err := g.outcome(in.run.Call(g.context()))
	in.memory.user = nil
	g.closeFiles()
	// Memory cannot shrink, and a deep recursion leaves a large native stack behind.
	if in.memory.size != m.pool.size || (err != nil && g.stopped == nil) {
		in.close()
	} else {
		m.pool.put(in)
	}
	return status, err
}

func (p *pool) take() *instance {
	p.mu.Lock()
	defer p.mu.Unlock()
	// Waiting for a restore is quicker than a new instance, but a loop wants a spare one to alternate with.
	for len(p.idle) == 0 && p.restoring > 1 {
		p.arrived.Wait()
	}
	if len(p.idle) == 0 {
		return nil
	}
	in := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return in
}

// put restores an instance in the background, so that the script need not wait for it.
func (p *pool) put(in *instance) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle)+p.restoring >= maxIdle {
		in.close()
		return
	}
	p.restoring++
	p.restored.Go(func() {
		p.restore(in)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.idle = append(p.idle, in)
		p.restoring--
		p.arrived.Broadcast()
	})
}

func (p *pool) drain() {
	p.restored.Wait()
	for in := p.take(); in != nil; in = p.take() {
		in.close()
	}
}
