package value

import (
	"math"
	"unicode/utf16"
	"unicode/utf8"
)

// Style says how to write JSON. The zero value is compact.
type Style struct {
	Pretty   bool
	Indent   string
	SortKeys bool
	ASCII    bool
	Colors   *Palette
}

// Palette holds the SGR parameters of null, false, true, numbers, strings, arrays, objects and keys.
type Palette [8]string

const (
	arrayColor = iota + 5
	objectColor
	keyColor
)

// Append adds v's text to buf.
func (s *Style) Append(buf []byte, v Value) []byte {
	e := encoder{Style: *s, buf: buf, limit: math.MaxInt}
	e.value(v, 0)
	return e.buf
}

// ToJSON returns v's compact text.
func ToJSON(v Value) string { return string(new(Style).Append(nil, v)) }

// ToString returns a string as it is, and the text of anything else.
func ToString(v Value) string {
	if s, ok := v.(String); ok {
		return string(s)
	}
	return ToJSON(v)
}

type encoder struct {
	Style
	buf   []byte
	limit int // the length at which the rest no longer matters
}

func (e *encoder) value(v Value, depth int) {
	if depth > MaxDepth {
		e.buf = append(e.buf, "<skipped: too deep>"...)
		return
	}
	if e.Colors != nil && v.Kind() < ArrayKind {
		color := int(v.Kind())
		if Truthy(v) {
			color++
		}
		e.startColor(color)
		defer e.endColor()
	}
	switch v := v.(type) {
	case String:
		e.quote(string(v))
	case Number:
		e.buf = appendFloat(e.buf, float64(v))
	case *Literal:
		e.buf = append(e.buf, v.text...)
	case Null:
		e.buf = append(e.buf, "null"...)
	case Bool:
		if v {
			e.buf = append(e.buf, "true"...)
		} else {
			e.buf = append(e.buf, "false"...)
		}
	case *Array:
		e.array(v.Items, depth)
	case *Object:
		e.object(v, depth)
	}
}

func (e *encoder) array(items []Value, depth int) {
	if len(items) == 0 {
		e.mark("[]", arrayColor, noBreak)
		return
	}
	before := "["
	for _, item := range items {
		if len(e.buf) >= e.limit {
			return
		}
		e.mark(before, arrayColor, depth+1)
		e.value(item, depth+1)
		before = ","
	}
	e.lineBreak(depth)
	e.mark("]", arrayColor, noBreak)
}

func (e *encoder) object(o *Object, depth int) {
	members := o.Members
	if len(members) == 0 {
		e.mark("{}", objectColor, noBreak)
		return
	}
	if e.SortKeys {
		members = o.Sorted()
	}
	before := "{"
	for _, m := range members {
		if len(e.buf) >= e.limit {
			return
		}
		e.mark(before, objectColor, depth+1)
		e.key(m.Key)
		e.value(m.Value, depth+1)
		before = ","
	}
	e.lineBreak(depth)
	e.mark("}", objectColor, noBreak)
}

func (e *encoder) key(key string) {
	if e.Colors == nil {
		e.quote(key)
		e.buf = append(e.buf, ':')
	} else {
		e.startColor(keyColor)
		e.quote(key)
		e.endColor()
		e.mark(":", objectColor, noBreak)
	}
	if e.Pretty {
		e.buf = append(e.buf, ' ')
	}
}

const noBreak = -1

// mark writes punctuation, and then starts a line at the given depth.
func (e *encoder) mark(text string, color, depth int) {
	switch {
	case e.Colors != nil:
		e.startColor(color)
		e.buf = append(e.buf, text...)
		e.endColor()
	case len(text) == 1:
		e.buf = append(e.buf, text[0])
	default:
		e.buf = append(e.buf, text...)
	}
	if depth != noBreak {
		e.lineBreak(depth)
	}
}

func (e *encoder) lineBreak(depth int) {
	if !e.Pretty {
		return
	}
	buf := append(e.buf, '\n')
	for range depth * len(e.Indent) {
		buf = append(buf, e.Indent[0])
	}
	e.buf = buf
}

func (e *encoder) startColor(color int) { e.buf = append(e.buf, "\x1b["+e.Colors[color]+"m"...) }
func (e *encoder) endColor()            { e.buf = append(e.buf, "\x1b[0m"...) }

func (e *encoder) quote(s string) {
	s = s[:min(len(s), e.limit)]
	buf, start, ascii := append(e.buf, '"'), 0, e.ASCII
	for i := 0; i < len(s); {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' && (c < 0x7F || (c > 0x7F && !ascii)) {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		buf = appendEscape(append(buf, s[start:i]...), r)
		i += size
		start = i
	}
	e.buf = append(append(buf, s[start:]...), '"')
}

func appendEscape(buf []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	switch {
	case r == '"' || r == '\\':
		return append(buf, '\\', byte(r))
	case r >= '\b' && r <= '\r' && r != '\v':
		return append(buf, '\\', "btn fr"[r-'\b'])
	case r > 0xFFFF:
		high, low := utf16.EncodeRune(r)
		return appendEscape(appendEscape(buf, high), low)
	}
	return append(buf, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}
