package vfs

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/openflag"
	"github.com/spf13/afero"
)

// stagingPrefix starts the name of a file that waits to replace another. The
// rest depends only on that file's name, so a second attempt clears up after a crash.
const stagingPrefix = ".leash-apply-"

// Apply writes the plan to the sources. It checks everything first, and
// writes nothing if there is a conflict. Every file is written in full under
// another name before any is replaced, and deletions come last, so after a
// crash or a full disk no file is half-written and a new plan finishes the job.
// A folder that still holds something stays, and is added to LeftOut.
func (p *Plan) Apply() error {
	f := p.fs
	f.mu.Lock()
	defer f.mu.Unlock()
	f.refresh()
	defer f.refresh()
	if err := p.check(); err != nil {
		return err
	}
	changed := slices.DeleteFunc(slices.Clone(p.steps), func(d *difference) bool { return d.kind == "" })
	reversed := slices.Clone(changed)
	slices.Reverse(reversed)
	inTheWay := map[string]bool{}
	for _, d := range changed {
		inTheWay[d.path] = d.replacesType() || d.want == nil && inTheWay[path.Dir(d.path)]
	}
	phases := []struct {
		steps []*difference
		run   func(*difference) error
	}{
		{reversed, func(d *difference) error { return p.removeIf(inTheWay[d.path], d) }},
		{changed, (*difference).stage},
		{changed, (*difference).commit},
		{reversed, func(d *difference) error { return p.removeIf(d.want == nil && !inTheWay[d.path], d) }},
		{reversed, (*difference).setMode},
	}
	for _, phase := range phases {
		for _, d := range phase.steps {
			if err := phase.run(d); err != nil {
				for _, staged := range changed {
					staged.unstage()
				}
				return Problem{d.path, errno.Text(err) + "; applying again will finish the job"}
			}
		}
	}
	p.settle()
	return nil
}

func (p *Plan) removeIf(wanted bool, d *difference) error {
	if !wanted {
		return nil
	}
	if d.source.mode.IsDir() && d.want == nil {
		if entries, err := d.mount.list(d.path); err == nil && len(entries) > 0 {
			p.LeftOut = append(p.LeftOut, Problem{d.path + "/", "the folder stays, because it holds files that are not deleted"})
			return nil
		}
	}
	return d.mount.Source.Remove(d.mount.sourceName(d.path))
}

// hasContent reports whether the entry is replaced by a staged file or link.
func (d *difference) hasContent() bool {
	return d.want != nil && (d.want.data != nil || d.want.isSymlink())
}

func (d *difference) stagedName() string {
	sum := sha256.Sum256([]byte(path.Base(d.path)))
	return path.Join(path.Dir(d.mount.sourceName(d.path)), fmt.Sprintf("%s%x", stagingPrefix, sum[:8]))
}

func (d *difference) unstage() {
	if d.hasContent() {
		_ = d.mount.Source.Remove(d.stagedName()) // usually there is none
	}
}

// makeFolder makes a folder of the source and those above it, unless they exist.
func (m *mount) makeFolder(name string) error {
	if info, err := m.lstat(name); err == nil && info.IsDir() || name == m.Target {
		return err
	}
	if err := m.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	return m.Source.Mkdir(m.sourceName(name), 0o755)
}

func (d *difference) stage() error {
	if d.wantsDir() {
		return d.mount.makeFolder(d.path)
	}
	if !d.hasContent() {
		return nil
	}
	if err := d.mount.makeFolder(path.Dir(d.path)); err != nil {
		return err
	}
	d.unstage()
	source := d.mount.Source
	if d.want.isSymlink() {
		linker, ok := source.(afero.Linker)
		if !ok {
			return errno.ENOTSUP
		}
		return linker.SymlinkIfPossible(d.want.target, d.stagedName())
	}
	file, err := source.OpenFile(d.stagedName(), openflag.WriteOnly|openflag.Create|openflag.Exclusive, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, d.want.data.reader())
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return d.mount.chmod(d.stagedName(), d.want.mode.Perm())
}

func (d *difference) commit() error {
	if !d.hasContent() {
		return nil
	}
	return d.mount.Source.Rename(d.stagedName(), d.mount.sourceName(d.path))
}

// chmod takes the source's name. afero.MemMapFs finds it only with the system's own separator.
func (m *mount) chmod(sourceName string, mode fs.FileMode) error {
	if _, inMemory := m.Source.(*afero.MemMapFs); inMemory && runtime.GOOS == "windows" {
		sourceName = strings.ReplaceAll(sourceName, "/", `\`)
	}
	return m.Source.Chmod(sourceName, mode)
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
	f := p.fs
	var finished []*difference
	for _, d := range p.steps {
		n, version := f.lastTouched(d.path, d.mount.taken[d.path])
		if version == d.version && (n == nil || n.dir != nil || n.opens == 0) {
			finished = append(finished, d)
		} else if now, err := (sourceView{d.mount, map[string]bool{}}).stamp(d.path); err == nil {
			f.version++
			d.mount.taken[d.path] = takeover{d.mount.withHash(d.path, now), f.version}
		}
	}
	f.forget(finished)
}
