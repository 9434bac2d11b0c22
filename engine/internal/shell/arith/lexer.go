package arith

import "strings"

type token uint8

const (
	end token = iota
	number
	name
	assign
	increment
	decrement
	open
	closing
	comma
	question
	colon
	not
	complement
	or
	and
	equal
	notEqual
	less
	lessEqual
	greater
	greaterEqual
	power
	// The rest can be combined with =.
	bitOr
	xor
	bitAnd
	left
	right
	plus
	minus
	times
	divide
	modulo
	tokenCount
)

var (
	single = [256]token{
		'=': assign, '(': open, ')': closing, ',': comma, '?': question, ':': colon, '!': not, '~': complement,
		'<': less, '>': greater, '|': bitOr, '^': xor, '&': bitAnd, '+': plus, '-': minus, '*': times, '/': divide, '%': modulo,
	}
	doubled      = [256]token{'=': equal, '<': left, '>': right, '|': or, '&': and, '*': power, '+': increment, '-': decrement}
	beforeEquals = [256]token{'!': notEqual, '<': lessEqual, '>': greaterEqual}
)

type lexer struct {
	src      string
	pos      int
	start    int // of the latest token, for messages
	token    token
	compound token // the operator of an assignment such as +=
	text     string
	number   int64
	err      error
}

// stop ends the evaluation with err, unless that is nil.
func (l *lexer) stop(err error) {
	if err != nil && l.err == nil {
		l.err, l.token, l.pos = err, end, len(l.src)
	}
}

func (l *lexer) fail(message string) {
	l.stop(&Error{strings.TrimLeft(l.src, " \t"), message, l.src[l.start:]})
}

func isLetter(c byte) bool { return c == '_' || ('a' <= c|0x20 && c|0x20 <= 'z') }

func isDigit(c byte) bool { return c-'0' <= 9 }

func (l *lexer) at(i int) byte {
	if i < len(l.src) {
		return l.src[i]
	}
	return 0
}

func (l *lexer) skipBlanks(i int) int {
	for c := l.at(i); c == ' ' || c == '\t' || c == '\n'; c = l.at(i) {
		i++
	}
	return i
}

func (l *lexer) assignmentFollows() bool {
	if c := l.at(l.skipBlanks(l.pos)); single[c] == end {
		return false
	}
	ahead := *l
	ahead.next()
	return ahead.token == assign
}

func (l *lexer) next() {
	l.pos = l.skipBlanks(l.pos)
	if l.pos == len(l.src) {
		l.token = end
		return
	}
	l.start = l.pos
	switch c := l.src[l.pos]; {
	case isDigit(c):
		l.scanNumber()
	case isLetter(c):
		l.scanName()
	case single[c] != end:
		l.scanOperator(c)
	case l.token == number || l.token == name || l.token == closing:
		l.fail("syntax error: invalid arithmetic operator")
	default:
		l.fail("syntax error: operand expected")
	}
}

func (l *lexer) scanOperator(c byte) {
	op := single[c]
	l.pos++
	switch next := l.at(l.pos); {
	case next == c && doubled[c] != end:
		// 1++2 is 1 + +2: a step needs a variable on one side.
		if (c != '+' && c != '-') || l.token == name || isLetter(l.at(l.skipBlanks(l.pos+1))) {
			op = doubled[c]
			l.pos++
		}
	case next == '=' && beforeEquals[c] != end:
		op = beforeEquals[c]
		l.pos++
	}
	l.token, l.compound = op, end
	if op >= bitOr && l.at(l.pos) == '=' {
		l.token, l.compound = assign, op
		l.pos++
	}
}

func (l *lexer) scanName() {
	for c := l.at(l.pos); isLetter(c) || isDigit(c); c = l.at(l.pos) {
		l.pos++
	}
	if l.at(l.pos) == '[' {
		n := SubscriptLength(l.src[l.pos:])
		if n == 0 {
			l.fail("bad array subscript")
			return
		}
		l.pos += n
	}
	l.token, l.text = name, l.src[l.start:l.pos]
}

// SubscriptLength returns the length of the [subscript] that s starts with, or
// 0 if it does not close.
func SubscriptLength(s string) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; c {
		case '\\':
			i++
		case '\'', '"':
			i += 1 + strings.IndexByte(s[i+1:], c)
		case '[':
			depth++
		case ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

func (l *lexer) scanNumber() {
	for c := l.at(l.pos); isLetter(c) || isDigit(c) || c == '#' || c == '@'; c = l.at(l.pos) {
		l.pos++
	}
	value, problem := parseNumber(l.src[l.start:l.pos])
	l.token, l.number = number, value
	if problem != "" {
		l.src = l.src[:l.pos]
		l.fail(problem)
	}
}

func parseNumber(s string) (value int64, problem string) {
	base, explicit := int64(10), len(s) > 1 && s[0] == '0'
	if explicit {
		base, s = 8, s[1:]
		if s[0]|0x20 == 'x' {
			base, s = 16, s[1:]
		}
	}
	for i := range len(s) {
		if s[i] != '#' {
			digit := digitValue(s[i], base)
			if digit >= base {
				return 0, "value too great for base"
			}
			value = value*base + digit
			continue
		}
		switch {
		case explicit:
			return 0, "invalid number"
		case value < 2 || value > 64:
			return 0, "invalid arithmetic base"
		case i == len(s)-1:
			return 0, "invalid integer constant"
		}
		base, value, explicit = value, 0, true
	}
	return value, ""
}

func digitValue(c byte, base int64) int64 {
	switch {
	case isDigit(c):
		return int64(c - '0')
	case c == '@':
		return 62
	case c == '_':
		return 63
	case c <= 'Z' && base > 36:
		return int64(c-'A') + 36
	}
	return int64(c|0x20-'a') + 10
}
