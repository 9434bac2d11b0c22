package pattern

import (
	"path"
	"strings"

	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
)

// Pathspec selects paths. Without items it selects all.
type Pathspec struct {
	Items []*Item
}

// Item is one argument of a pathspec.
type Item struct {
	Original string
	Path     string // from the top of the work tree
	Excludes bool
	Used     bool // whether it has matched

	fixed    string // the part before any wildcard
	fold     bool
	wildcard func(path string) bool
}

// Place says what the arguments of a pathspec are relative to.
type Place struct {
	Root, Prefix string
	// Magic holds the words that apply to every item, such as "literal".
	Magic []string
}

// Resolve returns an argument's path from the top of the work tree. A slash at its end stays.
func (p Place) Resolve(arg string) string {
	resolved, inside := path.Join(p.Prefix, arg), true
	if path.IsAbs(arg) {
		resolved, inside = strings.CutPrefix(path.Clean(arg)+"/", strings.TrimSuffix(p.Root, "/")+"/")
		resolved = path.Clean(resolved)
	}
	if !inside || resolved == ".." || strings.HasPrefix(resolved, "../") {
		fail.Fatalf("%s: '%s' is outside repository at '%s'", arg, arg, p.Root)
	}
	if resolved == "." || resolved == "" {
		return ""
	}
	if last := path.Base(arg); strings.HasSuffix(arg, "/") || last == "." || last == ".." {
		resolved += "/"
	}
	return resolved
}

// Parse reads the arguments of a pathspec.
func (p Place) Parse(args []string) Pathspec {
	var spec Pathspec
	includes := false
	for _, arg := range args {
		item := p.parseItem(arg)
		spec.Items, includes = append(spec.Items, item), includes || !item.Excludes
	}
	if len(args) > 0 && !includes {
		spec.Items = append(spec.Items, &Item{Original: ".", Path: p.Prefix, fixed: p.Prefix, Used: true})
	}
	return spec
}

// Literal selects paths from the top of the work tree, and what is below them.
func Literal(paths ...string) (spec Pathspec) {
	for _, name := range paths {
		spec.Items = append(spec.Items, &Item{Original: name, Path: name, fixed: name})
	}
	return spec
}

func (p Place) cutMagic(arg string) (magic map[string]bool, rest string) {
	magic = map[string]bool{}
	for _, word := range p.Magic {
		magic[word] = true
	}
	if magic["literal"] || !strings.HasPrefix(arg, ":") {
		return magic, arg
	}
	if long, isLong := strings.CutPrefix(arg, ":("); isLong {
		words, rest, _ := strings.Cut(long, ")")
		for word := range strings.SplitSeq(words, ",") {
			if !strings.Contains(" top literal icase glob exclude ", " "+word+" ") {
				fail.Fatalf("Invalid or unsupported pathspec magic '%s' in '%s'", word, arg)
			}
			magic[word] = true
		}
		return magic, rest
	}
	rest = strings.TrimLeft(arg[1:], "/!^")
	signs := arg[:len(arg)-len(rest)]
	magic["top"], magic["exclude"] = strings.Contains(signs, "/"), strings.ContainsAny(signs, "!^")
	return magic, strings.TrimPrefix(rest, ":")
}

func (p Place) parseItem(arg string) *Item {
	if arg == "" {
		fail.Fatalf("empty string is not a valid pathspec. please use . instead if you meant to match all paths")
	}
	magic, rest := p.cutMagic(arg)
	if magic["top"] {
		p.Prefix = ""
	}
	item := &Item{Original: arg, Path: p.Resolve(rest), Excludes: magic["exclude"], fold: magic["icase"]}
	item.fixed = item.Path
	if magic["literal"] || !strings.ContainsAny(rest, wildcardCharacters) {
		return item
	}
	if at := strings.IndexAny(item.Path, wildcardCharacters); at >= 0 {
		item.fixed = item.Path[:at]
		item.wildcard = glob.Parse(item.Path, glob.Options{Fold: item.fold, Bytes: true}, nil).Match
		if magic["glob"] {
			item.wildcard = NewWildcard(item.Path, item.fold).Match
		}
	}
	return item
}

// HasWildcard reports whether the item is more than a path.
func (item *Item) HasWildcard() bool { return item.wildcard != nil }

func (item *Item) begins(text, prefix string) bool {
	if item.fold {
		return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
	}
	return strings.HasPrefix(text, prefix)
}

// Matches reports whether the item names a path or a folder above it.
func (item *Item) Matches(name string) bool {
	if n := len(item.Path); item.begins(name, item.Path) {
		if n == 0 || n == len(name) || item.Path[n-1] == '/' || name[n] == '/' {
			return true
		}
	}
	return item.wildcard != nil && item.begins(name, item.fixed) && item.wildcard(name)
}

// Clone returns the same pathspec, whose items are marked as used apart from these.
func (s Pathspec) Clone() (clone Pathspec) {
	for _, item := range s.Items {
		clone.Items = append(clone.Items, new(*item))
	}
	return clone
}

// IsEmpty reports whether the pathspec has no items.
func (s Pathspec) IsEmpty() bool { return len(s.Items) == 0 }

// Matches reports whether a path is selected, and marks the items that match it. A folder's path ends in a slash.
func (s Pathspec) Matches(name string) bool {
	included, excluded := len(s.Items) == 0, false
	for _, item := range s.Items {
		if item.Matches(name) {
			item.Used = true
			included, excluded = included || !item.Excludes, excluded || item.Excludes
		}
	}
	return included && !excluded
}

// Enters reports whether anything below a folder, whose path ends in a slash, may be selected.
func (s Pathspec) Enters(dir string) bool {
	for _, item := range s.Items {
		if item.Excludes {
			continue
		}
		if item.begins(item.fixed, dir) || item.Matches(dir) || (item.wildcard != nil && item.begins(dir, item.fixed)) {
			return true
		}
	}
	return len(s.Items) == 0
}

// Unused returns the items that have matched nothing.
func (s Pathspec) Unused() (unused []*Item) {
	for _, item := range s.Items {
		if !item.Used && !item.Excludes {
			unused = append(unused, item)
		}
	}
	return unused
}
