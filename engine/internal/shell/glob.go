package shell

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/vfs"
)

// A globber expands one pattern, a path component at a time.
type globber struct {
	sh      *shell
	dotglob bool
	links   bool // ** matches links to folders, as it does unless it starts the pattern
}

// appendGlob appends the paths that source matches, or else text.
func (sh *shell) appendGlob(fields []string, source, text string) []string {
	if !sh.isWild(source) {
		return append(fields, text)
	}
	paths := sh.glob(source)
	switch {
	case len(paths) > 0:
		return append(fields, paths...)
	case sh.opts[optFailGlob]:
		sh.abortf("no match: %s", text)
	case sh.opts[optNullGlob]:
		return fields
	}
	return append(fields, text)
}

func (sh *shell) isWild(source string) bool {
	bracket := false
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\':
			i++
		case c == '*' || c == '?' || c == ']' && bracket:
			return true
		case c == '[' || c == '/':
			bracket = c == '['
		case sh.opts[optExtGlob] && strings.IndexByte("+@!", c) >= 0 && strings.HasPrefix(source[i+1:], "("):
			return true
		}
	}
	return false
}

func (sh *shell) glob(source string) []string {
	ignore := sh.value("GLOBIGNORE")
	g := globber{sh: sh, dotglob: sh.opts[optDotGlob]}
	sh.hold(strings.Count(source, "/") * fieldBytes)
	components := strings.Split(source, "/")
	paths, wild := []string{""}, false
	for i, component := range components {
		last := i == len(components)-1
		if component == "**" && !last && components[i+1] == "**" && sh.opts[optGlobStar] || component == "" && wild && !last {
			continue
		}
		var next []string
		for _, dir := range paths {
			g.links = i > 0 || last || components[1] == ""
			next = g.step(next, dir, component, last, wild)
		}
		paths, wild = next, wild || sh.isWild(component)
	}
	if ignore != "" {
		paths = slices.DeleteFunc(paths, func(path string) bool { return sh.isIgnored(path, ignore) })
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (g globber) add(paths []string, path string, last bool) []string {
	g.sh.hold(len(path) + fieldBytes)
	if !last {
		path += "/"
	}
	return append(paths, path)
}

// step appends what component matches in dir, which is empty or ends in a slash.
func (g globber) step(paths []string, dir, component string, last, afterWild bool) []string {
	sh := g.sh
	if component == "**" && sh.opts[optGlobStar] {
		if info, err := sh.proc.Stat(dir + "."); err != nil || !info.Mode.IsDir() {
			return paths
		}
		if last && afterWild {
			paths = append(paths, strings.TrimSuffix(dir, "/"))
		} else if !last || dir != "" {
			paths = append(paths, dir)
		}
		return g.descend(paths, dir, last)
	}
	pat := sh.pattern(component, sh.opts[optExtGlob], sh.opts[optNoCaseGlob])
	if name, ok := pat.Literal(); ok {
		if last {
			if _, err := sh.proc.Lstat(dir + name); err != nil {
				return paths
			}
		}
		return g.add(paths, dir+name, last)
	}
	entries := g.entries(dir)
	if pat.StartsWithDot() && !sh.opts[optGlobSkipDots] && entries != nil {
		entries = append(entries, vfs.Entry{Name: ".", Type: fs.ModeDir}, vfs.Entry{Name: "..", Type: fs.ModeDir})
	}
	hidden := g.dotglob || pat.StartsWithDot()
	for _, entry := range entries {
		if (hidden || entry.Name[0] != '.') && pat.Match(entry.Name) && (last || g.isDirectory(dir, entry)) {
			paths = g.add(paths, dir+entry.Name, last)
		}
	}
	return paths
}

func (g globber) entries(dir string) []vfs.Entry {
	g.sh.poll()
	// A folder that cannot be read has no matches.
	entries, _ := g.sh.proc.ReadDir(dir + ".")
	return slices.Clip(entries)
}

func (g globber) isDirectory(dir string, entry vfs.Entry) bool {
	if entry.Type&fs.ModeSymlink != 0 {
		info, err := g.sh.proc.Stat(dir + entry.Name)
		return err == nil && info.Mode.IsDir()
	}
	return entry.Type.IsDir()
}

// descend appends all that lies under dir, for **. It enters no symbolic link.
func (g globber) descend(paths []string, dir string, last bool) []string {
	for pending := []string{dir}; len(pending) > 0; {
		dir, pending = pending[len(pending)-1], pending[:len(pending)-1]
		for _, entry := range g.entries(dir) {
			if entry.Name[0] == '.' && !g.dotglob {
				continue
			}
			if last || entry.Type.IsDir() || g.links && g.isDirectory(dir, entry) {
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
func (sh *shell) isIgnored(path, ignore string) bool {
	names := strings.Split(path, "/")
	if name := names[len(names)-1]; name == "." || name == ".." {
		return true
	}
	for _, source := range glob.SplitList(ignore) {
		components, names := strings.Split(source, "/"), names
		if strings.HasSuffix(source, "*") {
			names = names[:min(len(names), len(components))]
		}
		if slices.EqualFunc(components, names, func(component, name string) bool {
			return sh.pattern(component, sh.opts[optExtGlob], sh.opts[optNoCaseGlob]).Match(name)
		}) {
			return true
		}
	}
	return false
}
