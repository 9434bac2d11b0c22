package regex

import "github.com/leash/leash/internal/lines"

// prefilter finds the literals of a requirement.
type prefilter struct {
	requirement
	wanted []lines.Literal
}

func newPrefilter(r requirement, backtracks bool) *prefilter {
	f := &prefilter{requirement: r}
	f.exact = f.exact && !backtracks
	for _, l := range r.literals {
		if len(l.text) > lines.MaxLiteral {
			l.text, f.exact = l.text[:lines.MaxLiteral], false
		}
		f.wanted = append(f.wanted, lines.NewLiteral(l.text, l.folded))
	}
	return f
}

// find returns where the first literal in text[from:] starts, or -1.
func (f *prefilter) find(text []byte, from int) int {
	at := lines.IndexLiterals(text[from:], f.wanted)
	if at < 0 {
		return -1
	}
	return from + at
}
