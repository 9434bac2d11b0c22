package bc

import "strings"

// syntaxError unwinds the parser to the next line.
type syntaxError string

// lexer reads a token ahead. A token is its own text, and "" is the end.
type lexer struct {
	source, token string
	line          int
}

func isLower(b byte) bool { return b-'a' < 26 }
func isDigit(b byte) bool { return b-'0' < 10 || b-'A' < 26 }

func (l *lexer) skipSpace() {
	for {
		rest := strings.TrimLeft(l.source, " \t\r")
		switch {
		case strings.HasPrefix(rest, "\\\n"):
			rest = rest[2:]
		case strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest[2:], "*/")
		case strings.HasPrefix(rest, "#"):
			rest = rest[strings.IndexByte(rest+"\n", '\n'):]
		case len(rest) == len(l.source):
			return
		}
		l.line += strings.Count(l.source[:len(l.source)-len(rest)], "\n")
		l.source = rest
	}
}

// next returns the current token and reads another.
func (l *lexer) next() string {
	current := l.token
	l.line += strings.Count(current, "\n")
	l.skipSpace()
	s, n := l.source, min(len(l.source), 1)
	switch {
	case s == "":
	case isLower(s[0]):
		n = len(s) - len(strings.TrimLeft(s, "abcdefghijklmnopqrstuvwxyz0123456789_"))
	case isDigit(s[0]) || s[0] == '.':
		for point := s[0] == '.'; n < len(s) && (isDigit(s[n]) || (s[n] == '.' && !point) || strings.HasPrefix(s[n:], "\\\n")); n++ {
			point = point || s[n] == '.'
			if s[n] == '\\' {
				n++
			}
		}
	case s[0] == '"':
		n = strings.IndexByte(s[1:], '"') + 2
	case len(s) > 1 && ((s[1] == '=' && strings.IndexByte("+-*/%^<>=!", s[0]) >= 0) || (s[1] == s[0] && strings.IndexByte("+-&|", s[0]) >= 0)):
		n = 2
	}
	l.token, l.source = s[:n], s[n:]
	return current
}

func (l *lexer) accept(token string) bool {
	found := l.token == token
	if found {
		l.next()
	}
	return found
}

func (l *lexer) expect(token string) {
	if !l.accept(token) {
		l.fail()
	}
}

func (l *lexer) skipNewlines() {
	for l.accept("\n") {
	}
}

func (l *lexer) fail() {
	if l.token != "" && strings.IndexByte("$@:?~`'_\\", l.token[0]) >= 0 {
		panic(syntaxError("illegal character: " + l.token))
	}
	panic(syntaxError("syntax error"))
}

func (l *lexer) name() string {
	const keywords = " auto break continue define else for halt if length limits print quit read return sqrt warranty while "
	if l.token == "" || !isLower(l.token[0]) || strings.Contains(keywords, " "+l.token+" ") {
		l.fail()
	}
	return l.next()
}
