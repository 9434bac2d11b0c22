// Package revision reads git's names for objects and ranges of commits, and walks the history.
package revision

import (
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/search"
)

// Object is what a name stands for.
type Object struct {
	ID gitobject.ID
	// Path and Mode are set if it was named by a path in a tree or the index.
	Path string
	Mode gitobject.Mode
}

// Resolve finds the object of a name such as HEAD~2, v1.0^{tree} or main:README.
func Resolve(r *repo.Repo, name string) (Object, bool) {
	if text, isSearch := strings.CutPrefix(name, ":/"); isSearch && text != "" {
		id, found := searchMessages(r, allTips(r), text)
		return Object{ID: id}, found
	}
	base, path, hasPath := cutPath(name)
	if !hasPath {
		id, found := resolveID(r, name)
		return Object{ID: id}, found
	}
	if base == "" {
		stage := 0
		if len(path) > 2 && path[1] == ':' && path[0] >= '0' && path[0] <= '3' {
			stage, path = int(path[0]-'0'), path[2:]
		}
		if e := r.Index().Find(fromTop(r, path), stage); e != nil {
			return Object{e.ID, e.Path, e.Mode}, true
		}
		return Object{}, false
	}
	tree, found := resolveAs(r, base, gitobject.KindTree)
	if !found {
		return Object{}, false
	}
	path = fromTop(r, path)
	e := r.Lookup(tree, path)
	if e.Mode == gitobject.ModeTree {
		r.NoteSubtree(path)
	}
	return Object{e.ID, strings.TrimSuffix(path, "/"), e.Mode}, e.Mode != 0
}

func fromTop(r *repo.Repo, path string) string {
	if strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		return r.Resolve(path)
	}
	return path
}

// cutPath cuts a name at its first colon outside braces.
func cutPath(name string) (base, path string, found bool) {
	depth := 0
	for i := range len(name) {
		switch {
		case name[i] == '{':
			depth++
		case name[i] == '}' && depth > 0:
			depth--
		case name[i] == ':' && depth == 0:
			return name[:i], name[i+1:], true
		}
	}
	return name, "", false
}

func resolveAs(r *repo.Repo, name string, kind gitobject.Kind) (gitobject.ID, bool) {
	id, found := resolveID(r, name)
	if !found {
		return id, false
	}
	return r.Peel(id, kind)
}

// TryCommit returns the commit that a name leads to, or nil.
func TryCommit(r *repo.Repo, name string) *repo.Commit {
	if object, found := Resolve(r, name); found {
		return r.CommitOf(object.ID)
	}
	return nil
}

// MustResolve is Resolve that ends the command if there is no such object.
func MustResolve(r *repo.Repo, name string) Object {
	object, found := Resolve(r, name)
	if !found {
		explainPath(r, name)
		fail.Fatalf("Not a valid object name %s", name)
	}
	return object
}

// MustCommit returns the commit that a name leads to.
func MustCommit(r *repo.Repo, name string) *repo.Commit {
	commit := r.CommitOf(MustResolve(r, name).ID)
	if commit == nil {
		fail.Fatalf("'%s' is not a commit", name)
	}
	return commit
}

// MustTree returns the tree that a name leads to.
func MustTree(r *repo.Repo, name string) gitobject.ID {
	tree, isTree := r.Peel(MustResolve(r, name).ID, gitobject.KindTree)
	if !isTree {
		fail.Fatalf("'%s' is not a tree object", name)
	}
	return tree
}

func resolveID(r *repo.Repo, name string) (gitobject.ID, bool) {
	if open := strings.LastIndex(name, "^{"); open >= 0 && strings.HasSuffix(name, "}") {
		return resolvePeeled(r, name[:open], name[open+2:len(name)-1])
	}
	stem := strings.TrimRight(name, "0123456789")
	if strings.HasSuffix(stem, "^") || strings.HasSuffix(stem, "~") {
		return resolveAncestor(r, stem[:len(stem)-1], stem[len(stem)-1], name[len(stem):])
	}
	if id, isID := gitobject.ParseID(name); isID {
		return id, true
	}
	if ref := FullName(r, name); ref != "" {
		return r.Refs.Resolve(ref)
	}
	if base, selector, isLogged := cutSelector(name); isLogged {
		return resolveLogged(r, base, selector)
	}
	if at := strings.LastIndex(name, "-g"); at > 0 {
		name = name[at+2:] // as describe prints it
	}
	return resolvePrefix(r, strings.ToLower(name))
}

// WithPrefix returns the objects that an abbreviation may stand for.
func WithPrefix(r *repo.Repo, digits string) []gitobject.ID {
	if len(digits) < repo.MinAbbrev || len(digits) > gitobject.HexSize || strings.Trim(digits, "0123456789abcdef") != "" {
		return nil
	}
	return r.WithPrefix(digits)
}

func resolvePrefix(r *repo.Repo, digits string) (gitobject.ID, bool) {
	ids := WithPrefix(r, digits)
	var commits []gitobject.ID
	for _, id := range ids {
		if len(ids) == 1 || r.CommitOf(id) != nil {
			commits = append(commits, id)
		}
	}
	if len(commits) == 1 {
		return commits[0], true
	}
	if len(ids) > 1 {
		r.Stderrf("error: short object ID %s is ambiguous\n", digits)
	}
	return gitobject.ID{}, false
}

func resolveAncestor(r *repo.Repo, base string, operator byte, digits string) (gitobject.ID, bool) {
	n, err := strconv.Atoi(digits)
	if digits == "" {
		n, err = 1, nil
	}
	id, found := resolveAs(r, base, gitobject.KindCommit)
	steps, parent := n, 1
	if operator == '^' {
		steps, parent = min(n, 1), n
	}
	for ; found && err == nil && steps > 0; steps-- {
		parents := r.Commit(id).Parents
		found = parent <= len(parents)
		if found {
			id = parents[parent-1]
		}
	}
	return id, found && err == nil
}

func resolvePeeled(r *repo.Repo, base, wanted string) (gitobject.ID, bool) {
	if text, isSearch := strings.CutPrefix(wanted, "/"); isSearch {
		if id, found := resolveAs(r, base, gitobject.KindCommit); found {
			return searchMessages(r, []*repo.Commit{r.Commit(id)}, text)
		}
		return gitobject.ID{}, false
	}
	id, found := resolveID(r, base)
	kind := gitobject.ParseKind(wanted)
	switch {
	case !found || (!r.Has(id) && id != gitobject.EmptyTree):
		return id, false
	case wanted == "object":
		return id, true
	case kind == 0 && wanted != "":
		return id, false
	}
	return r.Peel(id, kind)
}

func allTips(r *repo.Repo) (tips []*repo.Commit) {
	if head := r.Head(); head != nil {
		tips = append(tips, head)
	}
	for _, ref := range r.Refs.List("refs/") {
		if commit := r.CommitOf(ref.ID); commit != nil {
			tips = append(tips, commit)
		}
	}
	return tips
}

func searchMessages(r *repo.Repo, tips []*repo.Commit, text string) (gitobject.ID, bool) {
	text, negated := strings.CutPrefix(text, "!-")
	pattern, w := search.Extended(strings.TrimPrefix(text, "!")), NewWalk(r)
	for _, tip := range tips {
		w.Include(tip.ID)
	}
	for n := w.Next(); n != nil; n = w.Next() {
		if pattern.Matches(n.Message) != negated {
			return n.ID, true
		}
	}
	return gitobject.ID{}, false
}
