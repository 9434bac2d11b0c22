package vars

import (
	"iter"
	"strings"
)

// What a variable and an array's element cost besides their text.
const (
	varBytes  = 192
	slotBytes = 48
)

// Attr is a set of attributes.
type Attr uint16

// The attributes, in the order of their letters in Letters.
const (
	Indexed Attr = 1 << iota
	Assoc
	Integer
	Nameref
	ReadOnly
	Trace
	Exported
	Capitalize
	Lower
	Upper
	// Dynamic marks a variable that the shell computes or acts upon.
	Dynamic
	// Lasting marks an assignment before a command that is to outlast it.
	Lasting
	// Temporary marks an assignment before a command.
	Temporary

	Array = Indexed | Assoc
)

// Letters are the options of declare that stand for the attributes.
const Letters = "aAinrtxclu"

func (a Attr) String() string {
	var letters []byte
	for i := range len(Letters) {
		if a&(1<<i) != 0 {
			letters = append(letters, Letters[i])
		}
	}
	return string(letters)
}

// A Key selects an element: Name in an associative array, Index in any other.
type Key struct {
	Index int64
	Name  string
}

// A Var is a variable. One that is nil reads as unset. The zero Key selects a
// scalar's value.
type Var struct {
	Attr Attr

	set     bool
	value   string
	builder *strings.Builder // holds value while it is appended to
	list    list
	table   *table

	scope     int
	outer     *Var
	owner     *owner
	size      int
	inherited int // the part of size that another store is charged
}

// detach copies s, so that a short piece does not keep a long text alive uncharged.
func detach(s string) string { return strings.Clone(s) }

func (v *Var) copy(o *owner) *Var {
	c := *v
	c.owner, c.builder, c.list, c.table = o, nil, v.list.clone(), v.table.clone()
	return &c
}

func (v *Var) slots() int { return len(v.list.values) + v.table.len() }

// replace accounts for old bytes giving way to new ones.
func (v *Var) replace(old, added int) {
	refund := min(old, v.size-v.inherited)
	v.owner.store.charge(added - refund)
	v.size, v.inherited = v.size+added-old, v.inherited-(old-refund)
}

// Has reports whether v has any of the attributes.
func (v *Var) Has(a Attr) bool { return v != nil && v.Attr&a != 0 }

// IsSet reports whether v was ever assigned, if only an empty list.
func (v *Var) IsSet() bool { return v != nil && v.set }

// Scope returns the number of the scope that v is bound in.
func (v *Var) Scope() int { return v.scope }

// Size returns the bytes that v is taken to use.
func (v *Var) Size() int { return v.size }

// Outer returns the variable that v hides, or nil.
func (v *Var) Outer() *Var { return v.outer }

// Scalar returns the value, or an array's element 0.
func (v *Var) Scalar() (string, bool) { return v.Get(Key{Name: "0"}) }

// Get returns an element.
func (v *Var) Get(key Key) (string, bool) {
	switch {
	case v == nil:
		return "", false
	case v.Attr&Assoc != 0:
		return v.table.get(key.Name)
	case v.Attr&Indexed != 0:
		return v.list.get(key.Index)
	case key.Index != 0:
		return "", false
	}
	return v.value, v.set
}

// Len returns the number of elements; a scalar has one.
func (v *Var) Len() int {
	switch {
	case !v.IsSet():
		return 0
	case v.Attr&Array == 0:
		return 1
	}
	return v.slots()
}

// End returns the index after the highest one.
func (v *Var) End() int64 {
	if v.Has(Indexed) {
		return v.list.end()
	}
	return int64(v.Len())
}

// All yields the elements in bash's order.
func (v *Var) All() iter.Seq2[Key, string] {
	return func(yield func(Key, string) bool) {
		switch {
		case !v.IsSet():
		case v.Attr&Assoc != 0:
			for _, e := range v.table.ordered() {
				if !yield(Key{Name: e.key}, e.value) {
					return
				}
			}
		case v.Attr&Indexed != 0:
			for i, value := range v.list.values {
				if !yield(Key{Index: v.list.index(i)}, value) {
					return
				}
			}
		default:
			yield(Key{}, v.value)
		}
	}
}

