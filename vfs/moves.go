package vfs

import (
	"cmp"
	"slices"

	"github.com/leash/leash/internal/content"
)

// differencesWithMoves is differences that adds the other half of each move, and ties the halves together.
func (f *FS) differencesWithMoves(which Selection) ([]*difference, error) {
	found := slices.DeleteFunc(f.selected(which), isPrivate)
	partial := len(which.Paths) > 0 || len(which.Mounts) > 0 || which.Since > 0
	if partial && len(found) > 0 {
		found = f.withOtherHalves(found)
	}
	found, err := f.compare(found)
	if err != nil {
		return nil, err
	}
	tieByOrigin(found)
	return found, f.tieByContent(found)
}

// withOtherHalves adds the other end of each move that is among the differences.
func (f *FS) withOtherHalves(found []*difference) []*difference {
	if !slices.ContainsFunc(f.mounts, func(m *mount) bool { return m.hasMoves }) {
		return found
	}
	ends := map[string][]string{}
	for _, m := range f.mounts {
		for name := range m.taken {
			for _, from := range f.cached(name).node.vacated() {
				ends[name], ends[from] = append(ends[name], from), append(ends[from], name)
			}
		}
	}
	present := map[string]bool{}
	for _, d := range found {
		present[d.path] = true
	}
	// The list grows as it is walked, since a half may be part of a second move.
	for i := 0; i < len(found); i++ {
		for _, name := range ends[found[i].path] {
			m := f.mountOf(name)
			if present[name] || m == nil {
				continue
			}
			present[name] = true
			if half := f.differenceAt(m, name); half != nil && !half.private {
				found = append(found, half)
			}
		}
	}
	return found
}

// vacated returns the paths of a source that a node, which may be nil, was moved from.
func (n *node) vacated() []string {
	if n == nil || n.origin == nil {
		return nil
	}
	return n.origin.Vacated()
}

func tie(from, to *difference) {
	to.movedFrom = cmp.Or(to.movedFrom, from)
	to.halves, from.halves = append(to.halves, from), append(from.halves, to)
}

func tieByOrigin(found []*difference) {
	changed := map[string]*difference{}
	for _, d := range found {
		if d.kind != "" {
			changed[d.path] = d
		}
	}
	for _, d := range found {
		if d.kind == "" {
			continue
		}
		for _, name := range d.want.vacated() {
			if from := changed[name]; from != nil && from != d {
				tie(from, d)
			}
		}
	}
}

// tieByContent finds the moves that were made by copying a file and deleting it.
func (f *FS) tieByContent(found []*difference) error {
	copies := map[int64][]*difference{}
	for _, d := range found {
		if d.kind != "" && d.movedFrom == nil && d.want != nil && d.want.data.Size() > 0 {
			copies[d.want.size()] = append(copies[d.want.size()], d)
		}
	}
	// Nothing is hashed unless its size is that of a deleted file.
	byHash := map[content.Sum][]*difference{}
	for _, d := range found {
		sameSize, possible := copies[d.source.Size]
		if !possible || d.kind != Deleted || !d.source.IsFile() || len(d.halves) > 0 {
			continue
		}
		for _, to := range sameSize {
			sum := to.want.hash()
			byHash[sum] = append(byHash[sum], to)
		}
		copies[d.source.Size] = nil
		sum, err := d.mount.hashFile(f.ctx, d.path)
		if same := byHash[sum]; err == nil && len(same) > 0 {
			tie(d, same[0])
			byHash[sum] = same[1:]
		}
		if err := f.interrupted(); err != nil {
			return err
		}
	}
	return nil
}
