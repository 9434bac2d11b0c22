package value

import (
	"math"
	"slices"
	"unicode/utf8"
)

// Index is .[key]. An object as the key is a slice, with a start and an end.
func Index(v, key Value) (Value, error) {
	switch v := v.(type) {
	case *Object:
		if key, ok := key.(String); ok {
			return OrNull(v.Get(string(key))), nil
		}
	case *Array:
		if f, ok := Float(key); ok {
			if i := position(f, len(v.Items)); f == f && i >= 0 && i < len(v.Items) {
				return v.Items[i], nil
			}
			return Null{}, nil
		}
		switch key := key.(type) {
		case *Object:
			return sliceArray(v, key)
		case *Array:
			return occurrences(v.Items, key.Items), nil
		}
	case String:
		if key, ok := key.(*Object); ok {
			return sliceString(string(v), key)
		}
	case Null:
		if k := key.Kind(); k == StringKind || k == NumberKind || k == ObjectKind {
			return v, nil
		}
	}
	return nil, Errorf("Cannot index %s with %s", v.Kind(), Describe(key))
}

// position counts a negative index from the end.
func position(index float64, length int) int {
	i := Int(index)
	if i < 0 {
		return i + length
	}
	return i
}

// SliceKey returns the key that stands for .[from:to].
func SliceKey(from, to Value) Value {
	return NewObject(Member{"start", from}, Member{"end", to})
}

func sliceBounds(key *Object, length int) (start, end int, err error) {
	bounds := [2]float64{0, float64(length)}
	for i, name := range [...]string{"start", "end"} {
		v := key.Get(name)
		f, ok := Float(v)
		if !ok && !IsNull(v) {
			return 0, 0, Errorf("Array/string slice indices must be integers")
		}
		if f < 0 {
			f += float64(length)
		}
		if ok && f == f {
			bounds[i] = max(0, min(f, float64(length)))
		}
	}
	start = int(bounds[0])
	return start, max(start, int(math.Ceil(bounds[1]))), nil
}

func sliceArray(a *Array, key *Object) (Value, error) {
	start, end, err := sliceBounds(key, len(a.Items))
	items := a.Items[start:end:end]
	if a.owner != 0 {
		items = slices.Clone(items) // its editor may still write to them
	}
	return NewArray(items...), err
}

func sliceString(s string, key *Object) (Value, error) {
	length := utf8.RuneCountInString(s)
	start, end, err := sliceBounds(key, length)
	if length == len(s) {
		return String(s[start:end]), err
	}
	s = s[runeOffset(s, start):]
	return String(s[:runeOffset(s, end-start)]), err
}

func runeOffset(s string, n int) int {
	for offset := range s {
		n--
		if n < 0 {
			return offset
		}
	}
	return len(s)
}

func occurrences(items, run []Value) Value {
	found := NewArray()
	for i := 0; len(run) > 0 && i+len(run) <= len(items); i++ {
		if slices.EqualFunc(items[i:i+len(run)], run, Equal) {
			found.Items = append(found.Items, Number(i))
		}
	}
	return found
}

// Keys returns the keys of a path, checking that it is one.
func Keys(path Value) ([]Value, error) {
	keys, ok := path.(*Array)
	switch {
	case !ok:
		return nil, Errorf("Path must be specified as an array")
	case len(keys.Items) > MaxDepth:
		return nil, Errorf("Path too deep")
	}
	return keys.Items, nil
}

// Children returns the values in an array or object. Do not modify them.
func Children(v Value) ([]Value, error) {
	switch v := v.(type) {
	case *Array:
		return v.Items, nil
	case *Object:
		values := make([]Value, len(v.Members))
		for i, m := range v.Members {
			values[i] = m.Value
		}
		return values, nil
	}
	return nil, Errorf("Cannot iterate over %s", Describe(v))
}

// KeyAt returns the key of the i'th of a container's [Children].
func KeyAt(container Value, i int) Value {
	if o, ok := container.(*Object); ok {
		return String(o.Members[i].Key)
	}
	return Number(i)
}
