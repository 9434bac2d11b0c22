package pattern

import (
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/quote"
)

// The values of an attribute that was given none. One that is not specified is "".
const (
	Set   = "set"
	Unset = "unset"
)

// Attributes gives paths their attributes.
type Attributes struct {
	// Global and Info are the files that go before and after those of the folders.
	Global, Info string
	// Load returns the text of a folder's file.
	Load func(dir string) string

	folders map[string][]attributeRule
	info    []attributeRule
	macros  map[string][]string
	names   []string
}

type attributeRule struct {
	Rule
	settings []string
}

func (a *Attributes) parse(text, dir string) (rules []attributeRule) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		fields := strings.Fields(line)
		if glob, rest, isQuoted := quote.Cut(strings.TrimSpace(line)); isQuoted {
			fields = append([]string{glob}, strings.Fields(rest)...)
		}
		if len(fields) < 2 || fields[0] == "" || fields[0][0] == '#' || fields[0][0] == '!' {
			continue
		}
		a.noteNames(fields)
		if macro, isMacro := strings.CutPrefix(fields[0], "[attr]"); isMacro {
			a.macros[macro] = fields[1:]
		} else {
			rules = append(rules, attributeRule{newRule(fields[0], dir, false), fields[1:]})
		}
	}
	return rules
}

func (a *Attributes) noteNames(fields []string) {
	for i, field := range fields {
		name, isMacro := strings.CutPrefix(field, "[attr]")
		name, _, _ = strings.Cut(strings.TrimLeft(name, "-!"), "=")
		if (i > 0 || isMacro) && !slices.Contains(a.names, name) {
			a.names = append(a.names, name)
		}
	}
}

// Names returns the attributes in the files that were read so far, in the order in which they first came.
func (a *Attributes) Names() []string { return slices.Clone(a.names) }

// rulesOf returns the rules of a folder after those of all above it.
func (a *Attributes) rulesOf(dir string) []attributeRule {
	rules, known := a.folders[dir]
	if known {
		return rules
	}
	if dir == "" {
		a.folders, a.macros = map[string][]attributeRule{}, map[string][]string{"binary": {"-diff", "-merge", "-text"}}
		a.names = []string{"binary", "diff", "merge", "text"}
		rules, a.info = a.parse(a.Global, ""), a.parse(a.Info, "")
	} else {
		rules = a.rulesOf(Parent(dir))
	}
	rules = append(rules[:len(rules):len(rules)], a.parse(a.Load(dir), dir)...)
	a.folders[dir] = rules
	return rules
}

// Of returns the attributes of a file, or of a folder whose path ends in a slash.
func (a *Attributes) Of(path string) (values map[string]string) {
	path, isDir := strings.CutSuffix(path, "/")
	dir, name := SplitDir(path)
	inFolders := a.rulesOf(dir)
	for _, rules := range [...][]attributeRule{inFolders, a.info} {
		for i := range rules {
			if !rules[i].matches(path, name, isDir) {
				continue
			}
			if values == nil {
				values = map[string]string{}
			}
			a.apply(values, rules[i].settings, 0)
		}
	}
	return values
}

func (a *Attributes) apply(values map[string]string, settings []string, depth int) {
	const maxMacroDepth = 4
	for _, setting := range settings {
		name, value, hasValue := strings.Cut(setting, "=")
		switch {
		case strings.HasPrefix(name, "-"):
			values[name[1:]] = Unset
		case strings.HasPrefix(name, "!"):
			delete(values, name[1:])
		case hasValue:
			values[name] = value
		default:
			values[name] = Set
			if depth < maxMacroDepth {
				a.apply(values, a.macros[name], depth+1)
			}
		}
	}
}
