package apply

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/plural"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/patch"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/threeway"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
	"github.com/leash/leash/tools/internal/sys"
)

// version is a file's content as git would store it.
type version struct {
	mode gitobject.Mode
	data []byte
}

// outcome is what a patch does, before anything is written.
type outcome struct {
	*patch.File
	// result is nil if the file is deleted.
	result *version
	// rejected has the numbers of the hunks that did not apply, from 0.
	rejected []int
	conflict []*index.Entry
	// addedTwice is set if the patch adds a file that is there, and a merge is to settle that.
	addedTwice bool
	// blocked is set if a folder with files is in the way. git minds that only when it writes.
	blocked bool
}

// tryAll applies the patches in memory. Unless some may be rejected, it ends the command if one fails.
func (a *applier) tryAll(files []*patch.File) (outcomes []*outcome) {
	a.results = map[string]*version{}
	going := map[string]bool{}
	for _, f := range files {
		for _, name := range [...]string{f.OldPath, f.NewPath} {
			if name != "" && !gitobject.SafePath(name) {
				fail.With(fail.StatusFatal, "error: invalid path '%s'", name)
			}
		}
		going[f.OldPath] = going[f.OldPath] || (f.OldPath != f.NewPath && !f.Copies)
	}
	for _, f := range files {
		if a.verbose {
			a.say("Checking patch %s...", label(f))
		}
		o := &outcome{File: f}
		if err := a.try(o, going); err != nil {
			a.say("error: %v", err)
			a.r.Status = fail.StatusError
			continue
		}
		if f.OldPath != f.NewPath && !f.Copies && !f.Renames {
			a.results[f.OldPath] = nil
		}
		a.results[f.NewPath], outcomes = o.result, append(outcomes, o)
	}
	if len(outcomes) < len(files) && !a.rejects {
		fail.Quietly(fail.StatusError)
	}
	return outcomes
}

func label(f *patch.File) string {
	if f.OldPath != "" && f.NewPath != "" && f.OldPath != f.NewPath {
		return f.OldPath + " => " + f.NewPath
	}
	return f.Path()
}

// try works out what a patch makes of one file, and writes nothing, so that a patch applies whole or not at all.
func (a *applier) try(o *outcome, going map[string]bool) error {
	if o.OldMode == gitobject.ModeSubmodule || o.NewMode == gitobject.ModeSubmodule {
		return a.passOverSubmodule(o.File)
	}
	old, err := a.before(o.File)
	_, isAbsent := errors.AsType[absence](err)
	if isAbsent && o.Plain && len(o.Hunks) == 1 && len(patch.Old(o.Hunks[0].Lines)) == 0 {
		old, err, o.OldPath = &version{}, nil, ""
	}
	o.addedTwice = a.threeWay && o.OldPath == "" && !o.Binary && !going[o.NewPath] && a.r.Index().Find(o.NewPath, 0) != nil
	if o.addedTwice {
		a.say("Performing three-way merge...")
		old, err = a.before(&patch.File{OldPath: o.NewPath})
	} else if err == nil && o.NewPath != "" && o.NewPath != o.OldPath {
		err = a.checkFree(o, going)
	}
	if err != nil {
		return err
	}
	result := &version{mode: cmp.Or(o.NewMode, old.mode, gitobject.ModeFile)}
	switch {
	case result.mode == gitobject.ModeSubmodule:
		fail.Unsupported("a patch to a submodule")
	case o.OldMode != 0 && old.mode != 0 && o.OldMode.Type() != old.mode.Type():
		return fmt.Errorf("%s: wrong type", o.OldPath)
	case o.OldMode != 0 && old.mode != 0 && o.OldMode != old.mode:
		a.say("warning: %s has type %s, expected %s", o.OldPath, old.mode, o.OldMode)
	}
	merged := false
	if a.threeWay {
		result.data, merged = a.mergeThreeWays(o, old, result.mode)
	}
	if !merged {
		result.data, err = a.patched(o, old.data)
	}
	switch {
	case err != nil:
		a.say("error: %v", err)
	case o.NewPath != "":
		o.result = result
		return nil
	case len(result.data) == 0:
		return nil
	default:
		a.say("error: removal patch leaves file contents")
	}
	return fmt.Errorf("%s: patch does not apply", cmp.Or(o.OldPath, o.NewPath))
}

