// Package value holds jq's values, the operations on them and their JSON text.
//
// Values are immutable once shared. Only an [Editor] changes a container in
// place, and only one that it made itself.
package value

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Kind is a value's type. Kinds are numbered in the order that they sort in.
type Kind uint8

// The kinds of JSON.
const (
	NullKind Kind = iota
	BoolKind
	NumberKind
	StringKind
	ArrayKind
	ObjectKind
)

func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "array", "object"}[k]
}

// Value is a JSON value. A nil Value is not null: it stands for no value at all.
type Value interface{ Kind() Kind }

type (
	// Null is JSON's null.
	Null struct{}
	// Bool is true or false.
	Bool bool
	// String is valid UTF-8.
	String string
	// Array is a list of values.
	Array struct {
		Items []Value
		owner Editor
	}
)

func (Null) Kind() Kind     { return NullKind }
func (Bool) Kind() Kind     { return BoolKind }
func (Number) Kind() Kind   { return NumberKind }
func (*Literal) Kind() Kind { return NumberKind }
func (String) Kind() Kind   { return StringKind }
func (*Array) Kind() Kind   { return ArrayKind }
func (*Object) Kind() Kind  { return ObjectKind }

// NewArray returns an array that takes over items.
func NewArray(items ...Value) *Array { return &Array{Items: items} }

// Truthy reports whether v is neither null nor false.
func Truthy(v Value) bool {
	switch v := v.(type) {
	case Bool:
		return bool(v)
	case Null:
		return false
	}
	return true
}

// IsNull reports whether v is null.
func IsNull(v Value) bool {
	_, ok := v.(Null)
	return ok
}

// OrNull returns v, or null in place of no value.
func OrNull(v Value) Value {
	if v == nil {
		return Null{}
	}
	return v
}

// Text makes a string of any bytes, with U+FFFD for each broken sequence.
func Text(s string) String {
	if utf8.ValidString(s) {
		return String(s)
	}
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			size = brokenLength(s)
		}
		b.WriteRune(r)
		s = s[size:]
	}
	return String(b.String())
}

// brokenLength returns how many bytes jq takes for one invalid sequence.
func brokenLength(s string) int {
	want := 1
	switch c := s[0]; {
	case c >= 0xC2 && c < 0xE0:
		want = 2
	case c >= 0xE0 && c < 0xF0:
		want = 3
	case c >= 0xF0 && c < 0xF5:
		want = 4
	}
	if want > len(s) {
		return len(s)
	}
	n := 1
	for n < want && !utf8.RuneStart(s[n]) {
		n++
	}
	return n
}

// Error is an error that a filter can catch.
type Error struct{ Value Value }

func (e *Error) Error() string { return ToString(e.Value) }

// Errorf returns an [Error] that holds a message.
func Errorf(format string, args ...any) error {
	return &Error{String(fmt.Sprintf(format, args...))}
}

// TypeError returns an [Error] that describes v and then says what is wrong with it.
func TypeError(v Value, problem string) error {
	return &Error{String(Describe(v) + " " + problem)}
}

// PairError is [TypeError] for two operands.
func PairError(a, b Value, problem string) error {
	return TypeError(a, "and "+Describe(b)+" "+problem)
}

// Describe returns v's type and the start of its text.
func Describe(v Value) string { return v.Kind().String() + " (" + Excerpt(v) + ")" }

// Excerpt returns v's JSON text, shortened for a message.
func Excerpt(v Value) string {
	const longest = 29
	e := encoder{limit: longest + 1}
	e.value(v, 0)
	if len(e.buf) <= longest {
		return string(e.buf)
	}
	tail := "..." + [...]string{StringKind: `"`, ArrayKind: "]", ObjectKind: "}"}[v.Kind()]
	end := longest - len(tail)
	for !utf8.RuneStart(e.buf[end]) {
		end--
	}
	return string(e.buf[:end]) + tail
}

// MaxDepth is how deep jq lets JSON text, a path or a merge nest.
const MaxDepth = 10_000

// TooDeep is the panic of a recursion that has gone on for too long. No filter can catch it.
type TooDeep struct{}

// Deeper returns the next level of a recursion, and panics with [TooDeep] at its limit.
func Deeper(depth int) int {
	if depth > 5*MaxDepth {
		panic(TooDeep{})
	}
	return depth + 1
}
