package syntax

import "strings"

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	symbol
	keyword
	identifier
	field    // .name
	variable // $name
	format   // @name
	number
	invalid
)

type token struct {
	kind tokenKind
	text string
	span Span
}

// symbols has the longer ones first.
var symbols = [...]string{"?//", "//=", "!=", "==", "//", "|=", "+=", "-=", "*=", "/=", "%=", "<=", ">=", ".."}

const singleSymbols = `.?=;,:|+-*/%$<>[]{}()"`

func isKeyword(word string) bool {
	switch word {
	case "as", "import", "include", "module", "def", "if", "then", "else", "elif", "and", "or", "end",
		"reduce", "foreach", "try", "catch", "label", "break":
		return true
	}
	return false
}

// lexer cuts a program into tokens. The parser reads the inside of strings itself.
type lexer struct {
	text string
	pos  int
}

func (l *lexer) at(offset int) byte {
	if l.pos+offset < len(l.text) {
		return l.text[l.pos+offset]
	}
	return 0
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 || c == '_' }

func (l *lexer) next() token {
	l.skipSpace()
	start := l.pos
	kind := l.scan()
	text := l.text[start:l.pos]
	if kind == identifier && isKeyword(text) {
		kind = keyword
	}
	return token{kind, text, Span{start, l.pos}}
}

func (l *lexer) skipSpace() {
	for {
		switch l.at(0) {
		case ' ', '\t', '\r', '\n':
			l.pos++
		case '#':
			l.skipComment()
		default:
			return
		}
	}
}

// skipComment goes to the first line end that no backslash escapes.
func (l *lexer) skipComment() {
	for l.pos < len(l.text) && l.at(0) != '\n' {
		if l.at(0) == '\\' && l.at(1) == '\r' && l.at(2) == '\n' {
			l.pos += 2
		} else if l.at(0) == '\\' && l.at(1) != 0 {
			l.pos++
		}
		l.pos++
	}
}

func (l *lexer) scan() tokenKind {
	switch c, next := l.at(0), l.at(1); {
	case l.pos == len(l.text):
		return endOfFile
	case isDigit(c) || (c == '.' && isDigit(next)):
		l.number()
		return number
	case isLetter(c):
		l.qualifiedName()
		return identifier
	case c == '$' && isLetter(next):
		l.qualifiedName()
		return variable
	case c == '.' && isLetter(next):
		l.name()
		return field
	case c == '@' && (isLetter(next) || isDigit(next)):
		l.name()
		return format
	}
	for _, s := range symbols {
		if strings.HasPrefix(l.text[l.pos:], s) {
			l.pos += len(s)
			return symbol
		}
	}
	l.pos++
	if strings.IndexByte(singleSymbols, l.at(-1)) >= 0 {
		return symbol
	}
	return invalid
}

// name takes one byte, and then letters and digits.
func (l *lexer) name() {
	for l.pos++; isLetter(l.at(0)) || isDigit(l.at(0)); {
		l.pos++
	}
}

func (l *lexer) qualifiedName() {
	for l.name(); l.at(0) == ':' && l.at(1) == ':' && isLetter(l.at(2)); l.name() {
		l.pos += 2
	}
}

func (l *lexer) number() {
	l.digits()
	if l.at(0) == '.' {
		l.pos++
		l.digits()
	}
	if l.at(0)|0x20 == 'e' && (isDigit(l.at(1)) || ((l.at(1) == '+' || l.at(1) == '-') && isDigit(l.at(2)))) {
		l.pos += 2
		l.digits()
	}
}

func (l *lexer) digits() {
	for isDigit(l.at(0)) {
		l.pos++
	}
}

// String names the token as jq's messages do.
func (t token) String() string {
	switch {
	case t.text == `"`:
		return "QQSTRING_START"
	case t.kind == symbol && len(t.text) == 1:
		return "'" + t.text + "'"
	case t.kind == symbol || t.kind == keyword:
		return t.text
	}
	return [...]string{
		endOfFile: "end of file", identifier: "IDENT", field: "FIELD", variable: "BINDING",
		format: "FORMAT", number: "LITERAL", invalid: "INVALID_CHARACTER",
	}[t.kind]
}
