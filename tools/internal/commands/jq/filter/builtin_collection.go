package filter

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/tools/internal/commands/jq/value"
)

func collectionBuiltins() map[string]builtin {
	return map[string]builtin{
		"length/0":        ofInput(length),
		"keys/0":          ofInput(sortedKeys),
		"keys_unsorted/0": ofInput(keys),
		"has/1":           ofArgument(has),
		"contains/1":      ofArgument(value.Contains),
		"to_entries/0":    ofInput(toEntries),
		"from_entries/0":  ofInput(fromEntries),
		"add/1":           ofFilter(sum),
		"flatten/1":       ofArgument(flatten),
		"reverse/0":       ofInput(reverse),
		"indices/1":       ofArgument(indices),
		"bsearch/1":       ofArgument(binarySearch),
		"sort/0":          ofInput(sortItems),
		"unique/0":        ofInput(unique),
		"_sort_by/1":      ofArgument(sortBy),
		"_group_by/1":     ofArgument(groupBy),
		"_min_by/1":       ofArgument(extreme(func(order int) bool { return order < 0 })),
		"_max_by/1":       ofArgument(extreme(func(order int) bool { return order >= 0 })),
	}
}

func length(in value.Value) (value.Value, error) {
	switch in := in.(type) {
	case *value.Array:
		return value.Number(len(in.Items)), nil
	case *value.Object:
		return value.Number(len(in.Members)), nil
	case value.String:
		return value.Number(utf8.RuneCountInString(string(in))), nil
	case value.Null:
		return value.Number(0), nil
	case value.Bool:
		return nil, value.TypeError(in, "has no length")
	}
	if f, _ := value.Float(in); math.Signbit(f) {
		return value.Negate(in)
	}
	return in, nil
}

func keys(in value.Value) (value.Value, error) {
	if in.Kind() < value.ArrayKind {
		return nil, value.TypeError(in, "has no keys")
	}
	n, _ := length(in)
	items := make([]value.Value, int(n.(value.Number)))
	for i := range items {
		items[i] = value.KeyAt(in, i)
	}
	return value.NewArray(items...), nil
}

func sortedKeys(in value.Value) (value.Value, error) {
	list, err := keys(in)
	if err == nil {
		slices.SortFunc(asList(list), value.Compare)
	}
	return list, err
}

func has(in, key value.Value) (value.Value, error) {
	switch in := in.(type) {
	case value.Null:
		return value.Bool(false), nil
	case *value.Object:
		if key, ok := key.(value.String); ok {
			return value.Bool(in.Get(string(key)) != nil), nil
		}
	case *value.Array:
		if f, ok := value.Float(key); ok {
			return value.Bool(f > -1 && f < float64(len(in.Items))), nil
		}
	}
	return nil, value.Errorf("Cannot check whether %s has a %s key", in.Kind(), key.Kind())
}

func toEntries(in value.Value) (value.Value, error) {
	list, err := keys(in)
	if err != nil {
		return nil, err
	}
	children, err := value.Children(in)
	entries := asList(list)
	for i, key := range entries {
		entries[i] = value.NewObject(value.Member{Key: "key", Value: key}, value.Member{Key: "value", Value: children[i]})
	}
	return list, err
}

func fromEntries(in value.Value) (value.Value, error) {
	entries, err := value.Children(in)
	o := value.NewObject()
	for _, entry := range entries {
		var key value.Value
		for _, spelling := range [...]value.Value{value.String("key"), value.String("Key"), value.String("name"), value.String("Name")} {
			key, err = value.Index(entry, spelling)
			if err != nil {
				return nil, err
			} else if value.Truthy(key) {
				break
			}
		}
		name, ok := key.(value.String)
		if !ok {
			return nil, badKey(key)
		}
		fields := entry.(*value.Object)
		o.Put(string(name), value.OrNull(cmp.Or(fields.Get("value"), fields.Get("Value"))))
	}
	return o, err
}

// total adds values up in linear time.
type total struct {
	editor value.Editor
	sum    value.Value
	text   strings.Builder // holds sum while that is a string
}

func newTotal(start value.Value) *total { return &total{editor: value.NewEditor(), sum: start} }

func (t *total) add(v value.Value) (err error) {
	piece, isText := v.(value.String)
	if sum, ok := t.sum.(value.String); ok && isText {
		if t.text.Len() == 0 {
			t.text.WriteString(string(sum))
		}
		t.text.WriteString(string(piece))
		t.sum = value.String(t.text.String())
		return nil
	}
	t.sum, err = t.editor.Add(t.sum, v)
	return err
}

func sum(source *code) *code {
	return &code{one: func(e *frame, in value.Value) (value.Value, error) {
		t := newTotal(value.Null{})
		err := source.values(e, in, t.add)
		return t.sum, err
	}}
}

func flatten(in, depth value.Value) (value.Value, error) {
	if value.Compare(depth, value.Number(0)) < 0 {
		return nil, value.Errorf("flatten depth must not be negative")
	}
	levels, ok := value.Float(depth)
	if !ok {
		return value.Subtract(depth, value.Number(1))
	}
	items, err := value.Children(in)
	return value.NewArray(appendFlat(nil, items, levels, 0)...), err
}

func appendFlat(flat, items []value.Value, levels float64, depth int) []value.Value {
	for _, item := range items {
		if inner, ok := item.(*value.Array); ok && float64(depth) != levels {
			flat = appendFlat(flat, inner.Items, levels, value.Deeper(depth))
		} else {
			flat = append(flat, item)
		}
	}
	return flat
}

func reverse(in value.Value) (value.Value, error) {
	if a, ok := in.(*value.Array); ok {
		items := slices.Clone(a.Items)
		slices.Reverse(items)
		return value.NewArray(items...), nil
	}
	// jq indexes from the end, so anything else is empty or an error.
	n, err := length(in)
	if size, _ := value.Float(n); size > 0 {
		return value.Index(in, value.Number(size-1))
	}
	return value.NewArray(), err
}

func indices(in, part value.Value) (value.Value, error) {
	if in.Kind() == value.ArrayKind {
		return value.Index(in, value.NewArray(asList(part)...))
	}
	text, wanted, ok := twoStrings(in, part)
	if !ok {
		return value.Index(in, part)
	}
	found := value.NewArray()
	for offsets, from := (runeCounter{text: text}), 0; wanted != ""; from++ {
		i := strings.Index(text[from:], wanted)
		if i < 0 {
			break
		}
		from += i
		found.Items = append(found.Items, offsets.at(from))
	}
	return found, nil
}
