package awk

import (
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/awk/internal/syntax"
)

// push evaluates arguments onto in.values, and returns where they start. They
// are all evaluated before any is written, since one may itself print.
func (in *interp) push(args []func() value) (base int) {
	base = len(in.values)
	for _, arg := range args {
		v := arg()
		in.values = append(in.values, v)
	}
	return base
}

// kindOf returns the stream that an operator opens, where | opens pipe.
func kindOf(operator string, pipe streamKind) streamKind {
	switch operator {
	case "<":
		return fromFile
	case "|":
		return pipe
	case "|&":
		return coprocess
	}
	return toFile
}

// output compiles a statement that evaluates args, and has write append them to its destination.
func (c *compiler) output(s *syntax.Stmt, args []func() value, write func(out []byte, args []value) []byte) action {
	in := c.in
	finish := func(w *cli.Writer, base int) flow {
		w.Buf = write(w.Buf, in.values[base:])
		in.values = in.values[:base]
		w.FlushIfFull()
		return flowOn
	}
	if s.Expr == nil {
		return func() flow { base := in.push(args); return finish(in.stdout, base) }
	}
	target, kind := c.str(s.Expr), kindOf(s.Redirect, toCommand)
	return func() flow {
		name, base := target(), in.push(args)
		to, err := in.stream(streamName{name, kind}, s.Redirect)
		if err != nil {
			in.fatalf("cannot redirect to `%s': %v", name, err)
		} else if to.writer == nil {
			in.fatalf("print: attempt to write to closed write end of two-way pipe")
		}
		finish(to.writer, base)
		if to.unbuffered {
			to.writer.Flush()
		}
		return flowOn
	}
}

func (c *compiler) print(s *syntax.Stmt) action {
	in, args := c.in, each(s.Args, c.val)
	if len(args) == 0 && s.Expr == nil {
		return func() flow {
			w := in.stdout
			w.Buf = appendSeparator(append(w.Buf, in.record.line()...), in.ors)
			w.FlushIfFull()
			return flowOn
		}
	} else if len(args) == 0 {
		args = append(args, func() value { return in.record.field(0) })
	}
	return c.output(s, args, func(out []byte, args []value) []byte {
		for i := range args {
			if i > 0 {
				out = appendSeparator(out, in.ofs)
			}
			if v := &args[i]; v.kind == kindNumber {
				out = in.appendNumber(out, v.n, in.ofmt)
			} else {
				out = append(out, v.s...)
			}
		}
		return appendSeparator(out, in.ors)
	})
}

// appendSeparator spares the usual one byte a call to copy it.
func appendSeparator(out []byte, separator string) []byte {
	if len(separator) == 1 {
		return append(out, separator[0])
	}
	return append(out, separator...)
}

func (c *compiler) printf(s *syntax.Stmt) action {
	return c.output(s, each(s.Args, c.val), c.in.formatter())
}

// formatter returns a printf that keeps the last format it parsed.
func (in *interp) formatter() func(out []byte, args []value) []byte {
	last := &format{}
	return func(out []byte, args []value) []byte {
		if len(args) == 0 {
			in.fatalf("printf: no arguments")
		}
		if source := in.text(&args[0]); source != last.source {
			last = parseFormat(source)
		}
		return in.appendFormat(out, last, args[1:])
	}
}

func (c *compiler) getline(e *syntax.Expr) code {
	in := c.in
	// The target is worked out before reading, so its subscripts count even at the end of the input.
	var where func() place
	if e.Args[0] != nil {
		where = c.place(e.Args[0])
	}
	target := func() (wholeRecord place) {
		if where == nil {
			return wholeRecord
		}
		return where()
	}
	if e.Args[1] == nil {
		return code{test: func() bool {
			switch in.section {
			case "BEGINFILE", "ENDFILE":
				in.fatalf("non-redirected `getline' invalid inside `%s' rule", in.section)
			case "END":
				return false
			}
			p := target()
			line, ok := in.nextRecord()
			if ok {
				in.put(&p, input(line))
			}
			return ok
		}}
	}
	source, kind := c.str(e.Args[1]), kindOf(e.Text, fromCommand)
	return code{num: func() float64 {
		name, p := source(), target()
		from, err := in.stream(streamName{name, kind}, e.Text)
		if err != nil {
			return in.failure(err)
		} else if from.reader == nil {
			in.fatalf("getline: attempt to read from closed read end of two-way pipe")
		}
		line, ok := in.read(from.reader)
		if err := from.reader.failure(); !ok && err != nil {
			return in.failure(err)
		} else if ok {
			in.put(&p, input(strings.Clone(line)))
		}
		return truth(ok)
	}}
}
