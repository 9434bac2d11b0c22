// Package env is the env command.
package env

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/wrapper"
)

// Main is the env command.
func Main(c *cli.Call) {
	c.FailStatus = wrapper.OwnFailure
	var end byte = '\n'
	var empty bool
	var unset, split []string
	dir := ""
	o := c.Options("[OPTION]... [-] [NAME=VALUE]... [COMMAND [ARG]...]", "Run COMMAND with a changed environment, or print that environment.")
	o.StopAtOperand = true
	o.Bool(&empty, "i,ignore-environment", "start with no variables; a lone - does the same")
	cli.Assign(o, &end, 0, "0,null", "end lines with NUL, not newline")
	o.Value("u,unset", "NAME", "remove a variable", func(v string) { unset = append(unset, v) })
	o.String(&dir, "C,chdir", "DIR", "run COMMAND in DIR")
	o.Value("S,split-string", "TEXT", "split TEXT into arguments, for #! lines", func(v string) { split = append(split, splitWords(c, v)...) })
	o.Unsupported("v,debug", "block-signal", "default-signal", "ignore-signal", "list-signal-handling")
	args := o.Parse()
	for len(split) > 0 {
		c.Args, split = append(split, args...), nil
		args = o.Parse()
	}
	if len(args) > 0 && args[0] == "-" {
		empty, args = true, args[1:]
	}
	env := []string{}
	if !empty {
		env = append(env, sys.Environ()...)
	}
	find := func(name string) int {
		return slices.IndexFunc(env, func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
	}
	for _, name := range unset {
		if name == "" || strings.Contains(name, "=") {
			c.Fatalf("cannot unset %s: %v", cli.QuoteValue(name), sys.EINVAL)
		} else if i := find(name); i >= 0 {
			env = append(env[:i], env[i+1:]...)
		}
	}
	for ; len(args) > 0 && strings.Contains(args[0], "="); args = args[1:] {
		if i := find(args[0][:strings.Index(args[0], "=")]); i >= 0 {
			env[i] = args[0]
		} else {
			env = append(env, args[0])
		}
	}
	switch {
	case len(args) > 0 && end == 0:
		c.Usagef("cannot specify --null (-0) with command")
	case len(args) > 0:
		wrapper.RunIn(c, dir, env, args)
	case dir != "":
		c.Usagef("must specify command with --chdir (-C)")
	default:
		for _, pair := range env {
			c.Out.Line([]byte(pair), end)
		}
	}
}

// splitWords reads the text of -S: words with quotes, escapes, ${NAME} and comments.
func splitWords(c *cli.Call, text string) []string {
	var words []string
	var quote byte
	inWord := false
	add := func(s string) {
		if !inWord {
			words, inWord = append(words, ""), true
		}
		words[len(words)-1] += s
	}
	for i := 0; i < len(text); i++ {
		switch b, rest := text[i], text[i+1:]; {
		case b == quote || (quote == 0 && (b == '"' || b == '\'')):
			quote ^= b
			add("")
		case quote == 0 && strings.IndexByte(" \t\n\v\f\r", b) >= 0:
			inWord = false
		case quote == 0 && ((b == '#' && !inWord) || (b == '\\' && strings.HasPrefix(rest, "c"))):
			return words
		case b == '\\' && quote != '\'' && strings.HasPrefix(rest, "_"):
			i++
			if quote == 0 {
				inWord = false
			} else {
				add(" ")
			}
		case b == '\\' && (quote != '\'' || strings.HasPrefix(rest, `\`) || strings.HasPrefix(rest, "'")):
			escaped, n := cformat.Unescape(rest, `fnrtv"#$'\`)
			i++
			if n == 0 {
				c.Fatalf(`invalid sequence '\%.1s' in -S`, rest)
			}
			add(string(escaped))
		case b == '$' && quote != '\'':
			name, _, closed := strings.Cut(rest, "}")
			if !closed || len(name) < 2 || name[0] != '{' {
				c.Fatalf("only ${VARNAME} expansion is supported, error at: %s", text[i:])
			} else if value, set := sys.LookupEnv(name[1:]); set {
				add(value)
			}
			i += len(name) + 1
		default:
			add(text[i : i+1])
		}
	}
	if quote != 0 {
		c.Fatalf("no terminating quote in -S string")
	}
	return words
}
