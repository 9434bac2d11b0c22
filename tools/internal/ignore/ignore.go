// Package ignore matches paths against rules in the syntax of .gitignore.
package ignore

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/leash/leash/tools/internal/cli"
)

// Verdict is what rules say of a path.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota
	Skipped
	Kept
)

// rule is a line of an ignore file, a -g or a glob of a file type.
type rule struct {
	glob     string
	verdict  Verdict
	anchored bool // it matches the path from its own directory, not just the name
	dirsOnly bool
	fold     bool
	suffix   string // what a name must end with, to spare most a full match
}

// Rules is a list of rules, of which the last that matches decides.
type Rules struct {
	rules     []rule
	keepsSome bool
}

// add reads a rule in the syntax of .gitignore, and reports whether it is valid.
func (s *Rules) add(glob string, keep, fold bool) bool {
	r := rule{verdict: Skipped, fold: fold}
	if keep {
		r.verdict, s.keepsSome = Kept, true
	}
	if fold {
		glob = strings.ToLower(glob)
	}
	glob, r.dirsOnly = strings.CutSuffix(glob, "/")
	r.anchored, r.glob = strings.Contains(glob, "/"), strings.TrimPrefix(glob, "/")
	r.suffix = r.glob[strings.LastIndexAny(r.glob, `*?]}\/`)+1:]
	if strings.HasSuffix(r.glob, "/**") {
		r.glob += "/*" // what is inside, and not the directory itself
	}
	valid := doublestar.ValidatePattern(r.glob)
	if valid {
		s.rules = append(s.rules, r)
	}
	return valid
}

// MustAdd adds a rule, and ends the command if it is no valid glob.
func (s *Rules) MustAdd(c *cli.Call, glob string, keep, fold bool) {
	if !s.add(glob, keep, fold) {
		c.Fatalf("error parsing glob '%s': unclosed character class or alternation", glob)
	}
}

// AddFile reads an ignore file. As in git, a line that is no valid glob matches nothing.
func (s *Rules) AddFile(text string, fold bool) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		if !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " \t")
		}
		if glob, keep := strings.CutPrefix(line, "!"); glob != "" && line[0] != '#' {
			s.add(glob, keep, fold)
		}
	}
}

// Judge decides on a path that is relative to the rules' directory.
func (s *Rules) Judge(path string, isDir bool) Verdict {
	if len(s.rules) == 0 {
		return Undecided
	}
	name := path[strings.LastIndexByte(path, '/')+1:]
	for _, r := range slices.Backward(s.rules) {
		subject := name
		if r.anchored {
			subject = path
		}
		if r.fold {
			subject = strings.ToLower(subject)
		}
		if (isDir || !r.dirsOnly) && strings.HasSuffix(subject, r.suffix) && doublestar.MatchUnvalidated(r.glob, subject) {
			return r.verdict
		}
	}
	return Undecided
}

// Filter is Judge for -g and -t, where asking for some files skips the rest.
func (s *Rules) Filter(path string, isDir bool) Verdict {
	v := s.Judge(path, isDir)
	if v == Undecided && s.keepsSome && !isDir {
		return Skipped
	}
	return v
}

// Empty reports whether there are no rules.
func (s *Rules) Empty() bool { return len(s.rules) == 0 }
