package filter

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leash/leash/tools/internal/commands/jq/jsonread"
	"github.com/leash/leash/tools/internal/commands/jq/value"
)

func stringBuiltins() map[string]builtin {
	const startsWith, endsWith, explodes = "startswith", "endswith", "explode input must be a string"
	const trims = "trim input must be a string"
	return map[string]builtin{
		"tostring/0":       ofInput(toString),
		"tojson/0":         ofInput(toJSON),
		"fromjson/0":       ofInput(fromJSON),
		"tonumber/0":       ofInput(toNumber),
		"toboolean/0":      ofInput(toBoolean),
		"utf8bytelength/0": ofInput(byteLength),
		"implode/0":        ofInput(implode),
		"split/1":          ofArgument(split),
		"join/1":           ofArgument(join),
		"format/1":         ofArgument(format),
		"startswith/1":     ofAffix(startsWith, func(s, affix string) value.Value { return value.Bool(strings.HasPrefix(s, affix)) }),
		"endswith/1":       ofAffix(endsWith, func(s, affix string) value.Value { return value.Bool(strings.HasSuffix(s, affix)) }),
		"ltrimstr/1":       ofAffix(startsWith, func(s, affix string) value.Value { return value.String(strings.TrimPrefix(s, affix)) }),
		"rtrimstr/1":       ofAffix(endsWith, func(s, affix string) value.Value { return value.String(strings.TrimSuffix(s, affix)) }),
		"explode/0":        ofString(explodes, explode),
		"ascii_downcase/0": ofString(explodes, func(s string) value.Value { return switchCase(s, 'A') }),
		"ascii_upcase/0":   ofString(explodes, func(s string) value.Value { return switchCase(s, 'a') }),
		"trim/0":           ofString(trims, func(s string) value.Value { return value.String(strings.TrimSpace(s)) }),
		"ltrim/0":          ofString(trims, func(s string) value.Value { return value.String(strings.TrimLeftFunc(s, unicode.IsSpace)) }),
		"rtrim/0":          ofString(trims, func(s string) value.Value { return value.String(strings.TrimRightFunc(s, unicode.IsSpace)) }),
	}
}

func ofString(complaint string, compute func(string) value.Value) builtin {
	return ofInput(func(in value.Value) (value.Value, error) {
		if s, ok := in.(value.String); ok {
			return compute(string(s)), nil
		}
		return raise(value.String(complaint))
	})
}

func ofAffix(name string, compute func(s, affix string) value.Value) builtin {
	return ofArgument(func(in, arg value.Value) (value.Value, error) {
		if s, affix, ok := twoStrings(in, arg); ok {
			return compute(s, affix), nil
		}
		return nil, value.Errorf("%s() requires string inputs", name)
	})
}

func twoStrings(a, b value.Value) (x, y string, ok bool) {
	first, firstOK := a.(value.String)
	second, secondOK := b.(value.String)
	return string(first), string(second), firstOK && secondOK
}

// runeCounter turns byte offsets into character offsets, quickly if each is near the last.
type runeCounter struct {
	text         string
	bytes, runes int
}

func (c *runeCounter) at(offset int) value.Value {
	if offset >= c.bytes {
		c.runes += utf8.RuneCountInString(c.text[c.bytes:offset])
	} else {
		c.runes -= utf8.RuneCountInString(c.text[offset:c.bytes])
	}
	c.bytes = offset
	return value.Number(c.runes)
}

func toString(in value.Value) (value.Value, error) {
	if in.Kind() == value.StringKind {
		return in, nil
	}
	return toJSON(in)
}

func toJSON(in value.Value) (value.Value, error) { return value.String(value.ToJSON(in)), nil }

func fromJSON(in value.Value) (value.Value, error) {
	text, ok := in.(value.String)
	if !ok {
		return nil, value.TypeError(in, "only strings can be parsed")
	}
	v, err := jsonread.Parse(string(text))
	if err != nil {
		return nil, catchable(err)
	}
	return v, nil
}

func toNumber(in value.Value) (value.Value, error) {
	if in.Kind() == value.NumberKind {
		return in, nil
	}
	if text, ok := in.(value.String); ok {
		if n := value.ParseNumber(string(text)); n != nil {
			return n, nil
		}
	}
	return nil, value.TypeError(in, "cannot be parsed as a number")
}

func toBoolean(in value.Value) (value.Value, error) {
	switch in {
	case value.Bool(true), value.String("true"):
		return value.Bool(true), nil
	case value.Bool(false), value.String("false"):
		return value.Bool(false), nil
	}
	return nil, value.TypeError(in, "cannot be parsed as a boolean")
}

func byteLength(in value.Value) (value.Value, error) {
	if s, ok := in.(value.String); ok {
		return value.Number(len(s)), nil
	}
	return nil, value.TypeError(in, "only strings have UTF-8 byte length")
}

func explode(s string) value.Value {
	points := make([]value.Value, 0, len(s))
	for _, r := range s {
		points = append(points, value.Number(r))
	}
	return value.NewArray(points...)
}

func implode(in value.Value) (value.Value, error) {
	points, ok := in.(*value.Array)
	if !ok {
		return nil, value.Errorf("implode input must be an array")
	}
	var text []byte
	for _, point := range points.Items {
		f, ok := value.Float(point)
		if !ok || f != f {
			return nil, value.TypeError(point, "can't be imploded, unicode codepoint needs to be numeric")
		}
		text = utf8.AppendRune(text, rune(value.Int(f)))
	}
	return value.String(text), nil
}

// switchCase switches the ASCII letters of the alphabet that starts at first.
func switchCase(s string, first byte) value.Value {
	text := []byte(s)
	for i, c := range text {
		if c-first < 26 {
			text[i] ^= 'a' - 'A'
		}
	}
	return value.String(text)
}

func split(in, separator value.Value) (value.Value, error) {
	if _, _, ok := twoStrings(in, separator); !ok {
		return nil, value.Errorf("split input and separator must be strings")
	}
	return value.Divide(in, separator)
}

func join(in, separator value.Value) (value.Value, error) {
	items, err := value.Children(in)
	t := newTotal(value.String(""))
	for i := 0; i < len(items) && err == nil; i++ {
		item := items[i]
		if k := item.Kind(); k == value.BoolKind || k == value.NumberKind {
			item = value.String(value.ToJSON(item))
		}
		if i > 0 {
			err = t.add(separator)
		}
		if err == nil {
			err = t.add(item)
		}
	}
	return t.sum, err
}
