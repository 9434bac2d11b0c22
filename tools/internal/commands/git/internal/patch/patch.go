// Package patch reads git's patches and plain unified diffs, and applies them to content. It reaches no file.
package patch

import (
	"cmp"

	"github.com/leash/leash/internal/gitobject"
)

// File is the patch of one file.
type File struct {
	// OldPath is "" for a new file, and NewPath for one that is deleted.
	OldPath, NewPath string
	OldMode, NewMode gitobject.Mode // 0 if the patch does not say
	OldID, NewID     string         // the digits that it gives
	Renames, Copies  bool
	Score            int
	// Plain is set if it has no header of git's. Then its paths start from the current folder.
	Plain bool
	Hunks []Hunk
	// Binary is set for a binary file, even if the patch has no data for it.
	Binary            bool
	forward, backward *binaryHunk
}

// Hunk is a run of changes with their context.
type Hunk struct {
	OldStart, NewStart int
	Lines              []Line
	// Source is the hunk as the patch has it.
	Source string
}

// Line is a line of a hunk.
type Line struct {
	Sign   byte   // ' ', '-' or '+'
	Text   string // with its newline, if it has one
	Number int    // in the patch
}

// Path returns the file's last name.
func (f *File) Path() string { return cmp.Or(f.NewPath, f.OldPath) }

// Count returns how many of its lines have a sign.
func (f *File) Count(sign byte) (count int) {
	for _, h := range f.Hunks {
		for _, line := range h.Lines {
			if line.Sign == sign {
				count++
			}
		}
	}
	return count
}

// Reverse turns the patch into the one that undoes it.
func (f *File) Reverse() {
	f.OldPath, f.NewPath, f.OldID, f.NewID = f.NewPath, f.OldPath, f.NewID, f.OldID
	f.forward, f.backward = f.backward, f.forward
	if f.NewMode != 0 || f.OldPath == "" {
		f.OldMode, f.NewMode = f.NewMode, f.OldMode
	}
	for i := range f.Hunks {
		h := &f.Hunks[i]
		h.OldStart, h.NewStart = h.NewStart, h.OldStart
		for j, line := range h.Lines {
			if line.Sign != ' ' {
				h.Lines[j].Sign = '+' + '-' - line.Sign
			}
		}
	}
}
