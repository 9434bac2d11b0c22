package awk

import (
	"math"

	"github.com/leash/leash/tools/internal/sys"
)

// record is $0 and its fields, which are found only as far as they are asked for.
type record struct {
	in *interp
	cursor
	kind     kind      // of $0
	splitter *splitter // as it was when $0 was set

	edited bool    // a field was assigned or the record is CSV, so fields has them all
	stale  bool    // text has yet to be joined from fields
	fields []value // $1 first
}

func (r *record) set(line string, kind kind) {
	r.text, r.kind, r.splitter = line, kind, r.in.splitter
	r.spans, r.pos, r.done = r.spans[:0], 0, line == ""
	r.edited, r.stale = r.in.csv, false
	if r.edited {
		r.fields = appendCSVFields(r.fields[:0], line)
	}
}

func (r *record) line() string {
	if r.stale {
		r.join()
	}
	return r.text
}

func (r *record) join() {
	size := len(r.fields) * len(r.in.ofs)
	for i := range r.fields {
		size += len(r.fields[i].s)
	}
	out := make([]byte, 0, size+8)
	for i := range r.fields {
		if i > 0 {
			out = append(out, r.in.ofs...)
		}
		out = append(out, r.in.text(&r.fields[i])...)
	}
	r.text, r.kind, r.stale = stringOf(out), kindString, false
}

func (r *record) count() int {
	if r.edited {
		return len(r.fields)
	}
	if !r.done {
		r.in.split(&r.cursor, r.splitter, math.MaxInt)
	}
	return len(r.spans)
}

func (r *record) field(n int) value {
	switch {
	case n <= 0:
		r.checkIndex(n)
		return value{s: r.line(), kind: max(r.kind, kindUnassigned)}
	case r.edited:
		if n <= len(r.fields) {
			return r.fields[n-1]
		}
	default:
		if n > len(r.spans) && !r.done {
			r.in.split(&r.cursor, r.splitter, n)
		}
		if n <= len(r.spans) {
			return input(r.text[r.spans[n-1].start:r.spans[n-1].end])
		}
	}
	return value{kind: kindMissing}
}

// fieldText is field for a caller that wants a string.
func (r *record) fieldText(n int) string {
	if n > 0 && !r.edited {
		if n > len(r.spans) && !r.done {
			r.in.split(&r.cursor, r.splitter, n)
		}
		if n > len(r.spans) {
			return ""
		}
		return r.text[r.spans[n-1].start:r.spans[n-1].end]
	}
	v := r.field(n)
	return r.in.text(&v)
}

func (r *record) checkIndex(n int) {
	if n < 0 {
		r.in.fatalf("attempt to access field %d", n)
	}
}

func (r *record) setField(n int, v value) {
	r.checkIndex(n)
	if n == 0 {
		kind := v.kind
		if kind == kindNumber {
			kind = kindInput
		}
		r.set(r.in.text(&v), kind)
		return
	}
	r.setCount(max(n, r.count()))
	r.fields[n-1] = v
}

func (r *record) setCount(n int) {
	const bytesPerField = 32
	if n < 0 {
		r.in.fatalf("NF set to negative value")
	} else if n > 1<<20 && int64(n) > sys.MemoryLimit()/bytesPerField {
		r.in.fatalf("cannot allocate memory for %d fields", n)
	}
	if !r.edited {
		r.count()
		r.fields = r.fields[:0]
		for _, s := range r.spans {
			r.fields = append(r.fields, input(r.text[s.start:s.end]))
		}
	}
	for len(r.fields) < n {
		r.fields = append(r.fields, value{kind: kindMissing})
	}
	r.fields, r.edited, r.stale = r.fields[:n], true, true
}
