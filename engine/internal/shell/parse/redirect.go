package parse

import (
	"fmt"
	"strconv"
	"strings"
)

// redirectOperators lists longer operators before their prefixes.
var redirectOperators = []string{"<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">&", ">|", ">", "&>>", "&>"}

// redirect reads a redirection, if one is ahead.
func (p *Parser) redirect() *Redirect {
	rest := p.src[p.pos:]
	r := Redirect{FD: -1}
	n := digitsLength(rest)
	if n > 0 {
		fd, err := strconv.ParseInt(rest[:n], 10, 32)
		if err != nil {
			return nil
		}
		r.FD = int(fd)
	} else if rest[0] == '{' {
		n = strings.IndexAny(rest, "}"+metacharacters)
		if n < 0 || rest[n] != '}' || !isReference(rest[1:n]) {
			return nil
		}
		r.Var = rest[1:n]
		n++
	}
	if c := p.at(n); (c != '<' && c != '>' && (c != '&' || n > 0)) || p.at(n+1) == '(' {
		return nil
	}
	p.pos += n
	for _, op := range redirectOperators {
		if p.acceptOperator(op) {
			r.Op = op
			return p.redirectTarget(r)
		}
	}
	p.pos -= n
	return nil
}

func isReference(s string) bool {
	n := NameLength(s)
	return n > 0 && (n == len(s) || (s[n] == '[' && s[len(s)-1] == ']'))
}

func (p *Parser) redirectTarget(r Redirect) *Redirect {
	p.skipBlanks()
	r.Target = p.word(commandWord)
	if r.Target.Text == "" {
		if p.pos == len(p.src) {
			p.unexpected(p.pos, "\n")
		}
		p.unexpected(p.pos, p.src[p.pos:p.pos+1])
	}
	if r.Op == "<<" || r.Op == "<<-" {
		r.Body = &Word{}
		p.heredocs = append(p.heredocs, &r)
	}
	return &r
}

// Delimiter returns the line that ends a here-document, and whether it was quoted.
func (r *Redirect) Delimiter() (text string, quoted bool) {
	var b strings.Builder
	var open byte
	src := strings.ReplaceAll(r.Target.Text, "\\\n", "")
	for i := 0; i < len(src); i++ {
		switch c := src[i]; {
		case c == open && open != 0:
			open = 0
		case c == '$' && open == 0 && i+1 < len(src) && (src[i+1] == '\'' || src[i+1] == '"'):
		case open == 0 && (c == '\'' || c == '"'):
			open, quoted = c, true
		case c == '\\' && i+1 < len(src) && (open == 0 || (open == '"' && strings.IndexByte("$`\"\\", src[i+1]) >= 0)):
			i++
			b.WriteByte(src[i])
			quoted = true
		default:
			b.WriteByte(c)
		}
	}
	return b.String(), quoted
}

// readHeredocs reads the bodies that start at this line.
func (p *Parser) readHeredocs() {
	pending := p.heredocs
	p.heredocs = nil
	for _, r := range pending {
		start := p.pos
		delimiter, quoted := r.Delimiter()
		text := p.heredocText(delimiter, quoted, r.Op == "<<-")
		if quoted {
			p.spend(len(text))
			r.Body = &Word{Text: text, Parts: []Part{&Literal{text, true}}}
		} else {
			r.Body = p.document(text, start)
		}
	}
}

func (p *Parser) heredocText(delimiter string, quoted, stripTabs bool) string {
	var body strings.Builder
	start := p.pos
	for p.pos < len(p.src) {
		for stripTabs && p.accept("\t") {
		}
		lineStart := p.pos
		line := p.heredocLine(quoted)
		if line == delimiter || (p.CRLF && line == delimiter+"\r") {
			return body.String()
		}
		if p.inSubst > 0 && strings.HasPrefix(p.src[lineStart:], delimiter) &&
			strings.HasPrefix(strings.TrimLeft(p.src[lineStart+len(delimiter):], " \t"), ")") {
			p.pos = lineStart + len(delimiter)
			break
		}
		body.WriteString(line)
		body.WriteByte('\n')
	}
	p.warnings = append(p.warnings, fmt.Sprintf(
		"warning: here-document at line %d delimited by end-of-file (wanted `%s')", p.lineAt(max(start-1, 0)), delimiter))
	return body.String()
}

// heredocLine reads a line, joining continued ones unless the delimiter was quoted.
func (p *Parser) heredocLine(quoted bool) string {
	var joined []byte
	for {
		line, _, more := strings.Cut(p.src[p.pos:], "\n")
		p.pos = min(p.pos+len(line)+1, len(p.src))
		if quoted || !more || (len(line)-len(strings.TrimRight(line, `\`)))%2 == 0 {
			return string(joined) + line
		}
		joined = append(joined, line[:len(line)-1]...)
	}
}

// document parses text in which only $, ` and \ are special.
func (p *Parser) document(text string, start int) (w *Word) {
	err := p.nested(text, start, func(inner *Parser) {
		inner.inDocument = true
		w = inner.word(context{quoted: true, document: true})
	})
	if err != nil {
		return &Word{Text: text, Parts: []Part{&Invalid{err.Message}}}
	}
	return w
}
