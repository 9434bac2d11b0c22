package value

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// tooDeep is the order of values that nest too deep to have one.
const tooDeep = math.MaxInt

// Order orders any two values. NaN is below every number, itself included.
func Order(a, b Value) (int, error) {
	order := compare(a, b, 0)
	if order == tooDeep {
		return 0, Errorf("Comparison too deep")
	}
	return order, nil
}

// Same is the == operator.
func Same(a, b Value) (bool, error) {
	switch a := a.(type) {
	case String:
		b, ok := b.(String)
		return ok && a == b, nil
	case *Array, *Object:
		if a == b {
			return true, nil
		}
	}
	order := compare(a, b, 0)
	if order == tooDeep {
		return false, Errorf("Equality check too deep")
	}
	return order == 0, nil
}

// Compare is [Order] for a caller that cannot fail. It panics with [TooDeep] instead.
func Compare(a, b Value) int {
	order := compare(a, b, 0)
	if order == tooDeep {
		panic(TooDeep{})
	}
	return order
}

// Equal reports whether [Compare] finds no difference.
func Equal(a, b Value) bool { return Compare(a, b) == 0 }

func compare(a, b Value, depth int) int {
	if depth > MaxDepth {
		return tooDeep
	}
	switch a := a.(type) {
	case Number, *Literal:
		if y, ok := Float(b); ok {
			return compareNumbers(a, b, y)
		}
	case String:
		if b, ok := b.(String); ok {
			return strings.Compare(string(a), string(b))
		}
	case Bool:
		if b, ok := b.(Bool); ok && a != b {
			if a {
				return 1
			}
			return -1
		}
	case *Array:
		if b, ok := b.(*Array); ok {
			return compareItems(a.Items, b.Items, depth+1)
		}
	case *Object:
		if b, ok := b.(*Object); ok {
			return compareMembers(a.Sorted(), b.Sorted(), depth+1)
		}
	}
	return int(a.Kind()) - int(b.Kind())
}

func compareNumbers(a, b Value, y float64) int {
	switch x, _ := Float(a); {
	case x < y || x != x:
		return -1
	case x != y:
		return 1
	}
	if a, ok := a.(*Literal); ok {
		if b, ok := b.(*Literal); ok {
			return compareLiterals(a, b)
		}
	}
	return 0
}

func compareItems(a, b []Value, depth int) int {
	for i := range min(len(a), len(b)) {
		if order := compare(a[i], b[i], depth); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

func compareMembers(a, b []Member, depth int) int {
	if order := slices.CompareFunc(a, b, func(x, y Member) int { return strings.Compare(x.Key, y.Key) }); order != 0 {
		return order
	}
	for i := range a {
		if order := compare(a[i].Value, b[i].Value, depth); order != 0 {
			return order
		}
	}
	return 0
}

// Contains is the contains function.
func Contains(a, b Value) (Value, error) {
	if a.Kind() != b.Kind() || Truthy(a) != Truthy(b) {
		return nil, PairError(a, b, "cannot have their containment checked")
	}
	var c containment
	found := c.holds(a, b, 0)
	return Bool(found), c.err
}

type containment struct{ err error }

func (c *containment) holds(a, b Value, depth int) bool {
	if depth > MaxDepth {
		c.err = Errorf("Containment check too deep")
	}
	if c.err != nil || a.Kind() != b.Kind() {
		return false
	}
	switch a := a.(type) {
	case String:
		return strings.Contains(string(a), string(b.(String)))
	case *Array:
		return !slices.ContainsFunc(b.(*Array).Items, func(wanted Value) bool {
			return !slices.ContainsFunc(a.Items, func(item Value) bool { return c.holds(item, wanted, depth+1) })
		})
	case *Object:
		return !slices.ContainsFunc(b.(*Object).Members, func(wanted Member) bool {
			v := a.Get(wanted.Key)
			return v == nil || !c.holds(v, wanted.Value, depth+1)
		})
	}
	return Equal(a, b)
}
