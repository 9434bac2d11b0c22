package awk

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
	"unsafe"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/awk/internal/syntax"
	"github.com/leash/leash/tools/internal/sys"
)

const (
	statusBadProgram = 1
	statusFatal      = 2
	statusTooDeep    = 137

	defaultNumberFormat = "%.6g"
)

// interp is a running program.
type interp struct {
	call  *cli.Call
	bytes bool        // a character is a byte
	at    *syntax.Pos // the statement being run

	globals   map[string]*global
	functions map[string]*function
	specials
	callStack

	begin, beginFile, rules, endFile, end action
	section                               string // the kind of rule being run, if not the main one

	record  record
	main    mainInput
	stdout  *cli.Writer
	streams []*stream // in the order they were opened
	byName  map[streamName]*stream

	values           []value // a stack of arguments to print and format
	spans            []span  // scratch space for split
	patterns         map[string]*pattern
	chars            [2]charCache
	random           *rand.Rand
	seed             float64
	zones            map[string]*time.Location
	formattingNumber bool
	warned           map[string]bool
}

// global is a global variable. One that the interpreter uses may have hooks.
type global struct {
	cell
	beforeRead, afterWrite func()
}

// specials are the built-in variables, and what has been worked out from them.
type specials struct {
	nr, fnr, filename, rt, rstart, rlength *cell
	convfmt, ofmt, argc, argind            *cell
	errno                                  *cell
	argv, environ, procinfo                *array

	ofs, ors, subsep, rs string
	ignoreCase, csv      bool
	splitter             *splitter // for the next record
	resplit              func()    // makes splitter again, from whichever variable was set last
}

func newInterp(c *cli.Call, bytes bool) *interp {
	in := &interp{
		call: c, bytes: bytes, stdout: c.Out, at: &syntax.Pos{}, globals: map[string]*global{}, functions: map[string]*function{},
		byName: map[streamName]*stream{}, patterns: map[string]*pattern{}, warned: map[string]bool{},
		zones: map[string]*time.Location{},
	}
	in.record.in = in
	in.declareArrays()
	in.declareScalars()
	in.declareSeparators()
	return in
}

func (in *interp) global(name string) *global {
	g := in.globals[name]
	if g == nil {
		g = &global{}
		in.globals[name] = g
	}
	return g
}

func (in *interp) declare(name string, initial value) *cell {
	g := in.global(name)
	g.value = initial
	return &g.cell
}

// watch declares a variable whose new values go to changed.
func (in *interp) watch(name string, initial value, changed func(*value)) {
	c := in.declare(name, initial)
	in.global(name).afterWrite = func() { changed(&c.value) }
}

func (in *interp) declareArrays() {
	declare := func(name string) *array { return in.arrayIn(&in.global(name).cell, name) }
	in.argv, in.environ, in.procinfo = declare("ARGV"), declare("ENVIRON"), declare("PROCINFO")
	for _, entry := range sys.Environ() {
		name, content, _ := strings.Cut(entry, "=")
		in.environ.set(name, input(content))
	}
	for _, name := range []string{"uid", "euid", "gid", "egid"} {
		in.procinfo.set(name, number(sys.UserID))
	}
	in.procinfo.set("version", text("5.2.1"))
	in.procinfo.set("platform", text("posix"))
	in.procinfo.set("strftime", text("%a %b %e %H:%M:%S %Z %Y"))
}

func (in *interp) declareScalars() {
	in.nr, in.fnr = in.declare("NR", number(0)), in.declare("FNR", number(0))
	in.rstart, in.rlength = in.declare("RSTART", number(0)), in.declare("RLENGTH", number(0))
	in.argc, in.argind = in.declare("ARGC", number(0)), in.declare("ARGIND", number(0))
	in.filename, in.rt, in.errno = in.declare("FILENAME", text("")), in.declare("RT", text("")), in.declare("ERRNO", text(""))
	in.convfmt, in.ofmt = in.declare("CONVFMT", text(defaultNumberFormat)), in.declare("OFMT", text(defaultNumberFormat))
	in.watch("NF", number(0), func(v *value) { in.record.setCount(toInt(v.number())) })
	nf := in.global("NF")
	nf.beforeRead = func() { nf.value = number(float64(in.record.count())) }
	in.watch("IGNORECASE", number(0), func(v *value) { in.ignoreCase = v.isTrue() })
}

