package diff

import (
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// SpaceRules says which uses of white space are faults, by the names of core.whitespace.
type SpaceRules map[string]bool

// SpaceRulesFor returns the rules for a file.
func SpaceRulesFor(r *repo.Repo, path string) SpaceRules {
	list := r.Attributes(path)["whitespace"]
	switch list {
	case pattern.Unset:
		return nil
	case pattern.Set:
		list = "indent-with-non-tab"
	case "":
		list = r.Config.Get("core.whitespace")
	}
	rules := SpaceRules{"blank-at-eol": true, "blank-at-eof": true, "space-before-tab": true}
	for word := range strings.SplitSeq(list, ",") {
		name, off := strings.CutPrefix(strings.TrimSpace(word), "-")
		rules[name] = !off
		if name == "trailing-space" {
			rules["blank-at-eol"], rules["blank-at-eof"] = !off, !off
		}
	}
	return rules
}

// Faults names what is wrong with a line, or returns "".
func (rules SpaceRules) Faults(line string) string {
	const tabStop = "        "
	line = strings.TrimSuffix(line, "\n")
	if rules["cr-at-eol"] {
		line = strings.TrimSuffix(line, "\r")
	}
	var faults []string
	check := func(rule string, broken bool, text string) {
		if rules[rule] && broken {
			faults = append(faults, text)
		}
	}
	trimmed := strings.TrimRight(line, textdiff.Space)
	indent := trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, " \t"))]
	check("blank-at-eol", trimmed != line, "trailing whitespace")
	check("space-before-tab", strings.Contains(indent, " \t"), "space before tab in indent")
	check("indent-with-non-tab", strings.HasSuffix(indent, tabStop), "indent with spaces")
	check("tab-in-indent", strings.Contains(indent, "\t"), "tab in indent")
	return strings.Join(faults, ", ")
}

func isConflictMarker(line string) bool {
	const size = 7
	return len(line) > size && strings.Contains("<=>|", line[:1]) && strings.Count(line[:size], line[:1]) == size && textdiff.IsBlank(line[size:size+1])
}

func blanksAtEnd(text []string) (count int) {
	for _, line := range slices.Backward(text) {
		if !textdiff.IsBlank(line) {
			break
		}
		count++
	}
	return count
}

func (o *Options) checkSpace(p *Pair) {
	o.RefuseColor("--check")
	if p.Status == Unmerged || p.withheld(o.Repo) {
		return
	}
	after := p.New.Content(o.Repo)
	if IsBinary(o.Repo, p.New.Path, after) {
		return
	}
	rules := SpaceRulesFor(o.Repo, p.New.Path)
	old, current := textdiff.Split(p.Old.Content(o.Repo)), textdiff.Split(after)
	report := func(line int, text string) {
		o.Out.Printf("%s:%d: %s\n", o.name(&p.New), line+1, text)
		o.BadSpace = true
	}
	for _, e := range textdiff.Compare(old, current, textdiff.Options{NoIndentHeuristic: true}) {
		for i := e.New; i < e.NewEnd; i++ {
			if isConflictMarker(current[i]) {
				report(i, "leftover conflict marker")
			}
			if faults := rules.Faults(current[i]); faults != "" {
				report(i, faults+".\n+"+strings.TrimSuffix(current[i], "\n"))
			}
		}
	}
	if blanks := blanksAtEnd(current); rules["blank-at-eof"] && blanks > blanksAtEnd(old) {
		report(len(current)-blanks, "new blank line at EOF.")
	}
}
