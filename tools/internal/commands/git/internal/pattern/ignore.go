package pattern

import (
	"slices"
	"strings"
)

// IgnoreRule is a line of an ignore file.
type IgnoreRule struct {
	Rule
	Source string
	Line   int
	Text   string
	Keeps  bool // it begins with !
}

// ParseIgnore reads an ignore file that rules over a folder.
func ParseIgnore(text, source, dir string, fold bool) (rules []IgnoreRule) {
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		line = strings.TrimSuffix(line, "\r")
		trimmed := strings.TrimRight(line, " ")
		if strings.HasSuffix(trimmed, `\`) && trimmed != line {
			trimmed += " "
		}
		if glob, keeps := strings.CutPrefix(trimmed, "!"); glob != "" && line[0] != '#' {
			rules = append(rules, IgnoreRule{newRule(glob, dir, fold), source, i + 1, trimmed, keeps})
		}
	}
	return rules
}

// Ignorer decides which paths are ignored.
type Ignorer struct {
	// First and Last are the rules that go before and after those of the folders. In each, later ones win.
	First, Last []IgnoreRule
	// Load, unless nil, returns the rules of a folder.
	Load func(dir string) []IgnoreRule

	folders map[string]*ignoreFolder
}

type ignoreFolder struct {
	rules   []IgnoreRule
	parent  *ignoreFolder
	ignored *IgnoreRule // the rule that ignores it or a folder above
}

func (g *Ignorer) folder(dir string) *ignoreFolder {
	if known := g.folders[dir]; known != nil {
		return known
	}
	f := &ignoreFolder{}
	if dir != "" {
		f.parent = g.folder(Parent(dir))
		if rule := g.Decider(dir[:len(dir)-1], true); rule != nil && !rule.Keeps {
			f.ignored = rule
		}
	}
	if f.ignored == nil && g.Load != nil {
		f.rules = g.Load(dir)
	}
	if g.folders == nil {
		g.folders = map[string]*ignoreFolder{}
	}
	g.folders[dir] = f
	return f
}

// Decider returns the rule that decides on a path, or nil.
func (g *Ignorer) Decider(path string, isDir bool) *IgnoreRule {
	dir, name := SplitDir(path)
	last := func(rules []IgnoreRule) *IgnoreRule {
		for i := range slices.Backward(rules) {
			if rules[i].matches(path, name, isDir) {
				return &rules[i]
			}
		}
		return nil
	}
	f := g.folder(dir)
	rule := f.ignored
	if rule == nil {
		rule = last(g.First)
	}
	for ; rule == nil && f != nil; f = f.parent {
		rule = last(f.rules)
	}
	if rule == nil {
		rule = last(g.Last)
	}
	return rule
}

// Ignores reports whether a path, or a folder above it, is ignored.
func (g *Ignorer) Ignores(path string, isDir bool) bool {
	rule := g.Decider(path, isDir)
	return rule != nil && !rule.Keeps
}
