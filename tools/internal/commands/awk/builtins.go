package awk

import (
	"math"

	"github.com/leash/leash/tools/internal/commands/awk/internal/syntax"
)

func (c *compiler) builtin(e *syntax.Expr) code {
	switch e.Text {
	case "length", "substr", "index", "tolower", "toupper", "sprintf":
		return c.stringFunction(e)
	case "sub", "gsub":
		return c.substitution(e)
	case "gensub", "match", "split", "patsplit":
		return c.patternFunction(e)
	case "asort", "asorti", "isarray", "typeof":
		return c.arrayFunction(e)
	case "close", "fflush", "system":
		return c.streamFunction(e)
	case "systime", "mktime", "strftime":
		return c.timeFunction(e)
	case "and", "or", "xor", "lshift", "rshift", "compl":
		return c.bitFunction(e)
	}
	return c.mathFunction(e)
}

// argumentOr returns a call's argument, or fallback if it was left out.
func argumentOr(e *syntax.Expr, i int, fallback *syntax.Expr) *syntax.Expr {
	if i < len(e.Args) {
		return e.Args[i]
	}
	return fallback
}

func constant(n float64) *syntax.Expr { return &syntax.Expr{Kind: syntax.Number, Value: n} }
func emptyString() *syntax.Expr       { return &syntax.Expr{Kind: syntax.String} }
func wholeRecord() *syntax.Expr {
	return &syntax.Expr{Kind: syntax.Field, Args: []*syntax.Expr{constant(0)}}
}

func (c *compiler) optionalArray(e *syntax.Expr, i int) func() *array {
	if i < len(e.Args) {
		return c.array(e.Args[i])
	}
	return func() *array { return nil }
}

func (c *compiler) stringFunction(e *syntax.Expr) code {
	in := c.in
	switch e.Text {
	case "length":
		return code{num: c.length(argumentOr(e, 0, wholeRecord()))}
	case "sprintf":
		return code{str: c.sprintf(e)}
	}
	subject := c.str(e.Args[0])
	switch e.Text {
	case "substr":
		start, count := c.num(e.Args[1]), c.num(argumentOr(e, 2, constant(math.Inf(1))))
		return code{str: func() string { return in.substring(subject(), toInt(start()), toInt(count())) }}
	case "index":
		if e.Args[1].Kind == syntax.Regexp {
			in.at = &e.Pos
			in.fatalf("index: regexp constant as second argument is not allowed")
		}
		part := c.str(e.Args[1])
		return code{num: func() float64 { return in.index(subject(), part()) }}
	case "tolower":
		return code{str: func() string { return in.lower(subject()) }}
	}
	return code{str: func() string { return in.upper(subject()) }}
}

func (c *compiler) length(e *syntax.Expr) func() float64 {
	in := c.in
	if !isCell(e) {
		subject := c.str(e)
		return func() float64 { return float64(in.length(subject())) }
	}
	storage := c.cell(e)
	return func() float64 {
		v := storage().settled()
		if v.kind == kindArray {
			return float64(v.array.count)
		}
		if v.kind == kindNever && e.Kind == syntax.Variable {
			v.kind = kindUnassigned // as in gawk, it can no longer become an array
		}
		return float64(in.length(in.text(&v.value)))
	}
}

func (c *compiler) sprintf(e *syntax.Expr) func() string {
	in, args, write := c.in, each(e.Args, c.val), c.in.formatter()
	var scratch []byte
	return func() string {
		base := in.push(args)
		scratch = write(scratch[:0], in.values[base:])
		in.values = in.values[:base]
		return string(scratch)
	}
}

