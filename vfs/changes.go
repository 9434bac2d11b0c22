package vfs

import (
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/internal/printable"
)

// Kind is the letter for a sort of change.
type Kind string

// The sorts of change.
const (
	Added    Kind = "A"
	Modified Kind = "M"
	Deleted  Kind = "D"
)

// Change is a difference between the overlay and a mount's source. A folder's
// path ends in a slash. One that is added or deleted is listed only if nothing in it is.
type Change struct {
	Kind Kind   `json:"kind"`
	Path string `json:"path"`
}

// String returns the letter and the path, quoted if it holds control characters.
func (c Change) String() string { return string(c.Kind) + " " + printable.Path(c.Path) }

// Selection picks changes. The zero value picks all.
type Selection struct {
	// Paths are absolute, and stand for all below them too.
	Paths []string
	// Mounts, if set, are the targets of the only mounts to look at.
	Mounts []string
	// Since leaves out what has not been touched after that version.
	Since Version
}

func (s Selection) has(name string) bool {
	return len(s.Paths) == 0 || slices.ContainsFunc(s.Paths, func(dir string) bool { return within(name, path.Clean(dir)) })
}

// Changes lists how the overlay differs from its sources, in order of path.
// Times and the special mode bits do not count.
func (f *FS) Changes(which Selection) ([]Change, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.refresh()
	found, err := f.differences(which)
	return summarise(found), err
}

// Conflicts lists the selected changes whose file the source has changed too, since the sandbox read it.
func (f *FS) Conflicts(which Selection) ([]Problem, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.refresh()
	found, err := f.differences(which)
	if err != nil {
		return nil, err
	}
	return f.conflictsAmong(found)
}

// listable is a path that may have changed.
type listable interface {
	// listing returns the change, whose kind is "" if there is none, without a folder's slash.
	listing() (change Change, isFolder bool)
}

func summarise[T listable](items []T) []Change {
	implied := map[string]bool{}
	for _, item := range items {
		if c, _ := item.listing(); c.Kind != "" {
			implied[parentOf(c.Path)] = true
		}
	}
	changes := []Change{}
	for _, item := range items {
		switch c, isFolder := item.listing(); {
		case c.Kind == "":
		case !isFolder:
			changes = append(changes, c)
		case c.Kind == Modified || !implied[c.Path]:
			changes = append(changes, Change{c.Kind, c.Path + "/"})
		}
	}
	return changes
}

// parentOf is path.Dir for a clean absolute path, without the cost of cleaning it.
func parentOf(name string) string { return name[:max(1, strings.LastIndexByte(name, '/'))] }
