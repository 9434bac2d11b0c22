// Package envsubst is the envsubst command.
package envsubst

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the envsubst command.
func Main(c *cli.Call) {
	list := false
	o := c.Options("[OPTION] [TEXT]", "Replace $NAME and ${NAME} in standard input. With TEXT, replace only the variables that it mentions.")
	o.Bool(&list, "v,variables", "only list the variables in TEXT")
	operands := o.Parse()
	if len(operands) > 1 {
		c.Fatalf("too many arguments")
	}
	var chosen []string
	substitute(strings.Join(operands, ""), func(name string) (string, bool) {
		chosen = append(chosen, name)
		return "", true
	})
	if list && len(operands) == 0 {
		c.Fatalf("missing arguments")
	} else if list {
		for _, name := range chosen {
			c.Out.String(name + "\n")
		}
		return
	}
	c.EachLine(nil, '\n', func(line, end []byte) {
		c.Out.String(substitute(string(line), func(name string) (string, bool) {
			return sys.Getenv(name), len(operands) == 0 || slices.Contains(chosen, name)
		}))
		c.Out.Bytes(end)
	})
}

func substitute(text string, lookUp func(name string) (value string, replace bool)) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		inner, braced := strings.CutPrefix(after, "{")
		rest := strings.TrimLeftFunc(inner, func(r rune) bool {
			return r == '_' || (r < utf8.RuneSelf && unicode.In(r, unicode.Letter, unicode.Digit))
		})
		name, closed := inner[:len(inner)-len(rest)], true
		if braced {
			rest, closed = strings.CutPrefix(rest, "}")
		}
		value, replace := "", false
		if closed && name != "" && name[0] > '9' {
			value, replace = lookUp(name)
		}
		if !replace {
			value, rest = "$", after
		}
		out.WriteString(value)
		text = rest
	}
}
