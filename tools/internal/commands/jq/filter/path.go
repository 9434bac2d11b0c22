package filter

import "github.com/leash/leash/tools/internal/commands/jq/value"

func index(target, key *code, optional bool) *code {
	get := value.Index
	if optional {
		get = func(v, key value.Value) (value.Value, error) {
			if child, err := value.Index(v, key); err == nil {
				return child, nil
			}
			return nil, nil
		}
	}
	c := binary(target, key, get)
	if name, ok := key.constant.(value.String); ok && target == identity() {
		c.one = func(_ *frame, in value.Value) (value.Value, error) {
			if o, ok := in.(*value.Object); ok {
				return value.OrNull(o.Get(string(name))), nil
			}
			return get(in, key.constant)
		}
	}
	c.each = func(e *frame, in value.Value, at *place, out sink) error {
		return key.values(e, in, func(key value.Value) error {
			return target.run(e, in, at, func(v value.Value, at *place) error {
				if at != nil && !at.holds(v) {
					return value.Errorf("Invalid path expression near attempt to access element %s of %s",
						value.Excerpt(key), value.Excerpt(v))
				}
				child, err := get(v, key)
				if child == nil || err != nil {
					return err
				}
				return out(child, at.child(key, child))
			})
		})
	}
	return c
}

func iterate(optional bool) *code {
	return &code{each: func(_ *frame, in value.Value, at *place, out sink) error {
		return eachChild(in, at, optional, out)
	}}
}

func eachChild(v value.Value, at *place, optional bool, out sink) error {
	if at != nil && !at.holds(v) {
		return value.Errorf("Invalid path expression near attempt to iterate through %s", value.Excerpt(v))
	}
	if optional && v.Kind() < value.ArrayKind {
		return nil
	}
	children, err := value.Children(v)
	for i := 0; i < len(children) && err == nil; i++ {
		if at == nil {
			err = out(children[i], nil)
		} else {
			err = out(children[i], at.child(value.KeyAt(v, i), children[i]))
		}
	}
	return err
}

// descendants is the .. filter.
func descendants(_ *frame, in value.Value, at *place, out sink) error {
	var visit sink
	depth := 0
	visit = func(v value.Value, at *place) error {
		if err := out(v, at); err != nil {
			return err
		}
		depth = value.Deeper(depth)
		err := eachChild(v, at, true, visit)
		depth--
		return err
	}
	return visit(in, at)
}

// paths calls use with the path of each of c's outputs.
func (c *code) paths(e *frame, in value.Value, use func(keys []value.Value) error) error {
	return c.run(e, in, &place{value: in}, func(v value.Value, at *place) error {
		if !at.holds(v) {
			return value.Errorf("Invalid path expression with result %s", value.Excerpt(v))
		}
		return use(at.keys())
	})
}

func pathOf(target *code) *code {
	return &code{each: func(e *frame, in value.Value, at *place, out sink) error {
		return target.paths(e, in, func(keys []value.Value) error { return out(value.NewArray(keys...), at) })
	}}
}

// follow returns what is at a path in v, and its place if v has one.
func follow(v, path value.Value, at *place) (value.Value, *place, error) {
	keys, err := value.Keys(path)
	onPath := at != nil && at.holds(v)
	for i := 0; i < len(keys) && err == nil; i++ {
		v, err = value.Index(v, keys[i])
		if onPath {
			at = at.child(keys[i], v)
		}
	}
	return v, at, err
}

func getPath(path *code) *code {
	c := binary(identity(), path, func(in, path value.Value) (value.Value, error) {
		v, _, err := follow(in, path, nil)
		return v, err
	})
	c.each = func(e *frame, in value.Value, at *place, out sink) error {
		return path.values(e, in, func(path value.Value) error {
			v, at, err := follow(in, path, at)
			if err != nil {
				return err
			}
			return out(v, at)
		})
	}
	return c
}

// events is the tostream function.
func events(v value.Value, at *place, depth int, out func(value.Value) error) error {
	var last *place
	err := eachChild(v, at, true, func(child value.Value, at *place) error {
		last = at
		return events(child, at, value.Deeper(depth), out)
	})
	switch {
	case err != nil:
		return err
	case last == nil:
		return out(value.NewArray(value.NewArray(at.keys()...), v))
	}
	return out(value.NewArray(value.NewArray(last.keys()...)))
}
