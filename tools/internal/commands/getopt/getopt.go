// Package getopt puts a script's arguments in a standard form, as util-linux's does.
package getopt

import (
	"cmp"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

type parser struct {
	*cli.Call
	script, short         string
	long                  []string // each with its colons
	quiet, bare, oneDash  bool
	args, words, operands []string
}

// Main is the getopt command.
func Main(c *cli.Call) {
	c.FailStatus = 2
	p := parser{Call: c, script: c.Name}
	hasShort, noOutput := false, false
	o := c.Options("[OPTION]... [-o] LETTERS [--] ARG...",
		"Print the ARGs as separate options, then --, then the operands, quoted for eval.\nA colon after a letter or name means that it takes a value, and two that it may.")
	o.StopAtOperand = true
	o.Value("o,options", "LETTERS", "the short options", func(v string) { p.short, hasShort = v, true })
	o.Value("l,longoptions", "NAMES", "the long options, with commas between", func(v string) {
		p.long = append(p.long, strings.Fields(strings.ReplaceAll(v, ",", " "))...)
	})
	o.String(&p.script, "n,name", "NAME", "start messages with NAME")
	o.Bool(&p.oneDash, "a,alternative", "let long options start with one dash")
	o.Bool(&p.quiet, "q,quiet", "report no errors")
	o.Bool(&noOutput, "Q,quiet-output", "print nothing else")
	o.Bool(&p.bare, "u,unquoted", "do not quote")
	o.Value("s,shell", "SHELL", "quote for sh or bash", func(v string) { c.Choice("--shell", v, "sh", "bash") })
	o.Flag("T,test", "exit with status 4", func() { c.Exit(4) })
	o.Flag("h", "", o.Help)
	p.bare = len(c.Args) > 0 && !strings.HasPrefix(c.Args[0], "-")
	p.args = o.Parse()
	if !hasShort {
		if len(p.args) == 0 {
			c.Usagef("missing optstring argument")
		}
		p.short, p.args = p.args[0], p.args[1:]
	}
	p.parse()
	if !noOutput {
		c.Out.String(" " + strings.Join(append(append(p.words, "--"), p.operands...), " ") + "\n")
	}
}

func (p *parser) next() (arg string) {
	arg, p.args = p.args[0], p.args[1:]
	return arg
}

func (p *parser) quote(word string) string {
	if p.bare {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func (p *parser) complain(message string) {
	p.Status = 1
	if !p.quiet {
		p.Stderrf("%s: %s\n", p.script, message)
	}
}

func (p *parser) parse() {
	_, strict := sys.LookupEnv("POSIXLY_CORRECT")
	strict = strict || strings.HasPrefix(p.short, "+")
	inPlace := strings.HasPrefix(p.short, "-")
	p.short = strings.TrimLeft(p.short, "+-")
	p.quiet = p.quiet || strings.HasPrefix(p.short, ":")
	for ended := false; len(p.args) > 0; {
		arg := p.next()
		switch isOperand := len(arg) < 2 || arg[0] != '-'; {
		case isOperand && inPlace && !ended:
			p.words = append(p.words, p.quote(arg))
		case isOperand || ended:
			p.operands, ended = append(p.operands, p.quote(arg)), ended || strict
		case arg == "--":
			ended = true
		case arg[1] == '-':
			p.longOption("--", arg[2:])
		case p.oneDash && (!strings.Contains(p.short, arg[1:2]) || (len(arg) > 2 && len(p.candidates(arg[1:])) > 0)):
			p.longOption("-", arg[1:])
		default:
			p.cluster(arg[1:])
		}
	}
}

// emit adds an option and its value, and reports whether it had one if it needs one.
func (p *parser) emit(option string, colons int, value string, given bool) bool {
	if colons == 1 && !given {
		if len(p.args) == 0 {
			return false
		}
		value = p.next()
	}
	p.words = append(p.words, option)
	if colons > 0 {
		p.words = append(p.words, p.quote(value))
	}
	return true
}

func (p *parser) cluster(letters string) {
	for letters != "" {
		letter, rest := letters[:1], letters[1:]
		_, after, known := strings.Cut(p.short, letter)
		colons := len(after) - len(strings.TrimLeft(after, ":"))
		switch letters = rest; {
		case !known || letter == ":":
			p.complain("invalid option -- '" + letter + "'")
		case !p.emit("-"+letter, colons, rest, rest != ""):
			p.complain("option requires an argument -- '" + letter + "'")
		case colons > 0:
			return
		}
	}
}

// candidates returns the long options that NAME or NAME=VALUE may mean.
func (p *parser) candidates(text string) (found []string) {
	prefix, _, _ := strings.Cut(text, "=")
	for _, spec := range p.long {
		if strings.TrimRight(spec, ":") == prefix {
			return []string{spec}
		} else if strings.HasPrefix(spec, prefix) {
			found = append(found, spec)
		}
	}
	return found
}

func (p *parser) longOption(dashes, text string) {
	found := p.candidates(text)
	spec := cmp.Or(found...)
	name, colons := strings.TrimRight(spec, ":"), strings.Count(spec, ":")
	switch _, value, given := strings.Cut(text, "="); {
	case len(found) == 0:
		p.complain("unrecognized option '" + dashes + text + "'")
	case len(found) > 1:
		list := strings.ReplaceAll(strings.Join(found, "' '"+dashes), ":", "")
		p.complain("option '" + dashes + text + "' is ambiguous; possibilities: '" + dashes + list + "'")
	case given && colons == 0:
		p.complain("option '" + dashes + name + "' doesn't allow an argument")
	case !p.emit("--"+name, colons, value, given):
		p.complain("option '" + dashes + name + "' requires an argument")
	}
}
