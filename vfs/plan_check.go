package vfs

import (
	"fmt"
	"path"
	"slices"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/printable"
)

// checker finds what stands in the way of a plan.
type checker struct {
	sources views
	planned map[string]*difference
	// deleted and added hold the planned names by their folded spelling, where the host ignores case.
	deleted map[string]*difference
	added   map[string]string
}

// check reads the sources afresh and returns all that stands in the way of writing.
func (p *Plan) check() (problems []Problem, err error) {
	c := checker{views{}, map[string]*difference{}, map[string]*difference{}, map[string]string{}}
	for _, d := range p.steps {
		c.planned[d.path], d.early = d, d.kind != "" && d.replacesType()
		if d.kind == Deleted && d.mount.foldsCase() {
			c.deleted[foldCase(d.path)] = d
		}
	}
	for _, d := range p.steps {
		if err := p.fs.interrupted(); err != nil {
			return nil, err
		}
		if d.kind == "" {
			continue
		}
		reason := d.conflict(c.sources.of(d.mount))
		if reason == "" && d.want != nil {
			reason = c.obstacle(d)
		}
		if reason != "" {
			problems = append(problems, Problem{d.path, reason})
		}
	}
	for _, d := range p.steps {
		folder := c.planned[parentOf(d.path)]
		d.early = d.early || (d.kind == Deleted && folder != nil && folder.early)
	}
	return problems, nil
}

func (m *mount) foldsCase() bool {
	host, isHost := m.Source.(*HostDir)
	return isHost && host.foldsCase
}

func (f *FS) conflictsAmong(found []*difference) (conflicts []Problem, err error) {
	sources := views{}
	for _, d := range found {
		if err := f.interrupted(); err != nil {
			return nil, err
		}
		if d.kind == "" || d.mount.Missing {
			continue
		}
		reason := d.conflict(sources.of(d.mount))
		if reason == "" && d.hasMarkers() {
			reason = reasonMarkers
		}
		if reason != "" {
			conflicts = append(conflicts, Problem{d.path, reason})
		}
	}
	return conflicts, nil
}

func (d *difference) conflict(view sourceView) string {
	now, err := view.stamp(d.path)
	switch {
	case err != nil:
		return "cannot be read on the host: " + errno.Text(err)
	case now.Exists && !d.base.Exists:
		return "conflict: it was created on the host after the sandbox made its own"
	case !now.Exists && d.base.Exists && d.want != nil && d.wantsDir() == d.base.Mode.IsDir():
		return "conflict: it was deleted on the host after the sandbox read it"
	case now != d.source, now.Exists && !view.stillHolds(d.path, now, d.base.Stamp):
		return "conflict: it changed on the host after the sandbox read it"
	case d.want.isMovedOnly() && d.originChanged(view):
		return fmt.Sprintf("conflict: it was moved from %s, which has since changed on the host", printable.Path(d.want.origin.Path))
	}
	return ""
}

func (d *difference) originChanged(view sourceView) bool {
	_, now, err := view.locate(d.path, d.want)
	moved := d.want.origin.Stamp
	return err != nil || now.Size != moved.Size || now.Modified != moved.Modified
}

// obstacle says why an entry cannot be put in its place.
func (c checker) obstacle(d *difference) string {
	if d.replacesType() && d.source.Mode.IsDir() && c.keepsEntry(d.mount, d.path) {
		return "conflict: it replaces a folder that holds files which are not deleted"
	}
	host, isHost := d.mount.Source.(*HostDir)
	for name := d.path; name != d.mount.Target; name = parentOf(name) {
		found, err := c.sources.of(d.mount).stamp(name)
		switch above := c.planned[name]; {
		case err != nil:
			return "cannot be read on the host: " + errno.Text(err)
		case name != d.path && found.Exists && !found.Mode.IsDir() && (above == nil || !above.wantsDir()):
			return fmt.Sprintf("conflict: %s is not a folder on the host", printable.Path(name))
		case found.Mode.IsDir() && name != d.path:
			return "" // the folders above it are folders too
		case found.Exists || !isHost:
			continue
		}
		if problem := unfitName(path.Base(name)); problem != "" {
			return "the host cannot hold this name: " + problem
		}
		if host.foldsCase && c.collides(d.mount, host, name) {
			return "the host ignores case, and this name collides with another in its folder"
		}
	}
	return ""
}

// collides reports whether the host would take a new name for another. If the plan deletes that other, it does so first.
func (c checker) collides(m *mount, host *HostDir, name string) bool {
	folded := foldCase(name)
	if other, taken := c.added[folded]; taken && other != name {
		return true
	}
	if host.aliased(m.relative(name)) {
		old := c.deleted[folded]
		if old == nil || (old.source.Mode.IsDir() && c.keepsEntry(m, old.path)) {
			return true
		}
		old.early = true
	}
	c.added[folded] = name
	return false
}

// keepsEntry reports whether a source's folder would hold anything after the planned deletions.
func (c checker) keepsEntry(m *mount, dir string) bool {
	entries, err := m.list(dir)
	return err != nil || slices.ContainsFunc(entries, func(e Entry) bool {
		d := c.planned[dir+"/"+e.Name]
		return d == nil || d.want != nil || (e.Type.IsDir() && c.keepsEntry(m, d.path))
	})
}