// passOverSubmodule accepts a change of a submodule's commit, which only the index would record.
func (a *applier) passOverSubmodule(f *patch.File) error {
	if a.withIndex || f.OldPath != f.NewPath {
		fail.Unsupported("a patch that adds, removes or stages a submodule")
	}
	info, exists := worktree.Inspect(a.r).Lstat(f.OldPath)
	if !exists || !info.Mode.IsDir() {
		return fmt.Errorf("%s: wrong type", f.OldPath)
	}
	return nil
}

// before returns the file that a patch starts from.
func (a *applier) before(f *patch.File) (*version, error) {
	r, path := a.r, f.OldPath
	earlier, isPatched := a.results[path]
	switch {
	case path == "":
		return &version{}, nil
	case !isPatched || f.Renames || f.Copies:
	case earlier == nil:
		return nil, fmt.Errorf("path %s has been renamed/deleted", path)
	default:
		return earlier, nil
	}
	w := worktree.Inspect(r)
	info, exists := w.Lstat(path)
	if a.withIndex {
		e := r.Index().Find(path, 0)
		if e == nil {
			return nil, absence{path + ": does not exist in index"}
		}
		if !a.cached && exists && !w.Look(e).Matches(e) {
			return nil, fmt.Errorf("%s: does not match index", path)
		}
		r.RefuseWithheld(path, e.ID)
		file := diff.File{Path: path, Mode: e.Mode, ID: e.ID}
		return &version{e.Mode, file.Content(r)}, nil
	}
	switch {
	case !exists:
		return nil, absence{path + ": No such file or directory"}
	case info.Mode.IsSymlink():
		return &version{gitobject.ModeLink, worktree.Read(r, path)}, nil
	case !info.Mode.IsRegular():
		return nil, fmt.Errorf("%s: wrong type", path)
	case hasCRLF(f):
		return &version{gitobject.Mode(info.Mode).Canonical(), []byte(repo.ReadText(r.Abs(path)))}, nil
	}
	return &version{gitobject.Mode(info.Mode).Canonical(), worktree.Read(r, path)}, nil
}

// absence is the error for a file that is not there.
type absence struct{ text string }

func (e absence) Error() string { return e.text }

// hasCRLF reports whether a patch was made from a file with those line ends.
func hasCRLF(f *patch.File) bool {
	return slices.ContainsFunc(f.Hunks, func(h patch.Hunk) bool {
		return slices.ContainsFunc(patch.Old(h.Lines), func(line string) bool { return strings.HasSuffix(line, "\r\n") })
	})
}

// checkFree returns an error if a new file would replace anything, or be written through a link.
func (a *applier) checkFree(o *outcome, going map[string]bool) error {
	path := o.NewPath
	for end := range len(path) + 1 {
		if (end == len(path) || path[end] == '/') && a.results[path[:end]] != nil && !going[path[:end]] {
			return fmt.Errorf("%s: an earlier patch puts a file at '%s'", path, path[:end])
		}
	}
	if a.withIndex && !going[path] {
		if e := a.r.Index().Stages(path); len(e) > 0 && !e[0].IntentToAdd {
			return fmt.Errorf("%s: already exists in index", path)
		}
	}
	occupant, info := worktree.Inspect(a.r).Occupant(path)
	switch {
	case a.cached || occupant == "" || going[occupant]:
	case occupant != path && info.Mode.IsSymlink():
		return fmt.Errorf("affected file '%s' is beyond a symbolic link", path)
	case !info.Mode.IsDir():
		return fmt.Errorf("%s: already exists in working directory", occupant)
	default:
		o.blocked = !a.empties(path, going)
	}
	return nil
}

