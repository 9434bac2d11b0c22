package shell

import (
	"unicode/utf8"

	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
)

// slice handles ${name:offset:length}.
func (sh *shell) slice(p *parse.Param, s *subject) {
	const toTheEnd int64 = 1 << 62 // leaves room to add an offset
	offset, length := sh.sliceBound(p, p.Arg), toTheEnd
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
	text = text[start:]
	if length < 0 {
		length += countChars(text, bytes)
		if length < 0 {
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
