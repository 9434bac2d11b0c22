package value

import (
	"slices"
	"strings"
)

// Member is a key and its value.
type Member struct {
	Key   string
	Value Value
}

// Object is a JSON object that keeps its keys in the order they were added.
type Object struct {
	Members []Member
	// Most objects are small or are searched only once, so the index waits for a few long scans.
	index map[string]int
	scans int
	owner Editor
}

const (
	longScan         = 16
	scansBeforeIndex = 8
)

// NewObject returns an object that takes over members, whose keys must differ.
func NewObject(members ...Member) *Object { return &Object{Members: members} }

func (o *Object) find(key string) int {
	if len(o.Members) > longScan {
		o.scans++
		if o.scans > scansBeforeIndex {
			return o.findIndexed(key)
		}
	}
	for i := range o.Members {
		if k := o.Members[i].Key; len(k) == len(key) && (k == "" || (k[0] == key[0] && k == key)) {
			return i
		}
	}
	return -1
}

func (o *Object) findIndexed(key string) int {
	if o.index == nil {
		o.index = make(map[string]int, len(o.Members))
		for i, m := range o.Members {
			o.index[m.Key] = i
		}
	}
	if i, ok := o.index[key]; ok {
		return i
	}
	return -1
}

// Get returns a key's value, or nil.
func (o *Object) Get(key string) Value {
	if i := o.find(key); i >= 0 {
		return o.Members[i].Value
	}
	return nil
}

// Put sets a key in an object that is still being built.
func (o *Object) Put(key string, v Value) {
	if i := o.find(key); i >= 0 {
		o.Members[i].Value = v
		return
	}
	if o.index != nil {
		o.index[key] = len(o.Members)
	}
	o.Members = append(o.Members, Member{key, v})
}

// Collect makes an object of members, which it overwrites. A repeated key has its first place and its last value.
func Collect(members []Member) *Object {
	if !mayRepeat(members) {
		return NewObject(members...)
	}
	o := &Object{Members: members[:0]}
	for _, m := range members {
		o.Put(m.Key, m.Value)
	}
	return o
}

// mayRepeat is false if it can tell cheaply that all keys differ.
func mayRepeat(members []Member) bool {
	var seen uint64
	for i := range members {
		key, sketch := members[i].Key, 0
		if key != "" {
			sketch = len(key) + 5*int(key[0]) + 11*int(key[len(key)-1])
		}
		bit := uint64(1) << (sketch & 63)
		if seen&bit != 0 && (i > longScan || slices.ContainsFunc(members[:i], func(m Member) bool { return m.Key == key })) {
			return true
		}
		seen |= bit
	}
	return false
}

func (o *Object) clone() *Object {
	return &Object{Members: append(make([]Member, 0, len(o.Members)+1), o.Members...)}
}

// Sorted returns the members in the order of their keys.
func (o *Object) Sorted() []Member {
	members := slices.Clone(o.Members)
	slices.SortFunc(members, func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
	return members
}
