package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/cformat"
)

type tokenKind uint8

const (
	tokenEnd    tokenKind = iota
	tokenSymbol           // an operator, a keyword or a newline
	tokenNumber
	tokenString // its text is still escaped
	tokenName
	tokenFunction // a name that touches an opening parenthesis
	tokenBuiltin
)

type token struct {
	kind       tokenKind
	text       string
	start, end int
}

var (
	keywords = []string{
		"BEGIN", "BEGINFILE", "END", "ENDFILE", "break", "case", "continue", "default", "delete", "do", "else", "exit",
		"for", "func", "function", "getline", "if", "in", "next", "nextfile", "print", "printf", "return", "switch", "while",
	}
	extraKeywords = []string{"BEGINFILE", "ENDFILE", "case", "default", "switch"}
	longOperators = []string{"**=", "**", "&&", "||", "|&", "++", "--", "+=", "-=", "*=", "/=", "%=", "^=", "==", "!=", "<=", ">=", ">>", "!~"}
)

// arity returns how many arguments a built-in function takes; most is 0 for no limit.
func arity(name string) (least, most int, isBuiltin bool) {
	switch name {
	case "rand", "systime":
		return 0, -1, true
	case "length", "srand", "fflush":
		return 0, 1, true
	case "strftime":
		return 0, 3, true
	case "sin", "cos", "exp", "log", "sqrt", "int", "tolower", "toupper", "system", "strtonum", "compl", "isarray", "typeof", "mkbool":
		return 1, 1, true
	case "close", "mktime":
		return 1, 2, true
	case "asort", "asorti":
		return 1, 3, true
	case "sprintf":
		return 1, 0, true
	case "atan2", "index", "lshift", "rshift":
		return 2, 2, true
	case "substr", "sub", "gsub", "match":
		return 2, 3, true
	case "split", "patsplit":
		return 2, 4, true
	case "and", "or", "xor":
		return 2, 0, true
	case "gensub":
		return 3, 4, true
	}
	return 0, 0, false
}

// Accepts reports whether name is a built-in function that takes n arguments.
func Accepts(name string, n int) bool {
	least, most, isBuiltin := arity(name)
	return isBuiltin && n >= least && (most == 0 || n <= max(most, 0))
}

// lexer holds one token of lookahead. Setting tok to an earlier token backtracks.
type lexer struct {
	portable bool
	source   *Source
	tok      token
}

func (l *lexer) pos() Pos { return Pos{l.source, l.tok.start} }

func (l *lexer) failf(format string, args ...any) {
	panic(&Error{l.pos(), fmt.Sprintf(format, args...), true})
}

func isDigit(c byte) bool     { return c-'0' < 10 }
func isNameStart(c byte) bool { return c|0x20-'a' < 26 || c == '_' }

// NameLength returns the length of the identifier that starts text, or 0.
func NameLength(text string) (n int) {
	for n < len(text) {
		if isNameStart(text[n]) || (n > 0 && isDigit(text[n])) {
			n++
		} else if n > 0 && strings.HasPrefix(text[n:], "::") && n+2 < len(text) && isNameStart(text[n+2]) {
			n += 2
		} else {
			break
		}
	}
	return n
}

func skipSpace(text string) string {
	for {
		text = strings.TrimLeft(text, " \t\r\f\v")
		if after, ok := strings.CutPrefix(text, "\\"); ok && strings.HasPrefix(strings.TrimPrefix(after, "\r"), "\n") {
			_, text, _ = strings.Cut(after, "\n")
		} else if strings.HasPrefix(text, "#") {
			comment, _, _ := strings.Cut(text, "\n")
			return text[len(comment):]
		} else {
			return text
		}
	}
}

// advance returns the current token and reads the next.
func (l *lexer) advance() token {
	previous, rest := l.tok, skipSpace(l.source.Text[l.tok.end:])
	l.tok.start = len(l.source.Text) - len(rest)
	kind, n := l.classify(rest)
	l.tok.kind, l.tok.text, l.tok.end = kind, rest[:n], l.tok.start+n
	if kind == tokenSymbol && strings.HasPrefix(l.tok.text, "**") {
		l.tok.text = "^" + l.tok.text[2:]
	}
	return previous
}

