package history

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/internal/record"
)

// Newest returns the number of the last call that was not an apply.
func (h *History) Newest() (int, error) {
	for number := h.Last; number >= h.First(); number-- {
		call, err := h.Get(number, false)
		if err != nil || !call.Applied {
			return number, err
		}
	}
	return 0, errNoCalls
}

// Before returns the calls from a number on, oldest first, and what the paths that they changed were before them.
func (h *History) Before(first int) (calls []*Call, entries []record.Entry, err error) {
	if _, err := h.Get(first, false); err != nil {
		return nil, nil, err
	}
	earliest := map[string]record.Entry{}
	applied := map[string]bool{}
	for number := h.Last; number >= first; number-- {
		call, err := h.Get(number, true)
		if err != nil {
			return nil, nil, err
		}
		if call.Applied && number == first {
			return nil, nil, fmt.Errorf("call %d wrote to the host, which cannot be undone", number)
		}
		for _, step := range call.Steps {
			name := step.Before.Path
			if call.Applied {
				applied[name] = true
			} else if reached := appliedPart(step.Before, applied); reached != "" {
				return nil, nil, fmt.Errorf("call %d cannot be undone, because %s has since been applied to the host", number, printable.Path(reached))
			} else {
				earliest[name] = step.Before
			}
		}
		if !call.Applied {
			calls = append(calls, call)
		}
	}
	slices.Reverse(calls)
	return calls, slices.Collect(maps.Values(earliest)), nil
}

// appliedPart returns a path that an entry depends on and that has been applied, or "".
func appliedPart(e record.Entry, applied map[string]bool) string {
	if len(applied) == 0 {
		return ""
	}
	needed := []string{e.Path}
	if e.Node != nil {
		needed = append(e.Node.Origin.Vacated(), e.Path)
	}
	for _, name := range needed {
		if applied[name] {
			return name
		}
	}
	// What is put back needs its folder, which an apply may have deleted.
	for dir := path.Dir(e.Path); e.Node != nil && len(dir) > 1; dir = path.Dir(dir) {
		if applied[dir] {
			return dir
		}
	}
	return ""
}
