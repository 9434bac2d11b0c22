package value

import (
	"math"
	"slices"
)

// Editor makes a run of changes to one value, copying each container at most
// once, so that a reduce that fills an object takes linear time.
//
// It owns the copies that it makes, and changes those in place. They form a
// tree under the edited value. Before other code may keep a part of that tree,
// [Editor.Release] must give it up.
type Editor uint64

var lastEditor Editor

// NewEditor returns an editor that owns nothing yet.
func NewEditor() Editor {
	lastEditor++
	return lastEditor
}

func (e Editor) ownArray(a *Array, spare int) *Array {
	if a.owner == e {
		return a
	}
	return &Array{Items: append(make([]Value, 0, len(a.Items)+spare), a.Items...), owner: e}
}

func (e Editor) ownObject(o *Object) *Object {
	if o.owner != e {
		o = o.clone()
		o.owner = e
	}
	return o
}

// Release makes v and all that is in it immutable again.
func (e Editor) Release(v Value) { e.release(v, 0) }

func (e Editor) release(v Value, depth int) {
	switch v := v.(type) {
	case *Array:
		if v.owner == e {
			v.owner = 0
			for _, item := range v.Items {
				e.release(item, Deeper(depth))
			}
		}
	case *Object:
		if v.owner == e {
			v.owner = 0
			for _, m := range v.Members {
				e.release(m.Value, Deeper(depth))
			}
		}
	}
}

// Share lets other code keep derived, which was computed from the edited value.
func (e Editor) Share(edited, derived Value) {
	const searchLimit = 256
	if e.search(derived, searchLimit) < 0 {
		e.Release(edited)
	}
}

// search returns what is left of budget, which is negative if v may hold something that the editor owns.
func (e Editor) search(v Value, budget int) int {
	switch v := v.(type) {
	case *Array:
		if v.owner == e {
			return -1
		}
		for i := 0; i < len(v.Items) && budget >= 0; i++ {
			budget = e.search(v.Items[i], budget-1)
		}
	case *Object:
		if v.owner == e {
			return -1
		}
		for i := 0; i < len(v.Members) && budget >= 0; i++ {
			budget = e.search(v.Members[i].Value, budget-1)
		}
	}
	return budget
}

// Update replaces what is at a path in v by what change makes of it.
// If change gives no value, neither does Update, and v is as it was.
func (e Editor) Update(v Value, path []Value, change func(old Value) (Value, error)) (Value, error) {
	if len(path) == 0 {
		return change(v)
	}
	if _, isSlice := path[0].(*Object); isSlice {
		e.Release(v)
	}
	child, err := Index(v, path[0])
	if err != nil {
		return nil, err
	}
	child, err = e.Update(child, path[1:], change)
	if child == nil || err != nil {
		return nil, err
	}
	return e.set(v, path[0], child)
}

// set takes a key that [Index] has accepted for v.
func (e Editor) set(v, key, child Value) (Value, error) {
	if name, ok := key.(String); ok {
		o, ok := v.(*Object)
		if !ok {
			o = &Object{owner: e}
		}
		o = e.ownObject(o)
		o.Put(string(name), child)
		return o, nil
	}
	a := &Array{owner: e}
	switch v := v.(type) {
	case String:
		return nil, Errorf("Cannot update string slices")
	case *Array:
		a = v
	}
	if f, ok := Float(key); ok {
		return e.setItem(a, f, child)
	}
	if key, ok := key.(*Object); ok {
		return e.setSlice(a, key, child)
	}
	return nil, Errorf("Cannot update field at %s index of %s", key.Kind(), v.Kind())
}

func (e Editor) setItem(a *Array, index float64, item Value) (Value, error) {
	i := position(index, len(a.Items))
	switch {
	case index != index:
		return nil, Errorf("Cannot set array element at NaN index")
	case i < 0:
		return nil, Errorf("Out of bounds negative array index")
	case i > math.MaxInt32>>2:
		return nil, Errorf("Array index too large")
	}
	const largestStep = 1 << 26 // asking for more than wasm can address would panic
	a = e.ownArray(a, max(0, min(i+1-len(a.Items), largestStep)))
	for len(a.Items) <= i {
		a.Items = append(a.Items, Null{})
	}
	a.Items[i] = item
	return a, nil
}

func (e Editor) setSlice(a *Array, key *Object, v Value) (Value, error) {
	start, end, err := sliceBounds(key, len(a.Items))
	if err != nil {
		return nil, err
	}
	replacement, ok := v.(*Array)
	if !ok {
		return nil, Errorf("A slice of an array can only be assigned another array")
	}
	return &Array{Items: slices.Concat(a.Items[:start], replacement.Items, a.Items[end:]), owner: e}, nil
}
