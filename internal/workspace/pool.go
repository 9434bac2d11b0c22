package workspace

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// The reasons why a request has to come again later.
var (
	ErrTooMany  = errors.New("the server has as many workspaces as it may (--max-workspaces)")
	ErrCrowded  = errors.New("too many requests are waiting for this workspace")
	ErrNoMemory = errors.New("the server's memory is all in use (--max-memory)")
)

const (
	mostWaiting = 32
	// mostLoaded keeps the open files, two for each, under the usual limits.
	mostLoaded = 1500
)

// Config describes a pool.
type Config struct {
	Dir string
	// A workspace leaves memory when it has not been used for Idle, and is deleted after Expire.
	Idle, Expire  time.Duration
	MaxWorkspaces int
	MaxMemory     int64
}

// Pool holds the workspaces. It is safe for concurrent use.
type Pool struct {
	config   Config
	memory   memoryCap
	life     context.Context
	end      context.CancelFunc
	sweeping sync.WaitGroup
	shedding sync.Mutex
	// tick is how often the pool is swept, and a workspace's use is written down.
	tick time.Duration

	mu     sync.Mutex
	loaded map[string]*Workspace // by folder
	stored int
}

// Open starts a pool on a folder, which is made if it is missing.
func Open(config Config) (*Pool, error) {
	config.Idle = min(config.Idle, config.Expire/2) // so that no process has in memory what another deletes
	p := &Pool{config: config, loaded: map[string]*Workspace{}, tick: max(time.Millisecond, min(time.Minute, config.Idle/4))}
	p.memory.limit = config.MaxMemory
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return nil, err
	}
	if err := p.expire(); err != nil {
		return nil, err
	}
	p.life, p.end = context.WithCancel(context.Background())
	p.sweeping.Go(p.sweep)
	return p, nil
}

// Acquire makes or loads a workspace, and keeps it in memory until [Pool.Release].
func (p *Pool) Acquire(owner *Owner, id ID) (*Workspace, error) {
	w, err := p.admit(filepath.Join(p.config.Dir, folderOf(owner.Name, id)))
	if err != nil {
		return nil, err
	}
	w.loading.Do(func() { w.loadErr = w.load(p.life, owner, id) })
	if w.loadErr != nil {
		p.Release(w)
		return nil, w.loadErr
	}
	return w, nil
}

func (p *Pool) admit(dir string) (*Workspace, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := p.loaded[dir]
	isIdle := w == nil || w.users == 0
	switch {
	case !isIdle && w.users >= mostWaiting:
		return nil, ErrCrowded
	case isIdle && !p.memory.takeFloor():
		return nil, ErrNoMemory
	}
	if w == nil {
		existed, err := p.ensureFolder(dir)
		if err != nil {
			p.memory.returnFloor()
			return nil, err
		}
		w = &Workspace{dir: dir, memory: share{of: &p.memory}, lastMark: time.Now()}
		w.Reloaded.Store(existed)
		p.loaded[dir] = w
	}
	w.users++
	return w, nil
}

func (p *Pool) ensureFolder(dir string) (existed bool, err error) {
	err = markUsed(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		return true, err
	}
	if p.stored >= p.config.MaxWorkspaces {
		return false, ErrTooMany
	}
	p.stored++
	return false, os.MkdirAll(dir, 0o700)
}

// Release ends one use of a workspace.
func (p *Pool) Release(w *Workspace) {
	p.mu.Lock()
	w.users, w.lastUsed = w.users-1, time.Now()
	if w.users == 0 {
		p.memory.returnFloor()
	}
	isFinished, crowded := w.users == 0 && (w.doomed || w.loadErr != nil), len(p.loaded) > mostLoaded
	if isFinished {
		delete(p.loaded, w.dir)
	}
	p.mu.Unlock()
	if isFinished {
		w.unload()
	}
	if crowded || p.memory.restingHeapIsTooLarge() {
		p.shed()
	}
}

// Remove deletes a workspace, once its requests have ended.
func (p *Pool) Remove(owner *Owner, id ID) {
	dir := filepath.Join(p.config.Dir, folderOf(owner.Name, id))
	if _, err := os.Stat(dir); err != nil {
		return
	}
	p.mu.Lock()
	w := p.loaded[dir]
	if w == nil {
		w = &Workspace{dir: dir}
	}
	w.doomed, p.stored = true, max(0, p.stored-1)
	isUnused := w.users == 0
	if isUnused {
		delete(p.loaded, dir)
	}
	p.mu.Unlock()
	if isUnused {
		w.unload()
	}
}

// unloadIdle takes some of the unused workspaces out of memory. choose gets them with the least recently used first, and says how many.
func (p *Pool) unloadIdle(choose func(idle []*Workspace) int) (count int) {
	p.mu.Lock()
	var idle []*Workspace
	for _, w := range p.loaded {
		if w.users == 0 {
			idle = append(idle, w)
		}
	}
	slices.SortFunc(idle, func(a, b *Workspace) int { return a.lastUsed.Compare(b.lastUsed) })
	idle = idle[:choose(idle)]
	for _, w := range idle {
		delete(p.loaded, w.dir)
	}
	p.mu.Unlock()
	for _, w := range idle {
		w.unload()
	}
	return len(idle)
}

// shed makes room by unloading the older half of the idle workspaces.
func (p *Pool) shed() {
	if !p.shedding.TryLock() {
		return
	}
	defer p.shedding.Unlock()
	if p.unloadIdle(func(idle []*Workspace) int { return (len(idle) + 1) / 2 }) > 0 {
		debug.FreeOSMemory() // which also measures the heap afresh
	}
}

func (p *Pool) sweep() {
	ticker := time.NewTicker(p.tick)
	defer ticker.Stop()
	for {
		select {
		case <-p.life.Done():
			return
		case <-ticker.C:
		}
		err := p.markRecent()
		p.unloadIdle(func(idle []*Workspace) int {
			count, _ := slices.BinarySearchFunc(idle, time.Now().Add(-p.config.Idle), func(w *Workspace, t time.Time) int { return w.lastUsed.Compare(t) })
			return count
		})
		err = errors.Join(err, p.expire())
		if err != nil {
			slog.Error("leash could not tidy the workspaces", "error", err)
		}
	}
}

// markRecent tells other processes which workspaces this one has used.
func (p *Pool) markRecent() (err error) {
	p.mu.Lock()
	var recent []string
	for dir, w := range p.loaded {
		if w.users > 0 || w.lastUsed.After(w.lastMark) {
			recent, w.lastMark = append(recent, dir), time.Now()
		}
	}
	p.mu.Unlock()
	for _, dir := range recent {
		err = errors.Join(err, markUsed(dir))
	}
	return err
}

// Usage is what a pool holds.
type Usage struct {
	Stored, Loaded int
	Memory         int64
}

// Usage counts the workspaces, and the memory that is reserved for their scripts.
func (p *Pool) Usage() Usage {
	p.mu.Lock()
	defer p.mu.Unlock()
	return Usage{p.stored, len(p.loaded), p.memory.inUse()}
}

// StopScripts cancels every script, now and later. What they have changed is saved.
func (p *Pool) StopScripts() { p.end() }

// Close stops the scripts and unloads the workspaces. Release them first.
func (p *Pool) Close() {
	p.end()
	p.sweeping.Wait()
	if err := p.markRecent(); err != nil {
		slog.Error("leash could not note the use of a workspace", "error", err)
	}
	p.unloadIdle(func(idle []*Workspace) int { return len(idle) })
}
