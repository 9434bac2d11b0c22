package proc

import (
	"fmt"
	"sync"
	"sync/atomic"
)

// LimitError says that a script ran out of memory, processes or nesting depth.
type LimitError struct {
	Message string // names the limit
}

func (e *LimitError) Error() string { return e.Message }

// Budget counts the memory of a script's shell and modules together. It is safe for concurrent use.
type Budget struct {
	limit int64
	used  atomic.Int64

	// reserve, if set, shares out a larger budget. reserved is what it has granted.
	reserve   func(bytes int64) bool
	reserving sync.Mutex
	reserved  atomic.Int64
}

// reserveStep is how much is reserved at a time, so that few charges have to ask.
const reserveStep = 4 << 20

// cover makes sure that a total has been reserved.
func (b *Budget) cover(total int64) error {
	if b.reserve == nil || total <= b.reserved.Load() {
		return nil
	}
	b.reserving.Lock()
	defer b.reserving.Unlock()
	missing := total - b.reserved.Load()
	if missing <= 0 {
		return nil
	}
	missing = max(missing, reserveStep)
	if !b.reserve(missing) {
		return &LimitError{"out of memory: other sandboxes are using all that this server has; try again later"}
	}
	b.reserved.Add(missing)
	return nil
}

func (b *Budget) giveBack() {
	if b.reserve != nil {
		b.reserve(-b.reserved.Swap(0))
	}
}

// Charge reserves n bytes, or returns a [*LimitError] and reserves nothing.
func (b *Budget) Charge(n int64) error {
	if n < 0 || n > b.limit {
		return b.exceeded()
	}
	err := b.allow(b.used.Add(n))
	if err != nil {
		b.used.Add(-n)
	}
	return err
}

func (b *Budget) allow(total int64) error {
	if total > b.limit {
		return b.exceeded()
	}
	return b.cover(total)
}

func (b *Budget) exceeded() error {
	return &LimitError{fmt.Sprintf("out of memory: the limit is %d bytes (execution.max_memory_bytes)", b.limit)}
}

// Release returns n bytes that were charged.
func (b *Budget) Release(n int64) { b.used.Add(-n) }

// Check reports whether n more bytes would fit, for a value too short-lived to charge.
func (b *Budget) Check(n int64) error {
	if n < 0 || n > b.limit {
		return b.exceeded()
	}
	return b.allow(b.used.Load() + n)
}

// Limit returns the budget's size in bytes.
func (b *Budget) Limit() int64 { return b.limit }
