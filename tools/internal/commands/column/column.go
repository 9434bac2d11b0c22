// Package column lays text out in columns, as util-linux's column does.
package column

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
	"github.com/leash/leash/tools/internal/width"
)

// Main is the column command.
func Main(c *cli.Call) {
	t := table{Call: c, gap: "  ", title: "table"}
	var asTable, across, keepEmpty bool
	lineWidth, err := strconv.Atoi(sys.Getenv("COLUMNS"))
	if err != nil {
		lineWidth = 80
	}
	o := c.Options("[OPTION]... [FILE]...", "Fill columns with the input's lines, or align its fields as a table.\nLIST is columns' numbers or names, separated by commas.")
	o.Bool(&asTable, "t,table", "align fields")
	o.Value("c,output-width,columns", "N", "fill N columns of the screen", func(v string) { lineWidth = units.MustCount(c, v, "invalid columns argument", 0) })
	o.Bool(&across, "x,fillrows", "fill rows first")
	o.Bool(&keepEmpty, "L,keep-empty-lines,table-empty-lines", "keep empty lines")
	t.declare(o)
	o.Unsupported("E,table-noextreme", "e,table-header-repeat", "T,table-truncate", "W,table-wrap", "r,tree", "i,tree-id", "p,tree-parent")
	names := o.Parse()
	switch asTable = asTable || t.json; {
	case asTable && across:
		c.Fatalf("mutually exclusive arguments: --table --fillrows")
	case !asTable && t.names+t.right+t.hide+t.order != "":
		c.Fatalf("option --table required for all --table-*")
	case t.json && t.names == "":
		c.Fatalf("option --table-columns required for --json")
	}
	var entries []string
	c.EachLine(names, '\n', func(line, _ []byte) {
		if len(bytes.TrimSpace(line)) > 0 {
			entries = append(entries, escapeInvalid(line))
		} else if keepEmpty {
			entries = append(entries, "")
		}
	})
	if asTable {
		t.print(entries)
	} else if len(entries) > 0 {
		fill(c.Out, entries, lineWidth, across)
	}
}

func escapeInvalid(line []byte) string {
	var text []byte
	for asUTF8 := sys.UTF8(); len(line) > 0; {
		_, size := utf8.DecodeRune(line)
		if line[0] >= utf8.RuneSelf && (size == 1 || !asUTF8) {
			text, size = fmt.Appendf(text, `\x%02x`, line[0]), 1
		} else {
			text = append(text, line[:size]...)
		}
		line = line[size:]
	}
	return string(text)
}

// visibleWidth does not count the escape sequences that set colors.
func visibleWidth(text string) (total int) {
	for text != "" {
		before, sequence, _ := strings.Cut(text, "\x1b[")
		_, text, _ = strings.Cut(sequence, "m")
		total += width.String(before)
	}
	return total
}

// fill pads with tabs, so every column is a multiple of eight wide.
func fill(out *cli.Writer, entries []string, lineWidth int, across bool) {
	widest := 0
	for _, entry := range entries {
		widest = max(widest, visibleWidth(entry))
	}
	tabs := widest/8 + 1
	columns := max(lineWidth/(8*tabs), 1)
	rows := (len(entries) + columns - 1) / columns
	for row := range rows {
		i, stride, end := row, rows, len(entries)
		if across {
			i, stride, end = row*columns, 1, min((row+1)*columns, end)
		}
		for ; i < end; i += stride {
			out.String(entries[i])
			if i+stride < end {
				out.Repeat('\t', tabs-visibleWidth(entries[i])/8)
			}
		}
		out.Byte('\n')
	}
}
