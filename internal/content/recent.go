package content

import (
	"sync"
	"weak"
)

const (
	// maxResident bounds the bytes that all contents of the process keep in memory.
	maxResident = 24 << 20
	// leastCharge bounds the queue's own length where files are tiny.
	leastCharge = 512
)

// recent lists the blocks in memory, oldest first. It does not keep them alive.
var recent residents

type residents struct {
	mu    sync.Mutex
	queue []resident
	bytes int
}

type resident struct {
	block weak.Pointer[Block]
	bytes int
}

// admit counts bytes that a block has added to memory, and evicts the oldest
// blocks to make room. The caller must not hold a block's lock.
func (r *residents) admit(b *Block, bytes int) {
	if bytes <= 0 {
		return
	}
	entry := resident{weak.Make(b), max(bytes, leastCharge)}
	var oldest []*Block
	r.mu.Lock()
	r.queue, r.bytes = append(r.queue, entry), r.bytes+entry.bytes
	for r.bytes > maxResident {
		first := r.queue[0]
		r.queue, r.bytes = r.queue[1:], r.bytes-first.bytes
		if alive := first.block.Value(); alive != nil {
			oldest = append(oldest, alive)
		}
	}
	r.mu.Unlock()
	for _, old := range oldest {
		old.evict()
	}
}
