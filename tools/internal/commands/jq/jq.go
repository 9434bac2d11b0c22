// Package jq is the JSON processor, as of jq 1.8.
package jq

import (
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/jq/filter"
	"github.com/leash/leash/tools/internal/commands/jq/value"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/sys"
)

// Exit statuses.
const (
	statusFalse    = 1
	statusUsage    = 2
	statusCompile  = 3
	statusNoOutput = 4
	statusError    = 5
	statusTooDeep  = 137
)

// Main is the jq command.
func Main(c *cli.Call) {
	c.FailStatus = statusUsage
	defer func() {
		if r := recover(); r == (value.TooDeep{}) {
			c.FailStatus = statusTooDeep
			c.Errorf("nesting depth exceeded: the recursion is endless, or too deep for this sandbox")
		} else if r != nil {
			panic(r)
		}
	}()
	o := parseOptions(c)
	r := &runner{Call: c, options: o, input: newInput(c, o)}
	r.compile()
	r.run()
}

// runner feeds the inputs to the filter and prints its outputs.
type runner struct {
	*cli.Call
	*options
	input  *input
	filter *filter.Filter
	last   value.Value // the latest output
}

func (r *runner) compile() {
	text, origin := r.program, sys.Getwd()
	if r.fromFile {
		data, err := sys.ReadFile(r.program)
		if err != nil {
			r.Fatalf("Could not open %s: %v", r.program, err)
		}
		text, origin = strings.TrimPrefix(string(data), "\uFEFF"), path.Dir(r.program)
	}
	var err error
	r.filter, err = filter.Compile(text, filter.Host{
		Variables:  r.variables(),
		Input:      r.input.next,
		Filename:   r.input.filename,
		LineNumber: r.input.lineNumber,
		Stderr:     func(text string) { r.Stderrf("%s", text) },
		Zone:       sync.OnceValue(func() *time.Location { return datetime.Local(r.Call) }),
		ReadFile:   sys.ReadFile,
		SearchPath: r.libraries,
		Origin:     origin,
		Home:       sys.Getenv("HOME"),
	})
	if err != nil {
		r.Stderrf("jq: error: %v\njq: 1 compile error\n", err)
		r.Exit(statusCompile)
	}
}

func (r *runner) variables() *value.Object {
	env := value.NewObject()
	for _, entry := range sys.Environ() {
		name, text, _ := strings.Cut(entry, "=")
		env.Put(string(value.Text(name)), value.Text(text))
	}
	all := value.NewObject(slices.Clone(r.named.Members)...)
	all.Put("ENV", env)
	all.Put("ARGS", value.NewObject(
		value.Member{Key: "positional", Value: value.NewArray(r.positional...)},
		value.Member{Key: "named", Value: r.named}))
	return all
}

func (r *runner) run() {
	failed := false
	if r.nullInput {
		failed = r.process(value.Null{})
	} else {
		failed = r.processInputs()
	}
	switch {
	case r.input.failed:
		r.Status = statusUsage
	case failed:
		r.Status = statusError
	case r.exitStatus && r.last == nil:
		r.Status = statusNoOutput
	case r.exitStatus && !value.Truthy(r.last):
		r.Status = statusFalse
	}
}

// processInputs reports whether the last input failed, which is all that jq's status tells.
func (r *runner) processInputs() (failed bool) {
	for {
		switch v, err := r.input.next(); {
		case err != nil && r.format.Seq:
			r.Warnf("ignoring parse error: %v", err)
		case err != nil:
			r.Warnf("parse error: %v", err)
			return true
		case v == nil:
			return failed
		default:
			failed = r.process(v)
		}
	}
}

func (r *runner) process(in value.Value) (failed bool) {
	switch err := r.filter.Run(in, r.print).(type) {
	case nil:
		return false
	case *filter.Halt:
		r.halt(err)
	case *value.Error:
		note := ""
		if err.Value.Kind() != value.StringKind {
			note = " (not a string)"
		}
		r.Warnf("error (at %s)%s: %v", r.input.position(), note, err)
	}
	return true
}

func (r *runner) halt(h *filter.Halt) {
	if text, ok := h.Message.(value.String); ok {
		r.Stderrf("%s", text)
	} else if h.Message != nil && !value.IsNull(h.Message) {
		r.Stderrf("%s\n", value.ToJSON(h.Message))
	}
	r.Exit(h.Status & 0xFF)
}

func (r *runner) print(v value.Value) error {
	out := r.Out
	text, isText := v.(value.String)
	switch {
	case !isText || !r.rawOutput:
		if r.format.Seq {
			out.Byte('\x1e')
		}
		out.Buf = r.style.Append(out.Buf, v)
	case r.style.ASCII:
		out.Buf = (&value.Style{ASCII: true}).Append(out.Buf, v)
	case r.terminator == "\x00" && strings.Contains(string(text), "\x00"):
		return value.Errorf("Cannot dump a string containing NUL with --raw-output0 option")
	default:
		out.Buf = append(out.Buf, text...)
	}
	out.Buf = append(out.Buf, r.terminator...)
	r.last = v
	if r.unbuffered {
		out.Flush()
	}
	out.FlushIfFull()
	return nil
}
