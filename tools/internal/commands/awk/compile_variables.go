package awk

import (
	"math"

	"github.com/leash/leash/tools/internal/commands/awk/internal/syntax"
)

// isCell reports whether e is a variable or an element, and so might be an array.
func isCell(e *syntax.Expr) bool { return e.Kind == syntax.Variable || e.Kind == syntax.Index }

// cell compiles a variable or an element to its storage.
func (c *compiler) cell(e *syntax.Expr) func() *cell {
	c.enter(e.Pos)
	defer c.leave()
	in := c.in
	switch g := c.global(e); {
	case g != nil && g.beforeRead != nil:
		return func() *cell { g.beforeRead(); return &g.cell }
	case g != nil:
		return func() *cell { return &g.cell }
	case e.Kind == syntax.Variable:
		i := c.local(e.Text)
		return func() *cell { return &in.locals[i] }
	}
	subscript := c.key(e.Args[1:])
	if g, name := c.global(e.Args[0]), e.Text; g != nil {
		return func() *cell {
			k := subscript()
			if g.kind != kindArray {
				in.arrayIn(&g.cell, name)
			}
			return g.array.at(k)
		}
	}
	array := c.array(e.Args[0])
	return func() *cell { k := subscript(); return array().at(k) }
}

func (c *compiler) array(e *syntax.Expr) func() *array {
	in := c.in
	if !isCell(e) {
		return func() *array { in.fatalf("attempt to use a scalar value as array"); return nil }
	}
	storage, name := c.cell(e), e.Text
	return func() *array { return in.arrayIn(storage(), name) }
}

func (in *interp) numberKey(n float64) key {
	if n >= math.MinInt32 && n <= math.MaxInt32 && n == float64(int(n)) {
		return intKey(int(n))
	}
	return textKey(in.numberText(n))
}

func (c *compiler) key(subscripts []*syntax.Expr) func() key {
	in := c.in
	if len(subscripts) > 1 {
		join := c.join(each(subscripts, c.str), &in.subsep)
		return func() key { return textKey(join()) }
	}
	k := c.expr(subscripts[0])
	if k.isNumber() {
		num := k.asNumber()
		return func() key { return in.numberKey(num()) }
	} else if str := k.str; k.isString() || subscripts[0].Kind == syntax.Field {
		return func() key { return textKey(str()) }
	}
	val := k.val
	return func() key {
		v := val()
		if v.kind == kindNumber {
			return in.numberKey(v.n)
		}
		return textKey(v.s)
	}
}

// load compiles the reading of a variable or an element.
func (c *compiler) load(e *syntax.Expr) code {
	in, name := c.in, e.Text
	g := c.global(e)
	if g != nil && name == "NF" {
		return code{num: func() float64 { return float64(in.record.count()) }}
	} else if g != nil {
		return in.loadGlobal(&g.cell, name)
	}
	storage := c.cell(e)
	return code{
		val: func() value {
			v := storage()
			if v.kind <= kindArray {
				in.scalar(v, name)
			}
			return v.value
		},
		num: func() float64 {
			v := storage()
			if v.kind == kindNumber {
				return v.n
			}
			in.scalar(v, name)
			return v.number()
		},
	}
}

// loadGlobal is load without the call that finds the cell.
//
//go:noinline
func (in *interp) loadGlobal(v *cell, name string) code {
	return code{
		val: func() value {
			if v.kind <= kindArray {
				in.scalar(v, name)
			}
			return v.value
		},
		num: func() float64 {
			if v.kind == kindNumber {
				return v.n
			}
			in.scalar(v, name)
			return v.number()
		},
		str: func() string {
			if v.kind <= kindArray {
				in.scalar(v, name)
			}
			return in.text(&v.value)
		},
	}
}

func (c *compiler) field(e *syntax.Expr) code {
	r := &c.in.record
	if e.Args[0].Kind == syntax.Number {
		n := toInt(e.Args[0].Value)
		return code{
			val: func() value { return r.field(n) },
			str: func() string { return r.fieldText(n) },
			num: func() float64 {
				if r.edited {
					v := r.field(n)
					return v.number()
				}
				number, _ := parseNumber(r.fieldText(n))
				return number
			},
		}
	}
	index := c.num(e.Args[0])
	return code{
		val: func() value { return r.field(toInt(index())) },
		str: func() string { return r.fieldText(toInt(index())) },
	}
}

// place is where an assignment goes: a cell, or else a field.
type place struct {
	cell    *cell
	field   int
	name    string
	written func()
}

func (c *compiler) place(e *syntax.Expr) func() place {
	if e.Kind == syntax.Field {
		index := c.num(e.Args[0])
		return func() place { return place{field: toInt(index())} }
	}
	storage, name := c.cell(e), e.Text
	var written func()
	if g := c.global(e); g != nil {
		written = g.afterWrite
	}
	return func() place { return place{cell: storage(), name: name, written: written} }
}

func (in *interp) get(p *place) value {
	if p.cell == nil {
		return in.record.field(p.field)
	}
	in.scalar(p.cell, p.name)
	return p.cell.value
}

func (in *interp) put(p *place, v value) {
	if p.cell == nil {
		in.record.setField(p.field, v)
		return
	}
	in.store(p.cell, p.name, v)
	if p.written != nil {
		p.written()
	}
}
