// Package bc is the arbitrary-precision calculator, with GNU's extensions. It compiles each line to closures and runs them.
package bc

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// runtimeError abandons the current line.
type runtimeError string

type variable struct {
	name            string
	isArray, shared bool
}

type function struct {
	params, autos []variable
	body          statement
	native        func(args []number) number
	void          bool
}

// argument is a value, or the name of an array.
type argument struct {
	value expression
	array string
}

type machine struct {
	*cli.Call
	scale, ibase, obase int
	zero, result        number
	scalars             map[string]number
	arrays              map[string]map[int]number
	functions           map[string]*function
	frames              []frame
	stdin               *lines.Reader
	column, lineLength  int
}

// frame is a call in progress. Its constants are read in the base that it started with.
type frame struct {
	name  string
	ibase int
}

const maxCalls = 20000

// Main is the bc command.
func Main(c *cli.Call) {
	m := &machine{
		Call: c, ibase: 10, obase: 10, zero: integer(0), lineLength: 70, stdin: lines.NewReader(sys.Stdin, '\n'),
		scalars: map[string]number{}, arrays: map[string]map[int]number{}, functions: map[string]*function{},
	}
	if n, err := strconv.Atoi(sys.Getenv("BC_LINE_LENGTH")); err == nil && (n == 0 || n > 2) {
		m.lineLength = n
	}
	o := c.Options("[OPTION]... [FILE]...", "Run the calculator on each FILE, then on standard input.")
	o.Flag("l,mathlib", "define s, c, a, l, e and j, and set scale to 20", m.mathLibrary)
	o.NoEffect("q,quiet", "print no greeting; there is none")
	o.Unsupported("i,interactive", "s,standard", "w,warn", "c,compile")
	c.Args = append(strings.Fields(sys.Getenv("BC_ENV_ARGS")), c.Args...)
	for _, name := range o.Parse() {
		source, err := sys.ReadFile(name)
		if err != nil {
			c.Stderrf("File %s is unavailable.\n", name)
			c.Exit(1)
		}
		m.run(name, string(source))
	}
	for m.stdin.Fill() {
	}
	c.Check("-", m.stdin.Err())
	source := string(m.stdin.Pending())
	m.stdin.Skip(len(source))
	m.run("(standard_in)", source)
}

func (m *machine) run(name, source string) {
	p := &parser{lexer: lexer{source: source, line: 1}, machine: m}
	for p.next(); p.token != ""; p.next() {
		p.runLine(name)
	}
}

func (p *parser) runLine(name string) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case syntaxError:
			p.Stderrf("%s %d: %s\n", name, p.line+strings.Count(p.token, "\n"), problem)
			for p.token != "\n" && p.token != "" {
				p.next()
			}
		case runtimeError:
			p.report("error", string(problem))
		default:
			panic(problem)
		}
		p.depth, p.loops, p.inFunction, p.frames = 0, 0, false, nil
	}()
	p.sequence("\n")()
}

func (m *machine) report(kind, message string) {
	where := "(main)"
	if len(m.frames) > 0 {
		where = m.frames[len(m.frames)-1].name
	}
	m.Stderrf("Runtime %s (func=%s): %s\n", kind, where, message)
}

func (m *machine) constantBase() int {
	if len(m.frames) > 0 {
		return m.frames[len(m.frames)-1].ibase
	}
	return m.ibase
}

// write breaks long lines with a backslash.
func (m *machine) write(text string) {
	for _, b := range []byte(text) {
		m.column++
		if b == '\n' {
			m.column = 0
		} else if m.column == m.lineLength-1 {
			m.Out.String("\\\n")
			m.column = 1
		}
		m.Out.Byte(b)
	}
}

func (m *machine) show(x number) {
	m.scalars["last"] = x
	m.write(x.format(m.obase))
}

func (m *machine) read() number {
	line, _ := m.stdin.Next()
	text, negative := strings.CutPrefix(strings.TrimSpace(string(line)), "-")
	if l := (lexer{source: text}); text == "" || (!isDigit(text[0]) && text[0] != '.') || l.next()+l.token != text {
		panic(runtimeError("read() needs a number on standard input, and the program in a file"))
	} else if negative {
		return parseNumber(text, m.ibase).neg()
	}
	return parseNumber(text, m.ibase)
}

func (m *machine) accessors(name string) (get func() number, set func(number)) {
	setting, least, most := &m.scale, 0, math.MaxInt32
	switch name {
	case "scale":
	case "ibase":
		setting, least, most = &m.ibase, 2, 36
	case "obase":
		setting, least = &m.obase, 2
	default:
		return func() number { return cmp.Or(m.scalars[name], m.zero) }, func(x number) { m.scalars[name] = x }
	}
	return func() number { return integer(*setting) }, func(x number) {
		*setting = min(max(x.toInt(), least), most)
		if *setting != x.toInt() {
			m.report("warning", fmt.Sprintf("%s out of range, set to %d", name, *setting))
		}
	}
}

func (m *machine) array(name string) map[int]number {
	if m.arrays[name] == nil {
		m.arrays[name] = map[int]number{}
	}
	return m.arrays[name]
}

// invoke calls a function. Its variables hide the caller's until it returns.
func (m *machine) invoke(name string, args []argument) number {
	f := m.functions[name]
	switch {
	case f == nil:
		panic(runtimeError("Function " + name + " not defined."))
	case len(args) != len(f.params):
		panic(runtimeError("Parameter number mismatch"))
	case len(m.frames) == maxCalls:
		panic(runtimeError("Calls nested too deeply"))
	}
	locals := slices.Concat(f.params, f.autos)
	values, arrays := make([]number, len(locals)), make([]map[int]number, len(locals))
	for i, arg := range args {
		switch {
		case locals[i].isArray != (arg.value == nil):
			panic(runtimeError("Parameter type mismatch, parameter " + locals[i].name + "."))
		case arg.value != nil:
			values[i] = arg.value()
		case locals[i].shared:
			arrays[i] = m.array(arg.array)
		default:
			arrays[i] = maps.Clone(m.arrays[arg.array])
		}
	}
	if f.native != nil {
		return f.native(values)
	}
	swap := func() {
		for i, v := range locals {
			if v.isArray {
				m.arrays[v.name], arrays[i] = arrays[i], m.arrays[v.name]
			} else {
				m.scalars[v.name], values[i] = values[i], m.scalars[v.name]
			}
		}
	}
	swap()
	defer swap()
	m.frames = append(m.frames, frame{name, m.ibase})
	if f.body() != returning {
		m.result = m.zero
	}
	m.frames = m.frames[:len(m.frames)-1]
	return m.result
}