func (l *lexer) classify(rest string) (kind tokenKind, length int) {
	switch {
	case rest == "":
		return tokenEnd, 0
	case rest[0] == '"':
		return tokenString, l.stringLength(rest)
	case isDigit(rest[0]) || (rest[0] == '.' && len(rest) > 1 && isDigit(rest[1])):
		number, _ := cformat.FloatPrefix(rest)
		return tokenNumber, len(number)
	case isNameStart(rest[0]):
		n := NameLength(rest)
		standard := !l.portable || (!slices.Contains(extraBuiltins, rest[:n]) && !slices.Contains(extraKeywords, rest[:n]))
		if _, _, isBuiltin := arity(rest[:n]); isBuiltin && standard {
			return tokenBuiltin, n
		} else if slices.Contains(keywords, rest[:n]) && standard {
			return tokenSymbol, n
		} else if strings.HasPrefix(rest[n:], "(") {
			return tokenFunction, n
		}
		return tokenName, n
	}
	for _, operator := range longOperators {
		if strings.HasPrefix(rest, operator) {
			return tokenSymbol, len(operator)
		}
	}
	if !strings.Contains("\n{}()[];,+-*/%^!<>|&?:~$=@", rest[:1]) {
		l.failf("invalid char '%s' in expression", rest[:1])
	}
	return tokenSymbol, 1
}

func (l *lexer) stringLength(rest string) int {
	for i := 1; i < len(rest) && rest[i] != '\n'; i++ {
		if rest[i] == '"' {
			return i + 1
		} else if strings.HasPrefix(rest[i:], "\\\r\n") {
			i += 2
		} else if rest[i] == '\\' {
			i++
		}
	}
	l.failf("unterminated string")
	return 0
}

// regexp reads the current token, a slash, as the start of a regular expression.
func (l *lexer) regexp() string {
	l.tok.start++
	rest := l.source.Text[l.tok.start:]
	bracket := -1 // where the open bracket expression's members start
	for i := 0; i < len(rest) && rest[i] != '\n'; i++ {
		switch c := rest[i]; {
		case c == '\\':
			i++
		case c == '/' && bracket < 0:
			l.tok.end = l.tok.start + i + 1
			l.advance()
			return strings.ReplaceAll(rest[:i], "\\\n", "")
		case c == '[' && bracket < 0:
			bracket = len(rest) - len(strings.TrimPrefix(rest[i+1:], "^"))
		case c == '[' && strings.HasPrefix(rest[i:], "[:"):
			if n := NameLength(rest[i+2:]); strings.HasPrefix(rest[i+2+n:], ":]") {
				i += n + 3
			}
		case c == ']' && i > bracket:
			bracket = -1
		}
	}
	l.failf("unterminated regexp")
	return ""
}

// NumberValue converts a constant, which may be octal or hexadecimal.
func NumberValue(text string) float64 {
	if len(text) > 1 && text[0] == '0' {
		if n, err := strconv.ParseUint(text, 8, 64); err == nil {
			return float64(n)
		}
	}
	return cformat.Float64(text)
}

// Unescape expands the escapes of a string, and tells warn of those that mean nothing.
func Unescape(text string, warn func(message string)) string {
	var out []byte
	for {
		before, after, found := strings.Cut(text, `\`)
		if !found || after == "" {
			return string(out) + text
		}
		out = append(out, before...)
		b, n := cformat.Unescape(after, `abfnrtvx0\"`)
		switch {
		case n > 0:
			out = append(out, b)
		case after[0] == '\n':
			n = 1
		case strings.HasPrefix(after, "\r\n"):
			n = 2
		default:
			warn(fmt.Sprintf("escape sequence `\\%s' treated as plain `%[1]s'", after[:1]))
		}
		text = after[n:]
	}
}
