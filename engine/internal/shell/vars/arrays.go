package vars

import (
	"cmp"
	"maps"
	"slices"
)

// A list is an indexed array.
type list struct {
	values  []string
	indices []int64 // nil while they are 0, 1, 2...
}

func (l *list) clone() list { return list{slices.Clone(l.values), slices.Clone(l.indices)} }

func (l *list) index(i int) int64 {
	if l.indices == nil {
		return int64(i)
	}
	return l.indices[i]
}

func (l *list) end() int64 {
	if len(l.values) == 0 {
		return 0
	}
	return l.index(len(l.values)-1) + 1
}

func (l *list) find(index int64) (position int, found bool) {
	if l.indices != nil {
		return slices.BinarySearch(l.indices, index)
	}
	if 0 <= index && index < int64(len(l.values)) {
		return int(index), true
	}
	return len(l.values), false
}

func (l *list) get(index int64) (string, bool) {
	if i, ok := l.find(index); ok {
		return l.values[i], true
	}
	return "", false
}

func (l *list) makeSparse() {
	if l.indices == nil {
		l.indices = make([]int64, len(l.values))
		for i := range l.indices {
			l.indices[i] = int64(i)
		}
	}
}

func (l *list) put(index int64, value string) {
	i, found := l.find(index)
	if found {
		l.values[i] = value
		return
	}
	if l.indices != nil || index != int64(i) {
		l.makeSparse()
		l.indices = slices.Insert(l.indices, i, index)
	}
	l.values = slices.Insert(l.values, i, value)
}

func (l *list) remove(index int64) {
	i, _ := l.find(index)
	if i < len(l.values)-1 {
		l.makeSparse()
	}
	if i == 0 && l.indices != nil { // a queue's head goes in constant time
		l.values[0] = ""
		l.values, l.indices = l.values[1:], l.indices[1:]
		return
	}
	l.values = slices.Delete(l.values, i, i+1)
	if l.indices != nil {
		l.indices = slices.Delete(l.indices, i, i+1)
	}
}

// A table is an associative array. Scripts print one without sorting it, so it
// keeps bash's order: by bucket of a hash table, and in each the newest first.
type table struct {
	entries map[string]entry
	buckets uint32
	added   int64
}

type entry struct {
	key, value string
	hash       uint32
	age        int64 // the highest comes first in its bucket
}

func newTable() *table { return &table{entries: map[string]entry{}, buckets: 1024} }

func (t *table) clone() *table {
	if t == nil {
		return nil
	}
	return &table{maps.Clone(t.entries), t.buckets, t.added}
}

func (t *table) len() int {
	if t == nil {
		return 0
	}
	return len(t.entries)
}

func (t *table) get(key string) (string, bool) {
	e, ok := t.entries[key]
	return e.value, ok
}

func (t *table) put(key, value string) {
	e, ok := t.entries[key]
	if !ok {
		if len(t.entries) >= 2*int(t.buckets) {
			t.grow()
		}
		t.added++
		e = entry{key: detach(key), hash: hash(key), age: t.added}
	}
	e.value = value
	t.entries[e.key] = e
}

// grow follows bash's rehashing, which reverses each bucket.
func (t *table) grow() {
	t.buckets *= 4
	for _, e := range t.entries {
		e.age = -e.age
		t.entries[e.key] = e
	}
}

func (t *table) remove(key string) { delete(t.entries, key) }

func (t *table) ordered() []entry {
	mask := t.buckets - 1
	return slices.SortedFunc(maps.Values(t.entries), func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.hash&mask, b.hash&mask), cmp.Compare(b.age, a.age))
	})
}

// hash is FNV-1 over signed bytes.
func hash(key string) uint32 {
	h := uint32(2166136261)
	for i := range len(key) {
		h = h*16777619 ^ uint32(int8(key[i]))
	}
	return h
}
