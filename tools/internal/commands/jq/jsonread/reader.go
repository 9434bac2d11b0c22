// Package jsonread reads a stream of JSON texts a block at a time, with jq's leniency and jq's messages.
package jsonread

import (
	"errors"
	"fmt"
	"strings"

	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// Options selects jq's variations on the input format.
type Options struct {
	Seq    bool // each text follows an RS character, and reading resumes after an error
	Stream bool // yield [path, leaf] events in place of whole values
}

// Error is a syntax error.
type Error struct {
	Message string
	Path    *value.Array // where in the text it is
}

func (e *Error) Error() string { return e.Message }

// Reader yields the values of a stream. Its strings share memory with the blocks.
type Reader struct {
	builder
	more func() string
	seq  bool

	block     string
	pos       int
	line      int
	lineStart int  // the offset in block at which the line starts; negative in an earlier block
	gaveUpAt  int  // in block: up to there, containers are left to the builder
	atEOF     bool // more has run dry
	started   bool
	failed    bool
	waiting   bool // for the first RS
}

// New returns a reader of the blocks that more yields, until an empty one.
func New(more func() string, options Options) *Reader {
	return &Reader{builder: builder{stream: options.Stream}, more: more, seq: options.Seq, waiting: options.Seq, line: 1}
}

// OfText returns a reader of text.
func OfText(text string) *Reader {
	return New(func() (block string) {
		block, text = text, ""
		return block
	}, Options{})
}

// Parse reads a text that holds exactly one value.
func Parse(text string) (value.Value, error) {
	values, err := OfText(text).All()
	switch {
	case len(values) == 1 && err == nil:
		return values[0], nil
	case len(values) > 1:
		err = &Error{Message: "Unexpected extra JSON values"}
	case err == nil:
		err = &Error{Message: "Expected JSON value"}
	}
	return nil, errors.New(err.Error() + " (while parsing '" + text + "')")
}

// All returns the remaining values, up to the first error.
func (r *Reader) All() (values []value.Value, err error) {
	for {
		v, err := r.Next()
		if v == nil {
			return values, err
		}
		values = append(values, v)
	}
}

// Unread returns how many bytes of the latest block are still to be read.
func (r *Reader) Unread() int { return len(r.block) - r.pos }

// Next returns the next value, or nil at the end of the input or with an [*Error].
func (r *Reader) Next() (value.Value, error) {
	for len(r.ready) == 0 {
		if r.failed {
			return nil, nil
		}
		if problem := r.scan(); problem != "" {
			return nil, r.fail(problem)
		}
		if r.atEOF && len(r.ready) == 0 {
			return nil, nil
		}
	}
	v := r.ready[0]
	r.ready = append(r.ready[:0], r.ready[1:]...)
	return v, nil
}

func (r *Reader) fail(problem string) error {
	resync := ""
	if r.atEOF {
		problem += " at EOF"
	} else if r.seq && r.block[r.pos-1] != recordSeparator {
		resync = " (need RS to resync)"
	}
	err := &Error{fmt.Sprintf("%s at line %d, column %d%s", problem, r.line, r.pos-r.lineStart, resync), r.path()}
	r.builder = builder{stream: r.stream}
	r.failed = r.atEOF || !r.seq
	return err
}

// refill moves on to the next block, and reports whether there is one.
func (r *Reader) refill() bool {
	for !r.atEOF {
		r.lineStart -= len(r.block)
		r.block, r.pos, r.gaveUpAt = r.more(), 0, 0
		r.atEOF = r.block == ""
		if !r.started {
			r.started = true
			r.skipByteOrderMark()
		}
		if r.block != "" {
			return true
		}
	}
	return false
}

func (r *Reader) skipByteOrderMark() {
	const mark = "\uFEFF"
	for r.block != "" && len(r.block) < len(mark) && strings.HasPrefix(mark, r.block) {
		next := r.more()
		if next == "" {
			break
		}
		r.block += next
	}
	r.block = strings.TrimPrefix(r.block, mark)
}

const recordSeparator = 0x1E

// scan reads tokens until a value is ready or the input ends. It returns what is wrong, if anything.
func (r *Reader) scan() (problem string) {
	for problem == "" && len(r.ready) == 0 {
		block, i := r.block, r.pos
		for i < len(block) && block[i] == ' ' {
			i++
		}
		r.pos = i
		if i == len(block) {
			if r.refill() {
				continue
			}
			return r.atEnd()
		}
		r.pos++
		switch c := block[i]; {
		case c == '\n':
			r.line, r.lineStart = r.line+1, r.pos
		case c == recordSeparator && r.seq:
			r.waiting = false
			if len(r.open) > 0 {
				problem = truncated
			}
		case r.waiting:
		case c == '"':
			problem = r.quoted()
		case c == ':':
			problem = r.colon()
		case c == ',':
			problem = r.comma()
		case c == '[' || c == '{':
			problem = r.container(c == '{')
		case c == ']':
			problem = r.endArray()
		case c == '}':
			problem = r.endObject()
		case c != '\t' && c != '\r':
			problem = r.word()
		}
	}
	return problem
}

func (r *Reader) container(isObject bool) (problem string) {
	if v := r.whole(); v != nil {
		return r.leaf(v)
	}
	return r.begin(isObject)
}

const truncated = "Truncated value"

func (r *Reader) atEnd() string {
	switch {
	case r.waiting:
		return "Unfinished abandoned text"
	case len(r.open) > 0:
		return "Unfinished JSON term"
	}
	return ""
}
