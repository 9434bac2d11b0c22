package filter

import (
	"github.com/leash/leash/tools/internal/commands/jq/syntax"
	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// loop is a reduce or a foreach.
type loop struct {
	source, start, update, extract *code
	binder                         *binder
	// inPlace is set if the update has one output and no error can resume the loop.
	inPlace bool
}

func (s scope) loop(n *syntax.Node) *code {
	inner, b := s.withPatterns(n.Patterns)
	l := &loop{
		source: s.compile(n.Args[0]), start: s.compile(n.Args[1]),
		update: inner.compile(n.Args[2]), extract: inner.compile(n.Args[3]), binder: b,
	}
	l.inPlace = l.update.one != nil && len(n.Patterns) == 1
	if n.Kind == syntax.Foreach {
		return &code{each: l.foreach}
	}
	if l.start.one != nil {
		return &code{one: func(e *frame, in value.Value) (value.Value, error) {
			state, err := l.start.one(e, in)
			if state == nil || err != nil {
				return nil, err
			}
			return l.reduce(e, in, state)
		}}
	}
	return &code{each: func(e *frame, in value.Value, at *place, out sink) error {
		return l.start.values(e, in, func(state value.Value) error {
			v, err := l.reduce(e, in, state)
			if err != nil {
				return err
			}
			return out(v, at)
		})
	}}
}

// step updates the state, and passes each new one to use. Without any, the state becomes null.
func (l *loop) step(e *frame, state *value.Value, ed value.Editor, use func(*frame) error) error {
	old := *state
	*state = value.Null{}
	if !l.inPlace {
		return l.update.values(e, old, func(v value.Value) error {
			*state = v
			return use(e)
		})
	}
	v, err := l.update.change(e, old, ed)
	if v == nil || err != nil {
		return err
	}
	*state = v
	return use(e)
}

func (l *loop) reduce(e *frame, in, state value.Value) (value.Value, error) {
	ed := value.NewEditor()
	step := func(e *frame) error { return l.step(e, &state, ed, func(*frame) error { return nil }) }
	err := l.source.run(e, in, nil, func(item value.Value, _ *place) error { return l.binder.each(e, item, step) })
	return state, err
}

func (l *loop) foreach(e *frame, in value.Value, at *place, out sink) error {
	return l.start.values(e, in, func(state value.Value) error {
		ed := value.NewEditor()
		var itemAt *place
		emit := func(v value.Value, at *place) error {
			if !l.extract.closed {
				ed.Share(state, v)
			}
			return out(v, at)
		}
		extract := func(e *frame) error { return l.extract.run(e, state, itemAt, emit) }
		step := func(e *frame) error { return l.step(e, &state, ed, extract) }
		return l.source.run(e, in, at, func(item value.Value, at *place) error {
			itemAt = at
			return l.binder.each(e, item, step)
		})
	})
}
