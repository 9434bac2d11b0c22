package shell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/quote"
	"github.com/leash/leash/engine/internal/shell/vars"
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
		pat := sh.pattern(sh.patternText(p.Arg), sh.opts[optExtGlob], false)
		sh.each(s, func(text string) string { return trim(text, pat, op) })
	case op[0] == '/':
		sh.each(s, sh.replacer(p))
	default:
		var pat *glob.Pattern
		if source := sh.patternText(p.Arg); source != "" {
			pat = sh.pattern(source, sh.opts[optExtGlob], false)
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
	sh.hold(len(s.values) * fieldBytes)
	changed := make([]string, len(s.values))
	for i, value := range s.values {
		changed[i] = change(value)
	}
	s.values = changed
}

type patternKey struct {
	source  string
	options glob.Options
}

const (
	cachedPatterns      = 32
	cachedPatternLength = 256
	patternBytes        = 96 // for each byte of source
)

func (sh *shell) pattern(source string, extended, fold bool) *glob.Pattern {
	key := patternKey{source, glob.Options{Extended: extended, Fold: fold, Bytes: sh.byteLocale()}}
	if pat := sh.patterns[key]; pat != nil {
		return pat
	}
	specials := 0
	for i := range len(source) {
		if strings.IndexByte("*?[(|", source[i]) >= 0 {
			specials++
		}
	}
	sh.hold(len(source) + 2*specials*patternBytes)
	pat := glob.Parse(source, key.options, sh.ensureRoom)
	if len(source) <= cachedPatternLength {
		if sh.patterns == nil || len(sh.patterns) == cachedPatterns {
			sh.patterns = map[patternKey]*glob.Pattern{}
		}
		key.source = strings.Clone(source)
		sh.patterns[key] = pat
	}
	return pat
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
	pat := sh.pattern(source, sh.opts[optExtGlob], sh.opts[optNoCaseMatch])
	pieces := sh.replacement(p.Arg2)
	return func(text string) string {
		var b strings.Builder
		done := 0
		for start, end := range matches(text, pat, op, source == "") {
			sh.write(&b, text[done:start])
			for i, piece := range pieces {
				if i > 0 {
					sh.write(&b, text[start:end])
				}
				sh.write(&b, piece)
			}
			done = end
		}
		if b.Len() == 0 {
			return text[done:]
		}
		sh.write(&b, text[done:])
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
				if from = end; start == end {
					if from += charLength(text[end:], false); from == len(text) {
						return
					}
				}
			}
		}
	}
}

