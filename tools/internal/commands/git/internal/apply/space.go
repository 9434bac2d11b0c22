package apply

import (
	"cmp"
	"strings"

	"github.com/leash/leash/internal/plural"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/patch"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// spaceCheck finds, and perhaps mends, faults of white space in the lines that patches add.
type spaceCheck struct {
	// action is a value of --whitespace.
	action        string
	faults, fixed int
}

// mostShown is how many faults are shown, unless all are asked for.
const mostShown = 5

func (s *spaceCheck) settle(r *repo.Repo, applies bool) {
	s.action = cmp.Or(s.action, r.Config.Get("apply.whitespace"), map[bool]string{true: "warn", false: "nowarn"}[applies])
	if opts.Choice("--whitespace", s.action, "nowarn warn fix strip error error-all") == "strip" {
		s.action = "fix"
	}
}

func (s *spaceCheck) refuses() bool { return s.faults > 0 && strings.HasPrefix(s.action, "error") }

func (s *spaceCheck) note(a *applier, line patch.Line, fault, shown string) {
	s.faults++
	if s.faults <= mostShown || s.action == "error-all" {
		a.say("%s:%d: %s.\n%s", a.input, line.Number, fault, shown)
	}
}

func rulesFor(r *repo.Repo, f *patch.File) diff.SpaceRules {
	rules := diff.SpaceRulesFor(r, f.Path())
	if rules != nil && hasCRLF(f) {
		rules["cr-at-eol"] = true
	}
	return rules
}

func (s *spaceCheck) inspect(a *applier, f *patch.File) {
	if s.action == "nowarn" {
		return
	}
	rules := rulesFor(a.r, f)
	for _, h := range f.Hunks {
		for i, line := range h.Lines {
			if line.Sign == '-' || (line.Sign == ' ' && s.action != "fix") || rules.Faults(line.Text) == "" {
				continue
			}
			s.note(a, line, rules.Faults(line.Text), strings.TrimSuffix(line.Text, "\n"))
			if s.action == "fix" && line.Sign == '+' {
				h.Lines[i].Text = mend(line.Text, rules)
				s.fixed++
			}
		}
	}
}

// inspectEnd finds the blank lines that a hunk has added at the end of a file.
func (s *spaceCheck) inspectEnd(a *applier, f *patch.File, h patch.Hunk, place patch.Placement, text *patch.Text) {
	first := len(h.Lines)
	for first > 0 && h.Lines[first-1].Sign == '+' && textdiff.IsBlank(h.Lines[first-1].Text) {
		first--
	}
	if s.action == "nowarn" || !place.AtEnd || first == len(h.Lines) || !rulesFor(a.r, f)["blank-at-eof"] {
		return
	}
	s.note(a, h.Lines[first], "new blank line at EOF", "+")
	if s.action == "fix" {
		text.DropLast(len(h.Lines) - first)
	}
}

// mend removes white space at the end of a line, and spaces before a tab in its indent.
func mend(line string, rules diff.SpaceRules) string {
	const tabStop = "        "
	text := strings.TrimSuffix(line, "\n")
	if rules["cr-at-eol"] {
		text = strings.TrimSuffix(text, "\r")
	}
	end := line[len(text):]
	if rules["blank-at-eol"] {
		text = strings.TrimRight(text, textdiff.Space)
	}
	rest := strings.TrimLeft(text, " \t")
	indent := text[:len(text)-len(rest)]
	if tabbed := strings.LastIndexByte(indent, '\t') + 1; rules["space-before-tab"] {
		indent = strings.ReplaceAll(strings.ReplaceAll(indent[:tabbed], tabStop, "\t"), " ", "") + indent[tabbed:]
	}
	if rules["indent-with-non-tab"] {
		indent = strings.ReplaceAll(indent, tabStop, "\t")
	}
	if rules["tab-in-indent"] {
		indent = strings.ReplaceAll(indent, "\t", tabStop)
	}
	return indent + rest + end
}

// normalizer returns the form in which lines are compared when their white space may differ, or nil.
func (s *spaceCheck) normalizer(a *applier, f *patch.File) func(string) string {
	rules := rulesFor(a.r, f)
	switch {
	case a.ignores:
		// The bars keep white space at an end apart from none.
		return func(line string) string {
			return strings.Join(strings.Fields("|"+strings.TrimRight(line, "\r\n")+"|"), " ")
		}
	case s.action == "fix":
		return func(line string) string { return mend(line, rules) }
	}
	return nil
}

func (s *spaceCheck) conclude(a *applier) {
	if s.faults > mostShown && s.action != "error-all" {
		a.say("warning: squelched %s", plural.Of(s.faults-mostShown, "whitespace error"))
	}
	adds := plural.Of(s.faults, "line") + " add whitespace errors."
	if s.faults == 1 {
		adds = "1 line adds whitespace errors."
	}
	switch {
	case s.refuses():
		fail.With(fail.StatusFatal, "error: %s", adds)
	case s.fixed > 0 && a.applies:
		a.say("warning: %s applied after fixing whitespace errors.", plural.Of(s.fixed, "line"))
	case s.faults > 0:
		a.say("warning: %s", adds)
	}
}
