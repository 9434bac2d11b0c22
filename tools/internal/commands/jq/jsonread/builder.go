package jsonread

import (
	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// builder checks the order of tokens, and makes values or stream events of them.
// Its methods return what is wrong with a token, if anything.
type builder struct {
	stream bool
	ready  []value.Value

	open    []container
	items   []value.Value  // of all open arrays
	members []value.Member // of all open objects

	held     holding // what came last, and waits for punctuation
	last     value.Value
	lastText string
}

type container struct {
	isObject bool
	hasKey   bool
	key      string
	count    int
}

type holding uint8

const (
	nothing holding = iota
	aValue
	aText    // perhaps a key, so not yet worth an allocation
	streamed // a container whose events are out
)

const (
	noSeparator = "Expected separator between values"
	notPairs    = "Objects must consist of key:value pairs"
)

func (b *builder) text(s string) string {
	if b.held != nothing || len(b.open) == 0 {
		return b.leaf(value.String(s))
	}
	b.held, b.lastText = aText, s
	return ""
}

func (b *builder) leaf(v value.Value) string {
	switch {
	case b.held != nothing:
		return noSeparator
	case len(b.open) > 0:
		b.held, b.last = aValue, v
	case b.stream:
		b.ready = append(b.ready, value.NewArray(b.path(), v))
	default:
		b.ready = append(b.ready, v)
	}
	return ""
}

func (b *builder) begin(isObject bool) string {
	switch n := len(b.open); {
	case b.held != nothing:
		return noSeparator
	case n >= value.MaxDepth:
		return "Exceeds depth limit for parsing"
	case b.stream && n > 0 && b.open[n-1].isObject && !b.open[n-1].hasKey:
		return misplacedContainer(b.open[n-1], isObject)
	}
	b.open = append(b.open, container{isObject: isObject})
	return ""
}

func misplacedContainer(parent container, isObject bool) string {
	after, found := "'{'", "'['"
	if parent.count > 0 {
		after = "',' in object"
	}
	if isObject {
		found = "'{'"
	}
	return "Expected string key after " + after + ", not " + found
}

func (b *builder) colon() string {
	if b.held == nothing {
		return "Expected string key before ':'"
	}
	top := &b.open[len(b.open)-1]
	switch {
	case !top.isObject || top.hasKey:
		return "':' not as part of an object"
	case b.held != aText:
		return "Object keys must be strings"
	}
	top.key, top.hasKey, b.held = b.lastText, true, nothing
	return ""
}

// comma adds the held value to its container.
func (b *builder) comma() string {
	if b.held == nothing {
		return "Expected value before ','"
	}
	top, v := &b.open[len(b.open)-1], b.last
	if b.held == aText {
		v = value.String(b.lastText)
	}
	switch {
	case top.isObject && !top.hasKey:
		return notPairs
	case b.held == streamed:
	case b.stream:
		b.ready = append(b.ready, value.NewArray(b.path(), v))
	case top.isObject:
		b.members = append(b.members, value.Member{Key: top.key, Value: v})
	default:
		b.items = append(b.items, v)
	}
	top.count++
	top.hasKey, b.held = false, nothing
	return ""
}

func (b *builder) endArray() string {
	n := len(b.open)
	switch {
	case n == 0 || b.open[n-1].isObject:
		return "Unmatched ']'"
	case b.held == nothing && b.open[n-1].count > 0:
		return "Expected another array element"
	}
	return b.end()
}

func (b *builder) endObject() string {
	n := len(b.open)
	switch {
	case b.held != nothing && !b.open[n-1].hasKey:
		return notPairs
	case b.held != nothing:
	case n == 0 || !b.open[n-1].isObject || b.open[n-1].hasKey:
		return "Unmatched '}'"
	case b.open[n-1].count > 0 && b.stream:
		return "Expected another key:value pair"
	case b.open[n-1].count > 0:
		return "Expected another key-value pair"
	}
	return b.end()
}

// end closes a container whose last token has been checked.
func (b *builder) end() string {
	if b.held != nothing {
		b.comma()
	}
	n := len(b.open) - 1
	top := b.open[n]
	if b.stream && top.count > 0 {
		b.open[n].count--
		b.open[n].hasKey = true
		b.ready = append(b.ready, value.NewArray(b.path()))
		b.open = b.open[:n]
		if n > 0 {
			b.held = streamed
		}
		return ""
	}
	b.open = b.open[:n]
	if top.isObject {
		return b.leaf(value.Collect(pop(&b.members, top.count)))
	}
	return b.leaf(value.NewArray(pop(&b.items, top.count)...))
}

func pop[T any](stack *[]T, n int) []T {
	rest := len(*stack) - n
	top := make([]T, n)
	copy(top, (*stack)[rest:])
	*stack = (*stack)[:rest]
	return top
}

func (b *builder) path() *value.Array {
	keys := make([]value.Value, len(b.open))
	for i, c := range b.open {
		switch {
		case !c.isObject:
			keys[i] = value.Number(c.count)
		case c.hasKey:
			keys[i] = value.String(c.key)
		default:
			keys[i] = value.Null{}
		}
	}
	return value.NewArray(keys...)
}
