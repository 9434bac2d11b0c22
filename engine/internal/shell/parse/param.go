package parse

import "strings"

const specialParams = "@*#?-$!"

// paramOperators lists longer operators before their prefixes.
var paramOperators = []string{
	":-", ":=", ":?", ":+", "-", "=", "?", "+", "##", "#", "%%", "%",
	"//", "/#", "/%", "/", "^^", "^", ",,", ",", "~~", "~", ":",
}

// dollar reads an expansion, unless the $ ahead is plain text.
func (p *Parser) dollar(b *wordBuilder, ctx context) bool {
	start := p.pos
	for p.pos++; p.acceptContinuation(); {
	}
	switch c := p.at(0); {
	case c == '\'' && (!ctx.quoted || (ctx.operand && !p.inDocument)):
		p.pos--
		b.literal(p.ansiQuoted(), true)
	case c == '"' && (!ctx.quoted || ctx.operand):
		b.add(p.doubleQuoted(ctx))
	case c == '{':
		b.add(p.bracedParam(start, ctx.quoted))
	case c == '(':
		if expr := p.arithmetic(); expr != nil {
			b.add(&Arith{expr})
		} else {
			p.pos++
			b.add(&CommandSub{Body: p.substitution()})
		}
	case c == '[':
		p.pos++
		b.add(&Arith{p.word(context{stop: "]", open: '[', shut: ']', quoted: true})})
		if !p.accept("]") {
			p.unclosed(start, "]")
		}
	case isNameStart(c):
		name := p.variableName()
		b.add(&Param{Text: p.src[start:p.pos], Name: name})
	case isDigit(c) || strings.IndexByte(specialParams, c) >= 0:
		p.pos++
		b.add(&Param{Text: p.src[start:p.pos], Name: string(c)})
	default:
		p.pos = start
		return false
	}
	return true
}

func (p *Parser) variableName() string {
	start := p.pos
	for isNameStart(p.at(0)) || isDigit(p.at(0)) || (p.sees("\\\n") && p.at(2) != 0) {
		if !p.accept("\\\n") {
			p.pos++
		}
	}
	return strings.ReplaceAll(p.src[start:p.pos], "\\\n", "")
}

func paramNameLength(s string) int {
	if s != "" && strings.IndexByte(specialParams, s[0]) >= 0 {
		return 1
	}
	return max(NameLength(s), digitsLength(s))
}

func (p *Parser) bracedParam(start int, quoted bool) Part {
	p.pos++
	param := &Param{}
	valid := p.paramSubject(param) && p.paramOperator(param, quoted) && p.at(0) == '}'
	if !valid {
		p.word(context{stop: "}"})
	}
	if !p.accept("}") {
		p.unclosed(start, "}")
	}
	param.Text = p.src[start:p.pos]
	if !valid {
		return &Invalid{param.Text + ": bad substitution"}
	}
	return param
}

// paramSubject reads the # or !, the name and the subscript.
func (p *Parser) paramSubject(param *Param) bool {
	if c := p.at(0); c == '#' || c == '!' {
		// In ${#-x} and ${!-x}, the # or ! is itself the parameter.
		next := p.at(1)
		special := strings.IndexByte(specialParams, next) >= 0
		if isNameStart(next) || isDigit(next) || (special && (p.at(2) == '}' || (c == '!' && strings.IndexByte("#?@*", next) >= 0))) {
			param.Length, param.Indirect = c == '#', c == '!'
			p.pos++
		}
	}
	if isNameStart(p.at(0)) {
		param.Name = p.variableName()
	} else {
		n := paramNameLength(p.src[p.pos:])
		param.Name = p.src[p.pos : p.pos+n]
		p.pos += n
		return n > 0
	}
	if p.accept("[") {
		param.Index = p.word(context{stop: "]}", open: '[', shut: ']'})
		return p.accept("]") && param.Index.Text != ""
	}
	return true
}

func (p *Parser) paramOperator(param *Param, quoted bool) bool {
	switch c := p.at(0); {
	case c == '}':
		return true
	case param.Length:
		return false
	case param.Indirect && param.Index == nil && IsName(param.Name) && (c == '@' || c == '*') && p.at(1) == '}':
		param.Op = "names" + string(c)
		p.pos++
		return true
	case c == '@' && strings.IndexByte("QEPAaKkUuL", p.at(1)) >= 0:
		param.Op = p.src[p.pos : p.pos+2]
		p.pos += 2
		return true
	}
	for _, op := range paramOperators {
		if p.accept(op) {
			param.Op = op
			return p.paramArguments(param, quoted)
		}
	}
	return false
}

func (p *Parser) paramArguments(param *Param, quoted bool) bool {
	switch op := param.Op; {
	case op == ":":
		if p.at(0) == '}' {
			return false
		}
		param.Arg = p.word(context{stop: ":}", open: '(', shut: ')', quoted: true, ternary: true})
		if p.accept(":") {
			param.Arg2 = p.word(context{stop: "}", quoted: true})
		}
	case op[0] == '/':
		slash := op == "//" && p.accept("/")
		param.Arg = p.word(context{stop: "/}"})
		if slash {
			param.Arg = &Word{Parts: append([]Part{&Literal{Text: "/"}}, param.Arg.Parts...)}
		}
		if p.accept("/") {
			param.Arg2 = p.word(context{stop: "}"})
		}
	case strings.IndexByte("-=?+", op[len(op)-1]) >= 0:
		param.Arg = p.word(context{stop: "}", quoted: quoted, operand: true})
	default:
		param.Arg = p.word(context{stop: "}"})
	}
	return true
}
