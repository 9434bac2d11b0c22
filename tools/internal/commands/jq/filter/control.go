package filter

import "github.com/leash/leash/tools/internal/commands/jq/value"

func pipe(left, right *code) *code {
	if left == identity() {
		return right
	}
	c := &code{closed: left.closed}
	c.each = func(e *frame, in value.Value, at *place, out sink) error {
		if left.one == nil || at != nil {
			return left.run(e, in, at, func(v value.Value, at *place) error { return right.run(e, v, at, out) })
		}
		v, err := left.one(e, in)
		if v == nil || err != nil {
			return err
		}
		return right.run(e, v, nil, out)
	}
	if !allSingle(left, right) {
		return c
	}
	c.one = func(e *frame, in value.Value) (value.Value, error) {
		v, err := left.one(e, in)
		if v == nil || err != nil {
			return nil, err
		}
		return right.one(e, v)
	}
	c.edit = func(e *frame, in value.Value, ed value.Editor) (value.Value, error) {
		v, err := left.change(e, in, ed)
		if v == nil || err != nil {
			return nil, err
		}
		return right.change(e, v, ed)
	}
	return c
}

func comma(parts []*code) *code {
	if len(parts) == 0 {
		return constant(nil)
	}
	return &code{closed: allClosed(parts...), each: func(e *frame, in value.Value, at *place, out sink) error {
		for _, part := range parts {
			if err := part.run(e, in, at, out); err != nil {
				return err
			}
		}
		return nil
	}}
}

func conditional(test, then, otherwise *code) *code {
	branch := func(v value.Value) *code {
		if value.Truthy(v) {
			return then
		}
		return otherwise
	}
	c := &code{closed: allClosed(then, otherwise)}
	c.each = func(e *frame, in value.Value, at *place, out sink) error {
		if test.one == nil {
			return test.each(e, in, nil, func(v value.Value, _ *place) error { return branch(v).run(e, in, at, out) })
		}
		v, err := test.one(e, in)
		if v == nil || err != nil {
			return err
		}
		return branch(v).run(e, in, at, out)
	}
	if !allSingle(test, then, otherwise) {
		return c
	}
	c.one = func(e *frame, in value.Value) (value.Value, error) {
		v, err := test.one(e, in)
		if v == nil || err != nil {
			return nil, err
		}
		return branch(v).one(e, in)
	}
	c.edit = func(e *frame, in value.Value, ed value.Editor) (value.Value, error) {
		v, err := test.one(e, in)
		if v == nil || err != nil {
			return nil, err
		}
		return branch(v).change(e, in, ed)
	}
	return c
}

func try(body, handler *code) *code {
	c := &code{closed: body.closed}
	c.each = func(e *frame, in value.Value, at *place, out sink) error {
		caught, err := body.guarded(e, in, at, out)
		if caught == nil {
			return err
		}
		return handler.run(e, caught.Value, at, out)
	}
	if allSingle(body, handler) {
		c.one = func(e *frame, in value.Value) (value.Value, error) {
			v, err := body.one(e, in)
			if caught, ok := err.(*value.Error); ok {
				return handler.one(e, caught.Value)
			}
			return v, err
		}
	}
	return c
}

// alternative is the // operator.
func alternative(left, right *code) *code {
	c := &code{closed: allClosed(left, right)}
	c.each = func(e *frame, in value.Value, at *place, out sink) error {
		found := false
		err := left.run(e, in, at, func(v value.Value, at *place) error {
			if !value.Truthy(v) {
				return nil
			}
			found = true
			return out(v, at)
		})
		if found || err != nil {
			return err
		}
		return right.run(e, in, at, out)
	}
	if allSingle(left, right) {
		c.one = func(e *frame, in value.Value) (value.Value, error) {
			if v, err := left.one(e, in); err != nil || (v != nil && value.Truthy(v)) {
				return v, err
			}
			return right.one(e, in)
		}
	}
	return c
}

// label binds a fresh value, which break raises as an error, as in jq.
func (m *machine) label(body *code) *code {
	return &code{each: func(e *frame, in value.Value, at *place, out sink) error {
		mark := value.NewObject(value.Member{Key: "__jq", Value: value.Number(m.labels)})
		m.labels++
		err := body.run(&frame{up: e, value: mark}, in, at, out)
		if raised, ok := err.(*value.Error); ok && raised.Value == mark {
			return nil
		}
		return err
	}}
}

// limit passes on the outputs of source until there have been count of them, which is positive.
func limit(count, source *code) *code {
	return &code{each: func(e *frame, in value.Value, at *place, out sink) error {
		return count.values(e, in, func(n value.Value) error {
			left, ok := value.Float(n)
			if !ok {
				return value.PairError(n, value.Number(1), "cannot be subtracted")
			}
			done := new(stop)
			return done.absorb(source.run(e, in, at, func(v value.Value, at *place) error {
				err := out(v, at)
				left--
				if left <= 0 && err == nil {
					return done
				}
				return err
			}))
		})
	}}
}

func firstOf(source *code) *code {
	c := limit(constant(value.Number(1)), source)
	c.one = source.first
	return c
}

func lastOf(source *code) *code {
	return &code{one: func(e *frame, in value.Value) (last value.Value, err error) {
		err = source.values(e, in, func(v value.Value) error {
			last = v
			return nil
		})
		return last, err
	}}
}

// count yields from, and each further step, until it reaches to.
func count(from, to, step value.Value, out func(value.Value) error) (err error) {
	direction := value.Compare(step, value.Number(0))
	if end, ok := value.Float(to); ok && direction > 0 && from.Kind() == value.NumberKind && step.Kind() == value.NumberKind {
		by, _ := value.Float(step)
		for x, _ := value.Float(from); err == nil && x < end; from = value.Number(x) {
			err = out(from)
			x += by
		}
		return err
	}
	for v := from; err == nil && value.Compare(v, to)*direction < 0; {
		err = out(v)
		if err == nil {
			v, err = value.Add(v, step)
		}
	}
	return err
}
