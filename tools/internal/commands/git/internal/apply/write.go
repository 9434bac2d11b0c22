package apply

import (
	"fmt"
	"slices"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/plural"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

// write puts the outcomes in the work tree and the index. Files go before others come, since one may make way for another.
func (a *applier) write(outcomes []*outcome) {
	r := a.r
	for _, o := range outcomes {
		if o.blocked {
			fail.With(fail.StatusFatal, "error: unable to write file '%s' mode %s: Directory not empty", o.NewPath, o.result.mode)
		}
		if !a.cached {
			worktree.RefuseFiltered(r, o.Path())
		}
	}
	for _, o := range outcomes {
		if o.OldPath == "" || o.OldPath == o.NewPath || o.Copies {
			continue
		}
		if a.withIndex {
			r.Index().Remove(o.OldPath)
		}
		if !a.cached {
			worktree.Remove(r, o.OldPath)
		}
	}
	for _, o := range outcomes {
		if o.result != nil {
			a.writeResult(o)
		} else if o.OldMode == gitobject.ModeSubmodule && !a.empties(o.OldPath, nil) {
			a.say("warning: unable to rmdir '%s': Directory not empty", o.OldPath)
		}
		if len(o.rejected) > 0 {
			a.writeRejected(o)
		} else if a.verbose {
			a.say("Applied patch %s cleanly.", label(o.File))
		}
	}
	for _, o := range outcomes {
		if o.conflict != nil {
			r.Index().Set(o.conflict...)
			a.say("U %s", o.NewPath)
			r.Status = fail.StatusError
		}
	}
	if a.withIndex || a.intent {
		r.SaveIndex()
	}
}

func (a *applier) writeResult(o *outcome) {
	r, e := a.r, &index.Entry{Path: o.NewPath, Mode: o.result.mode}
	if !a.cached {
		e.Stat, e.Checked = worktree.Write(r, e.Path, e.Mode, o.result.data), true
	}
	switch {
	case a.withIndex:
		e.ID = r.Store(gitobject.KindBlob, o.result.data)
		r.Index().Set(e)
	case a.intent && o.OldPath == "":
		e.ID, e.IntentToAdd = r.Store(gitobject.KindBlob, nil), true
		r.Index().Set(e)
	}
}

func (a *applier) writeRejected(o *outcome) {
	a.say("Applying patch %s with %s...", label(o.File), plural.Of(len(o.rejected), "reject"))
	text := fmt.Sprintf("diff a/%s b/%[1]s\t(rejected hunks)\n", o.Path())
	for i, h := range o.Hunks {
		if slices.Contains(o.rejected, i) {
			a.say("Rejected hunk #%d.", i+1)
			text += h.Source
		} else {
			a.say("Hunk #%d applied cleanly.", i+1)
		}
	}
	repo.Replace(a.r.Abs(o.Path()+".rej"), []byte(text))
	a.r.Status = fail.StatusError
}
