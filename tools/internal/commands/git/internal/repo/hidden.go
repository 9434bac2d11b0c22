package repo

import (
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/sys"
)

// Hidden reports whether the sandbox hides a path of a host's work tree, or of a copy of one.
func (r *Repo) Hidden(name string) bool {
	if r.isCopy {
		return sys.Hidden(name)
	}
	return r.Layered && r.Root != "" && sys.Hidden(r.Abs(name))
}

// Withholds reports whether a version of a file must not be shown: it is hidden, and was not made in the sandbox.
func (r *Repo) Withholds(name string, id gitobject.ID) bool {
	if !r.Layered || id.IsZero() || !r.mayBeHidden(name) {
		return false
	}
	_, err := sys.Lstat(r.loosePath(id))
	return err != nil
}

// RefuseWithheld ends the command if a version of a file must not be shown.
// One that was named by its id alone is looked for in the index.
func (r *Repo) RefuseWithheld(name string, id gitobject.ID) {
	if name == "" && r.Layered {
		for _, e := range r.Index().Entries {
			if e.ID == id && (name == "" || !r.Withholds(e.Path, id)) {
				name = e.Path
			}
		}
	}
	if r.Withholds(name, id) {
		fail.Fatalf("the content of '%s' is withheld: the sandbox's policy hides this path", name)
	}
}

// NoteSubtree records a folder that was named as a tree, as in HEAD:conf. The paths in that lack the folder's own.
func (r *Repo) NoteSubtree(dir string) { r.subtrees = append(r.subtrees, dir) }

// mayBeHidden also tries the repository's own work tree, since git may run with another, or with none as inside .git.
func (r *Repo) mayBeHidden(name string) bool {
	ownRoot := strings.TrimSuffix(r.CommonDir, "/.git")
	isHiddenIn := func(dir string) bool {
		return r.Hidden(path.Join(dir, name)) || (ownRoot != r.Root && sys.Hidden(path.Join(ownRoot, dir, name)))
	}
	return isHiddenIn("") || slices.ContainsFunc(r.subtrees, isHiddenIn)
}
