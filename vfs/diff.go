package vfs

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/gitpatch"
	"github.com/leash/leash/internal/printable"
)

// maxDiffed bounds the memory that comparing one file takes.
const maxDiffed = 16 << 20

// Diff writes the selected changes as a patch for `git apply`, with paths
// relative to their mount. What git's format cannot say goes in comment lines.
// A file of more than 16 MiB is left out, and named in the error.
func (f *FS) Diff(w io.Writer, which Selection) error {
	f.mu.Lock()
	found, err := f.differences(which)
	f.mu.Unlock()
	if err != nil {
		return err
	}
	return f.writeDiff(w, found)
}

// Diff is [FS.Diff] for exactly what the plan would apply.
func (p *Plan) Diff(w io.Writer) error { return p.fs.writeDiff(w, p.steps) }

// writeDiff holds no lock while it writes, since w may be a file in the overlay.
func (f *FS) writeDiff(w io.Writer, found []*difference) (err error) {
	defer func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.refresh()
	}()
	found = slices.DeleteFunc(slices.Clone(found), func(d *difference) bool { return d.kind == "" })
	severalMounts := slices.ContainsFunc(found, func(d *difference) bool { return d.mount != found[0].mount })
	listed := map[string]bool{}
	for _, c := range summarise(found) {
		listed[c.Path] = true
	}
	for i, d := range found {
		var patch []byte
		if severalMounts && (i == 0 || found[i-1].mount != d.mount) {
			patch = fmt.Appendf(patch, "# in %s\n", printable.Path(d.mount.Target))
		}
		patch = append(patch, d.remark(listed[d.path+"/"])...)
		before, after, problem := d.versions()
		if problem != nil {
			err = errors.Join(err, Problem{d.path, "left out of the diff: " + errno.Text(problem)})
		} else {
			patch = gitpatch.Append(patch, d.mount.relative(d.path), before, after)
		}
		if _, err := w.Write(patch); err != nil {
			return err
		}
	}
	return err
}

func (d *difference) remark(listedFolder bool) string {
	name := printable.Path(d.mount.relative(d.path))
	switch {
	case listedFolder && d.kind == Added:
		return "# new empty folder " + name + "\n"
	case listedFolder && d.kind == Deleted:
		return "# deleted empty folder " + name + "\n"
	case d.kind == Modified && d.source.mode.Type() == d.want.mode.Type() && !d.want.isSymlink() &&
		(d.source.mode^d.want.mode)&d.mount.modeBits()&^0o111 != 0, listedFolder && !d.replacesType():
		return fmt.Sprintf("# mode of %s changes from %04o to %04o\n", name, d.source.mode.Perm(), d.want.mode.Perm())
	}
	return ""
}

func (d *difference) versions() (before, after *gitpatch.Version, err error) {
	modeOnly := d.want != nil && d.want.mode.IsRegular() && d.want.data == nil
	if d.source.exists && !d.source.mode.IsDir() {
		before = &gitpatch.Version{Mode: d.source.mode}
		if !modeOnly {
			before.Data, err = d.readSource()
		}
	}
	if err != nil || d.want == nil || d.wantsDir() {
		return before, nil, err
	}
	after = &gitpatch.Version{Mode: d.want.mode, Data: []byte(d.want.target)}
	if d.want.data != nil {
		after.Data, err = readLimited(d.want.data.reader())
	}
	return before, after, err
}

func (d *difference) readSource() ([]byte, error) {
	if !d.source.mode.IsRegular() {
		target, err := d.mount.readlink(d.path)
		return []byte(target), err
	}
	file, err := d.mount.open(d.path)
	if err != nil {
		return nil, err
	}
	data, err := readLimited(file)
	return data, errors.Join(err, file.Close())
}

func readLimited(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxDiffed+1))
	if len(data) > maxDiffed {
		return nil, errno.EFBIG
	}
	return data, err
}
