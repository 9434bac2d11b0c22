package vfs

import (
	"fmt"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// Globs selects paths, and with a folder all that it holds. A glob matches at
// any depth, unless it starts with "/": then it is a path in the overlay or
// from the mount's root. "**" spans folders. "!glob" takes away, and the last
// match decides. Case and Unicode form are ignored, as some hosts ignore them.
type Globs []string

type rule struct {
	glob string
	// Every name that it matches has a last component with this start and this end, which rules out most cheaply.
	start, end        string
	negated, anchored bool
}

type ruleSets [][]rule

func compileRules(lists []Globs) (ruleSets, error) {
	var sets ruleSets
	for _, list := range lists {
		var rules []rule
		for _, text := range list {
			glob, negated := strings.CutPrefix(text, "!")
			if glob == "" || !doublestar.ValidatePattern(glob) {
				return nil, fmt.Errorf("%q is not a valid glob", text)
			}
			glob = foldCase(path.Clean(glob))
			r := rule{glob: glob, negated: negated, anchored: path.IsAbs(glob)}
			// With brackets the last slash may be inside them.
			if last := path.Base(glob); !strings.ContainsAny(glob, `{[\`) {
				r.start, r.end = last[:strings.IndexAny(last+"*", "*?")], last[strings.LastIndexAny(last, "*?")+1:]
			}
			if !r.anchored {
				r.glob = "/**/" + glob
			}
			rules = append(rules, r)
		}
		sets = append(sets, rules)
	}
	return sets, nil
}

func isASCII(name string) bool {
	var seen byte
	for i := range len(name) {
		seen |= name[i]
	}
	return seen < utf8.RuneSelf
}

// foldCase maps the spellings that a host may take for one name to the same string.
func foldCase(name string) string {
	if isASCII(name) {
		return strings.ToLower(name)
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, name))
}

// matches takes a folded path, and that path from the mount's root.
func (r *rule) matches(name, fromRoot, base string) bool {
	return r.mayMatch(base) &&
		(doublestar.MatchUnvalidated(r.glob, name) || (r.anchored && doublestar.MatchUnvalidated(r.glob, fromRoot)))
}

// mayMatch takes the last component of a folded path. It compares single bytes first, since a walk asks it for every name and rule.
func (r *rule) mayMatch(base string) bool {
	switch {
	case len(base) < max(len(r.start), len(r.end)):
		return false
	case r.start != "" && base[0] != r.start[0]:
		return false
	case r.end != "" && base[len(base)-1] != r.end[len(r.end)-1]:
		return false
	}
	return strings.HasPrefix(base, r.start) && strings.HasSuffix(base, r.end)
}

// match reports whether the path itself is selected, without regard to its folders.
func (sets ruleSets) match(name, target string) bool {
	base := name[strings.LastIndexByte(name, '/')+1:]
	if isASCII(base) && !sets.maySelect(foldCase(base)) {
		return false
	}
	return sets.decide(name, target, false)
}

// maySelect rules out most names without folding their whole path.
func (sets ruleSets) maySelect(base string) bool {
	for _, rules := range sets {
		for i := range rules {
			if !rules[i].negated && rules[i].mayMatch(base) {
				return true
			}
		}
	}
	return false
}

// covers reports whether the path or a folder above it, within the mount, is selected.
func (sets ruleSets) covers(name, target string) bool {
	return sets.decide(name, target, true)
}

func (sets ruleSets) decide(name, target string, inherit bool) bool {
	if len(sets) == 0 {
		return false
	}
	name, target = foldCase(name), foldCase(target)
	base := path.Base(name)
	for _, rules := range sets {
		selected := false
		for i := range rules {
			r := &rules[i]
			if selected != r.negated {
				continue
			}
			found := r.matches(name, name[len(target):], base)
			for dir := name; inherit && !found && len(dir) > len(target); dir = path.Dir(dir) {
				found = r.matches(dir, dir[len(target):], path.Base(dir))
			}
			selected = selected != found
		}
		if selected {
			return true
		}
	}
	return false
}

// leadsTo reports whether a rule selects something below a folder of this name,
// as .github/workflows does for .github. A link there would supply that content.
func (sets ruleSets) leadsTo(name string) bool {
	base := path.Base(foldCase(name))
	for _, rules := range sets {
		for _, r := range rules {
			for part := range strings.SplitSeq(path.Dir(r.glob), "/") {
				if !r.negated && part != "**" && doublestar.MatchUnvalidated(part, base) {
					return true
				}
			}
		}
	}
	return false
}
