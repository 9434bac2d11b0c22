package grep

import (
	"errors"
	"slices"
	"strings"

	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

var errReadsOwnOutput = errors.New("input file is also the output")

// nameFilter is a list of --include and --exclude globs. The last that matches
// decides; if none does, the first decides the other way.
type nameFilter []nameRule

type nameRule struct {
	glob    string
	include bool
}

func (f *nameFilter) add(glob string, include bool) { *f = append(*f, nameRule{glob, include}) }

// admits tries each glob on the whole name, and on what follows each slash.
func (f nameFilter) admits(name string) bool {
	for _, rule := range slices.Backward(f) {
		for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
			if glob.Match(rule.glob, rest) {
				return rule.include
			}
		}
	}
	return len(f) == 0 || !f[0].include
}

func (g *grepper) searchOperand(name string, several bool) {
	if name == "-" {
		g.searchFile(sys.Stdin, g.label, several)
		return
	}
	info, err := sys.Stat(name)
	switch {
	case err != nil:
		g.fileError(name, err)
	case !info.Mode.IsDir():
		if g.files.admits(name) && (info.Mode.IsRegular() || g.devices != skip) {
			g.searchPath(name, several)
		}
	case g.directories == skip || !g.folders.admits(name):
	case g.directories == recurse:
		g.walk(name)
	default:
		g.searchPath(name, several)
	}
}

func (g *grepper) searchPath(name string, several bool) {
	f, err := sys.Open(name)
	if err != nil {
		g.fileError(name, err)
		return
	}
	g.searchFile(f, name, several)
	f.Release()
}

// walk searches a directory. "" is the current one, left out of the names.
func (g *grepper) walk(dir string) {
	prefix := ""
	if dir == "" {
		dir = "."
	} else {
		prefix = paths.Join(paths.TrimSlashes(dir), "")
	}
	if g.followLinks {
		info, _ := sys.Stat(dir) // ReadDir reports the error
		if slices.Contains(g.parents, info.Inode) {
			if !g.silent {
				g.call.Warnf("%s: warning: recursive directory loop", dir)
			}
			return
		}
		g.parents = append(g.parents, info.Inode)
		defer func() { g.parents = g.parents[:len(g.parents)-1] }()
	}
	entries, err := sys.ReadDir(dir)
	if err != nil {
		g.fileError(dir, err)
	}
	for _, entry := range entries {
		g.visit(prefix+entry.Name, entry)
	}
}

func (g *grepper) visit(name string, entry sys.Entry) {
	if entry.Type.IsSymlink() && g.followLinks {
		info, err := sys.Stat(name)
		entry.Type = info.Mode
		if err != nil {
			entry.Type = sys.TypeRegular // so that opening it reports the error
		}
	}
	switch {
	case entry.Type.IsSymlink():
	case entry.Type.IsDir():
		if g.folders.admits(entry.Name) {
			g.walk(name)
		}
	case entry.Type.IsRegular() || g.devices == read || (g.devices == readOperands && g.followLinks):
		if g.files.admits(entry.Name) {
			g.searchPath(name, true)
		}
	}
}
