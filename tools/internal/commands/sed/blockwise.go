package sed

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/regex"
)

// makeBlockwise reports whether a script only substitutes, within each line and
// on every line. If so it recompiles the patterns to work on a block of lines
// at a time, which spares the many calls that a cycle costs.
func makeBlockwise(script []command, s *settings) bool {
	patterns := make([]*regex.Regexp, len(script))
	for i := range script {
		cmd, sub := &script[i], script[i].substitution
		if sub == nil || sub.pattern == nil || sub.pattern.Backtracks() || cmd.from.kind != noAddress || cmd.negated ||
			cmd.text != "" || sub.print || sub.evaluate || sub.nth > 1 || sub.options.Multiline {
			return false
		}
		addsLines := slices.ContainsFunc(sub.replacement, func(part segment) bool { return strings.IndexByte(part.text, s.eol) >= 0 })
		opt := sub.options
		opt.Lines = true
		var err error
		patterns[i], err = regex.Compile(sub.source, opt)
		if err != nil || (addsLines && i < len(script)-1) {
			return false
		}
	}
	for i, re := range patterns {
		script[i].substitution.pattern = re
	}
	return true
}

// runBlockwise is the main loop for a script that makeBlockwise accepted.
func (e *editor) runBlockwise() {
	for in := e.in; in.open || in.openNext(); {
		block, ok := in.reader.Block()
		if !ok {
			in.close()
			continue
		}
		e.space.unterminated = in.reader.Unterminated
		if !e.space.unterminated {
			block = block[:len(block)-1]
		}
		e.space.text = append(e.space.text[:0], block...)
		for i := range e.script {
			e.substitute(e.script[i].substitution)
		}
		e.print(in.out)
	}
}
