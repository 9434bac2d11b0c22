package revision

import (
	"slices"
	"sort"
)

// Queue gives back the newest of its items first, and those of the same time in the order in which they came.
type Queue[T any] struct{ items []timed[T] } // the newest last

type timed[T any] struct {
	item T
	time int64
}

// Push adds an item.
func (q *Queue[T]) Push(item T, time int64) {
	at := sort.Search(len(q.items), func(i int) bool { return q.items[i].time >= time })
	q.items = slices.Insert(q.items, at, timed[T]{item, time})
}

// Pop takes the newest item.
func (q *Queue[T]) Pop() T {
	last := q.items[len(q.items)-1]
	q.items = q.items[:len(q.items)-1]
	return last.item
}

// Len returns the number of items.
func (q *Queue[T]) Len() int { return len(q.items) }

// Any reports whether an item passes a test.
func (q *Queue[T]) Any(test func(T) bool) bool {
	return slices.ContainsFunc(q.items, func(t timed[T]) bool { return test(t.item) })
}
