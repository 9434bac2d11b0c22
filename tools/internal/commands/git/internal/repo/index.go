package repo

import (
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/sys"
)

// indexBaseFile, in the sandbox's layer, names the tree of the HEAD for which the layer's index was written.
const indexBaseFile = "/index-base"

func (r *Repo) indexFile() string {
	if other := sys.Getenv("GIT_INDEX_FILE"); other != "" {
		return RealPath(other)
	}
	return r.Writable(r.GitDir) + "/index"
}

func (r *Repo) indexIsLayered() bool { return r.Layered && sys.Getenv("GIT_INDEX_FILE") == "" }

// readIndex returns nil if there is no such file.
func (r *Repo) readIndex(name string) *index.Index {
	f, err := sys.Open(name)
	if err == sys.ENOENT {
		return nil
	}
	fail.Check(err)
	defer f.Release()
	info, err := f.Stat()
	fail.Check(err)
	data, err := f.ReadAll()
	fail.Check(err)
	x, err := index.Decode(data)
	fail.Check(err)
	x.Written = index.StampOf(info.Mtime)
	if x.Sparse {
		r.expandFolders(x)
	}
	if r.Config.Bool("core.sparsecheckout", false) {
		r.includePresent(x)
	}
	return x
}

// includePresent makes the files count that a sparse checkout leaves out, but that exist all the same.
func (r *Repo) includePresent(x *index.Index) {
	exists := func(name string) bool {
		_, err := sys.Lstat(r.Abs(name))
		return err == nil
	}
	lastDir, dirExists := "", r.Root != ""
	for _, e := range x.Entries {
		if !e.SkipWorktree {
			continue
		}
		if dir, _ := pattern.SplitDir(e.Path); dir != lastDir {
			lastDir, dirExists = dir, r.Root != "" && exists(dir)
		}
		e.SkipWorktree = !dirExists || !exists(e.Path)
	}
}

// expandFolders puts the files of each folder that a sparse index leaves closed in the place of its entry.
func (r *Repo) expandFolders(x *index.Index) {
	entries := x.Entries
	x.Entries = nil
	for _, e := range entries {
		if e.Mode != gitobject.ModeTree {
			x.Entries = append(x.Entries, e)
			continue
		}
		first := len(x.Entries)
		r.flattenInto(x, e.ID, e.Path, pattern.Pathspec{})
		for _, inside := range x.Entries[first:] {
			inside.SkipWorktree = true
		}
	}
}

// Index returns the index. Changes to it last only if SaveIndex is called.
func (r *Repo) Index() *index.Index {
	if r.index != nil {
		return r.index
	}
	fail.Check(r.Missing)
	r.watch(r.indexFile())
	r.index = r.readIndex(r.indexFile())
	if r.index != nil && r.indexIsLayered() {
		r.followHost()
	} else if r.indexIsLayered() {
		r.index = r.readIndex(r.GitDir + "/index")
	}
	if r.index == nil {
		r.index = index.New(nil)
	}
	return r.index
}

// followHost mends the sandbox's index after the person has moved HEAD on the host. It becomes the new
// HEAD's tree, with what the sandbox had staged in those files that the move did not change.
func (r *Repo) followHost() {
	base, _ := gitobject.ParseID(strings.TrimSpace(ReadText(r.Writable(r.GitDir) + indexBaseFile)))
	if base == r.HeadTree() {
		return
	}
	own := r.index
	r.index = r.Flatten(r.HeadTree(), pattern.Pathspec{})
	if host := r.readIndex(r.GitDir + "/index"); host != nil {
		r.index.Written = host.Written
		for i, e := range r.index.Entries {
			if known := host.Find(e.Path, 0); index.Same(e, known) {
				r.index.Entries[i] = known
			}
		}
	}
	if base != gitobject.EmptyTree && !r.Has(base) {
		return // the host's gc took it, so what was staged cannot be told from the rest
	}
	old := r.Flatten(base, pattern.Pathspec{})
	for _, e := range old.Entries {
		if !own.Has(e.Path) && index.Same(e, r.index.Find(e.Path, 0)) {
			r.index.Remove(e.Path)
		}
	}
	for _, e := range own.Entries {
		was := old.Find(e.Path, 0)
		if e.Stage == 0 && !index.Same(e, was) && index.Same(was, r.index.Find(e.Path, 0)) {
			e.Stat = index.Stat{}
			r.index.Set(e)
		}
	}
}

// UseIndex puts another index in the place of the current one, for the rest of this run.
func (r *Repo) UseIndex(x *index.Index) { r.index = x }

// SaveIndex writes the index.
func (r *Repo) SaveIndex() {
	x := r.Index()
	for _, e := range x.Entries {
		// The new file's later time would vouch for an entry that the old one could not.
		if !e.Stat.Modified.Before(x.Written) && !e.Checked {
			e.Stat = index.Stat{}
		}
	}
	r.replaceWatched(r.indexFile(), x.Encode())
	r.noteIndexBase()
}

func (r *Repo) noteIndexBase() {
	if r.indexIsLayered() {
		Replace(r.Writable(r.GitDir)+indexBaseFile, []byte(r.HeadTree().String()+"\n"))
	}
}
