package vfs

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/printable"
)

// PlanOptions says which changes to apply.
type PlanOptions struct {
	Selection
	// PersonNamedPaths lets protected paths through, where Paths names them or a protected folder above them.
	PersonNamedPaths bool
	// NoDeletions leaves out whatever would remove an entry of the source.
	NoDeletions bool
}

// Plan is a set of changes, frozen so that what a person reviews is what is applied.
type Plan struct {
	// Changes is what Apply writes.
	Changes []Change
	// LeftOut stays pending in the overlay.
	LeftOut []Problem

	fs    *FS
	steps []*difference
}

// Problem is a path, and why it is not applied.
type Problem struct{ Path, Reason string }

func (p Problem) Error() string { return printable.Path(p.Path) + ": " + p.Reason }

// Plan works out what applying would do, without writing. If a source changed
// after the overlay read it, or cannot hold a name, the error joins a [Problem] for each such path.
func (f *FS) Plan(options PlanOptions) (*Plan, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.refresh()
	found, err := f.differences(options.Selection)
	if err != nil {
		return nil, err
	}
	plan, excluded := &Plan{fs: f}, map[string]bool{}
	var leftOut []*difference
	reasons := map[string]string{}
	for _, d := range found {
		reason := f.exclusion(d, options)
		if reason == "" && d.want != nil && excluded[path.Dir(d.path)] {
			reason = "its folder is left out"
		}
		if reason == "" {
			plan.steps = append(plan.steps, d)
			continue
		}
		excluded[d.path] = d.wantsDir() && !d.source.mode.IsDir()
		reasons[d.path], leftOut = reason, append(leftOut, d)
	}
	for _, c := range summarise(leftOut) {
		plan.LeftOut = append(plan.LeftOut, Problem{c.Path, reasons[path.Clean(c.Path)]})
	}
	plan.Changes = summarise(plan.steps)
	return plan, plan.check()
}

// Deletes reports whether applying would remove anything from a source.
func (p *Plan) Deletes() bool { return slices.ContainsFunc(p.steps, (*difference).deletes) }

func (d *difference) deletes() bool { return d.kind == Deleted || d.kind != "" && d.replacesType() }

func (f *FS) exclusion(d *difference, options PlanOptions) string {
	m := d.mount
	isLink := d.want != nil && d.want.isSymlink()
	named := func(name string) bool {
		name = path.Clean(name)
		return options.PersonNamedPaths && within(d.path, name) && within(name, m.Target) &&
			(name == d.path || m.protected.covers(name, m.Target))
	}
	switch {
	case m.hiddenBelowTarget(d.path):
		return "it is a hidden path (hidden_paths), which is never applied"
	case d.kind == "":
	case m.ReadOnly:
		return "its mount is read-only"
	case (m.protected.covers(d.path, m.Target) || isLink && m.protected.leadsTo(d.path)) && !slices.ContainsFunc(options.Paths, named):
		return "it is protected (protected_paths), and applied only when a person names it to `leash changes apply`"
	case isLink && !f.staysInside(d):
		return "it is a symbolic link that leads out of the mount or to a hidden path"
	case options.NoDeletions && d.deletes():
		return "deleting it was not approved"
	}
	return ""
}

func (m *mount) hiddenBelowTarget(name string) bool {
	for ; len(name) > len(m.Target); name = path.Dir(name) {
		if m.hides(name) {
			return true
		}
	}
	return false
}

// staysInside reports whether a new link resolves within its mount, whether or not the links on its way are applied too.
func (f *FS) staysInside(d *difference) bool {
	m, budget := d.mount, maxSymlinks
	var follow func(dir, target string) bool
	follow = func(dir, target string) bool {
		if budget--; budget < 0 || strings.ContainsAny(target, `\:`) || path.IsAbs(target) {
			return false
		}
		descended := false
		for part, rest, more := "", target, true; more; {
			part, rest, more = strings.Cut(rest, "/")
			// After a name, ".." depends on what that name is now or becomes later.
			if part == ".." && (descended || dir == m.Target) {
				return false
			}
			above := dir
			if dir = path.Join(dir, part); part == "" || part == "." || part == ".." {
				continue
			}
			if descended = true; m.hides(dir) {
				return false
			}
			if n := f.cached(dir).node; n != nil && n.owned && n.isSymlink() && !follow(above, n.target+"/"+rest) {
				return false
			}
			if text, err := m.readlink(dir); err == nil && dir != d.path && !follow(above, text+"/"+rest) {
				return false
			}
		}
		return true
	}
	return follow(path.Dir(d.path), d.want.target)
}

// check reads the sources afresh and returns all that stands in the way of writing.
func (p *Plan) check() error {
	var problems []error
	views, planned, spellings := map[*mount]sourceView{}, map[string]*difference{}, map[string]string{}
	for _, d := range p.steps {
		planned[d.path] = d
	}
	for _, d := range p.steps {
		if d.kind == "" {
			continue
		}
		if views[d.mount].mount == nil {
			views[d.mount] = sourceView{d.mount, map[string]bool{}}
		}
		reason := d.conflict(views[d.mount])
		if reason == "" && d.want != nil {
			reason = d.obstacle(views[d.mount], planned, spellings)
		}
		if reason != "" {
			problems = append(problems, Problem{d.path, reason})
		}
	}
	return errors.Join(problems...)
}

func (d *difference) conflict(view sourceView) string {
	now, err := view.stamp(d.path)
	switch {
	case err != nil:
		return "cannot be read on the host: " + errno.Text(err)
	case now.exists && !d.base.exists:
		return "conflict: it was created on the host after the sandbox made its own"
	case !now.exists && d.base.exists && d.want != nil && d.wantsDir() == d.base.mode.IsDir():
		return "conflict: it was deleted on the host after the sandbox read it"
	case now != d.source, now.exists && !d.base.same(d.mount.withHash(d.path, now)):
		return "conflict: it changed on the host after the sandbox read it"
	}
	return ""
}

// obstacle says why an entry cannot be put in its place.
func (d *difference) obstacle(view sourceView, planned map[string]*difference, spellings map[string]string) string {
	if d.replacesType() && d.source.mode.IsDir() {
		if stayingEntry(d.mount, d.path, planned) {
			return "conflict: it replaces a folder that holds files which are not deleted"
		}
	}
	host, isHost := d.mount.Source.(*HostDir)
	for name := d.path; name != d.mount.Target; name = path.Dir(name) {
		found, err := view.stamp(name)
		switch above := planned[name]; {
		case err != nil:
			return "cannot be read on the host: " + errno.Text(err)
		case name != d.path && found.exists && !found.mode.IsDir() && (above == nil || !above.wantsDir()):
			return fmt.Sprintf("conflict: %s is not a folder on the host", printable.Path(name))
		case found.exists || !isHost:
			continue
		}
		if problem := unfitName(path.Base(name)); problem != "" {
			return "the host cannot hold this name: " + problem
		}
		other, taken := spellings[foldCase(name)]
		if host.foldsCase && taken && other != name || host.aliased(d.mount.relative(name)) {
			return "the host ignores case, and this name collides with another in its folder"
		}
		spellings[foldCase(name)] = name
	}
	return ""
}

// stayingEntry reports whether a source's folder would hold anything after the planned deletions.
func stayingEntry(m *mount, dir string, planned map[string]*difference) bool {
	entries, err := m.list(dir)
	return err != nil || slices.ContainsFunc(entries, func(e Entry) bool {
		name := dir + "/" + e.Name
		return planned[name] == nil || planned[name].want != nil || e.Type.IsDir() && stayingEntry(m, name, planned)
	})
}
