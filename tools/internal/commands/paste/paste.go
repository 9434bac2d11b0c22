// Package paste is the paste command.
package paste

import (
	"cmp"
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the paste command.
func Main(c *cli.Call) {
	var end byte
	list, serial := "\t", false
	o := c.Options("[OPTION]... [FILE]...", "Join the corresponding lines of the FILEs with tabs.")
	o.String(&list, "d,delimiters", "LIST", `use the bytes of LIST in turn; \0 is nothing`)
	o.Bool(&serial, "s,serial", "join all the lines of each FILE")
	o.LineEnd(&end, "zero-terminated")
	names := cli.OrStdin(o.Parse())
	delimiters := parseDelimiters(c, list)
	if !serial {
		pasteAcross(c, names, delimiters, end)
		return
	}
	c.EachInput(names, func(f sys.File, _ string) error {
		r := lines.NewReader(f, end)
		for i := -1; ; i++ {
			line, ok := r.Next()
			if !ok {
				c.Out.Byte(end)
				return r.Err()
			} else if i >= 0 {
				c.Out.Buf = append(c.Out.Buf, delimiters[i%len(delimiters)]...)
			}
			c.Out.Bytes(line)
		}
	})
}

func parseDelimiters(c *cli.Call, list string) (delimiters []string) {
	for rest := cmp.Or(list, `\0`); rest != ""; rest = rest[1:] {
		delimiter := rest[:1]
		if delimiter == `\` {
			rest = rest[1:]
			if rest == "" {
				c.Fatalf("delimiter list ends with an unescaped backslash: %s", list)
			} else if b, n := cformat.Unescape(rest, "bfnrtv"); n > 0 {
				delimiter = string(b)
			} else {
				delimiter = strings.TrimPrefix(rest[:1], "0")
			}
		}
		delimiters = append(delimiters, delimiter)
	}
	return delimiters
}

func pasteAcross(c *cli.Call, names, delimiters []string, end byte) {
	readers, stdin := make([]*lines.Reader, len(names)), lines.NewReader(sys.Stdin, end)
	for i, name := range names {
		readers[i] = stdin
		if name != "-" {
			readers[i] = lines.NewReader(c.MustOpen(name), end)
		}
	}
	var row []byte
	for more := true; more; {
		row, more = row[:0], false
		for i, r := range readers {
			if i > 0 {
				row = append(row, delimiters[(i-1)%len(delimiters)]...)
			}
			line, ok := r.Next()
			row, more = append(row, line...), more || ok
		}
		if more {
			c.Out.Line(row, end)
		}
	}
	for i, r := range readers {
		c.Check(names[i], r.Err())
	}
}
