package workspace

import (
	"runtime/metrics"
	"sync"
)

// Floor is the memory that a workspace in use can count on. It holds an everyday pipeline.
const Floor = 16 << 20

// memoryCap shares out the memory of all running scripts. Scripts that outgrow their floor may
// fill only three quarters of it, so that those which run away leave room for everyone else.
type memoryCap struct {
	mu          sync.Mutex
	limit, used int64
}

func (c *memoryCap) take(bytes, upTo int64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if bytes > 0 && c.used+bytes > upTo {
		return false
	}
	c.used += bytes
	return true
}

func (c *memoryCap) takeFloor() bool       { return c.take(Floor, c.limit) }
func (c *memoryCap) returnFloor()          { c.take(-Floor, 0) }
func (c *memoryCap) grow(bytes int64) bool { return c.take(bytes, c.limit/4*3) }

func (c *memoryCap) inUse() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.used
}

// share is what one workspace's script holds. Its calls come one at a time.
type share struct {
	of   *memoryCap
	held int64
}

func (s *share) reserve(bytes int64) bool {
	aboveFloor := max(0, s.held+bytes-Floor) - max(0, s.held-Floor)
	granted := s.of.grow(aboveFloor)
	if granted {
		s.held += bytes
	}
	return granted
}

// restingHeapIsTooLarge reports whether idle workspaces, with their variables and file names, take more than their part.
func (c *memoryCap) restingHeapIsTooLarge() bool {
	const serverItself = 128 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return int64(live[0].Value.Uint64())-c.inUse() > serverItself+c.limit/4
}
