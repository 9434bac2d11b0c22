package filter

import "github.com/leash/leash/tools/internal/commands/jq/value"

// walk applies f to every value, the innermost first.
func walk(f *code) *code {
	return pipe(&code{one: func(e *frame, in value.Value) (value.Value, error) { return walkInside(f, e, in, 0) }}, f)
}

// walkInside rebuilds a container. An array takes all of f's outputs, and an object the first.
func walkInside(f *code, e *frame, v value.Value, depth int) (value.Value, error) {
	switch v := v.(type) {
	case *value.Array:
		items := make([]value.Value, 0, len(v.Items))
		keep := func(item value.Value, _ *place) error {
			items = append(items, item)
			return nil
		}
		for _, item := range v.Items {
			item, err := walkInside(f, e, item, value.Deeper(depth))
			if err == nil {
				err = f.run(e, item, nil, keep)
			}
			if err != nil {
				return nil, err
			}
		}
		return value.NewArray(items...), nil
	case *value.Object:
		members := make([]value.Member, 0, len(v.Members))
		for _, m := range v.Members {
			child, err := walkInside(f, e, m.Value, value.Deeper(depth))
			if err == nil {
				m.Value, err = f.first(e, child)
			}
			if err != nil {
				return nil, err
			} else if m.Value != nil {
				members = append(members, m)
			}
		}
		return value.NewObject(members...), nil
	}
	return v, nil
}
