package shell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/internal/glob"
)

// applyOperator changes the subject's value as p says.
func (sh *shell) applyOperator(p *parse.Param, s *subject) {
	switch op := p.Op; {
	case op[0] == '@':
		sh.transform(op[1], s)
	case !s.set && (op != ":" || !s.special):
	case op == ":":
		sh.slice(p, s)
	case op[0] == '#' || op[0] == '%':
		pat := sh.pattern(sh.patternText(p.Arg), sh.opts[option.ExtGlob], false)
		sh.each(s, func(text string) string { return trim(text, pat, op) })
	case op[0] == '/':
		sh.each(s, sh.replacer(p))
	default:
		var pat *glob.Pattern
		if source := sh.patternText(p.Arg); source != "" {
			pat = sh.pattern(source, sh.opts[option.ExtGlob], false)
		}
		sh.each(s, func(text string) string { return sh.changeCase(text, op, pat) })
	}
}

func (sh *shell) each(s *subject, change func(string) string) {
	if s.all == 0 {
		if s.set {
			s.text = change(s.text)
		}
		return
	}
	sh.memory.Hold(len(s.values) * fieldBytes)
	changed := make([]string, len(s.values))
	for i, value := range s.values {
		changed[i] = change(value)
	}
	s.values = changed
}

func trim(text string, pat *glob.Pattern, op string) string {
	if op[0] == '#' {
		return text[max(pat.Prefix(text, len(op) == 2), 0):]
	}
	if start := pat.Suffix(text, len(op) == 2); start >= 0 {
		return text[:start]
	}
	return text
}

// replacer returns the function that ${name/pattern/replacement} applies.
func (sh *shell) replacer(p *parse.Param) func(string) string {
	op, source := p.Op, sh.patternText(p.Arg)
	if op == "/" && source != "" && (source[0] == '#' || source[0] == '%') && startsUnquoted(p.Arg) {
		op, source = op+source[:1], source[1:]
	}
	pat := sh.pattern(source, sh.opts[option.ExtGlob], sh.opts[option.NoCaseMatch])
	pieces := sh.replacement(p.Arg2)
	return func(text string) string {
		b := sh.memory.NewText()
		done := 0
		for start, end := range matches(text, pat, op, source == "") {
			b.Add(text[done:start])
			for i, piece := range pieces {
				if i > 0 {
					b.Add(text[start:end])
				}
				b.Add(piece)
			}
			done = end
		}
		if b.IsEmpty() {
			return text[done:]
		}
		b.Add(text[done:])
		return b.String()
	}
}

func startsUnquoted(w *parse.Word) bool {
	_, ok := w.Parts[0].(*parse.Param)
	return ok
}

// matches yields the spans of text that a replacement with the operator op replaces.
func matches(text string, pat *glob.Pattern, op string, empty bool) func(func(int, int) bool) {
	return func(yield func(start, end int) bool) {
		switch {
		case op == "/#":
			if end := pat.Prefix(text, true); end >= 0 {
				yield(0, end)
			}
		case op == "/%":
			if start := pat.Suffix(text, true); start >= 0 {
				yield(start, len(text))
			}
		case !empty:
			for from := 0; ; {
				start, end := pat.Find(text, from)
				if end < 0 || !yield(start, end) || op == "/" || end == len(text) {
					return
				}
				from = end
				if start == end {
					from += charLength(text[end:], false)
					if from == len(text) {
						return
					}
				}
			}
		}
	}
}

// replacement expands w into the pieces between which the matched text goes.
func (sh *shell) replacement(w *parse.Word) (pieces []string) {
	if !sh.opts[option.PatsubReplacement] {
		return []string{sh.text(w)}
	}
	text := sh.escapedText(w, `\&`)
	if !strings.ContainsAny(text, `\&`) {
		return []string{text}
	}
	var piece []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '&' {
			sh.memory.Hold(fieldBytes)
			pieces, piece = append(pieces, string(piece)), piece[:0]
			continue
		}
		if text[i] == '\\' && i+1 < len(text) && (text[i+1] == '&' || text[i+1] == '\\') {
			i++
		}
		piece = append(piece, text[i])
	}
	return append(pieces, string(piece))
}

func toggleCase(r rune) rune {
	if unicode.IsUpper(r) {
		return unicode.ToLower(r)
	}
	return unicode.ToUpper(r)
}

// changeCase applies ^ , or ~, once or doubled, to the characters that match pat, if any.
func (sh *shell) changeCase(text, op string, pat *glob.Pattern) string {
	change := toggleCase
	switch op[0] {
	case '^':
		change = unicode.ToUpper
	case ',':
		change = unicode.ToLower
	}
	sh.memory.Hold(len(text))
	out := make([]byte, 0, len(text))
	bytes := sh.byteLocale()
	for text != "" {
		n := charLength(text, bytes)
		if r, _ := utf8.DecodeRuneInString(text[:n]); r != utf8.RuneError && (pat == nil || pat.Match(text[:n])) {
			out = utf8.AppendRune(out, change(r))
		} else {
			out = append(out, text[:n]...)
		}
		text = text[n:]
		if len(op) == 1 {
			break
		}
	}
	return string(append(out, text...))
}
