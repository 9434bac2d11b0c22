// Package vars holds a shell's variables: their values, attributes and scopes.
//
// A fork shares everything with its parent until either writes. Once all its
// forks are released a store writes in place again, so a loop that mixes
// appending to an array with command substitutions does not copy the array.
package vars

import (
	"maps"
	"slices"
	"sync/atomic"
)

// An owner marks what a store may change in place while no fork reads it.
type owner struct {
	store   *Store
	age     int // how many the store had before it
	readers atomic.Int32
}

// A Store is the variables of one shell. Only one goroutine uses it.
type Store struct {
	table      map[string]*Var // the innermost of each name
	tableOwner *owner
	scopes     [][]string // the names bound in each scope above the global one
	own        *owner
	pinned     []*owner // what this fork reads
	meter      func(bytes int)
	charged    int
	forks      atomic.Int32 // its descendants, less one once it is released itself
	retired    []*owner     // earlier owners that forks still read
	debts      []debt
}

// New returns an empty store.
func New() *Store {
	s := &Store{table: map[string]*Var{}}
	s.own = &owner{store: s}
	s.tableOwner = s.own
	return s
}

// SetMeter has meter told of each change in memory use before it happens. It
// may panic to refuse a growth, which leaves the store consistent.
func (s *Store) SetMeter(meter func(bytes int)) { s.meter = meter }

// Charged returns the bytes that the store's variables are charged.
func (s *Store) Charged() int {
	s.settle()
	return s.charged
}

func (s *Store) charge(bytes int) {
	if bytes > 0 && len(s.retired) > 0 {
		s.settle()
	}
	s.record(bytes)
}

func (s *Store) record(bytes int) {
	if s.meter != nil && bytes != 0 {
		s.meter(bytes)
	}
	s.charged += bytes
}

// Fork returns a copy for a subshell, which must Release it.
func (s *Store) Fork() *Store {
	fork := &Store{table: s.table, tableOwner: s.tableOwner, pinned: append(slices.Clip(s.pinned), s.own)}
	fork.own = &owner{store: fork}
	fork.scopes = make([][]string, len(s.scopes))
	for i, names := range s.scopes {
		fork.scopes[i] = slices.Clip(names)
	}
	for _, o := range fork.pinned {
		o.readers.Add(1)
		o.store.forks.Add(1)
	}
	return fork
}

// Release ends the use of a store. Its memory is refunded, possibly from another
// goroutine, once its forks are released too.
func (s *Store) Release() {
	pinned := s.pinned
	s.pinned, s.table = nil, nil
	s.unshare()
	for _, o := range pinned {
		o.readers.Add(-1)
		o.store.unshare()
	}
}

func (s *Store) unshare() {
	if s.forks.Add(-1) < 0 {
		s.charge(-s.charged)
	}
}

// Clone returns an independent copy of the global variables.
func (s *Store) Clone() *Store {
	clone := New()
	for name := range s.table {
		if v := s.At(name, 0); v != nil {
			v = v.copy(clone.own)
			v.inherited = 0
			clone.table[name] = v
			clone.charged += v.size
		}
	}
	return clone
}

// Get returns the innermost variable of that name, or nil. It is for reading only.
func (s *Store) Get(name string) *Var { return s.table[name] }

// At returns the variable bound in exactly that scope, or nil. Scope 0 is the global one.
func (s *Store) At(name string, scope int) *Var {
	for v := s.table[name]; v != nil && v.scope >= scope; v = v.outer {
		if v.scope == scope {
			return v
		}
	}
	return nil
}

// Names returns the names of all variables, sorted.
func (s *Store) Names() []string { return slices.Sorted(maps.Keys(s.table)) }

// Each calls f with the innermost variable of each name, in no order.
func (s *Store) Each(f func(name string, v *Var)) {
	for name, v := range s.table {
		f(name, v)
	}
}

// Edit returns the innermost variable for writing, making a global one if there is none.
func (s *Store) Edit(name string) *Var {
	v := s.table[name]
	switch {
	case v == nil:
		return s.EditAt(name, 0)
	case v.owner == s.own && s.own.readers.Load() == 0:
		return v
	}
	return s.EditAt(name, v.scope)
}

// EditAt returns the variable of that scope for writing, making it if need be.
func (s *Store) EditAt(name string, scope int) *Var {
	inner, v := s.seek(name, scope)
	if v != nil && v.scope == scope {
		v = s.writable(v)
	} else {
		s.charge(varBytes + len(name))
		v = &Var{owner: s.own, scope: scope, outer: v, size: varBytes + len(name)}
		name = detach(name)
		if scope > 0 {
			s.scopes[scope-1] = append(s.scopes[scope-1], name)
		}
	}
	s.relink(name, inner, v)
	return v
}

// Remove deletes the variable of that scope, uncovering any outer one.
func (s *Store) Remove(name string, scope int) {
	if inner, v := s.seek(name, scope); v != nil && v.scope == scope {
		if v.owner.store == s {
			s.charge(v.inherited - v.size)
			s.owe(v.owner, v.size-v.inherited)
		}
		s.relink(name, inner, v.outer)
	}
}

// seek returns the first variable at or outside scope, and the one that hides
// it, made writable.
func (s *Store) seek(name string, scope int) (inner, v *Var) {
	if s.own.readers.Load() > 0 {
		s.retired = append(s.retired, s.own)
		s.own = &owner{store: s, age: s.own.age + 1}
	}
	if s.tableOwner != s.own {
		if s.tableOwner.store == s {
			s.owe(s.tableOwner, len(s.table)*slotBytes)
		} else {
			s.charge(len(s.table) * slotBytes)
		}
		s.table, s.tableOwner = maps.Clone(s.table), s.own
	}
	for v = s.table[name]; v != nil && v.scope > scope; v = v.outer {
		v = s.writable(v)
		s.relink(name, inner, v)
		inner = v
	}
	return inner, v
}

func (s *Store) relink(name string, inner, v *Var) {
	switch {
	case inner != nil:
		inner.outer = v
	case v == nil:
		delete(s.table, name)
	case s.table[name] != v:
		s.table[detach(name)] = v
	}
}

func (s *Store) writable(v *Var) *Var {
	if v.owner == s.own {
		return v
	}
	inherited := v.inherited
	if v.owner.store != s {
		// The strings stay shared, and stay charged to the store that made them.
		inherited = v.size - v.slots()*slotBytes
		s.charge(v.size - inherited)
	} else {
		s.owe(v.owner, v.size-inherited)
	}
	v = v.copy(s.own)
	v.inherited = inherited
	return v
}

// Depth returns the number of the innermost scope.
func (s *Store) Depth() int { return len(s.scopes) }

// Push opens a scope and returns its number.
func (s *Store) Push() int {
	s.scopes = append(s.scopes, nil)
	return len(s.scopes)
}

// Pop closes the innermost scope.
func (s *Store) Pop() {
	scope := len(s.scopes)
	for _, name := range s.scopes[scope-1] {
		s.Remove(name, scope)
	}
	s.scopes = s.scopes[:scope-1]
}
