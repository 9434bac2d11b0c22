package filter

import (
	"slices"

	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// frame is one binding at run time: a variable, a label or a filter argument.
type frame struct {
	up      *frame
	value   value.Value
	filter  *code
	closure *frame // where the filter was written
}

func (e *frame) outer(hops int) *frame {
	for range hops {
		e = e.up
	}
	return e
}

// place is how far a path expression has come. It is nil outside of one.
// An output is a valid path only if it is still the value of its place.
type place struct {
	parent *place
	key    value.Value
	value  value.Value
}

func (p *place) holds(v value.Value) bool { return p.value == v || (p.value != p.value && v != v) }

func (p *place) child(key, v value.Value) *place {
	if p == nil {
		return nil
	}
	return &place{p, key, v}
}

func (p *place) keys() []value.Value {
	n := 0
	for q := p; q.parent != nil; q = q.parent {
		n++
	}
	keys := make([]value.Value, n)
	for ; n > 0; n, p = n-1, p.parent {
		keys[n-1] = p.key
	}
	return keys
}

type (
	sink      func(v value.Value, at *place) error
	generator func(e *frame, in value.Value, at *place, out sink) error
	// single returns nil if there is no output.
	single func(e *frame, in value.Value) (value.Value, error)
	editor func(e *frame, in value.Value, ed value.Editor) (value.Value, error)
)

// code is a compiled expression. It has one, each or both.
type code struct {
	one  single    // set if there is at most one output
	each generator // may be left out if one is set and the expression is no path
	edit editor    // like one, for an expression that can change its input in place

	constant value.Value
	argument int  // for a bare call of a filter argument, one more than the hops to its frame
	closed   bool // the outputs do not depend on the input
}

func (c *code) run(e *frame, in value.Value, at *place, out sink) error {
	if c.one == nil || (at != nil && c.each != nil) {
		return c.each(e, in, at, out)
	}
	v, err := c.one(e, in)
	if v == nil || err != nil {
		return err
	}
	return out(v, at)
}

// values is run outside of a path expression.
func (c *code) values(e *frame, in value.Value, use func(value.Value) error) error {
	if c.one == nil {
		return c.each(e, in, nil, func(v value.Value, _ *place) error { return use(v) })
	}
	v, err := c.one(e, in)
	if v == nil || err != nil {
		return err
	}
	return use(v)
}

func (c *code) collect(e *frame, in value.Value) (items []value.Value, err error) {
	err = c.run(e, in, nil, func(v value.Value, _ *place) error {
		items = append(items, v)
		return nil
	})
	return items, err
}

// stop ends a generator early. Each use has its own, so that they can nest.
type stop struct{ _ byte }

func (*stop) Error() string { return "break" }

func (s *stop) absorb(err error) error {
	if err == s {
		return nil
	}
	return err
}

// first returns the first output, and computes no other.
func (c *code) first(e *frame, in value.Value) (first value.Value, err error) {
	if c.one != nil {
		return c.one(e, in)
	}
	done := new(stop)
	err = c.each(e, in, nil, func(v value.Value, _ *place) error {
		first = v
		return done
	})
	return first, done.absorb(err)
}

// change is first for an input of which the editor may own parts.
func (c *code) change(e *frame, in value.Value, ed value.Editor) (value.Value, error) {
	if c.edit != nil {
		return c.edit(e, in, ed)
	}
	ed.Release(in)
	return c.first(e, in)
}

// operand is one for an output that outlives an edit of the input.
func (c *code) operand(e *frame, in value.Value, ed value.Editor) (value.Value, error) {
	v, err := c.one(e, in)
	if !c.closed {
		ed.Share(in, v)
	}
	return v, err
}

// guarded runs c, and tells an error of its own from one that out returned.
func (c *code) guarded(e *frame, in value.Value, at *place, out sink) (caught *value.Error, err error) {
	passing := false
	err = c.run(e, in, at, func(v value.Value, at *place) error {
		err := out(v, at)
		passing = err != nil
		return err
	})
	if caught, ok := err.(*value.Error); ok && !passing {
		return caught, nil
	}
	return nil, err
}

func allSingle(codes ...*code) bool {
	return !slices.ContainsFunc(codes, func(c *code) bool { return c.one == nil })
}

func allClosed(codes ...*code) bool {
	return !slices.ContainsFunc(codes, func(c *code) bool { return !c.closed })
}

// combinations calls use with each way to pick one output of every code. The first varies slowest.
func combinations(codes []*code, e *frame, in value.Value, use func(picked []value.Value) error) error {
	picked := make([]value.Value, len(codes))
	var pick func(i int) error
	pick = func(i int) error {
		if i == len(codes) {
			return use(picked)
		}
		return codes[i].values(e, in, func(v value.Value) error {
			picked[i] = v
			return pick(i + 1)
		})
	}
	return pick(0)
}

// combine returns code that computes a value from each of the combinations of codes.
func combine(codes []*code, compute func(in value.Value, picked []value.Value) (value.Value, error)) *code {
	if !allSingle(codes...) {
		return &code{each: func(e *frame, in value.Value, at *place, out sink) error {
			return combinations(codes, e, in, func(picked []value.Value) error {
				v, err := compute(in, picked)
				if v == nil || err != nil {
					return err
				}
				return out(v, at)
			})
		}}
	}
	return &code{one: func(e *frame, in value.Value) (v value.Value, err error) {
		picked := make([]value.Value, len(codes))
		for i, c := range codes {
			picked[i], err = c.one(e, in)
			if picked[i] == nil || err != nil {
				return nil, err
			}
		}
		return compute(in, picked)
	}}
}
