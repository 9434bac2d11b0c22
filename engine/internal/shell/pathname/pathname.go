// Package pathname finds the files that a pattern matches, as bash's pathname expansion does.
package pathname

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/ledger"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/vfs"
)

// A Globber expands patterns, a path component at a time.
type Globber struct {
	Process *proc.Process
	Memory  *ledger.Ledger
	Options *option.Set
	// Compile reads one component of a pattern.
	Compile func(source string, extended, fold bool) *glob.Pattern
	// Ignore is the value of GLOBIGNORE.
	Ignore string

	links bool // ** matches links to folders, as it does unless it starts the pattern
}

func (g *Globber) pattern(component string) *glob.Pattern {
	return g.Compile(component, g.Options[option.ExtGlob], g.Options[option.NoCaseGlob])
}

// List returns the names in a folder, hidden ones too, each after a prefix.
func (g *Globber) List(dir, prefix string, onlyDirectories bool) (names []string) {
	for _, entry := range g.entries(dir) {
		if !onlyDirectories || g.isDirectory(dir, entry) {
			names = g.add(names, prefix+entry.Name, true)
		}
	}
	return names
}

// IsWild reports whether a pattern has a wildcard, and so is to be expanded.
func IsWild(source string, extended bool) bool {
	bracket := false
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\':
			i++
		case c == '*' || c == '?' || (c == ']' && bracket):
			return true
		case c == '[' || c == '/':
			bracket = c == '['
		case extended && strings.IndexByte("+@!", c) >= 0 && strings.HasPrefix(source[i+1:], "("):
			return true
		}
	}
	return false
}

// Expand returns the paths that a pattern matches, in order.
func (g *Globber) Expand(source string) []string {
	g.Memory.Hold(strings.Count(source, "/") * ledger.FieldBytes)
	components := strings.Split(source, "/")
	paths, wild := []string{""}, false
	for i, component := range components {
		last := i == len(components)-1
		repeatedStars := component == "**" && !last && components[i+1] == "**" && g.Options[option.GlobStar]
		repeatedSlash := component == "" && wild && !last
		if repeatedStars || repeatedSlash {
			continue
		}
		var next []string
		for _, dir := range paths {
			g.links = i > 0 || last || components[1] == ""
			next = g.step(next, dir, component, last, wild)
		}
		paths, wild = next, wild || IsWild(component, g.Options[option.ExtGlob])
	}
	if g.Ignore != "" {
		paths = slices.DeleteFunc(paths, g.isIgnored)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (g *Globber) add(paths []string, path string, last bool) []string {
	g.Memory.Hold(len(path) + ledger.FieldBytes)
	if !last {
		path += "/"
	}
	return append(paths, path)
}

// step appends what component matches in dir, which is empty or ends in a slash.
func (g *Globber) step(paths []string, dir, component string, last, afterWild bool) []string {
	if component == "**" && g.Options[option.GlobStar] {
		if info, err := g.Process.Stat(dir + "."); err != nil || !info.Mode.IsDir() {
			return paths
		}
		if last && afterWild {
			paths = append(paths, strings.TrimSuffix(dir, "/"))
		} else if !last || dir != "" {
			paths = append(paths, dir)
		}
		return g.descend(paths, dir, last)
	}
	pat := g.pattern(component)
	if name, ok := pat.Literal(); ok {
		if last {
			if _, err := g.Process.Lstat(dir + name); err != nil {
				return paths
			}
		}
		return g.add(paths, dir+name, last)
	}
	entries := g.entries(dir)
	if pat.StartsWithDot() && !g.Options[option.GlobSkipDots] && entries != nil {
		entries = append(entries, vfs.Entry{Name: ".", Type: fs.ModeDir}, vfs.Entry{Name: "..", Type: fs.ModeDir})
	}
	hidden := g.Options[option.DotGlob] || pat.StartsWithDot()
	for _, entry := range entries {
		if (hidden || entry.Name[0] != '.') && pat.Match(entry.Name) && (last || g.isDirectory(dir, entry)) {
			paths = g.add(paths, dir+entry.Name, last)
		}
	}
	return paths
}

func (g *Globber) entries(dir string) []vfs.Entry {
	g.Memory.Poll()
	// A folder that cannot be read has no matches.
	entries, _ := g.Process.ReadDir(dir + ".")
	return slices.Clip(entries)
}

func (g *Globber) isDirectory(dir string, entry vfs.Entry) bool {
	if entry.Type&fs.ModeSymlink != 0 {
		info, err := g.Process.Stat(dir + entry.Name)
		return err == nil && info.Mode.IsDir()
	}
	return entry.Type.IsDir()
}

// descend appends all that lies under dir, for **. It enters no symbolic link.
func (g *Globber) descend(paths []string, dir string, last bool) []string {
	for pending := []string{dir}; len(pending) > 0; {
		dir, pending = pending[len(pending)-1], pending[:len(pending)-1]
		for _, entry := range g.entries(dir) {
			if entry.Name[0] == '.' && !g.Options[option.DotGlob] {
				continue
			}
			if last || entry.Type.IsDir() || (g.links && g.isDirectory(dir, entry)) {
				paths = g.add(paths, dir+entry.Name, last)
			}
			if entry.Type.IsDir() {
				pending = append(pending, dir+entry.Name+"/")
			}
		}
	}
	return paths
}

// isIgnored applies GLOBIGNORE, in whose patterns only a final * matches a slash.
func (g *Globber) isIgnored(path string) bool {
	names := strings.Split(path, "/")
	if name := names[len(names)-1]; name == "." || name == ".." {
		return true
	}
	for _, source := range glob.SplitList(g.Ignore) {
		components, names := strings.Split(source, "/"), names
		if strings.HasSuffix(source, "*") {
			names = names[:min(len(names), len(components))]
		}
		if slices.EqualFunc(components, names, func(component, name string) bool {
			return g.pattern(component).Match(name)
		}) {
			return true
		}
	}
	return false
}
