package repo

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/sys"
)

// Where refs of each sort are.
const (
	Heads   = "refs/heads/"
	Tags    = "refs/tags/"
	Remotes = "refs/remotes/"
	Stash   = "refs/stash"
)

// Head returns the current commit, or nil on a branch that has none yet.
func (r *Repo) Head() *Commit {
	if id, ok := r.Refs.Resolve("HEAD"); ok {
		return r.Commit(id)
	}
	if value := r.Refs.Value(r.Refs.Follow("HEAD")); value != "" {
		fail.Fatalf("your current branch appears to be broken")
	}
	return nil
}

// HeadTree returns the current commit's tree, or the empty one.
func (r *Repo) HeadTree() gitobject.ID {
	if head := r.Head(); head != nil {
		return head.Tree
	}
	return gitobject.EmptyTree
}

// Branch returns the short name of the current branch, or "" if HEAD is detached.
func (r *Repo) Branch() string {
	if name := r.Refs.Follow("HEAD"); name != "HEAD" {
		return strings.TrimPrefix(name, Heads)
	}
	return ""
}

// HasRef reports whether a full name leads to an object.
func (r *Repo) HasRef(name string) bool {
	_, ok := r.Refs.Resolve(name)
	return ok
}

// refRules are the ways in which a short name is completed, in order.
var refRules = [...]struct{ before, after string }{{}, {"refs/", ""}, {Tags, ""}, {Heads, ""}, {Remotes, ""}, {Remotes, "/HEAD"}}

// ExpandRef returns the full name of the ref that a short one means, or "".
func (r *Repo) ExpandRef(short string) string {
	for _, rule := range refRules {
		if name := rule.before + short + rule.after; r.HasRef(name) {
			return name
		}
	}
	return ""
}

// ShortRef returns the shortest name that means only this ref.
func (r *Repo) ShortRef(name string) string {
	for i := len(refRules) - 2; i > 0; i-- {
		short, fits := strings.CutPrefix(name, refRules[i].before)
		isOther := func(rule struct{ before, after string }) bool {
			return rule != refRules[i] && r.HasRef(rule.before+short+rule.after)
		}
		if fits && !slices.ContainsFunc(refRules[:], isOther) {
			return short
		}
	}
	return name
}

// StripRef returns a ref's name without the folder of its sort.
func StripRef(name string) string {
	for _, prefix := range [...]string{Heads, Tags, Remotes} {
		if short, found := strings.CutPrefix(name, prefix); found {
			return short
		}
	}
	return name
}

// Upstream returns the full name of the ref that a branch tracks, or "".
func (r *Repo) Upstream(branch string) string {
	remote, merge := r.Config.Get("branch."+branch+".remote"), r.Config.Get("branch."+branch+".merge")
	if remote == "." || merge == "" {
		return merge
	}
	for _, spec := range r.Config.All("remote." + remote + ".fetch") {
		from, to, _ := strings.Cut(strings.TrimPrefix(spec, "+"), ":")
		if mapped := mapRef(merge, from, to); mapped != "" {
			return mapped
		}
	}
	return ""
}

// Source returns the remote whose branch a ref follows, and the name of the branch there.
func (r *Repo) Source(ref string) (remote, branch string) {
	for _, remote := range r.Config.Subsections("remote") {
		for _, spec := range r.Config.All("remote." + remote + ".fetch") {
			from, to, _ := strings.Cut(strings.TrimPrefix(spec, "+"), ":")
			if mapped := mapRef(ref, to, from); mapped != "" {
				return remote, mapped
			}
		}
	}
	return "", ""
}

// mapRef takes a name from one side of a refspec to the other.
func mapRef(name, from, to string) string {
	before, after, wild := strings.Cut(from, "*")
	switch {
	case !wild && name == from:
		return to
	case wild && strings.HasPrefix(name, before) && strings.HasSuffix(name[len(before):], after):
		return strings.Replace(to, "*", name[len(before):len(name)-len(after)], 1)
	}
	return ""
}

// SetRef writes a ref's value as it is, and logs nothing. "" deletes it.
func (r *Repo) SetRef(name, value string) {
	if !gitstore.ValidRef(name) || (!strings.HasPrefix(name, "refs/") && !strings.HasSuffix(name, "HEAD")) {
		fail.Fatalf("refusing to update ref with bad name '%s'", name)
	}
	if value != "" && r.Refs.Value(name) == "" {
		if other := r.Refs.Blocker(name); other != "" {
			fail.Fatalf("cannot lock ref '%s': '%s' exists; cannot create '%s'", name, other, name)
		}
	}
	// HEAD, its branch and the index belong together. Once the sandbox moves one, none follows the host alone.
	movesHead := r.Layered && (name == "HEAD" || name == r.Refs.Follow("HEAD"))
	if movesHead {
		r.Index()
		r.writeRef("HEAD", r.Refs.Value("HEAD"))
	}
	r.writeRef(name, value)
	if movesHead {
		r.SaveIndex()
	}
}

