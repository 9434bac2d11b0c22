package shell

import (
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/engine/internal/shell/ledger"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/pathname"
	"github.com/leash/leash/engine/internal/shell/quote"
	"github.com/leash/leash/internal/glob"
)

// fieldBytes is what a field costs besides its text, with room for the list to grow.
const fieldBytes = ledger.FieldBytes

const defaultIFS = " \t\n"

// A field is the text that an expander is building.
type field struct {
	first     string // the only piece so far, which need not be copied
	rest      []byte // otherwise all of it
	quoted    [][2]int
	exists    bool // even if empty
	wild      bool // has an unquoted character that may make it a glob
	afterIdle bool // the field before was ended by white space, which a delimiter joins
}

func (e *expander) length() int { return len(e.first) + len(e.rest) }

func (e *expander) add(text string) {
	if text == "" {
		return
	}
	e.exists, e.afterIdle = true, false
	if e.length() == 0 {
		e.first = text
		return
	}
	e.sh.memory.Hold(len(e.first) + len(text))
	if e.first != "" {
		e.rest = append(make([]byte, 0, len(e.first)+len(text)+32), e.first...)
	}
	e.first, e.rest = "", append(e.rest, text...)
}

func (e *expander) addQuoted(text string) {
	if e.special != "" {
		e.sh.memory.Hold(len(text))
		text = quote.Mark(text, e.special, e.mark)
	}
	start := e.length()
	e.add(text)
	// Quoted text matters to a glob, which it can only be part of if it has neighbours.
	if e.splitting && text != "" {
		if e.quoted == nil {
			e.quoted = e.sh.spans[:0]
			e.sh.spans = nil
		}
		e.quoted = append(e.quoted, [2]int{start, e.length()})
	}
}

func (e *expander) addUnquoted(text string) {
	e.add(text)
	e.wild = e.wild || (e.splitting && strings.ContainsAny(text, "*?[("))
}

func (e *expander) take() string {
	if e.first != "" {
		return e.first
	}
	return string(e.rest)
}

// endField finishes the field, if there is one.
func (e *expander) endField() {
	if !e.exists {
		return
	}
	text := e.take()
	e.sh.memory.Hold(fieldBytes)
	if e.wild && !e.sh.opts[option.NoGlob] {
		e.fields = e.sh.appendGlob(e.fields, e.globPattern(text), text)
	} else {
		e.fields = append(e.fields, text)
	}
	if e.quoted != nil {
		e.sh.spans = e.quoted
	}
	e.field = field{rest: e.rest[:0]}
}

func (e *expander) globPattern(text string) string {
	e.sh.memory.Hold(2 * len(text))
	var b strings.Builder
	done := 0
	for _, span := range e.quoted {
		b.WriteString(text[done:span[0]])
		b.WriteString(quote.Escape(text[span[0]:span[1]], glob.Special))
		done = span[1]
	}
	b.WriteString(text[done:])
	return b.String()
}

// split adds unquoted text, ending a field at each delimiter.
func (e *expander) split(text string) {
	if text == "" {
		return
	}
	ifs := e.sh.ifs()
	for {
		i, n := ifs.find(text)
		e.addUnquoted(text[:i])
		if n == 0 {
			return
		}
		switch {
		case isIdle(text[i]):
			if e.exists {
				e.endField()
				e.afterIdle = true
			}
		case e.afterIdle && !e.exists:
			e.afterIdle = false
		default:
			e.exists = true
			e.endField()
		}
		text = text[i+n:]
	}
}

// isIdle reports whether a delimiter is white space, of which a run counts once.
func isIdle(c byte) bool { return c == ' ' || ('\t' <= c && c <= '\r') }

// delimiters is the value of IFS, ready for searching.
type delimiters struct {
	text  string
	bytes bool
	start [256]bool
}

func (sh *shell) ifsText() string {
	if text, ok := sh.lookup("IFS").Scalar(); ok {
		return text
	}
	return defaultIFS
}

var defaultDelimiters = newDelimiters(defaultIFS, true)

func newDelimiters(text string, bytes bool) *delimiters {
	d := &delimiters{text: text, bytes: bytes}
	for i := range len(text) {
		d.start[text[i]] = true
	}
	return d
}

func (sh *shell) ifs() *delimiters {
	text := sh.ifsText()
	if text == defaultIFS {
		return defaultDelimiters
	}
	if bytes := sh.byteLocale(); sh.delimiters == nil || sh.delimiters.text != text || sh.delimiters.bytes != bytes {
		sh.delimiters = newDelimiters(text, bytes)
	}
	return sh.delimiters
}

// find returns the offset and length of the first delimiter, or len(s) and 0.
func (d *delimiters) find(s string) (offset, length int) {
	for i := 0; i < len(s); i++ {
		if !d.start[s[i]] {
			continue
		}
		n := charLength(s[i:], d.bytes)
		if n == 1 || strings.Contains(d.text, s[i:i+n]) {
			return i, n
		}
		i += n - 1
	}
	return len(s), 0
}

// separator returns what joins the elements of "$*".
func (sh *shell) separator() string {
	text := sh.ifsText()
	if len(text) < 2 || text[0] < utf8.RuneSelf {
		return text[:min(len(text), 1)]
	}
	return text[:charLength(text, sh.byteLocale())]
}

// charLength returns the length of the character that s starts with.
func charLength(s string, bytes bool) int {
	if bytes || s[0] < utf8.RuneSelf {
		return 1
	}
	_, n := utf8.DecodeRuneInString(s)
	return n
}

// byteLocale reports whether the locale takes each byte as a character.
func (sh *shell) byteLocale() bool {
	for _, name := range [...]string{"LC_ALL", "LC_CTYPE", "LANG"} {
		if locale := sh.value(name); locale != "" {
			return locale == "C" || locale == "POSIX"
		}
	}
	return true
}

func (sh *shell) globber() *pathname.Globber {
	return &pathname.Globber{Process: sh.proc, Memory: &sh.memory, Options: &sh.opts, Compile: sh.pattern, Ignore: sh.value("GLOBIGNORE")}
}

// appendGlob appends the paths that source matches, or else text.
func (sh *shell) appendGlob(fields []string, source, text string) []string {
	if !pathname.IsWild(source, sh.opts[option.ExtGlob]) {
		return append(fields, text)
	}
	paths := sh.globber().Expand(source)
	switch {
	case len(paths) > 0:
		return append(fields, paths...)
	case sh.opts[option.FailGlob]:
		sh.abortf("no match: %s", text)
	case sh.opts[option.NullGlob]:
		return fields
	}
	return append(fields, text)
}
