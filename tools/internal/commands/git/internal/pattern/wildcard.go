// Package pattern matches paths as git does: in pathspecs, ignore files and attribute files.
package pattern

import (
	"strings"

	"github.com/leash/leash/internal/glob"
)

const wildcardCharacters = `*?[\`

// Wildcard is a pattern for paths in which only ** matches a slash.
type Wildcard struct {
	parts  []*glob.Pattern // one for each name; nil for **
	suffix string          // what a match must end with, which spares most paths the rest
	source string
	fold   bool
}

// NewWildcard reads a pattern. It is compiled when it is first needed, since most in an ignore file never are.
func NewWildcard(source string, fold bool) *Wildcard {
	w := &Wildcard{source: source, fold: fold}
	if !fold {
		w.suffix = source[strings.LastIndexAny(source, `*?]\/`)+1:]
	}
	return w
}

// Match reports whether the pattern matches all of a path.
func (w *Wildcard) Match(path string) bool {
	if !strings.HasSuffix(path, w.suffix) {
		return false
	}
	if w.parts == nil {
		w.compile()
	}
	if len(w.parts) == 1 && w.parts[0] != nil {
		return !strings.Contains(path, "/") && w.parts[0].Match(path)
	}
	return matchParts(w.parts, strings.Split(path, "/"))
}

func (w *Wildcard) compile() {
	source := w.source
	if source == "**" || strings.HasSuffix(source, "/**") {
		source += "/*" // what is inside, and not the folder itself
	}
	for part := range strings.SplitSeq(source, "/") {
		var compiled *glob.Pattern
		if part != "**" {
			compiled = glob.Parse(part, glob.Options{Fold: w.fold, Bytes: true}, nil)
		}
		w.parts = append(w.parts, compiled)
	}
}

// matchParts goes back only to the last **, which keeps its time quadratic.
func matchParts(parts []*glob.Pattern, names []string) bool {
	part, name, lastStar, afterStar := 0, 0, -1, 0
	for name < len(names) {
		switch {
		case part < len(parts) && parts[part] == nil:
			lastStar, afterStar = part, name
			part++
		case part < len(parts) && parts[part].Match(names[name]):
			part, name = part+1, name+1
		case lastStar >= 0:
			afterStar++
			part, name = lastStar+1, afterStar
		default:
			return false
		}
	}
	return part == len(parts)
}

// Rule is a pattern as a line of an ignore or attribute file has it.
type Rule struct {
	wildcard           *Wildcard
	dir                string // where its file is: "" or a path that ends in a slash
	anchored, dirsOnly bool
}

func newRule(text, dir string, fold bool) Rule {
	text, dirsOnly := strings.CutSuffix(text, "/")
	return Rule{NewWildcard(strings.TrimPrefix(text, "/"), fold), dir, strings.Contains(text, "/"), dirsOnly}
}

// matches takes a path from the top of the work tree, and its last name.
func (r *Rule) matches(path, name string, isDir bool) bool {
	if r.dirsOnly && !isDir {
		return false
	}
	if r.anchored {
		return r.wildcard.Match(path[len(r.dir):])
	}
	return r.wildcard.Match(name)
}

// SplitDir cuts a path after its last slash.
func SplitDir(path string) (dir, name string) {
	end := strings.LastIndexByte(path, '/') + 1
	return path[:end], path[end:]
}

// Parent returns the folder above one that ends in a slash.
func Parent(dir string) string {
	parent, _ := SplitDir(dir[:len(dir)-1])
	return parent
}
