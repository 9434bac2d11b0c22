package vfs

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/internal/record"
)

// Apply writes the plan to the sources. It checks everything first, and
// writes nothing if there is a conflict. Every file is written in full under
// another name before any is replaced, and deletions come last, so after a
// crash or a full disk no file is half-written and a new plan finishes the job.
// A folder that still holds something stays, and is added to LeftOut.
// The context of [FS.WithContext] can stop it until the first file is replaced.
func (p *Plan) Apply() error {
	if err := p.fs.ctx.Err(); err != nil {
		return context.Cause(p.fs.ctx)
	}
	p.fs.mu.Lock()
	guard := p.fs.guard
	p.fs.mu.Unlock()
	if guard == nil {
		return p.write(func() error { return nil })
	}
	return guard(p, p.write)
}

// write carries out the plan. The lock is let go while save runs, so the plan is checked again after each save.
func (p *Plan) write(save func() error) error {
	f := p.fs
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.refresh()
	for {
		f.refresh()
		problems, err := p.check()
		if err != nil {
			return err
		}
		if len(problems) > 0 {
			return joined(problems)
		}
		copied, err := p.rescueMovedFiles()
		if err != nil {
			return err
		}
		if !copied {
			break
		}
		f.mu.Unlock()
		err = save()
		f.mu.Lock()
		if err != nil {
			return err
		}
	}
	if err := p.carryOut(); err != nil {
		return err
	}
	p.settle()
	return nil
}

// rescueMovedFiles copies into the overlay the moved files whose origin this plan
// takes away before they have a new place on the host, and reports whether there were any.
func (p *Plan) rescueMovedFiles() (copied bool, err error) {
	f, changed := p.fs, map[string]*difference{}
	for _, d := range p.steps {
		if d.kind != "" && d.mount.hasMoves {
			changed[d.path] = d
		}
	}
	if len(changed) == 0 {
		return false, nil
	}
	for _, m := range f.mounts {
		for name, t := range m.taken {
			n, version := f.lastTouched(name, t)
			if !n.isMovedOnly() || changed[n.origin.Path] == nil {
				continue
			}
			arrives := p.holds(name, version) && n.opens == 0
			if arrives && changed[n.origin.Path].goesLast() {
				continue
			}
			_, _, data, err := f.readBorrowed(m, name, n)
			if err != nil {
				return false, Problem{name, "its content has to be copied first: " + errno.Text(err)}
			}
			f.journal.noteNames(n)
			n.data, copied = data, true
		}
	}
	for _, d := range changed {
		if !d.want.isMovedOnly() {
			continue
		}
		if origin := changed[d.want.origin.Path]; origin != nil && !origin.goesLast() {
			d.want.data, err = f.frozenCopy(d)
			if err != nil {
				return false, Problem{d.path, "its content has to be copied first: " + errno.Text(err)}
			}
		}
	}
	return copied, nil
}

// holds reports whether a path is among the plan's steps, as it was at a version.
func (p *Plan) holds(name string, version Version) bool {
	i, found := slices.BinarySearchFunc(p.steps, name, func(d *difference, name string) int { return strings.Compare(d.path, name) })
	return found && p.steps[i].version == version
}

// goesLast reports whether the source's entry stays until all new files are in their places.
func (d *difference) goesLast() bool { return d.want == nil && !d.early }

// frozenCopy returns the bytes of a planned file that are still the source's.
func (f *FS) frozenCopy(d *difference) (*content.Content, error) {
	if n, version := f.lastTouched(d.path, d.mount.taken[d.path]); n != nil && version == d.version && n.data != nil {
		return n.data.Clone(), nil
	}
	_, _, data, err := f.readBorrowed(d.mount, d.path, d.want)
	f.used -= data.Size() // it belongs to the plan
	return data, err
}

// carryOut stages every file before it commits any, so that most failures leave the host as it was.
func (p *Plan) carryOut() error {
	changed := slices.DeleteFunc(slices.Clone(p.steps), func(d *difference) bool { return d.kind == "" })
	reversed := slices.Clone(changed)
	slices.Reverse(reversed)
	staging := stager{ctx: p.fs.ctx, sources: views{}}
	if slices.ContainsFunc(changed, func(d *difference) bool { return d.early }) {
		staging.ctx = context.Background() // once something is removed, stopping would leave a gap
	}
	phases := []struct {
		steps []*difference
		run   func(*difference) error
	}{
		{reversed, func(d *difference) error { return p.removeIf(d.early, d) }},
		{changed, staging.stage},
		{changed, staging.commit},
		{reversed, func(d *difference) error { return p.removeIf(d.goesLast(), d) }},
		{reversed, (*difference).setMode},
	}
	for _, phase := range phases {
		for _, d := range phase.steps {
			err := phase.run(d)
			if err == nil {
				continue
			}
			for _, staged := range changed {
				staged.unstage()
			}
			return Problem{d.path, failureText(err) + "; applying again will finish the job"}
		}
	}
	return nil
}

