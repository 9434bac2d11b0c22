package filter

import (
	"github.com/leash/leash/tools/internal/commands/jq/syntax"
	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// binder matches a value against patterns. Each step computes one frame.
type binder struct {
	alternatives []alternativePattern
}

type alternativePattern struct {
	steps []*code // after the frame of the value itself
	// With ?//, every alternative must leave the same frames. These load them from its own.
	variables []*code
}

// withPatterns returns the scope in which the patterns' variables are bound.
func (s scope) withPatterns(patterns []*syntax.Pattern) (scope, *binder) {
	b := &binder{make([]alternativePattern, len(patterns))}
	inner := make([]scope, len(patterns))
	for i, p := range patterns {
		inner[i] = s.destructure(p, s, &b.alternatives[i].steps)
	}
	if len(patterns) == 1 {
		return inner[0], b
	}
	all := s
	for _, one := range inner {
		for n := one.names; n != s.names; n = n.outer {
			if n.text == "$" {
				continue
			}
			all = all.declare(n.text, nil)
			for i := range inner {
				variable := constant(value.Null{})
				if found := inner[i].lookup(n.text); found != nil && found.frames > s.frames {
					variable = load(inner[i].frames - found.frames)
				}
				b.alternatives[i].variables = append(b.alternatives[i].variables, variable)
			}
		}
	}
	return all, b
}

// destructure declares a frame for the value that p matches, and adds the steps for its parts.
// Keys see only the names from outside, and the first part to bind a name keeps it.
func (s scope) destructure(p *syntax.Pattern, outside scope, steps *[]*code) scope {
	text := "$" + p.Name
	if earlier := s.lookup(text); earlier != nil && earlier.frames > outside.frames {
		text = "$"
	}
	s = s.declare(text, nil)
	whole := s.frames
	for _, part := range p.Parts {
		key := hop(outside.compile(part.Key), s.frames-outside.frames)
		*steps = append(*steps, pipe(load(s.frames-whole), index(identity(), key, false)))
		s = s.destructure(part, outside, steps)
	}
	return s
}

// isSingle reports whether a value matches in at most one way.
func (b *binder) isSingle() bool {
	return len(b.alternatives) == 1 && allSingle(b.alternatives[0].steps...)
}

// one matches with a binder that isSingle. It returns nil if there is no match.
func (b *binder) one(e *frame, v value.Value) (_ *frame, err error) {
	e = &frame{up: e, value: v}
	for _, step := range b.alternatives[0].steps {
		v, err = step.one(e, v)
		if v == nil || err != nil {
			return nil, err
		}
		e = &frame{up: e, value: v}
	}
	return e, nil
}

// each runs body for each match. An error moves on to the next alternative, if there is one.
func (b *binder) each(e *frame, v value.Value, body func(*frame) error) (err error) {
	if len(b.alternatives) == 1 {
		return runSteps(b.alternatives[0].steps, e, v, body)
	}
	for _, a := range b.alternatives {
		err = runSteps(a.steps, e, v, func(matched *frame) error {
			inner := e
			for _, variable := range a.variables {
				v, _ := variable.one(matched, nil) // loading cannot fail
				inner = &frame{up: inner, value: v}
			}
			return body(inner)
		})
		if _, ok := err.(*value.Error); !ok {
			break
		}
	}
	return err
}

func runSteps(steps []*code, e *frame, v value.Value, body func(*frame) error) error {
	e = &frame{up: e, value: v}
	if len(steps) == 0 {
		return body(e)
	}
	return steps[0].values(e, v, func(v value.Value) error { return runSteps(steps[1:], e, v, body) })
}

func (s scope) bind(n *syntax.Node, tail bool) *code {
	source := s.compile(n.Args[0])
	inner, b := s.withPatterns(n.Patterns)
	once := source.one != nil && b.isSingle()
	body := inner.compileAt(n.Args[1], tail && once)
	c := &code{each: func(e *frame, in value.Value, at *place, out sink) error {
		return source.values(e, in, func(v value.Value) error {
			return b.each(e, v, func(e *frame) error { return body.run(e, in, at, out) })
		})
	}}
	if !once || body.one == nil {
		return c
	}
	match := func(e *frame, v value.Value, err error) (*frame, error) {
		if v == nil || err != nil {
			return nil, err
		}
		return b.one(e, v)
	}
	c.closed = allClosed(source, body)
	c.one = func(e *frame, in value.Value) (value.Value, error) {
		v, err := source.one(e, in)
		e, err = match(e, v, err)
		if e == nil {
			return nil, err
		}
		return body.one(e, in)
	}
	c.edit = func(e *frame, in value.Value, ed value.Editor) (value.Value, error) {
		v, err := source.operand(e, in, ed)
		e, err = match(e, v, err)
		if e == nil {
			return nil, err
		}
		return body.change(e, in, ed)
	}
	return c
}