// replacement expands w into the pieces between which the matched text goes.
func (sh *shell) replacement(w *parse.Word) (pieces []string) {
	if !sh.opts[optPatsubReplacement] {
		return []string{sh.text(w)}
	}
	text := sh.escapedText(w, `\&`)
	if !strings.ContainsAny(text, `\&`) {
		return []string{text}
	}
	var piece []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '&' {
			sh.hold(fieldBytes)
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

// write appends to b within the memory budget.
func (sh *shell) write(b *strings.Builder, text string) {
	sh.hold(len(text))
	b.Grow(len(text)) // doubles, and so leaves less garbage than appending
	b.WriteString(text)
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
	sh.hold(len(text))
	out := make([]byte, 0, len(text))
	bytes := sh.byteLocale()
	for text != "" {
		n := charLength(text, bytes)
		if r, _ := utf8.DecodeRuneInString(text[:n]); r != utf8.RuneError && (pat == nil || pat.Match(text[:n])) {
			out = utf8.AppendRune(out, change(r))
		} else {
			out = append(out, text[:n]...)
		}
		if text = text[n:]; len(op) == 1 {
			break
		}
	}
	return string(append(out, text...))
}

// slice handles ${name:offset:length}.
func (sh *shell) slice(p *parse.Param, s *subject) {
	offset, length := sh.sliceBound(p, p.Arg), int64(1<<62)
	if p.Arg2 != nil {
		length = sh.sliceBound(p, p.Arg2)
	}
	var ok bool
	switch {
	case s.all == 0:
		s.text, ok = substring(s.text, offset, length, sh.byteLocale())
	case !s.special && !s.variable.Has(vars.Array):
		s.text, ok = substring(s.values[0], offset, length, sh.byteLocale())
		s.all = 0
	default:
		s.values, ok = sh.sublist(s, offset), length >= 0
		s.values = s.values[:max(min(length, int64(len(s.values))), 0)]
	}
	if !ok {
		sh.abandonf("%s: substring expression < 0", p.Arg2.Text)
	}
}

func (sh *shell) sliceBound(p *parse.Param, w *parse.Word) int64 {
	n, err := sh.evaluate(sh.arithmeticText(w))
	if err != nil {
		sh.checkDepth(err)
		sh.abandonf("%s: %v", paramLabel(p), err)
	}
	return n
}

func (sh *shell) sublist(s *subject, offset int64) []string {
	values, end := s.values, s.variable.End()
	if s.special {
		end = int64(len(values)) + 1
	} else if s.variable.Has(vars.Assoc) {
		end++
	}
	if offset < 0 {
		offset += end
	}
	switch {
	case offset < 0 || offset > end-1:
		return nil
	case s.special && offset == 0:
		return append([]string{sh.name}, values...)
	case s.variable.Has(vars.Indexed):
		return values[min(s.variable.Rank(offset), len(values)):]
	}
	return values[min(max(offset-1, 0), int64(len(values))):]
}

// skipChars returns the offset n characters into text, or -1 if it is shorter.
func skipChars(text string, n int64, bytes bool) int {
	i := 0
	for ; n > 0 && i < len(text); n-- {
		if text[i] < utf8.RuneSelf {
			i++
		} else {
			i += charLength(text[i:], bytes)
		}
	}
	if n != 0 {
		return -1
	}
	return i
}

func countChars(text string, bytes bool) int64 {
	if bytes {
		return int64(len(text))
	}
	return int64(utf8.RuneCountInString(text))
}

func substring(text string, offset, length int64, bytes bool) (string, bool) {
	if offset < 0 {
		offset += countChars(text, bytes)
	}
	start := skipChars(text, offset, bytes)
	if start < 0 {
		return "", true
	}
	if text = text[start:]; length < 0 {
		if length += countChars(text, bytes); length < 0 {
			return "", false
		}
	}
	if length < int64(len(text)) {
		if end := skipChars(text, length, bytes); end >= 0 {
			return text[:end], true
		}
	}
	return text, true
}

// quoted applies a quoting function within the memory budget.
func (sh *shell) quoted(style func(string) string, text string) string {
	sh.ensureRoom(len(text) * quote.Growth)
	text = style(text)
	sh.hold(len(text))
	return text
}

// inLocale adapts a style that escapes what cannot be printed to the locale.
func (sh *shell) inLocale(style func(string) string) func(string) string {
	if sh.byteLocale() {
		return quote.Bytewise(style)
	}
	return style
}

// transform handles ${name@op}.
func (sh *shell) transform(op byte, s *subject) {
	wholeArray := s.all != 0 && s.variable.Has(vars.Array)
	switch {
	case op == 'a':
		if s.variable != nil && !s.set && (s.all == 0 || !s.variable.IsSet()) {
			s.set, s.values = true, []string{""}
		}
		sh.each(s, func(string) string { return attributes(s.variable) })
	case op == 'A':
		sh.transformToAssignment(s, wholeArray)
	case op == 'K' && wholeArray:
		s.text, s.all = sh.formatElements(s.variable, "", " "), 0
	case op == 'k' && wholeArray:
		sh.hold(2 * len(s.values) * fieldBytes)
		s.values = nil
		for key, value := range s.variable.All() {
			s.values = append(s.values, keyText(s.variable, key), value)
		}
	case op == 'E':
		sh.each(s, func(text string) string { return sh.quoted(quote.DecodeANSI, text) })
	case op == 'P':
		sh.each(s, sh.prompt)
	case op == 'U' || op == 'u' || op == 'L':
		change := map[byte]string{'U': "^^", 'u': "^", 'L': ",,"}[op]
		sh.each(s, func(text string) string { return sh.changeCase(text, change, nil) })
	default:
		sh.each(s, func(text string) string { return sh.quoted(sh.inLocale(quote.Reusable), text) })
	}
}

func (sh *shell) transformToAssignment(s *subject, wholeArray bool) {
	letters := attributes(s.variable)
	switch {
	case s.special && s.all != 0 && s.set:
		sh.transform('Q', s)
		s.values = append([]string{"set", "--"}, s.values...)
		return
	case s.variable == nil || !s.set && letters == "":
		s.text, s.values = "", nil
		return
	case wholeArray:
		s.values = []string{"declare", "-" + letters, sh.formatAssignment(s.name, s.variable, quote.Double)}
		return
	}
	text := s.name
	if value, _ := s.variable.Get(s.key); s.set {
		text += "=" + sh.quoted(quote.Reusable, value)
	}
	if s.text, s.all = text, 0; letters != "" {
		s.text = "declare -" + letters + " " + text
	}
}