func (c *compiler) substitution(e *syntax.Expr) code {
	in, pattern, template, nth := c.in, c.pattern(e.Args[0]), c.str(e.Args[1]), everyMatch
	if e.Text == "sub" {
		nth = 1
	}
	var where func() place
	if target := argumentOr(e, 2, wholeRecord()); target.Assignable() {
		where = c.place(target)
	} else if target.Kind == syntax.String {
		where = func() place { return place{cell: &cell{value: text(target.Text)}} }
	} else {
		syntax.Reject(e.Pos, "%s third parameter is not a changeable object", e.Text)
	}
	return code{num: func() float64 {
		re, with, p := pattern(), template(), where()
		old := in.get(&p)
		result, count := re.replace(in.text(&old), with, nth, false)
		if count > 0 {
			in.put(&p, text(result))
		}
		return float64(count)
	}}
}

func (c *compiler) patternFunction(e *syntax.Expr) code {
	in := c.in
	switch e.Text {
	case "gensub":
		pattern, template, how, subject := c.pattern(e.Args[0]), c.str(e.Args[1]), c.val(e.Args[2]), c.str(argumentOr(e, 3, wholeRecord()))
		return code{str: func() string {
			re, with, nth := pattern(), template(), in.whichMatch(how())
			result, _ := re.replace(subject(), with, nth, true)
			return result
		}}
	case "match":
		subject, pattern, groups := c.str(e.Args[0]), c.pattern(e.Args[1]), c.optionalArray(e, 2)
		return code{num: func() float64 { return in.match(subject(), pattern(), groups()) }}
	}
	subject, fields, splitter, separators := c.str(e.Args[0]), c.array(e.Args[1]), c.splitter(e), c.optionalArray(e, 3)
	return code{num: func() float64 {
		s := subject()
		return in.splitInto(fields(), separators(), s, splitter())
	}}
}

// splitter compiles the third argument of split or patsplit.
func (c *compiler) splitter(e *syntax.Expr) func() *splitter {
	in := c.in
	if e.Text == "patsplit" {
		pattern := c.pattern(argumentOr(e, 2, &syntax.Expr{Kind: syntax.Variable, Text: "FPAT"}))
		return func() *splitter { return &splitter{style: byContent, pattern: pattern()} }
	}
	if in.csv && len(e.Args) == 2 {
		return func() *splitter { return &csvSplitter }
	}
	fs := *argumentOr(e, 2, &syntax.Expr{Kind: syntax.Variable, Text: "FS"})
	if fs.Kind == syntax.Regexp {
		fs.Kind = syntax.TypedRegexp
	}
	separator := c.val(&fs)
	var last value
	var s *splitter
	return func() *splitter {
		if v := separator(); v != last {
			last, s = v, in.separatedBy(&v, false)
		}
		return s
	}
}

func (c *compiler) arrayFunction(e *syntax.Expr) code {
	in := c.in
	if e.Text == "asort" || e.Text == "asorti" {
		source, target, how := c.array(e.Args[0]), c.array(argumentOr(e, 1, e.Args[0])), c.str(argumentOr(e, 2, emptyString()))
		return code{num: func() float64 { return in.sortInto(target(), source(), how(), e.Text == "asorti") }}
	}
	fill := c.argument(e.Args[0])
	describe := func() string {
		var v cell
		fill(&v)
		return v.typeName()
	}
	if e.Text == "isarray" {
		return code{test: func() bool { return describe() == "array" }}
	}
	return code{str: describe}
}

func (v *value) typeName() string {
	if _, isNumber := v.numeric(); isNumber && v.kind == kindInput {
		return "strnum"
	}
	return [...]string{
		kindNever: "untyped", kindArray: "array", kindUnassigned: "unassigned", kindNumber: "number",
		kindString: "string", kindInput: "string", kindIndex: "string", kindMissing: "unassigned", kindRegexp: "regexp",
	}[v.kind]
}

func (c *compiler) streamFunction(e *syntax.Expr) code {
	in, name := c.in, c.str(argumentOr(e, 0, emptyString()))
	switch e.Text {
	case "system":
		return code{num: func() float64 { return in.system(name()) }}
	case "fflush":
		return code{num: func() float64 { return in.flush(name()) }}
	}
	end := c.str(argumentOr(e, 1, emptyString()))
	return code{num: func() float64 { return in.close(name(), in.lower(end())) }}
}
