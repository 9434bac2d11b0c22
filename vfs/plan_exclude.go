package vfs

import (
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/internal/merge"
	"github.com/leash/leash/internal/printable"
)

// exclusions holds why differences are left out of a plan, and passes that on to those which depend on them.
type exclusions struct {
	reasons  map[*difference]string
	byPath   map[string]*difference
	children map[string][]*difference
}

func newExclusions(found []*difference) *exclusions {
	x := &exclusions{map[*difference]string{}, map[string]*difference{}, map[string][]*difference{}}
	for _, d := range found {
		parent := parentOf(d.path)
		x.byPath[d.path], x.children[parent] = d, append(x.children[parent], d)
	}
	return x
}

// spread leaves out what cannot go without a difference that is left out.
func (x *exclusions) spread(d *difference) {
	exclude := func(other *difference, reason string) {
		if x.reasons[other] == "" {
			x.reasons[other] = reason
			x.spread(other)
		}
	}
	if d.wantsDir() && !d.source.Mode.IsDir() {
		for _, child := range x.children[d.path] {
			if child.want != nil {
				exclude(child, "its folder is left out")
			}
		}
	}
	if d.kind == "" {
		return
	}
	for _, half := range d.halves {
		exclude(half, "it waits for the other half of its move, "+printable.Path(d.path))
	}
	folder := x.byPath[parentOf(d.path)]
	if folder != nil && folder.deletes() && d.source.Exists {
		exclude(folder, "something in it is left out")
	}
}

// exclusion says why a difference is itself not applied, or returns "".
func (f *FS) exclusion(d *difference, options PlanOptions) string {
	m := d.mount
	isLink := d.want != nil && d.want.isSymlink()
	named := func(name string) bool {
		name = path.Clean(name)
		return options.PersonNamedPaths && within(d.path, name) && within(name, m.Target) && (name == d.path || m.protects(name))
	}
	switch {
	case m.hiddenBelowTarget(d.path):
		return "it is a hidden path (hidden_paths), which is never applied"
	case d.kind == "":
	case len(options.Mounts) > 0 && !slices.Contains(options.Mounts, m.Target):
		return "its mount is not applied along with the others"
	case m.ReadOnly:
		return "its mount is read-only"
	case (m.protects(d.path) || (isLink && m.protected.leadsTo(d.path))) && !slices.ContainsFunc(options.Paths, named):
		return "it is protected (protected_paths), and applied only when a person names it to `leash changes apply`"
	case isLink && !f.staysInside(d):
		return "it is a symbolic link that leads out of the mount or to a hidden path"
	case options.NoDeletions && d.deletes():
		return "deleting it was not approved"
	case d.hasMarkers():
		return reasonMarkers
	}
	return ""
}

const reasonMarkers = "it holds conflict markers; edit them away in the sandbox, or revert it"

func (d *difference) hasMarkers() bool {
	if !d.unmerged || d.want == nil || d.want.data == nil || d.want.size() > 4*maxCompared {
		return false
	}
	text, err := d.want.data.Bytes()
	return err != nil || merge.HasMarkers(string(text), mergeLabels)
}

// staysInside reports whether a new link resolves within its mount, whether or not the links on its way are applied too.
func (f *FS) staysInside(d *difference) bool {
	m, budget := d.mount, maxSymlinks
	var follow func(dir, target string) bool
	follow = func(dir, target string) bool {
		budget--
		if budget < 0 || strings.ContainsAny(target, `\:`) || path.IsAbs(target) {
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
			dir = path.Join(dir, part)
			if part == "" || part == "." || part == ".." {
				continue
			}
			descended = true
			if m.hides(dir) {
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
