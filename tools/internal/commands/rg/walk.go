package rg

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/ignore"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// ruleKind is a source of ignore rules. Each overrides those after it.
type ruleKind uint8

const (
	rgIgnore ruleKind = iota
	dotIgnore
	gitIgnore
	gitExclude
	gitGlobal
	givenIgnore
	ruleKinds
)

var (
	ruleFiles = [...]string{rgIgnore: ".rgignore", dotIgnore: ".ignore", gitIgnore: ".gitignore", gitExclude: ".git/info/exclude"}
	errLoop   = errors.New("file system loop found: the link points to an ancestor")
)

// folder is a directory being walked, or one above it.
type folder struct {
	parent       *folder
	prefix       string // its absolute name, with a final slash
	rules        [len(ruleFiles)]ignore.Rules
	isRepository bool
	inRepository bool
}

// walker finds the files to search.
type walker struct {
	*settings
	failed func(name string, err error)
	found  func(target)

	overrides, typeRules, global, given ignore.Rules
	workDir                             string
	ancestors                           []uint64 // under -L
}

func newWalker(c *cli.Call, s *settings, failed func(string, error), found func(target)) *walker {
	w := &walker{settings: s, failed: failed, found: found, typeRules: s.types.rules(c), workDir: paths.Join(sys.Getwd(), "")}
	for _, o := range s.globs {
		glob, negated := strings.CutPrefix(o.glob, "!")
		w.overrides.MustAdd(c, glob, !negated, o.fold || s.globsFold)
	}
	if !s.skipRules[gitGlobal] {
		text, _ := sys.ReadFile(cmp.Or(sys.Getenv("XDG_CONFIG_HOME"), sys.Getenv("HOME")+"/.config") + "/git/ignore") // it seldom exists
		w.global.AddFile(string(text), s.ignoreFold)
	}
	for _, name := range s.ignoreFiles {
		if text, err := sys.ReadFile(name); err != nil {
			c.Warnf("%s: %v", name, err)
		} else if !s.skipRules[givenIgnore] {
			w.given.AddFile(string(text), s.ignoreFold)
		}
	}
	return w
}

func (w *walker) operand(name string) {
	if name == "-" {
		w.found(target{name, true})
	} else if info, err := sys.Stat(name); err != nil {
		w.failed(name, err)
	} else if info.Mode.IsDir() {
		w.walkRoot(name)
	} else {
		w.found(target{name, true})
	}
}

// walkRoot walks a directory, where "" is the current one, under the rules of those above it.
func (w *walker) walkRoot(name string) {
	absolute, err := paths.Resolve(cmp.Or(name, "."), paths.All, true)
	if err != nil {
		w.failed(name, err)
		return
	}
	var parent *folder
	for i := 0; i < len(absolute)-1; i++ {
		if absolute[i] != '/' {
			continue
		}
		parent = w.enter(parent, absolute[:i+1], func(name string) bool {
			_, err := sys.Lstat(absolute[:i+1] + name)
			return err == nil
		})
		if w.skipParents {
			parent.rules = [len(ruleFiles)]ignore.Rules{}
		}
	}
	w.walk(parent, name, paths.Join(absolute, ""), 1)
}

// enter reads a directory's ignore files. has says whether it holds a name.
func (w *walker) enter(parent *folder, prefix string, has func(name string) bool) *folder {
	f := &folder{parent: parent, prefix: prefix, isRepository: has(".git") || has(".jj")}
	f.inRepository = f.isRepository || w.outsideGit || (parent != nil && parent.inRepository)
	for kind, name := range ruleFiles {
		if first, _, _ := strings.Cut(name, "/"); !w.skipRules[kind] && has(first) {
			text, _ := sys.ReadFile(prefix + name) // what cannot be read ignores nothing
			f.rules[kind].AddFile(string(text), w.ignoreFold)
		}
	}
	return f
}

func (w *walker) walk(parent *folder, name, absolute string, depth int) {
	if depth > w.maxDepth {
		return
	}
	if w.follow {
		info, _ := sys.Stat(absolute) // ReadDir reports the error
		if slices.Contains(w.ancestors, info.Inode) {
			w.failed(name, errLoop)
			return
		}
		w.ancestors = append(w.ancestors, info.Inode)
		defer func() { w.ancestors = w.ancestors[:len(w.ancestors)-1] }()
	}
	entries, err := sys.ReadDir(absolute)
	if err != nil {
		w.failed(name, err)
	}
	f := w.enter(parent, absolute, func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e sys.Entry, name string) int { return strings.Compare(e.Name, name) })
		return found
	})
	if name != "" {
		name = paths.Join(name, "")
	}
	for _, entry := range entries {
		w.visit(f, name+entry.Name, entry, depth)
	}
}

func (w *walker) visit(f *folder, name string, entry sys.Entry, depth int) {
	var info sys.Info
	if (entry.Type.IsSymlink() && w.follow) || (entry.Type.IsRegular() && w.maxSize != math.MaxInt64) {
		var err error
		info, err = sys.Stat(name)
		if err != nil {
			w.failed(name, err)
			return
		}
		entry.Type = info.Mode
	}
	switch {
	case !w.admits(f, name, entry):
	case entry.Type.IsDir():
		w.walk(f, name, f.prefix+entry.Name+"/", depth+1)
	case entry.Type.IsRegular() && info.Size <= w.maxSize:
		w.found(target{name: name})
	}
}

func (w *walker) admits(f *folder, name string, entry sys.Entry) bool {
	isDir, relative := entry.Type.IsDir(), strings.TrimPrefix(strings.TrimPrefix(name, "./"), w.workDir)
	if v := w.overrides.Filter(relative, isDir); v != ignore.Undecided {
		return v == ignore.Kept
	}
	v := f.judge(f.prefix+entry.Name, isDir)
	if v == ignore.Undecided && f.inRepository {
		v = w.global.Judge(relative, isDir)
	}
	v = cmp.Or(v, w.given.Judge(relative, isDir))
	if v != ignore.Skipped && !isDir {
		v = cmp.Or(w.typeRules.Filter(entry.Name, false), v)
	}
	return v == ignore.Kept || (v == ignore.Undecided && (w.hidden || entry.Name[0] != '.'))
}

// judge asks each kind of ignore file in turn, from the nearest directory
// outwards. git's stop at the top of the repository.
func (f *folder) judge(absolute string, isDir bool) ignore.Verdict {
	for kind := range ruleKind(len(ruleFiles)) {
		for at := f; at != nil && (kind < gitIgnore || f.inRepository); at = at.parent {
			if set := &at.rules[kind]; !set.Empty() {
				if v := set.Judge(absolute[len(at.prefix):], isDir); v != ignore.Undecided {
					return v
				}
			}
			if kind >= gitIgnore && at.isRepository {
				break
			}
		}
	}
	return ignore.Undecided
}