// Values returns the elements' values, which the caller must not change or keep.
func (v *Var) Values() []string {
	if v.Has(Indexed) {
		return v.list.values
	}
	values := make([]string, 0, v.Len())
	for _, value := range v.All() {
		values = append(values, value)
	}
	return values
}

// Rank returns how many elements of an indexed array come before index.
func (v *Var) Rank(index int64) int {
	i, _ := v.list.find(index)
	return i
}

// Set assigns an element, or a scalar's value.
func (v *Var) Set(key Key, value string) {
	if v.Attr&Array == 0 {
		if v.inherited > 0 {
			v.size, v.inherited, v.value = v.size-len(v.value), max(v.inherited-len(v.value), 0), ""
		}
		v.replace(len(v.value), len(value))
		v.value, v.builder, v.set = detach(value), nil, true
		return
	}
	if old, ok := v.Get(key); ok {
		v.replace(len(old), len(value))
	} else {
		v.replace(0, v.overhead(key)+len(value))
	}
	v.set = true
	if v.Attr&Assoc != 0 {
		v.table.put(key.Name, detach(value))
	} else {
		v.list.put(key.Index, detach(value))
	}
}

func (v *Var) overhead(key Key) int {
	if v.Attr&Assoc != 0 {
		return 2*slotBytes + len(key.Name)
	}
	return slotBytes
}

// Append adds to an element, or in constant amortised time to a scalar.
func (v *Var) Append(key Key, suffix string) {
	if v.Attr&Array != 0 || v.builder == nil {
		old, _ := v.Get(key)
		v.Set(key, old+suffix)
		if v.Attr&Array == 0 {
			v.builder = &strings.Builder{}
			v.builder.WriteString(v.value)
			v.value = v.builder.String()
		}
		return
	}
	v.replace(0, len(suffix))
	v.builder.WriteString(suffix)
	v.value = v.builder.String()
}

// Delete removes an element of an array.
func (v *Var) Delete(key Key) {
	old, ok := v.Get(key)
	if !ok {
		return
	}
	v.replace(v.overhead(key)+len(old), 0)
	if v.Attr&Assoc != 0 {
		v.table.remove(key.Name)
	} else {
		v.list.remove(key.Index)
	}
}

// Clear drops the value, and leaves v set only if it is an array.
func (v *Var) Clear() {
	bytes := len(v.value)
	for _, value := range v.list.values {
		bytes += slotBytes + len(value)
	}
	if v.table != nil {
		for key, e := range v.table.entries {
			bytes += v.overhead(Key{Name: key}) + len(e.value)
		}
		v.table = newTable()
	}
	v.replace(bytes, 0)
	v.value, v.builder, v.list, v.set = "", nil, list{}, v.Attr&Array != 0
}

// Reset drops the value and the attributes.
func (v *Var) Reset() {
	v.Clear()
	v.Attr, v.table, v.set = 0, nil, false
}

// Touch marks an array as assigned.
func (v *Var) Touch() { v.set = true }

// MakeArray turns a scalar into an array of that kind, with its value at 0.
func (v *Var) MakeArray(kind Attr) {
	if v.Attr&Array != 0 || kind == 0 {
		return
	}
	value, set := v.value, v.set
	v.Clear()
	v.Attr |= kind
	if kind == Assoc {
		v.table = newTable()
	}
	if set {
		v.Set(Key{Name: "0"}, value)
	}
}

// Computed returns a variable that is in no store, for a value that the shell computes.
func Computed(attr Attr, values ...string) *Var {
	v := &Var{Attr: attr, set: len(values) > 0 || attr&Array != 0}
	switch {
	case attr&Indexed != 0:
		v.list.values = values
	case attr&Assoc != 0:
		v.table = newTable()
		for i := 0; i+1 < len(values); i += 2 {
			v.table.put(values[i], values[i+1])
		}
	case v.set:
		v.value = values[0]
	}
	return v
}