func (r *Repo) writeRef(name, value string) {
	for _, update := range r.Refs.Set(name, value) {
		if update.Content != nil {
			r.replaceWatched(update.File, update.Content)
		} else {
			removeWithEmptyParents(update.File, r.CommonDir+"/"+Heads)
		}
	}
}

// UpdateRef points a ref, or the one that it stands for, at an object, and logs why.
func (r *Repo) UpdateRef(name string, id gitobject.ID, reason string) {
	final := r.Refs.Follow(name)
	old, _ := r.Refs.Resolve(final)
	if old != id {
		r.keepLog(final)
	}
	isCurrent := final != "HEAD" && final == r.Refs.Follow("HEAD")
	if isCurrent {
		r.keepLog("HEAD")
	}
	if old != id {
		r.SetRef(final, id.String())
		r.appendLog(final, old, id, reason)
	}
	if isCurrent {
		r.appendLog("HEAD", old, id, reason)
	}
}

// MoveHead puts HEAD on a branch's full name, or detaches it at a commit if that is "".
func (r *Repo) MoveHead(branch string, id gitobject.ID, reason string) {
	old, _ := r.Refs.Resolve("HEAD")
	value := id.String()
	if branch != "" {
		value = gitstore.SymbolicPrefix + branch
	}
	unmoved := branch == "" && value == r.Refs.Value("HEAD")
	r.keepLog("HEAD")
	if r.Layered && r.HasRef(branch) && !r.Refs.Overridden(branch) {
		// The branch has to last under the sandbox's feet, if the person deletes it.
		r.keepLog(branch)
		r.SetRef(branch, r.Refs.Value(branch))
	}
	r.SetRef("HEAD", value)
	if !id.IsZero() && !unmoved {
		r.appendLog("HEAD", old, id, reason)
	}
}

// CopyRef gives a ref's value and log to another name. With moves, the first name goes.
func (r *Repo) CopyRef(from, to, reason string, moves bool) {
	id, _ := r.Refs.Resolve(from)
	log, value := r.Log(from), r.Refs.Value(from)
	if moves {
		r.DeleteRef(from)
	}
	r.SetRef(to, value)
	r.SetLog(to, log)
	r.appendLog(to, id, id, reason)
}

// RenameHead puts HEAD on the new full name of its branch, which is at a commit or else has none yet.
func (r *Repo) RenameHead(branch string, id gitobject.ID, reason string) {
	r.keepLog("HEAD")
	r.SetRef("HEAD", gitstore.SymbolicPrefix+branch)
	if !id.IsZero() {
		r.appendLog("HEAD", id, gitobject.ID{}, reason)
		r.appendLog("HEAD", gitobject.ID{}, id, reason)
	}
}

// DeleteRef removes a ref and its log.
func (r *Repo) DeleteRef(name string) {
	r.SetRef(name, "")
	if _, err := sys.Lstat(r.ownLog(name)); err == nil {
		removeWithEmptyParents(r.ownLog(name), r.Writable(r.CommonDir)+"/logs/"+Heads)
	}
}

// Operation names the merge, rebase or the like that is under way, or is "".
func (r *Repo) Operation() string {
	for _, marker := range [...][2]string{{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}} {
		if r.Refs.Value(marker[0]) != "" {
			return marker[1]
		}
	}
	for _, dir := range [...]string{"/rebase-merge", "/rebase-apply"} {
		if _, err := sys.Lstat(r.GitDir + dir); err == nil {
			return "rebase"
		}
	}
	return ""
}

// EndMerge forgets a merge, cherry-pick or revert that is under way.
func (r *Repo) EndMerge() {
	for _, marker := range [...]string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"} {
		if r.Refs.Value(marker) != "" {
			r.SetRef(marker, "")
		}
	}
}

// OtherWorkTreeOf returns the folder of another work tree that has a branch checked out, given by its full name, or "".
func (r *Repo) OtherWorkTreeOf(branch string) string {
	isOnBranch := func(gitDir string) bool {
		return gitDir != r.GitDir && strings.TrimSpace(ReadText(gitDir+"/HEAD")) == gitstore.SymbolicPrefix+branch
	}
	if isOnBranch(r.CommonDir) && !r.Config.Bool("core.bare", false) {
		return strings.TrimSuffix(r.CommonDir, "/.git")
	}
	linked, _ := sys.ReadDir(r.CommonDir + "/worktrees") // most repositories have none
	for _, e := range linked {
		if gitDir := r.CommonDir + "/worktrees/" + e.Name; isOnBranch(gitDir) {
			return strings.TrimSuffix(strings.TrimSpace(ReadText(gitDir+"/gitdir")), "/.git")
		}
	}
	return ""
}
