// Package cut selects bytes or fields of each line.
package cut

import (
	"bytes"
	"cmp"
	"math/bits"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/ranges"
	"github.com/leash/leash/tools/internal/sys"
)

type cutter struct {
	list           []ranges.Range
	delimiter, end byte
	joiner         string
	onlyDelimited  bool
}

// Main is the cut command.
func Main(c *cli.Call) {
	k := cutter{delimiter: '\t'}
	var list *string
	var fields, complement, delimiterGiven bool
	o := c.Options("OPTION... [FILE]...", "Print chosen parts of each line. LIST is ranges such as 1,3-5,8- counted from 1.")
	setList := func(v string) {
		if list != nil {
			c.Usagef("only one list may be specified")
		}
		list = &v
	}
	o.Value("b,bytes", "LIST", "select these bytes", setList)
	o.Value("c,characters", "LIST", "the same as -b, as in GNU's", setList)
	o.Value("f,fields", "LIST", "select these fields", func(v string) { setList(v); fields = true })
	o.Value("d,delimiter", "CHAR", "split fields at CHAR, not at tabs", func(v string) {
		k.delimiter, delimiterGiven = (v + "\x00")[0], true
		if len(v) > 1 {
			c.Usagef("the delimiter must be a single character")
		}
	})
	o.NoEffect("n", "no effect, as in GNU's")
	o.Bool(&complement, "complement", "select everything else")
	o.Bool(&k.onlyDelimited, "s,only-delimited", "drop lines without the delimiter")
	o.Value("output-delimiter", "TEXT", "join the parts with TEXT", func(v string) { k.joiner = cmp.Or(v, "\x00") })
	o.LineEnd(&k.end, "zero-terminated")
	names := o.Parse()
	switch {
	case list == nil:
		c.Usagef("you must specify a list of bytes, characters, or fields")
	case !fields && delimiterGiven:
		c.Usagef("an input delimiter may be specified only when operating on fields")
	case !fields && k.onlyDelimited:
		c.Usagef("suppressing non-delimited lines makes sense\n\tonly when operating on fields")
	}
	k.list = ranges.Parse(c, *list, fields)
	if complement {
		k.list = ranges.Complement(k.list)
	}
	if k.joiner == string([]byte{k.delimiter}) && fields {
		k.joiner = ""
	}
	k.run(c, names, fields)
}

func (k *cutter) run(c *cli.Call, names []string, fields bool) {
	r, out := lines.NewReader(nil, k.end), c.Out
	c.EachInput(names, func(f sys.File, _ string) error {
		if fields && k.delimiter == k.end { // the lines are the fields
			all, err := f.ReadAll()
			if len(all) > 0 {
				out.Buf = k.appendFields(out.Buf, bytes.TrimSuffix(all, []byte{k.end}))
			}
			return err
		}
		r.Reset(f)
		for line, ok := r.Next(); ok; line, ok = r.Next() {
			if fields {
				out.Buf = k.appendFields(out.Buf, line)
			} else {
				out.Buf = k.appendBytes(out.Buf, line)
			}
			out.FlushIfFull()
		}
		return r.Err()
	})
}

func (k *cutter) appendBytes(out, line []byte) []byte {
	for i, r := range k.list {
		if r.First > len(line) {
			break
		} else if i > 0 {
			out = append(out, k.joiner...)
		}
		out = append(out, line[r.First-1:min(r.Last, len(line))]...)
	}
	return append(out, k.end)
}

// appendFields copies each range in one piece, unless a joiner replaces the delimiter.
func (k *cutter) appendFields(out, line []byte) []byte {
	base, marks := k.nextMarks(line, 0)
	if marks == 0 && k.onlyDelimited {
		return out
	} else if marks == 0 {
		return append(append(out, line...), k.end)
	}
	field, start, stop := 1, 0, base+bits.TrailingZeros64(marks) // that field is line[start:stop]
	for i, r := range k.list {
		from := start
		for field < r.Last && stop < len(line) {
			field++
			if field <= r.First {
				from = stop + 1
			}
			start, stop = stop+1, len(line)
			if r.Last == ranges.End && field >= r.First {
				break
			}
			marks &= marks - 1
			if marks == 0 {
				base, marks = k.nextMarks(line, base+lines.MarksSize)
			}
			if marks != 0 {
				stop = base + bits.TrailingZeros64(marks)
			}
		}
		if field < r.First {
			break
		}
		if i > 0 { // take the delimiter before it too
			from--
		}
		if k.joiner == "" {
			out = append(out, line[from:stop]...)
		} else {
			out = k.appendJoined(out, line[from:stop])
		}
	}
	return append(out, k.end)
}

// nextMarks returns the first stretch of a line, from base on, that has delimiters, and a bit for each.
func (k *cutter) nextMarks(line []byte, base int) (int, uint64) {
	for ; base < len(line); base += lines.MarksSize {
		if marks := lines.Marks(line[base:], k.delimiter); marks != 0 {
			return base, marks
		}
	}
	return base, 0
}

func (k *cutter) appendJoined(out, fields []byte) []byte {
	for i := lines.Index(fields, k.delimiter); i >= 0; i = lines.Index(fields, k.delimiter) {
		out, fields = append(append(out, fields[:i]...), k.joiner...), fields[i+1:]
	}
	return append(out, fields...)
}
