package shell

import (
	"github.com/leash/leash/engine/internal/shell/quote"
	"github.com/leash/leash/engine/internal/shell/vars"
)

// quoted applies a quoting function within the memory budget.
func (sh *shell) quoted(style func(string) string, text string) string {
	sh.memory.EnsureRoom(len(text) * quote.Growth)
	text = style(text)
	sh.memory.Hold(len(text))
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
		sh.memory.Hold(2 * len(s.values) * fieldBytes)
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
	case s.variable == nil || (!s.set && letters == ""):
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
	s.text, s.all = text, 0
	if letters != "" {
		s.text = "declare -" + letters + " " + text
	}
}
