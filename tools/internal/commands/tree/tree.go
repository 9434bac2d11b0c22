// Package tree draws directories.
package tree

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/ignore"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
	"github.com/leash/leash/tools/internal/version"
)

type node struct {
	name, path string
	sys.Info            // of the entry itself
	mode       sys.Mode // of what it leads to
	note       string
	children   []*node
}

type walker struct {
	*cli.Call
	all, dirsOnly, follow, prune, matchDirs, fold, sum, reverse bool
	order, group                                                byte
	maxDepth, fileLimit                                         int
	wanted, ignored                                             []string
	seen                                                        map[uint64]bool
	gitignore                                                   bool
	ruleFiles                                                   []ruleFile // of the directories being read, outermost first
}

// ruleFile is the .gitignore of the directory that prefix leads into.
type ruleFile struct {
	prefix string
	ignore.Rules
}

// Main is the tree command.
func Main(c *cli.Call) {
	w := &walker{Call: c, maxDepth: math.MaxInt, seen: map[uint64]bool{}}
	p := &painter{walker: w, ascii: !sys.UTF8()}
	o := c.Options("[OPTION]... [DIRECTORY]...", "Draw each DIRECTORY, or the working directory, as a tree.")
	w.declare(o)
	p.declare(o)
	o.Unsupported("C", "H", "R", "S", "T", "X", "A", "gitfile", "info", "infofile", "fromfile", "fflinks", "nolinks", "metafirst", "device")
	names := o.Parse()
	if len(names) == 0 {
		names = []string{"."}
	}
	var roots []*node
	for _, name := range names {
		if p.fullPath {
			name = paths.TrimSlashes(name)
		}
		root := &node{name: name, path: name}
		root.Info, _ = sys.Stat(name) // reading it reports the error
		root.mode = root.Mode
		w.read(root, 0, false)
		roots = append(roots, root)
		if root.Mode == 0 {
			c.Status = 2
		}
	}
	p.paint(roots)
}

func (w *walker) declare(o *cli.Options) {
	o.Bool(&w.all, "a", "show names that start with a dot")
	o.Bool(&w.dirsOnly, "d", "show only directories")
	o.Bool(&w.follow, "l", "follow symbolic links to directories")
	o.NoEffect("x", "stay on one file system; there is only one")
	o.Value("L", "N", "go N levels down", func(v string) {
		w.maxDepth, _ = strconv.Atoi(v)
		if w.maxDepth < 1 {
			w.Fatalf("Invalid level, must be greater than 0.")
		}
	})
	o.Value("P", "PATTERN", "show only files that match; | separates patterns", func(v string) { w.wanted = append(w.wanted, strings.Split(v, "|")...) })
	o.Value("I", "PATTERN", "leave out what matches", func(v string) { w.ignored = append(w.ignored, strings.Split(v, "|")...) })
	o.Bool(&w.gitignore, "gitignore", "leave out what .gitignore files name")
	o.Bool(&w.fold, "ignore-case", "match without regard to case")
	o.Bool(&w.matchDirs, "matchdirs", "show all of a directory that matches -P")
	o.Bool(&w.prune, "prune", "leave out empty directories")
	o.Value("filelimit", "N", "do not open directories of over N entries", func(v string) { w.fileLimit = units.MustCount(w.Call, v, "invalid limit", 0) })
	cli.Assign(o, &w.order, 'v', "v", "sort numbers within names")
	cli.Assign(o, &w.order, 't', "t", "oldest first")
	cli.Assign(o, &w.order, 'c', "c", "by the last change of status")
	cli.Assign(o, &w.order, 'U', "U", "do not sort")
	o.Value("sort", "WORD", "name, version, size, mtime or ctime", func(v string) {
		w.order = "nvstc"[w.Choice("--sort", v, "name", "version", "size", "mtime", "ctime")]
	})
	o.Bool(&w.reverse, "r", "reverse the order")
	cli.Assign(o, &w.group, 'd', "dirsfirst", "directories before files")
	cli.Assign(o, &w.group, 'f', "filesfirst", "files before directories")
}

