package bc

import (
	"cmp"
	"strings"
)

// expression is compiled code that gives a value.
type expression func() number

// place is a compiled variable or element: it evaluates any subscript and returns the accessors.
type place func() (get func() number, set func(number))

// Binding strengths. As in GNU's, an assignment binds more tightly than a comparison.
const (
	anyLevel = iota
	orLevel
	andLevel
	notLevel
	compareLevel
	assignLevel
	addLevel
	multiplyLevel
	powerLevel
	unaryLevel
)

const maxNesting = 5000

func levelOf(operator string) int {
	switch operator {
	case "||":
		return orLevel
	case "&&":
		return andLevel
	case "<", "<=", ">", ">=", "==", "!=":
		return compareLevel
	case "+", "-":
		return addLevel
	case "*", "/", "%":
		return multiplyLevel
	case "^":
		return powerLevel
	}
	return anyLevel
}

func (p *parser) nest() func() {
	p.depth++
	if p.depth > maxNesting {
		panic(syntaxError("nested too deeply"))
	}
	return func() { p.depth-- }
}

// expression compiles operators that bind more tightly than level.
func (p *parser) expression(level int) expression {
	defer p.nest()()
	left := p.operand()
	for levelOf(p.token) > level {
		operator, a := p.next(), left
		b := p.expression(min(levelOf(operator), multiplyLevel)) // so ^ groups to the right
		switch p.silent = false; operator {
		case "||":
			left = func() number { return truth(a().sign() != 0 || b().sign() != 0) }
		case "&&":
			left = func() number { return truth(a().sign() != 0 && b().sign() != 0) }
		default:
			left = func() number { return p.apply(a(), operator, b()) }
		}
	}
	return left
}

func (m *machine) apply(x number, operator string, y number) number {
	switch operator {
	case "+":
		return x.add(y)
	case "-":
		return x.sub(y)
	case "*":
		return x.mul(y, m.scale)
	case "/":
		return x.div(y, m.scale)
	case "%":
		return x.mod(y, m.scale)
	case "^":
		if y.scale != 0 {
			m.report("warning", "non-zero scale in exponent")
		}
		return x.pow(y.toInt(), m.scale)
	}
	order := x.compare(y)
	return truth((operator == "!=" && order != 0) || (operator != "!=" && strings.IndexByte(operator, "<=>"[order+1]) >= 0))
}

func (p *parser) parenthesized() expression {
	p.expect("(")
	inner := p.expression(anyLevel)
	p.expect(")")
	p.silent = false
	return inner
}

func (p *parser) operand() expression {
	p.silent = false
	switch token := p.token; {
	case token == "(":
		return p.parenthesized()
	case p.accept("-"):
		x := p.expression(unaryLevel)
		p.silent = false
		return func() number { return x().neg() }
	case p.accept("!"):
		x := p.expression(notLevel)
		p.silent = false
		return func() number { return truth(x().sign() == 0) }
	case p.accept("++") || p.accept("--"):
		return p.update(p.place(p.name()), token[:1], func() number { return integer(1) }, false)
	case p.accept("length"):
		x := p.parenthesized()
		return func() number { return integer(x().length()) }
	case p.accept("sqrt"):
		x := p.parenthesized()
		return func() number { return x().sqrt(p.scale) }
	case p.accept("read"):
		p.expect("(")
		p.expect(")")
		return p.read
	case p.accept("."):
		return p.named("last")
	case token != "" && (isDigit(token[0]) || token[0] == '.'):
		text, base, value := strings.ReplaceAll(p.next(), "\\\n", ""), 0, number{}
		return func() number {
			if base != p.constantBase() {
				base, value = p.constantBase(), parseNumber(text, p.constantBase())
			}
			return value
		}
	}
	return p.named(p.name())
}

func (p *parser) named(name string) expression {
	if p.token == "(" && name == "scale" {
		x := p.parenthesized()
		return func() number { return integer(x().scale) }
	} else if p.accept("(") {
		return p.call(name)
	}
	target := p.place(name)
	switch token := p.token; {
	case p.accept("++") || p.accept("--"):
		return p.update(target, token[:1], func() number { return integer(1) }, true)
	case token == "=" || (len(token) == 2 && token[1] == '=' && levelOf(token) == anyLevel):
		p.next()
		value := p.expression(assignLevel)
		p.silent = true
		return p.update(target, token[:len(token)-1], value, false)
	}
	return func() number {
		get, _ := target()
		return get()
	}
}

func (p *parser) update(target place, operator string, operand expression, giveOld bool) expression {
	return func() number {
		get, set := target()
		old, value := get(), operand()
		if operator != "" {
			value = p.apply(old, operator, value)
		}
		set(value)
		if giveOld {
			return old
		}
		return value
	}
}

func (p *parser) place(name string) place {
	if !p.accept("[") {
		get, set := p.accessors(name)
		return func() (func() number, func(number)) { return get, set }
	}
	subscript := p.expression(anyLevel)
	p.expect("]")
	p.silent = false
	return func() (func() number, func(number)) {
		i, elements := subscript().toInt(), p.array(name)
		if i < 0 || i >= 1<<24 {
			panic(runtimeError("Array " + name + " subscript out of bounds."))
		}
		return func() number { return cmp.Or(elements[i], p.zero) }, func(x number) { elements[i] = x }
	}
}

func (p *parser) call(name string) expression {
	var args []argument
	for !p.accept(")") {
		if len(args) > 0 {
			p.expect(",")
		}
		if strings.HasPrefix(strings.TrimLeft(p.source, " "), "[]") {
			args = append(args, argument{array: p.name()})
			p.expect("[")
			p.expect("]")
		} else {
			args = append(args, argument{value: p.expression(anyLevel)})
		}
	}
	f := p.functions[name]
	p.silent = f != nil && f.void
	return func() number { return p.invoke(name, args) }
}
