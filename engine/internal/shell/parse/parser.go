package parse

import (
	"fmt"
	"strings"
)

// maxNesting bounds quotes, expansions and compound commands inside one another.
const maxNesting = 500

// What a token or a word, and each part of a word, is taken to cost.
const nodeBytes, partBytes = 192, 128

// Config says how to read a text. The zero value is bash's default.
type Config struct {
	Extglob bool
	// CRLF makes an unquoted carriage return before a newline a blank.
	CRLF bool
	// Alias looks an alias up; nil means that there are none.
	Alias func(name string) (string, bool)
	// Spend is told of memory about to be used. It may panic to stop the parse.
	Spend func(bytes int)
}

// Counts measures what has been parsed, for the policy's limits.
type Counts struct {
	Commands, Subshells, Depth, Background int
}

// An Error is a syntax error.
type Error struct {
	Line, Column int
	Message      string
	Incomplete   bool // more input could mend it
	TooDeep      bool
	InArray      bool // bash then skips the line and goes on
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// A Line is one complete command: all that bash reads before it runs anything.
type Line struct {
	List        List
	Rest        string // the text from this line on
	Text        string // with the comments and blank lines before it
	Number      int
	UsesExtglob bool
	Warnings    []string
}

// A Parser reads a text line by line.
type Parser struct {
	Config
	Counts Counts

	src      string
	pos      int
	line     int // of linePos
	linePos  int
	nesting  int
	subshell int
	heredocs []*Redirect
	aliases  []activeAlias
	// aliasNext is where the aliases that end in a blank stop.
	aliasNext   []int
	notArith    map[int]bool // offsets where (( turned out to be two parentheses
	inSubst     int
	inDocument  bool // outside any command substitution in it
	usesExtglob bool
	warnings    []string
}

// NewParser reads text, whose first line has the number line.
func NewParser(text string, line int, config Config) *Parser {
	return &Parser{Config: config, src: text, line: line}
}

// Next returns the next complete command, or nil at the end of the text.
// With an error it returns where the faulty line starts.
func (p *Parser) Next() (line *Line, err *Error) {
	for start, number := p.pos, p.lineAt(p.pos); p.pos < len(p.src); {
		line = &Line{Rest: p.src[start:], Number: number}
		p.usesExtglob, p.warnings = false, nil
		err = p.try(func() { line.List = p.list(false) })
		if err != nil {
			return line, err
		}
		if len(line.List) > 0 {
			line.Text, line.UsesExtglob, line.Warnings = p.src[start:p.pos], p.usesExtglob, p.warnings
			return line, nil
		}
	}
	return nil, nil
}

// Left returns how many bytes have yet to be read.
func (p *Parser) Left() int { return len(p.src) - p.pos }

// SkipLine moves past the line that had an error.
func (p *Parser) SkipLine() {
	rest, _, _ := strings.Cut(p.src[p.pos:], "\n")
	p.pos += len(rest)
	p.nesting, p.subshell, p.inSubst, p.heredocs = 0, 0, 0, nil
}

// Incomplete reports whether text stops in the middle of a command.
func Incomplete(text string) bool {
	p := NewParser(text, 1, Config{Extglob: true, CRLF: true})
	for {
		line, err := p.Next()
		switch {
		case err != nil:
			return err.Incomplete
		case line == nil:
			return false
		case len(line.Warnings) > 0 && p.pos == len(p.src):
			return true
		case p.pos == len(p.src):
			last := strings.TrimSuffix(text, "\n")
			return (len(last)-len(strings.TrimRight(last, `\`)))%2 == 1
		}
	}
}

// Normalize drops a byte order mark, and turns CRLF into LF if every line ends so.
func Normalize(text string) string {
	text = strings.TrimPrefix(text, "\xef\xbb\xbf")
	if n := strings.Count(text, "\r\n"); n > 0 && n == strings.Count(text, "\n") {
		return strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\r")
	}
	return text
}

// Word reads the whole text as one unquoted word, blanks and all.
func (p *Parser) Word() (w *Word, err *Error) {
	err = p.try(func() { w = p.word(context{}) })
	return w, err
}

// Field reads the whole text as one word of a command.
func (p *Parser) Field() (w *Word, err *Error) {
	w, err = p.Word()
	if err == nil {
		w.Assign = splitAssignment(w, false)
	}
	return w, err
}

// Document reads the whole text as the body of a here-document.
func (p *Parser) Document() (w *Word, err *Error) {
	err = p.try(func() { w = p.word(context{quoted: true, document: true}) })
	return w, err
}

// Elements reads the whole text as an array's elements in parentheses.
func (p *Parser) Elements() (elements []*Word, err *Error) {
	err = p.try(func() {
		elements = p.elements()
		if p.pos < len(p.src) {
			p.unexpected(p.pos, ")")
		}
	})
	return elements, err
}

// try runs f and returns the syntax error that stopped it.
func (p *Parser) try(f func()) (err *Error) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			err, ok = r.(*Error)
			if !ok {
				panic(r)
			}
		}
	}()
	f()
	return nil
}

// nested parses text that was cut out of the source at offset start. A syntax
// error in it is returned, since bash meets it only on expansion.
func (p *Parser) nested(text string, start int, f func(*Parser)) *Error {
	p.spend(len(text))
	sub := NewParser(text, p.lineAt(start), p.Config)
	sub.Counts, sub.nesting, sub.subshell = p.Counts, p.nesting+1, p.subshell
	err := sub.try(func() { f(sub) })
	if err != nil && err.TooDeep {
		panic(err)
	}
	p.Counts, p.usesExtglob = sub.Counts, p.usesExtglob || sub.usesExtglob
	return err
}

func (p *Parser) errorAt(pos int, format string, args ...any) *Error {
	pos = min(pos, len(p.src))
	column := pos - strings.LastIndexByte(p.src[:pos], '\n')
	return &Error{Line: p.lineAt(pos), Column: column, Message: fmt.Sprintf(format, args...)}
}

func (p *Parser) unexpected(pos int, token string) {
	if token == "\n" {
		token = "newline"
	}
	panic(p.errorAt(pos, "syntax error near unexpected token `%s'", token))
}

func (p *Parser) unclosed(pos int, closer string) {
	err := p.errorAt(pos, "unexpected EOF while looking for matching `%s'", closer)
	err.Incomplete = true
	panic(err)
}

func (p *Parser) tooDeep() {
	err := p.errorAt(p.pos, "nesting depth limit exceeded (%d levels)", maxNesting)
	err.TooDeep = true
	panic(err)
}

func (p *Parser) enter() {
	p.nesting++
	if p.nesting > maxNesting {
		p.tooDeep()
	}
}

func (p *Parser) leave() { p.nesting-- }

func (p *Parser) spend(bytes int) {
	if p.Spend != nil {
		p.Spend(bytes)
	}
}

func (p *Parser) lineAt(pos int) int {
	if pos >= p.linePos {
		p.line += strings.Count(p.src[p.linePos:pos], "\n")
	} else {
		p.line -= strings.Count(p.src[pos:p.linePos], "\n")
	}
	p.linePos = pos
	return p.line
}

// at returns the byte offset bytes ahead, or 0 past the end.
func (p *Parser) at(offset int) byte {
	if p.pos+offset < len(p.src) {
		return p.src[p.pos+offset]
	}
	return 0
}

func (p *Parser) sees(s string) bool { return strings.HasPrefix(p.src[p.pos:], s) }

func (p *Parser) accept(s string) bool {
	if !p.sees(s) {
		return false
	}
	p.pos += len(s)
	return true
}

func (p *Parser) seesCRLF() bool { return p.CRLF && p.sees("\r\n") }

// acceptContinuation skips a backslash at the end of a line.
func (p *Parser) acceptContinuation() bool {
	return p.accept("\\\n") || (p.CRLF && p.accept("\\\r\n"))
}

// skipBlanks moves to the next token, past any comment.
func (p *Parser) skipBlanks() {
	for {
		switch c := p.at(0); {
		case c == ' ' || c == '\t' || (c == '\r' && p.seesCRLF()):
			p.pos++
		case c == '#':
			if n := strings.IndexByte(p.src[p.pos:], '\n'); n >= 0 {
				p.pos += n
			} else {
				p.pos = len(p.src)
			}
		case c != '\\' || !p.acceptContinuation():
			return
		}
	}
}

// skipLines moves to the next token that is not a newline.
func (p *Parser) skipLines() {
	for p.skipBlanks(); p.accept("\n"); p.skipBlanks() {
		p.readHeredocs()
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameStart(c byte) bool { return c == '_' || ('a' <= c|0x20 && c|0x20 <= 'z') }

// NameLength returns the length of the variable name that s starts with.
func NameLength(s string) int {
	n := 0
	for n < len(s) && (isNameStart(s[n]) || (n > 0 && isDigit(s[n]))) {
		n++
	}
	return n
}

// IsName reports whether s is a variable's name.
func IsName(s string) bool { return s != "" && NameLength(s) == len(s) }

func digitsLength(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

// Drop skips n bytes that a command has read.
func (p *Parser) Drop(n int) {
	p.lineAt(p.pos)
	p.pos = min(p.pos+n, len(p.src))
	p.linePos = p.pos
}
