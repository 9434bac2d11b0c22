package filter

import (
	"strings"

	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// changeFunc gives the new value for a path, or nil to delete it.
type changeFunc func(old value.Value) (value.Value, error)

func assignment(symbol string, target, source *code) *code {
	if symbol == "|=" {
		return editing(func(e *frame, in value.Value, ed value.Editor) (value.Value, error) {
			return update(target, e, in, ed, func(old value.Value) (value.Value, error) { return source.change(e, old, ed) })
		})
	}
	merge := merger(strings.TrimSuffix(symbol, "="))
	return editingWith(source, func(e *frame, in, operand value.Value, ed value.Editor) (value.Value, error) {
		return update(target, e, in, ed, func(old value.Value) (value.Value, error) { return merge(ed, old, operand) })
	})
}

// merger returns how an assignment combines the old value with its operand.
func merger(symbol string) func(ed value.Editor, old, operand value.Value) (value.Value, error) {
	if symbol == "+" {
		return value.Editor.Add
	}
	compute := operators[symbol]
	return func(ed value.Editor, old, operand value.Value) (value.Value, error) {
		switch {
		case compute != nil:
			ed.Release(old)
			return compute(old, operand)
		case symbol == "//" && value.Truthy(old):
			return old, nil
		}
		return operand, nil
	}
}

func editing(edit editor) *code {
	return &code{edit: edit, one: func(e *frame, in value.Value) (value.Value, error) { return edit(e, in, value.NewEditor()) }}
}

// editingWith returns code that edits its input once for each output of source.
func editingWith(source *code, edit func(e *frame, in, operand value.Value, ed value.Editor) (value.Value, error)) *code {
	if source.one != nil {
		return editing(func(e *frame, in value.Value, ed value.Editor) (value.Value, error) {
			operand, err := source.operand(e, in, ed)
			if operand == nil || err != nil {
				return nil, err
			}
			return edit(e, in, operand, ed)
		})
	}
	return &code{each: func(e *frame, in value.Value, at *place, out sink) error {
		return source.values(e, in, func(operand value.Value) error {
			v, err := edit(e, in, operand, value.NewEditor())
			if err != nil {
				return err
			}
			return out(v, at)
		})
	}}
}

// update changes each of target's paths. It finds them all first, since it may change v in place.
func update(target *code, e *frame, v value.Value, ed value.Editor, change changeFunc) (value.Value, error) {
	var paths [][]value.Value
	pathErr := target.paths(e, v, func(keys []value.Value) error {
		paths = append(paths, keys)
		return nil
	})
	var doomed []value.Value
	for _, keys := range paths {
		changed, err := ed.Update(v, keys, change)
		switch {
		case err != nil:
			return nil, err
		case changed == nil:
			doomed = append(doomed, value.NewArray(keys...))
		default:
			v = changed
		}
	}
	if pathErr != nil || doomed == nil {
		return v, pathErr
	}
	ed.Release(v)
	return value.DeletePaths(v, value.NewArray(doomed...))
}

func setPath(path, source *code) *code {
	pair := binary(path, source, func(path, v value.Value) (value.Value, error) { return value.NewArray(path, v), nil })
	return editingWith(pair, func(_ *frame, in, pair value.Value, ed value.Editor) (value.Value, error) {
		items := pair.(*value.Array).Items
		keys, err := value.Keys(items[0])
		if err != nil {
			return nil, err
		}
		return ed.Update(in, keys, func(value.Value) (value.Value, error) { return items[1], nil })
	})
}
