package opts

import (
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
)

// Operands is what is left of a command line.
type Operands struct {
	Words  []string // before "--"
	Paths  []string // after it
	Dashes bool     // whether there was one
}

// All returns the operands on both sides of "--".
func (o Operands) All() []string { return slices.Concat(o.Words, o.Paths) }

// Parse runs the options' handlers.
func (p *Parser) Parse(args []string) (operands Operands) {
	p.Ended = false
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		isOperand := p.Ended || len(arg) < 2 || arg[0] != '-'
		switch {
		case arg == "--":
			operands.Paths, operands.Dashes = args, true
			return operands
		case isOperand && p.Operand != nil:
			p.Operand(arg)
		case isOperand:
			operands.Words, p.Ended = append(operands.Words, arg), p.Ended || p.StopAtOperand
		case arg == "--end-of-options":
			p.Ended = true
		case arg == "--help":
			p.help(0)
		case arg[1] == '-':
			args = p.parseLong(arg, args)
		default:
			args = p.parseCluster(arg[1:], args)
		}
	}
	return operands
}

func (p *Parser) unknown(spelling string) {
	command, _, _ := strings.Cut(p.usage, " ")
	fail.With(p.UnknownStatus, "error: option '%s' is unknown, or not supported by the sandbox's git; `git %s -h` lists those that are",
		spelling, command)
}

// exact finds an option by a name. A later declaration takes the place of an earlier one.
func (p *Parser) exact(name string) *option {
	for i := len(p.options) - 1; i >= 0; i-- {
		for known := range strings.SplitSeq(p.options[i].names, ",") {
			if known == name {
				return &p.options[i]
			}
		}
	}
	return nil
}

func (p *Parser) parseCluster(cluster string, rest []string) []string {
	for cluster != "" {
		after := strings.TrimLeft(cluster, "0123456789")
		if p.Number != nil && after != cluster {
			p.Number(Number(cluster[:len(cluster)-len(after)]))
			cluster = after
			continue
		}
		letter, attached := cluster[:1], cluster[1:]
		o := p.exact(letter)
		switch {
		case o == nil && letter == "h":
			p.help(fail.StatusUsage)
		case o == nil:
			p.unknown("-" + letter)
		case o.kind != noValue:
			return o.take("-"+letter, attached, attached != "", rest)
		}
		o.set("")
		cluster = attached
	}
	return rest
}

// take gives an option its value, and returns the arguments that are left.
func (o *option) take(spelling, value string, attached bool, rest []string) []string {
	switch {
	case o.kind == noValue && attached:
		fail.Usagef("option '%s' takes no value", spelling)
	case attached || o.kind == noValue:
	case len(rest) > 0 && o.kind != attachedValue:
		value, rest = rest[0], rest[1:]
	case o.kind == requiredValue:
		fail.Usagef("option '%s' requires a value", spelling)
	default:
		value = o.byDefault
	}
	o.set(value)
	return rest
}

func (p *Parser) parseLong(arg string, rest []string) []string {
	name, value, attached := strings.Cut(arg[2:], "=")
	if len(name) < 2 {
		p.unknown(arg)
	}
	o := p.exact(name)
	positive, negated := strings.CutPrefix(name, "no-")
	if o == nil && negated && !attached {
		o = p.exact(positive)
		if o != nil && o.unset != nil {
			o.unset()
			return rest
		}
		o = nil
	}
	if o == nil && !p.NoAbbreviations {
		o = p.abbreviated(name)
	}
	if o == nil {
		p.unknown(arg)
	}
	return o.take("--"+name, value, attached, rest)
}

func (p *Parser) abbreviated(prefix string) (found *option) {
	for i := range p.options {
		for name := range strings.SplitSeq(p.options[i].names, ",") {
			if !strings.HasPrefix(name, prefix) {
				continue
			}
			if found != nil {
				return nil
			}
			found = &p.options[i]
		}
	}
	return found
}
