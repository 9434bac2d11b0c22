package value

import (
	"math"
	"slices"
	"strings"
)

func floats(a, b Value) (x, y float64, ok bool) {
	if x, ok := a.(Number); ok { // spares the commonest case two calls
		if y, ok := b.(Number); ok {
			return float64(x), float64(y), true
		}
	}
	x, first := Float(a)
	y, second := Float(b)
	return x, y, first && second
}

// Add is the + operator.
func Add(a, b Value) (Value, error) {
	if x, y, ok := floats(a, b); ok {
		return Number(x + y), nil
	}
	return NewEditor().Add(a, b)
}

// Add is the + operator, which extends a in place if the editor made it.
func (e Editor) Add(a, b Value) (Value, error) {
	switch x := a.(type) {
	case Null:
		return b, nil
	case String:
		if y, ok := b.(String); ok {
			return x + y, nil
		}
	case *Array:
		if y, ok := b.(*Array); ok {
			x = e.ownArray(x, len(y.Items))
			x.Items = append(x.Items, y.Items...)
			return x, nil
		}
	case *Object:
		if y, ok := b.(*Object); ok {
			x = e.ownObject(x)
			for _, m := range y.Members {
				x.Put(m.Key, m.Value)
			}
			return x, nil
		}
	}
	if x, y, ok := floats(a, b); ok {
		return Number(x + y), nil
	}
	if IsNull(b) {
		return a, nil
	}
	return nil, PairError(a, b, "cannot be added")
}

// Subtract is the - operator.
func Subtract(a, b Value) (Value, error) {
	if x, y, ok := floats(a, b); ok {
		return Number(x - y), nil
	}
	if a.Kind() != ArrayKind || b.Kind() != ArrayKind {
		return nil, PairError(a, b, "cannot be subtracted")
	}
	unwanted := slices.SortedFunc(slices.Values(b.(*Array).Items), Compare)
	return NewArray(slices.DeleteFunc(slices.Clone(a.(*Array).Items), func(item Value) bool {
		_, found := slices.BinarySearchFunc(unwanted, item, Compare)
		return found
	})...), nil
}

// Multiply is the * operator.
func Multiply(a, b Value) (Value, error) {
	if x, y, ok := floats(a, b); ok {
		return Number(x * y), nil
	}
	switch x, y := a.Kind(), b.Kind(); {
	case x == StringKind && y == NumberKind:
		return repeat(a.(String), b)
	case x == NumberKind && y == StringKind:
		return repeat(b.(String), a)
	case x == ObjectKind && y == ObjectKind:
		return merge(a.(*Object), b.(*Object), 0)
	}
	return nil, PairError(a, b, "cannot be multiplied")
}

func repeat(s String, count Value) (Value, error) {
	n, _ := Float(count)
	if n < 0 || n != n {
		return Null{}, nil
	}
	if len(s)*Int(n) >= math.MaxInt32 {
		return nil, Errorf("Repeat string result too long")
	}
	return String(strings.Repeat(string(s), Int(n))), nil
}

func merge(a, b *Object, depth int) (Value, error) {
	if depth > MaxDepth {
		return nil, Errorf("Object merge too deep")
	}
	a = a.clone()
	for _, m := range b.Members {
		old, _ := a.Get(m.Key).(*Object)
		if update, _ := m.Value.(*Object); old != nil && update != nil {
			var err error
			m.Value, err = merge(old, update, depth+1)
			if err != nil {
				return nil, err
			}
		}
		a.Put(m.Key, m.Value)
	}
	return a, nil
}

// Divide is the / operator.
func Divide(a, b Value) (Value, error) {
	switch x, y, ok := floats(a, b); {
	case ok && y == 0:
		return nil, PairError(a, b, "cannot be divided because the divisor is zero")
	case ok:
		return Number(x / y), nil
	case a.Kind() != StringKind || b.Kind() != StringKind:
		return nil, PairError(a, b, "cannot be divided")
	}
	parts := NewArray()
	if text := string(a.(String)); text != "" {
		for part := range strings.SplitSeq(text, string(b.(String))) {
			parts.Items = append(parts.Items, String(part))
		}
	}
	return parts, nil
}

// Modulo is the % operator, which works on whole numbers.
func Modulo(a, b Value) (Value, error) {
	x, y, ok := floats(a, b)
	switch {
	case !ok:
		return nil, PairError(a, b, "cannot be divided (remainder)")
	case x != x || y != y:
		return Number(math.NaN()), nil
	case saturate(y) == 0:
		return nil, PairError(a, b, "cannot be divided (remainder) because the divisor is zero")
	}
	return Number(saturate(x) % saturate(y)), nil
}

func saturate(f float64) int64 {
	if f >= math.MaxInt64 {
		return math.MaxInt64
	}
	return int64(max(f, math.MinInt64))
}
