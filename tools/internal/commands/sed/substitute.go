package sed

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/internal/regex"
)

// operandPair reads the two delimited operands of s or y.
func (p *parser) operandPair(name byte) (first, second string) {
	delimiter := p.next()
	first, ok := p.delimited(delimiter, name == 's')
	if ok {
		second, ok = p.delimited(delimiter, false)
	}
	if !ok {
		p.failf("unterminated `%c' command", name)
	}
	return first, second
}

func (p *parser) substitution(cmd *command) {
	pattern, replacement := p.operandPair('s')
	s := &substitution{}
	cmd.substitution = s
	s.setReplacement(replacement, p.posix)
	s.source, s.options = p.translate(pattern, p.flags(cmd))
	s.pattern = p.compile(s.source, s.options)
	if s.pattern != nil && s.lastGroup > s.pattern.Groups() {
		p.failf("invalid reference \\%d on `s' command's RHS", s.lastGroup)
	}
}

func (p *parser) flags(cmd *command) (opt regex.Options) {
	s := cmd.substitution
	once := func(seen bool, what string) {
		if seen {
			p.failf("multiple %s options to `s' command", what)
		}
	}
	for !p.atCommandEnd() && !strings.HasPrefix(p.text[p.pos:], "\r\n") {
		switch c := p.next(); {
		case c == 'g':
			once(s.global, "`g'")
			s.global = true
		case c == 'p':
			once(s.print, "`p'")
			s.print = true
		case c == 'w':
			cmd.text = p.fileName()
		case isDigit(c):
			once(s.nth > 0, "number")
			p.pos--
			s.nth = p.number()
			if s.nth == 0 {
				p.failf("number option to `s' command may not be zero")
			}
		case c|0x20 == 'i' && !p.posix:
			opt.IgnoreCase = true
		case c|0x20 == 'm' && !p.posix:
			opt.Multiline = true
		case c == 'e' && !p.posix:
			p.refuseInSandbox()
			s.evaluate, s.printFirst, s.print = true, s.print, false
		default:
			p.failf("unknown option to `s'")
		}
	}
	p.eat(';') // GNU counts it in the position of a bad pattern
	return opt
}

func (s *substitution) setReplacement(text string, posix bool) {
	var change byte
	var literal []byte
	end := func(group int) {
		s.replacement = append(s.replacement, segment{change, string(literal), group})
		s.lastGroup = max(s.lastGroup, group)
		change, literal = 0, nil
	}
	for i := 0; i < len(text); i++ {
		if text[i] == '&' {
			end(0)
		} else if text[i] != '\\' || i+1 == len(text) {
			literal = append(literal, text[i])
		} else if b, size := byteEscape(text[i+1:]); size > 0 {
			literal = append(literal, b)
			i += size
		} else {
			i++
			switch {
			case isDigit(int(text[i])):
				end(int(text[i] - '0'))
			case strings.IndexByte("ULulE", text[i]) >= 0 && !posix:
				end(-1)
				change, s.changesCase = text[i], true
			default:
				literal = append(literal, text[i])
			}
		}
	}
	if len(literal) > 0 {
		end(-1)
	}
	s.plain = len(s.replacement) == 1 && s.replacement[0].group < 0 && !s.changesCase
}

// substitute applies s to the pattern space, and reports whether it replaced anything.
func (e *editor) substitute(s *substitution) bool {
	re := e.use(s.pattern)
	if s.lastGroup > re.Groups() {
		e.failScript("invalid reference \\%d on `s' command's RHS", s.lastGroup)
	}
	text, out := e.space.text, e.scratch[:0]
	copied, count, previousEnd := 0, 0, -1
	for from := 0; from <= len(text); {
		var whole [2]int
		var err error
		m := whole[:]
		if s.lastGroup > 0 {
			m, err = re.FindGroups(text, from)
		} else {
			m[0], m[1], err = re.Find(text, from)
		}
		if err != nil {
			e.call.Fatalf("%v", err)
		}
		if m == nil || m[0] < 0 {
			break
		}
		from = m[1]
		if m[0] == m[1] {
			from += e.charSize(text[from:])
			if m[0] == previousEnd {
				continue
			}
		}
		previousEnd = m[1]
		count++
		if count >= s.nth {
			out = append(out, text[copied:m[0]]...)
			if s.plain {
				out = append(out, s.replacement[0].text...)
			} else {
				out = e.expand(out, s, m)
			}
			copied = m[1]
			if !s.global {
				from = e.nextLine(text, copied)
				if from < 0 {
					break
				}
			}
		}
	}
	if count == 0 || count < s.nth {
		return false
	}
	e.space.text, e.scratch = append(out, text[copied:]...), text
	return true
}

// nextLine returns where the input line after the one at offset at starts, or -1.
func (e *editor) nextLine(text []byte, at int) int {
	if e.blockwise {
		if n := lines.Index(text[at:], e.eol); n >= 0 {
			return at + n + 1
		}
	}
	return -1
}

// charSize returns the length of the first character, and 1 if there is none.
func (s *settings) charSize(text []byte) int {
	if s.bytes || len(text) == 0 || text[0] < utf8.RuneSelf {
		return 1
	}
	_, size := utf8.DecodeRune(text)
	return size
}

// expand appends the replacement for the match m.
func (e *editor) expand(out []byte, s *substitution, m []int) []byte {
	style := caseStyle{bytes: e.bytes}
	for i := range s.replacement {
		part := &s.replacement[i]
		var group []byte
		if part.group >= 0 && m[2*part.group] >= 0 {
			group = e.space.text[m[2*part.group]:m[2*part.group+1]]
		}
		if s.changesCase {
			style.change(part.change)
			out = style.append(style.append(out, []byte(part.text)), group)
			continue
		}
		if part.text != "" {
			out = append(out, part.text...)
		}
		if len(group) > 0 {
			out = append(out, group...)
		}
	}
	return out
}

// caseStyle is the effect of \U, \L, \u and \l so far.
type caseStyle struct {
	all, next byte
	bytes     bool
}

func (c *caseStyle) change(letter byte) {
	switch letter {
	case 'u', 'l':
		c.next = letter
	case 'U', 'L', 'E':
		c.all = letter
	}
}

func (c *caseStyle) append(out, text []byte) []byte {
	for len(text) > 0 {
		mode := c.all
		if c.next != 0 {
			mode, c.next = c.next, 0
		}
		char, size := rune(text[0]), 1
		if char >= utf8.RuneSelf && !c.bytes {
			char, size = utf8.DecodeRune(text)
		}
		switch {
		case size == 1 && char >= utf8.RuneSelf:
			out = append(out, text[0])
		case mode|0x20 == 'u':
			out = utf8.AppendRune(out, unicode.ToUpper(char))
		case mode|0x20 == 'l':
			out = utf8.AppendRune(out, unicode.ToLower(char))
		default:
			out = utf8.AppendRune(out, char)
		}
		text = text[size:]
	}
	return out
}