func failureText(err error) string {
	if problem, explained := err.(hostProblem); explained {
		return string(problem)
	}
	if errno.Of(err) == errno.EBUSY {
		return "another program has it open"
	}
	return errno.Text(err)
}

// hostProblem is an error in leash's own words, which unlike a source's may be shown to a script.
type hostProblem string

func (p hostProblem) Error() string { return string(p) }

func (p *Plan) removeIf(wanted bool, d *difference) error {
	if !wanted {
		return nil
	}
	if d.source.Mode.IsDir() && d.want == nil {
		if entries, err := d.mount.list(d.path); err == nil && len(entries) > 0 {
			p.LeftOut = append(p.LeftOut, Problem{d.path + "/", p.whyFolderStays(d, entries)})
			return nil
		}
	}
	return d.mount.Source.Remove(d.mount.sourceName(d.path))
}

func (p *Plan) whyFolderStays(d *difference, entries []Entry) string {
	var hidden []string
	for _, e := range entries {
		if d.mount.hides(d.path + "/" + e.Name) {
			hidden = append(hidden, printable.Path(e.Name))
		}
	}
	slices.Sort(hidden)
	switch {
	case len(hidden) == 0:
		return "the folder stays, because it holds files that are not deleted"
	case p.forPerson:
		return fmt.Sprintf("the folder stays, because hidden files are left behind in it: %s", strings.Join(hidden, ", "))
	}
	return "the folder stays, because hidden files are left behind in it"
}

// setMode comes last, since a folder may lose the permission to be written.
func (d *difference) setMode() error {
	if d.want == nil || d.hasContent() {
		return nil
	}
	// A script never sets the special bits on the host, but a folder keeps those that it has.
	kept := fs.FileMode(0)
	if info, err := d.mount.lstat(d.path); err == nil && info.IsDir() {
		kept = info.Mode() & (fs.ModeSetgid | fs.ModeSticky)
	}
	return d.mount.chmod(d.mount.sourceName(d.path), d.want.mode.Perm()|kept)
}

// settle hands the applied paths back to their sources. One that was changed
// again since the plan was made, or is open, stays in the overlay and starts from what was written.
func (p *Plan) settle() {
	f, sources := p.fs, views{}
	for _, d := range slices.Backward(p.steps) {
		m := d.mount
		n, version := f.lastTouched(d.path, m.taken[d.path])
		finished := version == d.version && (n == nil || n.dir != nil || n.opens == 0)
		_, wasRead := m.seen.files[d.path]
		if finished {
			f.giveBack(m, d.path)
		}
		if finished && (!wasRead || d.kind == "") {
			continue
		}
		now, err := sources.of(m).stamp(d.path)
		if err != nil {
			continue
		}
		written := record.Base{Stamp: now}
		if now.IsFile() && d.want != nil && d.want.data != nil && now.Size <= maxCompared {
			written.Hash, written.Data = d.want.hash(), d.want.data
		}
		if !finished {
			f.startAgain(d, written)
		}
		if wasRead {
			f.noteWritten(m, d.path, written)
		}
	}
}

// startAgain makes what was applied the base of a path that has been changed since, or was even given up.
func (f *FS) startAgain(d *difference, written record.Base) {
	f.rebase(d.mount, d.path, d.mount.withHash(d.path, written.Stamp), written.Data)
	if n := f.cached(d.path).node; n != nil && n.data != nil {
		f.journal.noteNames(n)
		n.origin = nil
	}
}

// noteWritten updates the record of a file that was read: the sandbox knows it as it was applied.
func (f *FS) noteWritten(m *mount, name string, written record.Base) {
	if !written.IsFile() {
		written = record.Base{}
	}
	if written.Data != nil && !f.mayKeep.spend(written.Size) {
		written.Data = nil
	}
	f.setRead(m, name, written)
}
