package column

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/units"
)

type table struct {
	*cli.Call
	separators                            *string
	gap, title, names, right, hide, order string
	limit                                 int
	json, noHeader                        bool
	header                                []string
	count                                 int
}

func (t *table) declare(o *cli.Options) {
	o.Value("s,separator", "CHARS", "split fields at each of CHARS, not at runs of blanks", func(v string) { t.separators = &v })
	o.String(&t.gap, "o,output-separator", "TEXT", "put TEXT between columns, not two spaces")
	o.String(&t.names, "N,table-columns", "NAMES", "print a header")
	o.Bool(&t.noHeader, "d,table-noheadings", "but do not show it")
	o.String(&t.right, "R,table-right", "LIST", "align these to the right")
	o.String(&t.hide, "H,table-hide", "LIST", "leave these out; - is all without a name")
	o.String(&t.order, "O,table-order", "LIST", "put these first")
	o.Value("l,table-columns-limit", "N", "let column N hold the rest of the line", func(v string) {
		t.limit = units.MustCount(t.Call, v, "invalid columns limit argument", 1)
	})
	o.Bool(&t.json, "J,json", "print JSON; needs -N")
	o.String(&t.title, "n,table-name", "NAME", "name the JSON array")
}

func (t *table) split(line string) (fields []string) {
	for {
		separators := "\t "
		if t.separators != nil {
			separators = *t.separators
		} else {
			line = strings.TrimLeft(line, separators)
			if line == "" {
				return fields
			}
		}
		i := strings.IndexAny(line, separators)
		if i < 0 || len(fields)+1 == t.limit {
			return append(fields, line)
		}
		_, size := utf8.DecodeRuneInString(line[i:])
		fields, line = append(fields, line[:i]), line[i+size:]
	}
}

// columns returns the indexes that a list names.
func (t *table) columns(list string) (indexes []int) {
	for name := range strings.SplitSeq(list, ",") {
		n, err := strconv.Atoi(name)
		if err != nil {
			n = slices.Index(t.header, name) + 1
		}
		switch {
		case name == "":
		case name == "-" || name == "0":
			for i := range t.count {
				if name == "0" || i >= len(t.header) {
					indexes = append(indexes, i)
				}
			}
		case n < 1 && err != nil:
			t.Fatalf("undefined column name '%s'", name)
		case n >= 1 && n <= t.count:
			indexes = append(indexes, n-1)
		}
	}
	return indexes
}

func cell(row []string, i int) string {
	if i < len(row) {
		return row[i]
	}
	return ""
}

func (t *table) print(entries []string) {
	if t.names != "" {
		t.header = strings.Split(t.names, ",")
	}
	var rows [][]string
	t.count = len(t.header)
	for _, entry := range entries {
		row := t.split(entry)
		rows, t.count = append(rows, row), max(t.count, len(row))
	}
	var shown []int
	for _, i := range append(t.columns(t.order), t.columns("0")...) {
		if !slices.Contains(shown, i) && !slices.Contains(t.columns(t.hide), i) {
			shown = append(shown, i)
		}
	}
	switch {
	case len(rows) == 0:
	case t.json:
		t.printJSON(rows, shown)
	case t.header != nil && !t.noHeader:
		t.align(append([][]string{t.header}, rows...), shown)
	default:
		t.align(rows, shown)
	}
}

func (t *table) align(rows [][]string, shown []int) {
	widths, right := make([]int, t.count), t.columns(t.right)
	for _, row := range append(rows, t.header) {
		for i, text := range row {
			widths[i] = max(widths[i], visibleWidth(text))
		}
	}
	for _, row := range rows {
		for place, i := range shown {
			text, last := cell(row, i), place == len(shown)-1
			padding := widths[i] - visibleWidth(text)
			if slices.Contains(right, i) && text != "" {
				t.Out.Repeat(' ', padding)
				padding = 0
			}
			t.Out.String(text)
			if !last {
				t.Out.Repeat(' ', padding)
				t.Out.String(t.gap)
			}
		}
		t.Out.Byte('\n')
	}
}

func (t *table) printJSON(rows [][]string, shown []int) {
	var objects []string
	for n, row := range rows {
		if len(row) > len(t.header) && !strings.Contains(t.hide, "-") {
			t.Fatalf("line %d: for JSON the name of the column %d is required", n+1, len(t.header)+1)
		}
		var members []string
		for _, i := range shown {
			value := "null"
			if cell(row, i) != "" {
				value = cli.QuoteJSON(row[i])
			}
			members = append(members, "\n         "+cli.QuoteJSON(strings.ToLower(cell(t.header, i)))+": "+value)
		}
		objects = append(objects, "{"+strings.Join(members, ",")+"\n      }")
	}
	t.Out.Printf("{\n   %s: [\n      %s\n   ]\n}\n", cli.QuoteJSON(strings.ToLower(t.title)), strings.Join(objects, ","))
}