func (in *interp) declareSeparators() {
	in.ofs, in.ors, in.subsep, in.rs = " ", "\n", "\x1c", "\n"
	in.watch("OFS", text(in.ofs), func(v *value) {
		in.record.line() // changed fields are joined by the old separator
		in.ofs = in.text(v)
	})
	in.watch("ORS", text(in.ors), func(v *value) { in.ors = in.text(v) })
	in.watch("SUBSEP", text(in.subsep), func(v *value) { in.subsep = in.text(v) })
	in.watch("RS", text(in.rs), func(v *value) {
		in.rs = in.text(v)
		in.resplit()
	})
	splitBy := func(name, initial string, build func(*value) *splitter) {
		in.watch(name, text(initial), func(v *value) {
			in.procinfo.set("FS", text(name))
			in.resplit = func() { in.splitter = build(v) }
			in.resplit()
		})
	}
	splitBy("FS", " ", func(v *value) *splitter { return in.separatedBy(v, in.rs == "") })
	splitBy("FPAT", "[^[:space:]]+", func(v *value) *splitter { return &splitter{style: byContent, pattern: in.pattern(in.text(v))} })
	splitBy("FIELDWIDTHS", "", in.fixedWidths)
	in.global("FS").afterWrite()
	in.record.splitter = in.splitter
}

// assignArgument performs name=value from the command line, and reports whether arg has that form.
func (in *interp) assignArgument(arg string) bool {
	name, content, found := strings.Cut(arg, "=")
	if !found || name == "" || syntax.NameLength(name) != len(name) {
		return false
	}
	v := input(syntax.Unescape(content, in.warnOnce))
	if len(content) > 2 && strings.HasPrefix(content, "@/") && strings.HasSuffix(content, "/") {
		v = value{s: content[2 : len(content)-1], kind: kindRegexp}
	}
	g := in.global(name)
	in.store(&g.cell, name, v)
	if g.afterWrite != nil {
		g.afterWrite()
	}
	return true
}

// where returns the start of a message.
func (in *interp) where() string {
	if in.at.Source != nil && in.fnr.n > 0 {
		return fmt.Sprintf("%s(FILENAME=%s FNR=%d) ", in.at, in.filename.s, toInt(in.fnr.n))
	}
	return in.at.String()
}

func (in *interp) fatalf(format string, args ...any) {
	in.call.Fatalf("%sfatal: %s", in.where(), fmt.Sprintf(format, args...))
}

func (in *interp) warnf(format string, args ...any) {
	in.call.Warnf("%swarning: %s", in.where(), fmt.Sprintf(format, args...))
}

func (in *interp) warnOnce(message string) {
	if !in.warned[message] {
		in.warned[message] = true
		in.warnf("%s", message)
	}
}

// scalar readies a cell to be read as one.
func (in *interp) scalar(c *cell, name string) {
	switch c.kind {
	case kindArray:
		in.fatalf("attempt to use array `%s' in a scalar context", name)
	case kindNever:
		c.kind = kindUnassigned
	}
}

func (in *interp) store(c *cell, name string, v value) {
	if c.kind == kindArray {
		in.scalar(c, name)
	}
	c.value = v
}

// arrayIn returns a cell's array, making one if the cell was never used.
func (in *interp) arrayIn(c *cell, name string) *array {
	if c.kind == kindArray {
		return c.array
	}
	root := c
	if c.origin != nil {
		root = c.origin
	}
	if c.kind != kindNever || root.kind > kindArray {
		in.fatalf("attempt to use scalar `%s' as an array", name)
	}
	if root.kind == kindNever {
		root.kind, root.array = kindArray, &array{}
	}
	c.kind, c.array = kindArray, root.array
	return c.array
}

// detach copies a part of the main input, so that keeping it does not keep its whole block.
func (in *interp) detach(s string) string {
	block := in.main.reader.data
	if uintptr(unsafe.Pointer(unsafe.StringData(s)))-uintptr(unsafe.Pointer(unsafe.SliceData(block))) < uintptr(len(block)) {
		return strings.Clone(s)
	}
	return s
}
