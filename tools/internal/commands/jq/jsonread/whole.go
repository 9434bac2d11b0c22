package jsonread

import (
	"unsafe"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// Most containers are well-formed and lie within a block. Those are read by recursive descent, which is
// quicker than the builder. Its functions return nil, or -1, for anything else, which is left to the builder.

// maxDescent keeps the stack small.
const maxDescent = 64

// whole reads the container whose bracket has just been read, or returns nil and reads nothing.
func (r *Reader) whole() value.Value {
	if r.pos <= r.gaveUpAt || r.seq || r.stream || r.held != nothing || len(r.open)+maxDescent > value.MaxDepth {
		return nil
	}
	pos, line, lineStart, items, members := r.pos, r.line, r.lineStart, len(r.items), len(r.members)
	v, end := r.descend(pos-1, maxDescent)
	r.pos = end
	if v == nil {
		r.pos, r.gaveUpAt, r.line, r.lineStart = pos, end, line, lineStart
		r.items, r.members = r.items[:items], r.members[:members]
	}
	return v
}

// token returns the byte at i, or else the first after the white space there, and its place. It is 0 at the block's end.
func (r *Reader) token(i int) (byte, int) {
	if i < len(r.block) && r.block[i] > ' ' {
		return r.block[i], i
	}
	return r.tokenAfterSpace(i)
}

func (r *Reader) tokenAfterSpace(i int) (byte, int) {
	for block := r.block; i < len(block); i++ {
		switch c := block[i]; c {
		case '\n':
			r.line, r.lineStart = r.line+1, i+1
		case ' ', '\t', '\r':
		default:
			return c, i
		}
	}
	return 0, i
}

// descend reads the value at i, and returns how far it got.
func (r *Reader) descend(i, depth int) (v value.Value, end int) {
	c, i := r.token(i)
	switch {
	case c == '"':
		if text, end := r.wholeString(i + 1); end >= 0 {
			return value.String(text), end
		}
	case c == '{' && depth > 0:
		return r.wholeObject(i+1, depth-1)
	case c == '[' && depth > 0:
		return r.wholeArray(i+1, depth-1)
	case c > ' ' && !endsWord[c]:
		block := r.block
		for end = i + 1; end < len(block); end++ {
			if endsWord[block[end]] {
				v, _ = parseWord(block[i:end]) // the builder says what is wrong
				return v, end
			}
		}
	}
	return nil, i
}

var plainInString = lines.NewSet(func(b byte) bool { return b >= ' ' && b != '"' && b != '\\' })

func (r *Reader) wholeString(start int) (text string, end int) {
	block := r.block
	end = start + lines.Span(unsafe.Slice(unsafe.StringData(block), len(block))[start:], &plainInString)
	if end < len(block) && block[end] == '"' {
		return block[start:end], end + 1
	}
	for ; end < len(block) && block[end] != '"'; end++ {
		if block[end] == '\\' {
			end++
		}
	}
	if end >= len(block) {
		return "", -1
	}
	text, problem := Unescape(block[start:end])
	if problem != "" {
		return "", -1
	}
	return text, end + 1
}

func (r *Reader) wholeArray(i, depth int) (value.Value, int) {
	c, i := r.token(i)
	if c == ']' {
		return value.NewArray(), i + 1
	}
	for count := 1; ; count++ {
		item, end := r.descend(i, depth)
		if item == nil {
			return nil, end
		}
		r.items = append(r.items, item)
		c, i = r.token(end)
		if c == ']' {
			return value.NewArray(pop(&r.items, count)...), i + 1
		}
		if c != ',' {
			return nil, i
		}
		i++
	}
}

func (r *Reader) wholeObject(i, depth int) (value.Value, int) {
	c, i := r.token(i)
	if c == '}' {
		return value.NewObject(), i + 1
	}
	for count := 1; c == '"'; count++ {
		key, end := r.wholeString(i + 1)
		if end < 0 {
			break
		}
		c, i = r.token(end)
		if c != ':' {
			break
		}
		v, end := r.descend(i+1, depth)
		if v == nil {
			return nil, end
		}
		r.members = append(r.members, value.Member{Key: key, Value: v})
		c, i = r.token(end)
		if c == '}' {
			return value.Collect(pop(&r.members, count)), i + 1
		}
		if c != ',' {
			break
		}
		c, i = r.token(i + 1)
	}
	return nil, i
}
