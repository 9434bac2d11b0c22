package sed

func (p *parser) transliteration() *transliteration {
	first, second := p.operandPair('y')
	onlyBackslash := func(c byte) bool { return c == '\\' }
	from, to := []byte(unescape(first, onlyBackslash)), []byte(unescape(second, onlyBackslash))
	t := &transliteration{}
	for b := range t.single {
		t.single[b] = byte(b)
	}
	pairs, wide := map[string]string{}, false
	for len(from) > 0 && len(to) > 0 {
		m, n := p.charSize(from), p.charSize(to)
		if _, repeated := pairs[string(from[:m])]; !repeated {
			pairs[string(from[:m])], t.single[from[0]] = string(to[:n]), to[0]
		}
		wide = wide || (!p.bytes && from[0]|to[0] >= 0x80)
		from, to = from[m:], to[n:]
	}
	if len(from) != len(to) {
		p.failf("strings for `y' command are different lengths")
	}
	if wide {
		t.wide = pairs
	}
	return t
}

func (e *editor) transliterate(t *transliteration) {
	text := e.space.text
	if t.wide == nil {
		for i, b := range text {
			text[i] = t.single[b]
		}
		return
	}
	out := e.scratch[:0]
	for rest := text; len(rest) > 0; {
		char := rest[:e.charSize(rest)]
		if replacement, found := t.wide[string(char)]; found {
			out = append(out, replacement...)
		} else {
			out = append(out, char...)
		}
		rest = rest[len(char):]
	}
	e.space.text, e.scratch = out, text
}
