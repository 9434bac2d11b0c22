package regex

import "github.com/leash/leash/internal/lines"

// prefilter finds the literals of a requirement.
type prefilter struct {
	requirement
	wanted []lines.Literal
	opt    *Options
}

func newPrefilter(r requirement, opt *Options, backtracks bool) *prefilter {
	f := &prefilter{requirement: r, opt: opt}
	f.exact = f.exact && !backtracks
	for _, l := range r.literals {
		if len(l.text) > lines.MaxLiteral {
			l.text, f.exact = l.text[:lines.MaxLiteral], false
		}
		f.wanted = append(f.wanted, lines.NewLiteral(l.text, l.folded))
	}
	return f
}

// stretch is how much is searched between calls of Spend. The host has no kernel, and no meter to stop it.
const stretch = 256 << 10

// find returns where the first literal in text[from:] starts, or -1.
func (f *prefilter) find(text []byte, from int) int {
	for {
		end := min(from+stretch+lines.MaxLiteral, len(text))
		at := lines.IndexLiterals(text[from:end], f.wanted)
		if at >= 0 && (at < stretch || end == len(text)) {
			return from + at
		}
		if end == len(text) {
			return -1
		}
		from += stretch
		f.opt.spend(0)
	}
}
