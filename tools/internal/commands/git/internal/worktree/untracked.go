package worktree

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/sys"
)

// Listing says which files to find that are not in the index.
type Listing struct {
	Spec    pattern.Pathspec
	Ignorer *pattern.Ignorer
	// Folders lists a folder without tracked files as one entry, and EmptyFolders does so even if it has no files.
	Folders, EmptyFolders bool
	// Ignored asks for the ignored files too. With Matching, a folder stands for them only if a rule names it.
	Ignored, Matching bool
}

// Found holds paths in order. Those of folders, and of other repositories, end in a slash.
type Found struct{ Untracked, Ignored []string }

type lister struct {
	Listing
	Found
	r     *repo.Repo
	index *index.Index
	// folded has the tracked paths in lower case, where the host's file system ignores case.
	folded map[string]bool
}

// List finds the files that are not in the index.
func List(r *repo.Repo, options Listing) Found {
	l := &lister{Listing: options, r: r, index: r.Index()}
	if r.Config.Bool("core.ignorecase", false) {
		l.folded = map[string]bool{}
		for _, e := range l.index.Entries {
			l.folded[strings.ToLower(e.Path)] = true
		}
	}
	l.walk("", false)
	slices.Sort(l.Untracked)
	slices.Sort(l.Found.Ignored)
	return l.Found
}

// walk lists a folder. With firstOnly it may stop at the first untracked file.
func (l *lister) walk(dir string, firstOnly bool) {
	entries, err := sys.ReadDir(l.r.Abs(dir))
	if err != nil {
		l.r.Stderrf("warning: could not open directory '%s': %v\n", dir, err)
	}
	before, tracked := len(l.Untracked), index.Index{Entries: l.index.Below(dir)}
	for _, e := range entries {
		path := dir + e.Name
		switch {
		case firstOnly && len(l.Untracked) > before:
			return
		case e.Name == ".git":
		case e.Type.IsDir():
			l.visitFolder(path, &tracked, firstOnly)
		case !e.Type.IsRegular() && !e.Type.IsSymlink():
		case tracked.Has(path) || (l.folded != nil && l.folded[strings.ToLower(path)]) || !l.Spec.Matches(path):
		default:
			l.add(path, l.Ignorer.Ignores(path, false))
		}
	}
}

func (l *lister) add(path string, ignored bool) {
	if !ignored {
		l.Untracked = append(l.Untracked, path)
	} else if l.Listing.Ignored {
		l.Found.Ignored = append(l.Found.Ignored, path)
	}
}

func (l *lister) visitFolder(path string, tracked *index.Index, firstOnly bool) {
	dir := path + "/"
	own := tracked.Stages(path)
	if !l.Spec.Enters(dir) || (len(own) > 0 && (own[0].Mode == gitobject.ModeSubmodule || l.Folders)) {
		return
	}
	if len(tracked.Below(dir)) > 0 {
		l.walk(dir, false)
		return
	}
	ignored := l.Ignorer.Ignores(path, true)
	if ignored && !l.Listing.Ignored {
		return
	}
	whole := l.Spec.Matches(dir)
	switch {
	case IsRepository(l.r, path):
		if whole {
			l.add(dir, ignored)
		}
	case whole && ignored && (l.Matching || (l.Folders && l.EmptyFolders)):
		l.add(dir, true)
	case whole && l.Folders:
		l.summarize(dir)
	default:
		l.walk(dir, firstOnly)
	}
}

// summarize lists a folder as one entry: untracked if anything in it is, or else ignored if anything is.
func (l *lister) summarize(dir string) {
	untracked, ignored := len(l.Untracked), len(l.Found.Ignored)
	l.walk(dir, !l.Listing.Ignored)
	onlyIgnored := len(l.Untracked) == untracked && len(l.Found.Ignored) > ignored
	switch {
	case onlyIgnored && !l.Matching:
		l.Found.Ignored = append(l.Found.Ignored[:ignored], dir)
	case len(l.Untracked) > untracked || (l.EmptyFolders && !onlyIgnored):
		l.Untracked = append(l.Untracked[:untracked], dir)
	}
}

// IsRepository reports whether a folder of the work tree has a repository of its own.
func IsRepository(r *repo.Repo, path string) bool {
	info, err := sys.Stat(r.Abs(path + "/.git"))
	if err == nil && info.Mode.IsDir() {
		_, err = sys.Stat(r.Abs(path + "/.git/HEAD"))
	}
	return err == nil
}
