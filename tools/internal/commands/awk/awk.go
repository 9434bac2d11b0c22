// Package awk runs awk programs, with most of gawk's extensions.
//
// A program is parsed by package syntax and compiled to closures (compile*.go),
// which work on one interp.
package awk

import (
	"cmp"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/awk/internal/syntax"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// invocation is what the command line asks for.
type invocation struct {
	loads                []func(*loader) *syntax.Error // in order
	hasProgram           bool
	assignments          []string
	bytes, portable, csv bool
	operands             []string
}

// Main is the awk command.
func Main(c *cli.Call) {
	c.FailStatus = statusBadProgram
	inv := parseOptions(c)
	c.FailStatus = statusFatal
	in := newInterp(c, inv.bytes || !sys.UTF8())
	if inv.csv {
		in.useCSV()
	}
	for i, arg := range append([]string{c.Name}, inv.operands...) {
		in.argv.add(intKey(i)).value = input(arg)
		in.argc.n++
	}
	l := newLoader(in)
	l.Portable = inv.portable
	for _, load := range inv.loads {
		report(c, load(l))
	}
	report(c, in.compile(&l.Program))
	for _, assignment := range inv.assignments {
		if name, _, _ := strings.Cut(assignment, "="); !in.assignArgument(assignment) {
			in.fatalf("`%s' is not a legal variable name", name)
		}
	}
	in.run(l.Program.ReadsInput)
}

func parseOptions(c *cli.Call) *invocation {
	inv := &invocation{}
	add := func(load func(*loader, string) *syntax.Error, isProgram bool) func(string) {
		return func(arg string) {
			inv.loads = append(inv.loads, func(l *loader) *syntax.Error { return load(l, arg) })
			inv.hasProgram = inv.hasProgram || isProgram
		}
	}
	o := c.Options("[OPTION]... [PROGRAM] [FILE | NAME=VALUE]...",
		"Run an awk program over each FILE, or standard input. PROGRAM is left out after -f or -e.")
	o.StopAtOperand = true
	o.Value("F,field-separator", "FS", "split fields at FS", func(fs string) { inv.assignments = append(inv.assignments, "FS="+fs) })
	o.Value("v,assign", "NAME=VALUE", "set a variable before the program starts", func(assignment string) {
		if !strings.Contains(assignment, "=") {
			c.Usagef("`%s' argument to `-v' not in `var=value' form", assignment)
		}
		inv.assignments = append(inv.assignments, assignment)
	})
	o.Value("f,file", "FILE", "add the content of FILE to the program", add((*loader).file, true))
	o.Value("e,source", "TEXT", "add TEXT to the program", add((*loader).text, true))
	o.Value("i,include", "FILE", "load a library once; -i inplace edits the input files", add((*loader).include, false))
	o.Bool(&inv.csv, "k,csv", "read CSV, with its quotes, whatever FS and RS are")
	o.Bool(&inv.bytes, "b,characters-as-bytes", "count bytes, not characters")
	o.Bool(&inv.portable, "c,traditional,P,posix", "make the names of gawk's own functions and keywords ordinary")
	o.Bool(&nonDecimalData, "n,non-decimal-data", "read 0x1f and 017 in data as hexadecimal and octal")
	o.NoEffect("s,no-optimize", "")
	o.NoEffect("r,re-interval", "allow {n,m} in patterns, which is always so")
	o.NoEffect("O,optimize", "optimize, which is always so")
	o.NoEffect("N,use-lc-numeric", "use the locale's decimal point, which is always a period")
	o.Value("W", "OPTION", "", func(option string) {
		if option != "version" {
			c.Unsupported("option '-W " + option + "'")
		}
		o.Version()
	})
	o.Flag("V", "", o.Version)
	o.Flag("h", "", o.Help)
	o.Unsupported("M,bignum", "S,sandbox", "E,exec", "l,load", "L,lint", "t,lint-old",
		"d,dump-variables", "D,debug", "g,gen-pot", "I,trace", "o,pretty-print", "p,profile", "C,copyright")
	inv.operands = o.Parse()
	if !inv.hasProgram {
		if len(inv.operands) == 0 {
			c.Usagef("no program was given")
		}
		add((*loader).text, true)(inv.operands[0])
		inv.operands = inv.operands[1:]
	}
	return inv
}

// report ends the command if the program has a fault.
func report(c *cli.Call, err *syntax.Error) {
	if err == nil {
		return
	}
	c.FailStatus = statusBadProgram
	if !err.Pointed {
		c.Fatalf("%v", err)
	}
	line, column := err.Pos.Excerpt()
	c.Warnf("%s%s", err.Pos, line)
	indent := []byte(line[:column])
	for i, b := range indent {
		if b != '\t' {
			indent[i] = ' '
		}
	}
	c.Fatalf("%s%s^ %s", err.Pos, indent, err.Message)
}

// loader gathers a program's sources.
type loader struct {
	syntax.Parser
	in       *interp
	included map[string]bool
}

func newLoader(in *interp) *loader {
	l := &loader{in: in, included: map[string]bool{}}
	l.Include = l.include
	l.Warn = func(pos syntax.Pos, message string) {
		in.at = &pos
		in.warnOnce(message)
	}
	return l
}

func (l *loader) text(program string) *syntax.Error {
	return l.Parse(syntax.Source{Name: "cmd. line", Text: program})
}

func (l *loader) file(name string) *syntax.Error {
	content, err := cli.ReadInput(name)
	for dir := range strings.SplitSeq(cmp.Or(sys.Getenv("AWKPATH"), "."), ":") {
		for _, suffix := range []string{"", ".awk"} {
			if err == sys.ENOENT {
				content, err = sys.ReadFile(paths.Join(cmp.Or(dir, "."), name+suffix))
			}
		}
	}
	if err != nil {
		l.in.fatalf("cannot open source file `%s' for reading: %v", name, err)
	}
	return l.Parse(syntax.Source{Name: name, Text: string(content)})
}

func (l *loader) include(name string) *syntax.Error {
	library := strings.TrimSuffix(name, ".awk")
	if l.included[library] {
		return nil
	}
	l.included[library] = true
	if library != "inplace" {
		return l.file(name)
	}
	l.in.main.inPlace = true
	l.in.declare("inplace::enable", number(1))
	return nil
}
