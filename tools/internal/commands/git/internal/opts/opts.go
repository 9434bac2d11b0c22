// Package opts parses a subcommand's options as git does: long ones may be abbreviated or negated,
// and "--" sets paths apart from revisions.
package opts

import (
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
)

type valueKind uint8

const (
	noValue valueKind = iota
	requiredValue
	attachedValue
	// lastMayLack takes the next argument, unless there is none.
	lastMayLack
)

type option struct {
	names     string // comma-separated; a name of one character is a short option
	kind      valueKind
	set       func(value string)
	unset     func() // nil unless --no- may go before it
	byDefault string
}

// Parser declares options and parses them. Handlers run in the order of the command line.
// The declaring methods are not inlined, which keeps the module small.
type Parser struct {
	// Number, if set, receives an option such as -20.
	Number func(n int)
	// Operand, if set, receives each operand before "--" in its place among the options, and they are not returned.
	Operand func(arg string)
	// UnknownStatus is the status for an option that is not declared.
	UnknownStatus int
	// StopAtOperand ends the options at the first operand.
	StopAtOperand bool
	// NoAbbreviations takes long options only in full, as the commands do that list commits or differences.
	NoAbbreviations bool
	// Ended makes all further arguments operands. A handler may set it.
	Ended bool

	usage   string
	options []option
	refused []string

	pathFile        string
	pathFileHasNuls bool
}

// Help is what a command panics with when it is asked for its usage.
type Help struct {
	Text   string
	Status int
}

// New starts a declaration. usage follows "git " in the help.
//
//go:noinline
func New(usage string) *Parser {
	return &Parser{usage: usage, UnknownStatus: fail.StatusUsage, options: make([]option, 0, 64)}
}

// Flag declares an option without a value.
//
//go:noinline
func (p *Parser) Flag(names string, set func()) {
	p.options = append(p.options, option{names, noValue, func(string) { set() }, nil, ""})
}

// Bool declares an option that sets target, and its negation.
//
//go:noinline
func (p *Parser) Bool(target *bool, names string) {
	p.options = append(p.options, option{names, noValue, func(string) { *target = true }, func() { *target = false }, ""})
}

// Assign declares an option that stores a fixed value in target.
//
//go:noinline
func Assign[T any](p *Parser, target *T, value T, names string) {
	p.Flag(names, func() { *target = value })
}

// NoEffect declares options, with their negations, that make no difference here.
//
//go:noinline
func (p *Parser) NoEffect(names string) { p.Bool(new(bool), names) }

// Refuse declares options that the real git has and this one lacks.
//
//go:noinline
func (p *Parser) Refuse(names string) {
	for name := range strings.SplitSeq(names, ",") {
		p.options = append(p.options, option{name, attachedValue, func(string) {
			command, _, _ := strings.Cut(p.usage, " ")
			fail.Unsupported("'git " + command + " " + "--"[:min(len(name), 2)] + name + "'")
		}, nil, ""})
		p.refused = append(p.refused, name)
	}
}

// Value declares an option that needs a value.
//
//go:noinline
func (p *Parser) Value(names string, set func(value string)) {
	p.options = append(p.options, option{names, requiredValue, set, nil, ""})
}

// String declares an option whose value is stored in target.
//
//go:noinline
func (p *Parser) String(target *string, names string) {
	p.options = append(p.options, option{names, requiredValue, func(v string) { *target = v }, func() { *target = "" }, ""})
}

// List declares an option whose values are collected in target.
//
//go:noinline
func (p *Parser) List(target *[]string, names string) {
	p.Value(names, func(value string) { *target = append(*target, value) })
}

// Int declares an option whose value is a number.
//
//go:noinline
func (p *Parser) Int(target *int, names string) {
	p.Value(names, func(value string) { *target = Number(value) })
}

// Optional declares an option whose value, if any, is attached. Without one, set gets the default.
//
//go:noinline
func (p *Parser) Optional(names, byDefault string, set func(value string)) {
	p.options = append(p.options, option{names: names, kind: attachedValue, set: set, byDefault: byDefault})
}

// ValueUnlessLast declares an option that takes a value unless it is the last argument.
//
//go:noinline
func (p *Parser) ValueUnlessLast(names, byDefault string, set func(value string)) {
	p.options = append(p.options, option{names: names, kind: lastMayLack, set: set, byDefault: byDefault})
}

// Number reads an option's numeric value.
func Number(value string) int {
	n, err := strconv.Atoi(value)
	if err != nil {
		fail.Usagef("'%s': the option expects a numerical value", value)
	}
	return n
}

// Choice returns value if it is among the choices, which have spaces between them.
func Choice(option, value, choices string) string {
	if !slices.Contains(strings.Fields(choices), value) {
		fail.Fatalf("invalid value '%s' for %s: choose from %s", value, option, choices)
	}
	return value
}

// Usage ends the command because its operands do not fit.
func (p *Parser) Usage() { fail.With(fail.StatusUsage, "usage: git %s", p.usage) }

func (p *Parser) help(status int) {
	const width = 100
	text, line := "usage: git "+p.usage+"\n\nOptions:\n", " "
	for _, o := range p.options {
		for name := range strings.SplitSeq(o.names, ",") {
			if slices.Contains(p.refused, name) {
				continue
			}
			if len(line)+len(name) > width {
				text, line = text+line+"\n", " "
			}
			line += " " + "--"[:min(len(name), 2)] + name + [...]string{"", "=X", "[=X]", "[=X]"}[o.kind]
		}
	}
	panic(Help{text + line + "\n", status})
}
