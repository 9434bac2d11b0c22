// Package wc counts lines, words, characters and bytes.
package wc

import (
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// The counts, in the order they are printed.
const (
	lineCount = iota
	wordCount
	charCount
	byteCount
	longestLine
	kinds
)

// Main is the wc command.
func Main(c *cli.Call) {
	var wanted [kinds]bool
	list := ""
	o := c.Options("[OPTION]... [FILE]...", "Count the lines, words and bytes of each FILE, or of standard input.")
	o.Bool(&wanted[byteCount], "c,bytes", "count bytes")
	o.Bool(&wanted[charCount], "m,chars", "count characters")
	o.Bool(&wanted[lineCount], "l,lines", "count newlines")
	o.Bool(&wanted[longestLine], "L,max-line-length", "measure the widest line")
	o.Bool(&wanted[wordCount], "w,words", "count words")
	o.String(&list, "files0-from", "FILE", "read NUL-ended names from FILE")
	names := o.Parse()
	if wanted == [kinds]bool{} {
		wanted = [kinds]bool{lineCount: true, wordCount: true, byteCount: true}
	}
	if list != "" {
		names = c.NamesFrom(list, names)
		if len(names) == 0 {
			return
		}
	}
	columns := 1
	if info, err := statInput(list); list == "" || (err == nil && info.Mode.IsRegular()) {
		columns = columnWidth(cli.OrStdin(names), wanted)
	}
	var total [kinds]int64
	c.EachInput(names, func(f sys.File, name string) error {
		t := tally{wanted: wanted, utf8: sys.UTF8()}
		if err := t.read(f); err != nil {
			c.Errorf("%s: %v", cli.QuoteIfNeeded(name), err)
		}
		if len(names) == 0 {
			name = ""
		}
		report(c.Out, t.counts, wanted, columns, name)
		for i, n := range t.counts[:longestLine] {
			total[i] += n
		}
		total[longestLine] = max(total[longestLine], t.counts[longestLine])
		return nil
	})
	if len(names) > 1 {
		report(c.Out, total, wanted, columns, "total")
	}
}

func statInput(name string) (sys.Info, error) {
	if name == "-" {
		return sys.Stdin.Stat()
	}
	return sys.Stat(name)
}

// columnWidth leaves room for the total size, or for seven digits if a size is unknown.
func columnWidth(names []string, wanted [kinds]bool) int {
	first := slices.Index(wanted[:], true)
	if len(names) == 1 && !slices.Contains(wanted[first+1:], true) {
		return 1
	}
	least, size := 1, int64(0)
	for _, name := range names {
		if info, err := statInput(name); err == nil && info.Mode.IsRegular() {
			size += info.Size
		} else if err == nil {
			least = 7
		}
	}
	return max(least, len(strconv.FormatInt(size, 10)))
}

func report(out *cli.Writer, counts [kinds]int64, wanted [kinds]bool, columns int, name string) {
	gap := ""
	for i, n := range counts {
		if wanted[i] {
			out.String(gap)
			out.Int(n, columns)
			gap = " "
		}
	}
	if strings.Contains(name, "\n") {
		name = cli.Quote(name)
	}
	if name != "" {
		out.String(" " + name)
	}
	out.Byte('\n')
}
