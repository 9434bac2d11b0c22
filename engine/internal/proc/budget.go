package proc

import (
	"fmt"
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
}

// Charge reserves n bytes, or returns a [*LimitError] and reserves nothing.
func (b *Budget) Charge(n int64) error {
	if n < 0 || n > b.limit {
		return b.exceeded()
	}
	if b.used.Add(n) > b.limit {
		b.used.Add(-n)
		return b.exceeded()
	}
	return nil
}

func (b *Budget) exceeded() error {
	return &LimitError{fmt.Sprintf("out of memory: the limit is %d bytes (execution.max_memory_bytes)", b.limit)}
}

// Release returns n bytes that were charged.
func (b *Budget) Release(n int64) { b.used.Add(-n) }

// Check reports whether n more bytes would fit, for a value too short-lived to charge.
func (b *Budget) Check(n int64) error {
	if n < 0 || n > b.limit-b.used.Load() {
		return b.exceeded()
	}
	return nil
}

// Limit returns the budget's size in bytes.
func (b *Budget) Limit() int64 { return b.limit }
