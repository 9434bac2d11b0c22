package vfs

import (
	"errors"
	"fmt"
	"io"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/gitpatch"
	"github.com/leash/leash/internal/printable"
)

var errNotKept = errors.New("the host has changed it, and its earlier content was not kept")

// Write writes the patch for `git apply`, with paths relative to their mount.
// What git's format cannot say goes in comment lines. A file of more than
// 16 MiB is left out, and named in the error.
func (p *Patch) Write(w io.Writer) error { return p.write(w, false) }

// WriteEdits is Write without the files that were only renamed, for a reader who has the [Patch.Summary].
func (p *Patch) WriteEdits(w io.Writer) error { return p.write(w, true) }

// write holds no lock while it writes, since w may be a file in the overlay.
func (p *Patch) write(w io.Writer, skipRenames bool) (problems error) {
	defer p.closeFolders()
	listed, severalMounts := map[string]bool{}, false
	for _, c := range p.Changes {
		listed[c.Path] = true
	}
	for _, e := range p.edits {
		severalMounts = severalMounts || e.mount != p.edits[0].mount
	}
	for i, e := range p.edits {
		if err := p.fs.interrupted(); err != nil {
			return err
		}
		var text []byte
		if severalMounts && (i == 0 || p.edits[i-1].mount != e.mount) {
			text = fmt.Appendf(text, "# in %s\n", printable.Path(e.mount.Target))
		}
		text = append(text, e.remark(listed[e.path+"/"])...)
		if e.to == nil && (!skipRenames || !e.isPlainRename()) {
			file, note, err := p.fileOf(e)
			if err != nil {
				problems = errors.Join(problems, Problem{e.path, "left out of the diff: " + errno.Text(err)})
			}
			text = gitpatch.Append(append(text, note...), file)
		}
		if len(text) == 0 {
			continue
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	return problems
}

func (p *Patch) closeFolders() {
	p.fs.mu.Lock()
	defer p.fs.mu.Unlock()
	p.fs.refresh()
}

// old returns the edit that has this one's earlier side: itself, or the first half of its rename.
func (e *edit) old() *edit {
	if e.from != nil {
		return e.from
	}
	return e
}

func (e *edit) isPlainRename() bool {
	return e.from != nil && e.from.before.Mode == e.after.Mode && e.from.before.sameBytes(e.after)
}

func (e *edit) remark(listedFolder bool) string {
	name, before, after := printable.Path(e.mount.relative(e.path)), e.old().before, e.after
	const gitKeeps = 0o111
	sameType := before.Exists && after.Exists && before.Mode.Type() == after.Mode.Type()
	modeChanges := sameType && !isLink(after.stamp) && (before.Mode^after.Mode)&e.mount.modeBits()&^gitKeeps != 0
	switch {
	case listedFolder && e.kind == Added:
		return "# new empty folder " + name + "\n"
	case listedFolder && e.kind == Deleted:
		return "# deleted empty folder " + name + "\n"
	case modeChanges, listedFolder && sameType:
		return fmt.Sprintf("# mode of %s changes from %04o to %04o\n", name, before.Mode.Perm(), after.Mode.Perm())
	}
	return ""
}

// fileOf reads both sides of an edit. Where the earlier one is lost, it returns
// a comment, and nothing that `git apply` would put in place of the host's file.
func (p *Patch) fileOf(e *edit) (file gitpatch.File, note string, err error) {
	old := e.old()
	file.OldName, file.NewName = e.mount.relative(old.path), e.mount.relative(e.path)
	if old.before.isFile() {
		file.Before = &gitpatch.Version{Mode: old.before.Mode}
	}
	if e.after.isFile() {
		file.After = &gitpatch.Version{Mode: e.after.Mode}
	}
	both := file.Before != nil && file.After != nil && file.Before.Mode.Type() == file.After.Mode.Type()
	if both && old.before.sameBytes(e.after) {
		return file, "", nil
	}
	if file.After != nil {
		file.After.Data, err = p.read(e.mount, e.after)
	}
	if err == nil && file.Before != nil {
		file.Before.Data, err = p.read(e.mount, old.before)
		if err == errNotKept {
			file.Before, file.OldName = nil, file.NewName
			return file, fmt.Sprintf("# %s: %v\n", printable.Path(e.mount.relative(old.path)), err), nil
		}
	}
	if err == errNotKept {
		return gitpatch.File{}, fmt.Sprintf("# %s: %v\n", printable.Path(file.NewName), err), nil
	} else if err != nil {
		return gitpatch.File{}, "", err
	}
	return file, "", nil
}

func (p *Patch) read(m *mount, s side) ([]byte, error) {
	p.fs.mu.Lock()
	defer p.fs.mu.Unlock()
	from := s.borrowed
	switch {
	case s.Size > maxCompared:
		return nil, errno.EFBIG
	case from.Path != "" && (p.fs.mountOf(from.Path) != m || m.hiddenBelowTarget(from.Path)):
		return nil, errNotKept // it was kept under a policy that did not hide it
	case s.data != nil:
		return s.data.Bytes()
	case from.Path == "":
		return nil, errNotKept
	}
	now, err := m.view().stamp(from.Path)
	if err != nil {
		return nil, err
	}
	if !m.stillHolds(from.Path, now, from.Stamp) {
		return nil, errNotKept
	}
	data, err := m.readEntry(from.Path, now)
	if err != nil {
		return nil, err
	}
	return data.Bytes()
}
