// Package join is the join command.
package join

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/ordercheck"
)

// row is the fields of a line. A missing line is nil.
type row []string

func (r row) field(i int) string {
	if i < len(r) {
		return r[i]
	}
	return ""
}

type side struct {
	*lines.Reader
	index, key, number int
	name               string
	unpaired           bool
	next               row
	columns            int // under -o auto, the fields of the first line
}

type joiner struct {
	*cli.Call
	ordercheck.OrderCheck
	sides                    [2]side
	separator, empty         string
	format                   [][2]int // a file's number and a field's index; file 0 is the key
	auto, fold, onlyUnpaired bool
	end                      byte
}

// Main is the join command.
func Main(c *cli.Call) {
	j, header := &joiner{Call: c}, false
	o := c.Options("[OPTION]... FILE1 FILE2", "Join the lines of two files, sorted on their first field, where that field is equal.")
	o.Value("a", "N", "also print the unpaired lines of file N", func(v string) { j.file(v).unpaired = true })
	o.Value("v", "N", "print only those", func(v string) { j.file(v).unpaired, j.onlyUnpaired = true, true })
	o.Value("1", "FIELD", "join on this field of FILE1", func(v string) { j.sides[0].key = j.fieldIndex(v) })
	o.Value("2", "FIELD", "join on this field of FILE2", func(v string) { j.sides[1].key = j.fieldIndex(v) })
	o.Value("j", "FIELD", "both -1 and -2", func(v string) { j.sides[0].key, j.sides[1].key = j.fieldIndex(v), j.fieldIndex(v) })
	o.String(&j.empty, "e", "TEXT", "print TEXT for an empty or missing field")
	o.Value("o", "LIST", "print fields such as 1.2, or 0 for the key; or auto", j.addFormat)
	o.Value("t", "CHAR", "split and join fields at CHAR, not blanks", func(v string) {
		j.separator = cmp.Or(strings.Replace(v, `\0`, "\x00", 1), "\n")
		if len(j.separator) > 1 {
			c.Fatalf("multi-character tab %s", cli.QuoteValue(v))
		}
	})
	o.Bool(&j.fold, "i,ignore-case", "compare without regard to case")
	o.Bool(&header, "header", "join the first lines whatever they hold")
	j.Declare(o)
	o.LineEnd(&j.end, "zero-terminated")
	names := o.ParseBetween(2, 2)
	if names[0] == "-" && names[1] == "-" {
		c.Fatalf("both files cannot be standard input")
	}
	for i, name := range names {
		s := &j.sides[i]
		s.Reader, s.index, s.name = lines.NewReader(c.MustOpen(name), j.end), i, name
		j.take(s)
		s.columns = len(s.next)
	}
	if a, b := &j.sides[0], &j.sides[1]; header && (a.next != nil || b.next != nil) {
		j.print(a.next, b.next)
		a.next, b.next = nil, nil
		j.take(a)
		j.take(b)
	}
	j.run()
	j.Finish(c)
}

func (j *joiner) file(number string) *side {
	if number != "1" && number != "2" {
		j.Fatalf("invalid field number: %s", cli.QuoteValue(number))
	}
	return &j.sides[number[0]-'1']
}

func (j *joiner) fieldIndex(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		j.Fatalf("invalid field number: %s", cli.QuoteValue(text))
	}
	return n - 1
}

func (j *joiner) addFormat(list string) {
	for _, spec := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		switch file, field, dotted := strings.Cut(spec, "."); {
		case spec == "auto":
			j.auto = true
		case spec == "0":
			j.format = append(j.format, [2]int{})
		case spec[0] < '0' || spec[0] > '2':
			j.Fatalf("invalid file number in field spec: %s", cli.QuoteValue(spec))
		case !dotted || (file != "1" && file != "2"):
			j.Fatalf("invalid field specifier: %s", cli.QuoteValue(spec))
		default:
			j.format = append(j.format, [2]int{int(file[0] - '0'), j.fieldIndex(field)})
		}
	}
}

func (j *joiner) split(line string) row {
	if line == "" {
		return row{}
	} else if j.separator != "" {
		return strings.Split(line, j.separator)
	}
	blank := func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' }
	fields := strings.FieldsFunc(line, blank)
	if len(fields) > 0 && blank(rune(line[len(line)-1])) {
		fields = append(fields, "")
	}
	return fields
}

func (j *joiner) keyOf(s *side, r row) string {
	if !j.fold {
		return r.field(s.key)
	}
	key := []byte(r.field(s.key))
	for i, b := range key {
		if b-'a' < 26 {
			key[i] -= 'a' - 'A'
		}
	}
	return string(key)
}

// take returns the side's next line, and reads the one after.
func (j *joiner) take(s *side) row {
	taken := s.next
	line, ok := s.Next()
	s.next = nil
	if !ok {
		j.Check(s.name, s.Err())
		return taken
	}
	s.next = j.split(string(line))
	s.number++
	if j.Applies(s.index) && j.keyOf(s, taken) > j.keyOf(s, s.next) {
		j.Report(j.Call, s.index, fmt.Sprintf("%s:%d: is not sorted: %s", s.name, s.number, line))
	}
	return taken
}

func (j *joiner) run() {
	a, b := &j.sides[0], &j.sides[1]
	for a.next != nil && b.next != nil {
		switch keyA, keyB := j.keyOf(a, a.next), j.keyOf(b, b.next); {
		case keyA < keyB:
			j.skip(a)
			j.Unpaired = true
		case keyA > keyB:
			j.skip(b)
			j.Unpaired = true
		default:
			left, right := j.group(a, keyA), j.group(b, keyB)
			for i := 0; i < len(left)*len(right) && !j.onlyUnpaired; i++ {
				j.print(left[i/len(right)], right[i%len(right)])
			}
		}
	}
	for _, s := range [...]*side{a, b} {
		for s.next != nil && (s.unpaired || j.Applies(s.index)) {
			j.skip(s)
		}
	}
}

func (j *joiner) group(s *side, key string) (rows []row) {
	for s.next != nil && j.keyOf(s, s.next) == key {
		rows = append(rows, j.take(s))
	}
	return rows
}

func (j *joiner) skip(s *side) {
	var pair [2]row
	pair[s.index] = s.next
	if s.unpaired {
		j.print(pair[0], pair[1])
	}
	j.take(s)
}

func (j *joiner) print(left, right row) {
	rows, key, gap := [...]row{left, right}, left.field(j.sides[0].key), ""
	if left == nil {
		key = right.field(j.sides[1].key)
	}
	put := func(field string) {
		j.Out.Buf = append(append(j.Out.Buf, gap...), cmp.Or(field, j.empty)...)
		gap = cmp.Or(j.separator, " ")
	}
	for _, spec := range j.format {
		if spec[0] == 0 {
			put(key)
		} else {
			put(rows[spec[0]-1].field(spec[1]))
		}
	}
	if j.format == nil {
		put(key)
		for i, r := range rows {
			count := len(r)
			if j.auto {
				count = j.sides[i].columns
			}
			for k := range count {
				if k != j.sides[i].key {
					put(r.field(k))
				}
			}
		}
	}
	j.Out.Byte(j.end)
}
