package awk

import (
	"unsafe"

	"github.com/leash/leash/tools/internal/commands/awk/internal/syntax"
)

// isPlain reports whether storing to e is only a matter of changing a cell.
func (c *compiler) isPlain(e *syntax.Expr) bool {
	g := c.global(e)
	return isCell(e) && (g == nil || g.afterWrite == nil)
}

// assignment evaluates the right side first, as gawk does.
func (c *compiler) assignment(e *syntax.Expr) code {
	in, target, name := c.in, e.Args[0], e.Args[0].Text
	if e.Text != "" {
		return c.update(e)
	}
	if !c.isPlain(target) {
		val, where := c.val(e.Args[1]), c.place(target)
		return code{val: func() value {
			v, p := val(), where()
			in.put(&p, v)
			return v
		}}
	}
	storage := c.cell(target)
	if source := e.Args[1]; source.Kind == syntax.Concat && isCell(source.Args[0]) && source.Args[0].Text == name {
		return c.appending(storage, name, source.Args)
	}
	k := c.expr(e.Args[1])
	if k.isNumber() {
		num := k.asNumber()
		return code{num: func() float64 {
			n, v := num(), storage()
			v.n = n
			if v.kind != kindNumber {
				in.store(v, name, number(n))
			}
			return n
		}}
	}
	val, lasting := k.asValue(), target.Kind == syntax.Index
	return code{val: func() value {
		v := val()
		if lasting {
			v.s = in.detach(v.s)
		}
		in.store(storage(), name, v)
		return v
	}}
}

// appending compiles s = s ..., which grows a buffer rather than copy s each time.
func (c *compiler) appending(storage func() *cell, name string, parts []*syntax.Expr) code {
	in, head, tail := c.in, c.str(parts[0]), c.join(each(parts[1:], c.str), new(string))
	return code{str: func() string {
		old, more, v := head(), tail(), storage()
		if v.buffer == nil {
			v.buffer = new([]byte)
		}
		buffer := *v.buffer
		if len(old) != len(buffer) || unsafe.StringData(old) != unsafe.SliceData(buffer) {
			buffer = append(make([]byte, 0, len(old)+len(more)), old...)
		}
		*v.buffer = append(buffer, more...)
		in.store(v, name, text(stringOf(*v.buffer)))
		return v.s
	}}
}

// update compiles an assignment such as +=.
func (c *compiler) update(e *syntax.Expr) code {
	in, target, name, operand := c.in, e.Args[0], e.Args[0].Text, c.num(e.Args[1])
	if e.Text == "+" && c.isPlain(target) {
		storage := c.cell(target)
		return code{num: func() float64 {
			n, v := operand(), storage()
			if v.kind != kindNumber {
				in.store(v, name, number(v.number()))
			}
			v.n += n
			return v.n
		}}
	}
	where, operator := c.place(target), e.Text+"="
	return code{num: func() float64 {
		n, p := operand(), where()
		old := in.get(&p)
		n = in.calculate(operator, old.number(), n)
		in.put(&p, number(n))
		return n
	}}
}

func (c *compiler) step(e *syntax.Expr) code {
	in, target, name, delta, gain := c.in, e.Args[0], e.Args[0].Text, e.Value, 0.0
	if e.Kind == syntax.PreStep {
		gain = delta
	}
	if c.isPlain(target) {
		storage := c.cell(target)
		return code{num: func() float64 {
			v := storage()
			if v.kind != kindNumber {
				in.store(v, name, number(v.number()))
			}
			old := v.n
			v.n += delta
			return old + gain
		}}
	}
	where := c.place(target)
	return code{num: func() float64 {
		p := where()
		old := in.get(&p)
		in.put(&p, number(old.number()+delta))
		return old.number() + gain
	}}
}