// empties reports whether the patches remove every file of a folder.
func (a *applier) empties(folder string, going map[string]bool) bool {
	entries, err := sys.ReadDir(a.r.Abs(folder))
	return err == nil && !slices.ContainsFunc(entries, func(e sys.Entry) bool {
		path := folder + "/" + e.Name
		return !going[path] && (!e.Type.IsDir() || !a.empties(path, going))
	})
}

func (a *applier) patched(o *outcome, old []byte) ([]byte, error) {
	if o.Binary {
		return o.ApplyBinary(old, sys.MemoryLimit()/2)
	}
	text, matching := patch.NewText(old), a.matching
	matching.Normalize = a.space.normalizer(a, o.File)
	for i, h := range o.Hunks {
		place, applied := text.Apply(h, matching)
		if applied {
			a.describe(i, place)
			a.space.inspectEnd(a, o.File, h, place, text)
			continue
		}
		if a.verbose {
			a.say("error: while searching for:\n%s", strings.Join(patch.Old(h.Lines), ""))
		}
		err := fmt.Errorf("patch failed: %s:%d", cmp.Or(o.OldPath, o.NewPath), h.OldStart)
		if !a.rejects {
			return nil, err
		}
		a.say("error: %v", err)
		o.rejected = append(o.rejected, i)
	}
	return text.Bytes(), nil
}

func (a *applier) describe(hunk int, place patch.Placement) {
	if a.verbose && place.Offset != 0 {
		a.say("Hunk #%d succeeded at %d (offset %s).", hunk+1, place.Line, plural.Of(place.Offset, "line"))
	}
	if place.Reduced {
		a.say("Context reduced to (%d/%d) to apply fragment at %d", place.Before, place.After, place.Line)
	}
}

// mergeThreeWays applies a patch to the version that it was made for, and merges that with the present one.
func (a *applier) mergeThreeWays(o *outcome, ours *version, mode gitobject.Mode) (merged []byte, possible bool) {
	const fallback = "Falling back to direct application..."
	r := a.r
	if o.addedTwice {
		theirs, err := a.patched(o, nil)
		fail.Check(err)
		return a.merge(o, nil, ours.data, theirs, mode), true
	}
	if o.OldPath == "" || o.NewPath == "" || len(o.Hunks) == 0 {
		a.say(fallback)
		return nil, false
	}
	object, found := revision.Resolve(r, o.OldID)
	if !found || !r.Has(object.ID) || r.Kind(object.ID) != gitobject.KindBlob {
		a.say("error: repository lacks the necessary blob to perform 3-way merge.\n" + fallback)
		return nil, false
	}
	base := r.Blob(object.ID)
	theirs, err := a.patched(o, base)
	if err != nil {
		a.say(fallback)
		return nil, false
	}
	return a.merge(o, base, ours.data, theirs, mode), true
}

// merge returns the merged text, and notes a conflict in the outcome.
func (a *applier) merge(o *outcome, base, ours, theirs []byte, mode gitobject.Mode) []byte {
	merged, clean := threeway.Text(base, ours, theirs, "", threeway.Labels{Ours: "ours", Theirs: "theirs"})
	if clean {
		a.say("Applied patch to '%s' cleanly.", o.NewPath)
		return merged
	}
	a.say("Applied patch to '%s' with conflicts.", o.NewPath)
	entry := func(data []byte) *index.Entry {
		return &index.Entry{ID: a.r.Store(gitobject.KindBlob, data), Mode: mode}
	}
	versions := threeway.Versions{Ours: entry(ours), Theirs: entry(theirs)}
	if !o.addedTwice {
		versions.Base = entry(base)
	}
	o.conflict = versions.Stages(o.NewPath)
	return merged
}