func (w *walker) matches(patterns []string, n *node) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern, dirOnly := strings.CutSuffix(pattern, "/")
		match := glob.Compile(pattern, w.fold)
		return (!dirOnly || n.mode.IsDir()) && (match(n.name) || (strings.Contains(pattern, "/") && match(n.path)))
	})
}

func (w *walker) gitIgnores(n *node) bool {
	for _, file := range slices.Backward(w.ruleFiles) {
		if v := file.Judge(n.path[len(file.prefix):], n.mode.IsDir()); v != ignore.Undecided {
			return v == ignore.Skipped
		}
	}
	return false
}

// read fills in a directory's children. Under one that matched -P, everything is wanted.
func (w *walker) read(dir *node, depth int, matched bool) {
	entries, err := sys.ReadDir(dir.path)
	w.seen[dir.Inode] = true
	if err != nil {
		dir.note = "error opening dir"
	}
	if w.gitignore {
		file := ruleFile{prefix: paths.Join(dir.path, "")}
		text, _ := sys.ReadFile(file.prefix + ".gitignore") // most directories have none
		file.AddFile(string(text), false)
		w.ruleFiles = append(w.ruleFiles, file)
		defer func() { w.ruleFiles = w.ruleFiles[:depth] }()
	}
	var children []*node
	for _, e := range entries {
		n := &node{name: e.Name, path: paths.Join(dir.path, e.Name)}
		n.Info, _ = sys.Lstat(n.path) // what cannot be examined is shown bare
		target := n.Info
		if n.Mode.IsSymlink() {
			target, _ = sys.Stat(n.path)
		}
		n.mode = target.Mode
		unwanted := (!n.mode.IsDir() && w.dirsOnly) || (!n.Mode.IsDir() && len(w.wanted) > 0 && !matched && !w.matches(w.wanted, n))
		if unwanted || (n.name[0] == '.' && !w.all) || w.matches(w.ignored, n) || w.gitIgnores(n) {
			continue
		}
		named := w.matchDirs && n.mode.IsDir() && w.matches(w.wanted, n)
		if opens := n.mode.IsDir() && (w.follow || n.Mode.IsDir()); opens && n.Mode.IsSymlink() && w.seen[target.Inode] {
			n.note = "recursive, not followed"
		} else if opens && depth+1 < w.maxDepth {
			w.seen[target.Inode] = true
			w.read(n, depth+1, matched || named)
		}
		if !w.prune || !n.mode.IsDir() || len(n.children) > 0 || named {
			children = append(children, n)
		}
	}
	if w.fileLimit > 0 && len(children) > w.fileLimit {
		dir.note, children = fmt.Sprintf("%d entries exceeds filelimit, not opening dir", len(children)), nil
	}
	for _, n := range children {
		if w.sum {
			dir.Size += n.Size
		}
	}
	sort.SliceStable(children, func(i, j int) bool { return w.before(children[i], children[j]) })
	dir.children = children
}

func (w *walker) before(a, b *node) bool {
	order := 0
	switch {
	case w.order == 'U':
		return false
	case w.group != 0 && a.mode.IsDir() != b.mode.IsDir():
		return a.mode.IsDir() == (w.group == 'd')
	case w.order == 'v':
		order = version.Compare(a.name, b.name)
	case w.order == 's':
		order = cmp.Compare(b.Size, a.Size)
	case w.order == 't':
		order = cmp.Compare(a.Mtime/1e9, b.Mtime/1e9)
	case w.order == 'c':
		order = cmp.Compare(a.Ctime/1e9, b.Ctime/1e9)
	}
	return cmp.Or(order, strings.Compare(a.name, b.name)) < 0 != w.reverse
}
