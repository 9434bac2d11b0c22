// Package history numbers the calls that changed mounted files, and keeps what it takes to undo them.
package history

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/record"
	"github.com/leash/leash/vfs"
)

const (
	// maxCalls is how many calls are listed.
	maxCalls = 200
	// IdleBytes is the most that is kept while nothing is pending, so that a state file shrinks.
	IdleBytes = 8 << 20
	// stepBytes is what one changed path counts, besides its content.
	stepBytes = 512
)

// Call is one entry. docs/state.md specifies its stored form.
type Call struct {
	Number int       `json:"number"`
	Time   time.Time `json:"time"`
	Who    string    `json:"who"`
	Text   string    `json:"text"`
	// Changes lists the first paths, and More counts the rest.
	Changes []vfs.Change `json:"changes"`
	More    int          `json:"more,omitempty"`
	// Applied is set if it wrote to the host. Its steps only say which paths can no longer be taken back.
	Applied bool `json:"applied,omitempty"`

	Steps []record.Step `json:"-"`
}

// Index says which calls there are.
type Index struct {
	// Count calls are listed, up to the number Last.
	Last  int `json:"last"`
	Count int `json:"count"`
	// Costs holds the bytes that each of the newest calls keeps. Older ones have lost their steps.
	Costs []int64 `json:"costs"`
}

// First returns the number of the oldest call that is listed.
func (x Index) First() int { return x.Last - x.Count + 1 }

// FirstKept returns the number of the oldest call that has its steps.
func (x Index) FirstKept() int { return x.Last - len(x.Costs) + 1 }

// Valid reports whether an index that was read from a file can be used.
func (x Index) Valid() bool {
	negative := slices.ContainsFunc(x.Costs, func(cost int64) bool { return cost < 0 })
	return !negative && len(x.Costs) <= x.Count && x.Count <= min(x.Last, maxCalls)
}

// Archive holds the calls that have been saved.
type Archive interface {
	// Call returns a call, with its steps only if they are asked for.
	Call(number int, withSteps bool) (*Call, error)
}

// History is a sandbox's calls. It is not safe for concurrent use.
type History struct {
	Index
	// Unsaved holds the newest calls, which the archive lacks. Without one, that is all of them.
	Unsaved []*Call
	Archive Archive
}

// Add numbers a call and appends it.
func (h *History) Add(call *Call) {
	h.Last, h.Count = h.Last+1, h.Count+1
	call.Number = h.Last
	h.Unsaved = append(h.Unsaved, call)
	if call.Steps == nil {
		h.Costs = nil
	} else {
		h.Costs = append(h.Costs, Cost(call.Steps))
	}
}

// Rebase takes on what another process has saved, and numbers the unsaved calls after that.
func (h *History) Rebase(saved Index) {
	unsaved := h.Unsaved
	h.Index, h.Unsaved = saved, nil
	h.Costs = slices.Clone(saved.Costs)
	for _, call := range unsaved {
		h.Add(call)
	}
}

// Cost returns the bytes that only these steps keep: the blocks that they replaced.
func Cost(steps []record.Step) int64 {
	cost := int64(len(steps)) * stepBytes
	var stay map[*content.Block]bool
	for _, step := range steps {
		for _, earlier := range step.Before.Contents() {
			for _, block := range earlier.Blocks() {
				if stay == nil {
					stay = blocksAfter(steps)
				}
				if !stay[block] {
					cost, stay[block] = cost+int64(block.Len()), true
				}
			}
		}
	}
	return cost
}

func blocksAfter(steps []record.Step) map[*content.Block]bool {
	blocks := map[*content.Block]bool{}
	for _, step := range steps {
		for _, later := range step.After.Contents() {
			for _, block := range later.Blocks() {
				blocks[block] = true
			}
		}
	}
	return blocks
}

// Trim drops the steps of the oldest calls until the rest fit in room, and returns the bytes that this frees.
func (h *History) Trim(room int64) (freed int64) {
	h.Count = min(h.Count, maxCalls)
	kept := len(h.Costs)
	for kept > 0 && h.Costs[kept-1] <= room && len(h.Costs)-kept < h.Count {
		kept--
		room -= h.Costs[kept]
	}
	for _, cost := range h.Costs[:kept] {
		freed += cost
	}
	h.Costs = h.Costs[kept:]
	h.Unsaved = slices.DeleteFunc(h.Unsaved, func(call *Call) bool { return call.Number < h.First() })
	for _, call := range h.Unsaved {
		if call.Number < h.FirstKept() {
			call.Steps = nil
		}
	}
	return freed
}

// errNoCalls is the error for an empty history.
var errNoCalls = errors.New("no call has changed a mounted file")

// Get returns a call.
func (h *History) Get(number int, withSteps bool) (*Call, error) {
	switch {
	case h.Count == 0:
		return nil, errNoCalls
	case number < h.First() || number > h.Last:
		return nil, fmt.Errorf("there is no call %d; `changes log` lists %d to %d", number, h.First(), h.Last)
	case withSteps && number < h.FirstKept():
		return nil, fmt.Errorf("what call %d changed is no longer kept: it was applied, or its room was needed (execution.max_disk_bytes)", number)
	}
	if i := len(h.Unsaved) - 1 - (h.Last - number); i >= 0 {
		return h.Unsaved[i], nil
	}
	return h.Archive.Call(number, withSteps)
}
