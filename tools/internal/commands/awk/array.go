package awk

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// key is a subscript. One that spells a 32-bit integer is kept as that number,
// so that counting through an array builds no strings.
type key struct {
	text string
	code uint64 // the integer, or the text's hash with textual set
}

const textual = 1 << 63

func intKey(n int) key { return key{code: uint64(uint32(n))} }

func textKey(s string) key {
	if len(s) > 0 && len(s) <= len("-2147483648") && (s[0]-'0' < 10 || s[0] == '-') {
		if n, ok := canonicalInt(s); ok {
			return intKey(n)
		}
	}
	const multiplier = 0x9e3779b97f4a7c15
	hash, base := uint64(len(s)), unsafe.Pointer(unsafe.StringData(s))
	switch n := len(s); {
	case n >= 8:
		for i := 0; i < n-8; i += 8 {
			hash = (hash ^ *(*uint64)(unsafe.Add(base, i))) * multiplier
			hash ^= hash >> 32
		}
		hash ^= *(*uint64)(unsafe.Add(base, n-8))
	case n >= 4:
		hash = hash*multiplier ^ uint64(*(*uint32)(base))<<32 ^ uint64(*(*uint32)(unsafe.Add(base, n-4)))
	case n > 0:
		hash |= uint64(s[0])<<8 | uint64(s[n/2])<<16 | uint64(s[n-1])<<24
	}
	hash = (hash ^ hash>>32) * multiplier
	return key{s, hash>>32 | textual}
}

func canonicalInt(s string) (n int, ok bool) {
	digits := strings.TrimPrefix(s, "-")
	if digits == "" || digits[0] == '0' {
		return 0, s == "0"
	}
	for i := range len(digits) {
		if digits[i]-'0' >= 10 {
			return 0, false
		}
		n = n*10 + int(digits[i]-'0')
	}
	if len(digits) < len(s) {
		n = -n
	}
	return n, math.MinInt32 <= n && n <= math.MaxInt32
}

func (k key) isInt() bool { return k.code < textual }
func (k key) int() int    { return int(int32(k.code)) }

func (k key) String() string {
	if k.isInt() {
		return strconv.Itoa(k.int())
	}
	return k.text
}

type element struct {
	cell
	key     key
	next    *element // in its bucket
	deleted bool
}

// array is a hash table whose cells never move.
type array struct {
	buckets []*element
	added   []*element // in order; some may be deleted
	count   int
	spare   []element // allocated together, since each allocation is dear
}

func (a *array) bucket(k key) **element {
	// Folding in the upper bits spreads integers that are multiples of a power of two.
	return &a.buckets[(k.code+k.code>>11+k.code>>22)&uint64(len(a.buckets)-1)]
}

func (a *array) find(k key) *element {
	if a.count == 0 {
		return nil
	}
	e := *a.bucket(k)
	for e != nil && (e.key.code != k.code || e.key.text != k.text) {
		e = e.next
	}
	return e
}

// at returns a key's cell, adding it if need be.
func (a *array) at(k key) *cell {
	if e := a.find(k); e != nil {
		return &e.cell
	}
	return a.add(k)
}

// add inserts a key that is absent.
func (a *array) add(k key) *cell {
	if len(a.added) >= len(a.buckets) {
		a.rebuild()
	}
	if len(a.spare) == 0 {
		a.spare = make([]element, min(a.count+1, 64))
	}
	e, head := &a.spare[0], a.bucket(k)
	a.spare = a.spare[1:]
	e.key.code = k.code
	if k.text != "" {
		e.key.text = strings.Clone(k.text) // or it would keep a whole block of input alive
	}
	e.next, *head = *head, e
	a.added = append(a.added, e)
	a.count++
	return &e.cell
}

// rebuild drops the deleted elements and leaves room for as many again as remain.
func (a *array) rebuild() {
	size := 4
	for size < 2*a.count {
		size *= 2
	}
	a.buckets = make([]*element, size)
	for _, e := range a.elements() {
		head := a.bucket(e.key)
		e.next, *head = *head, e
	}
}

// elements returns the elements in the order they were added. Do not modify the result.
func (a *array) elements() []*element {
	if len(a.added) > a.count {
		a.added = slices.DeleteFunc(a.added, func(e *element) bool { return e.deleted })
	}
	return a.added
}

func (a *array) remove(k key) {
	e := a.find(k)
	if e == nil {
		return
	}
	link := a.bucket(k)
	for *link != e {
		link = &(*link).next
	}
	*link = e.next
	e.cell, e.next, e.deleted = cell{}, nil, true
	a.count--
}

func (a *array) clear() {
	if len(a.buckets) > 64 {
		*a = array{}
	}
	clear(a.buckets)
	a.added, a.count = a.added[:0], 0
}

// reserve makes the next n additions cheap.
func (a *array) reserve(n int) {
	if len(a.spare) < n {
		a.spare = make([]element, n)
	}
}

func (a *array) set(name string, v value) { a.at(textKey(name)).value = v }

// copyCell makes c a deep copy of source.
func (in *interp) copyCell(c, source *cell, depth int) {
	c.value = source.value
	if source.kind != kindArray {
		return
	}
	in.checkDepth(depth)
	c.array = &array{}
	for _, e := range source.array.elements() {
		in.copyCell(c.array.add(e.key), &e.cell, depth+1)
	}
}
