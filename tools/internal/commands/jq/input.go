package jq

import (
	"io"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/jq/jsonread"
	"github.com/leash/leash/tools/internal/commands/jq/value"
	"github.com/leash/leash/tools/internal/sys"
)

// input reads the input files as one stream, as jq does: a value may span two of them.
type input struct {
	c       *cli.Call
	options *options
	pending []string
	file    sys.File
	name    string // of the latest file; "" before the first
	isOpen  bool
	failed  bool // a file could not be read
	slurped bool

	buffer []byte
	block  string
	json   *jsonread.Reader
	unread string // the end of block, with -R

	newlines, counted int // the file has this many newlines before that offset in block
}

func newInput(c *cli.Call, o *options) *input {
	in := &input{c: c, options: o, pending: cli.OrStdin(o.files)}
	in.json = jsonread.New(in.read, o.format)
	return in
}

// read returns the next block, or "" after the last file.
func (in *input) read() string {
	if in.buffer == nil {
		in.buffer = make([]byte, cli.BlockSize)
	}
	in.c.Out.Flush() // the writer may be waiting for an answer
	in.countNewlines(len(in.block))
	in.block, in.counted = "", 0
	for in.isOpen || in.open() {
		n, err := in.file.Read(in.buffer)
		if n > 0 {
			in.block = string(in.buffer[:n])
			break
		}
		if err != io.EOF {
			in.c.Warnf("error: %v", err)
			in.failed = true
		}
		in.file.Release()
		in.isOpen = false
	}
	return in.block
}

func (in *input) open() bool {
	for !in.isOpen && len(in.pending) > 0 {
		var err error
		in.name, in.pending, in.newlines = in.pending[0], in.pending[1:], 0
		in.file, err = cli.OpenInput(in.name)
		if err != nil {
			in.c.Warnf("error: Could not open file %s: %v", in.name, err)
			in.failed = true
		}
		in.isOpen = err == nil
		if in.name == "-" {
			in.name = "<stdin>"
		}
	}
	return in.isOpen
}

// next returns the next input, or nil at the end.
func (in *input) next() (value.Value, error) {
	switch {
	case in.options.slurp:
		return in.slurp()
	case in.options.rawInput:
		return in.line(), nil
	}
	return in.parsed()
}

func (in *input) parsed() (value.Value, error) {
	v, err := in.json.Next()
	if bad, ok := err.(*jsonread.Error); ok && in.options.streamErrors {
		return value.NewArray(value.String(bad.Message), bad.Path), nil
	}
	return v, err
}

func (in *input) slurp() (value.Value, error) {
	if in.slurped {
		return nil, nil
	}
	in.slurped = true
	if in.options.rawInput {
		var text strings.Builder
		for block := in.read(); block != ""; block = in.read() {
			text.WriteString(block)
		}
		return value.Text(text.String()), nil
	}
	all := value.NewArray()
	for {
		switch v, err := in.parsed(); {
		case err != nil && in.options.format.Seq:
			in.c.Warnf("ignoring parse error: %v", err)
		case err != nil:
			return nil, err
		case v == nil:
			return all, nil
		default:
			all.Items = append(all.Items, v)
		}
	}
}

func (in *input) line() value.Value {
	var earlier []byte
	for {
		line, rest, found := strings.Cut(in.unread, "\n")
		if found {
			in.unread = rest
			return value.Text(string(earlier) + line)
		}
		earlier = append(earlier, line...)
		in.unread = in.read()
		if in.unread != "" {
			continue
		}
		if len(earlier) == 0 {
			return nil
		}
		return value.Text(string(earlier))
	}
}

func (in *input) countNewlines(end int) {
	if end > in.counted {
		in.newlines += lines.Count(in.buffer[in.counted:end], '\n')
		in.counted = end
	}
}

// lineNumber counts the newlines up to the end of the current line, since jq reads by lines.
func (in *input) lineNumber() int {
	if in.block != "" {
		last := max(0, len(in.block)-len(in.unread)-in.json.Unread()-1)
		in.countNewlines(last + 1 + strings.IndexByte(in.block[last:], '\n'))
	}
	return in.newlines
}

func (in *input) filename() value.Value {
	if in.name == "" {
		return value.Null{}
	}
	return value.Text(in.name)
}

func (in *input) position() string {
	if in.name == "" {
		return "<unknown>"
	}
	return in.name + ":" + strconv.Itoa(in.lineNumber())
}
