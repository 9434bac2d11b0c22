// Package tac is the tac command.
package tac

import (
	"bytes"
	"cmp"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/cli"
)

// Main is the tac command.
func Main(c *cli.Call) {
	separator, before, isRegex := "\n", false, false
	o := c.Options("[OPTION]... [FILE]...", "Print the lines of each FILE, last first.")
	o.Bool(&before, "b,before", "the separator starts a line")
	o.Bool(&isRegex, "r,regex", "the separator is a regular expression")
	o.String(&separator, "s,separator", "TEXT", "lines end in TEXT, not newline")
	names := cli.OrStdin(o.Parse())
	text := []byte(cmp.Or(separator, "\x00"))
	findLast := func(data []byte) (start, end int) {
		if len(text) == 1 {
			start = lines.LastIndex(data, text[0])
		} else {
			start = bytes.LastIndex(data, text)
		}
		return start, start + len(text)
	}
	if isRegex {
		findLast = lastMatch(c, separator)
	}
	for _, name := range names {
		f, err := cli.OpenInput(name)
		if err != nil {
			c.Errorf("failed to open %s for reading: %v", cli.Quote(name), err)
			continue
		}
		data, err := f.ReadAll()
		f.Release()
		if err != nil {
			c.Errorf("%s: read error: %v", cli.QuoteIfNeeded(name), err)
		}
		for start, end := findLast(data); start >= 0; start, end = findLast(data[:start]) {
			if before {
				end = start
			}
			c.Out.Bytes(data[end:])
			data = data[:end]
		}
		c.Out.Bytes(data)
	}
}

// lastMatch returns a search for the match that starts last.
func lastMatch(c *cli.Call, pattern string) func(data []byte) (start, end int) {
	re, err := regex.Compile(pattern, regex.Options{Syntax: regex.Emacs, Multiline: true, Bytes: true})
	if pattern == "" {
		c.Fatalf("separator cannot be empty")
	} else if err != nil {
		c.Fatalf("%v", err)
	}
	return func(data []byte) (start, end int) {
		for from := len(data) - 1; from >= 0; from-- {
			start, end, err = re.Find(data, from)
			if err != nil {
				c.Fatalf("%v", err)
			} else if start == from {
				return start, end
			}
		}
		return -1, -1
	}
}
