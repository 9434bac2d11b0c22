// Package gitpatch writes the difference between two versions of a file in the form that `git apply` reads.
package gitpatch

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/leash/leash/internal/linediff"
)

const (
	contextLines = 3
	// effort bounds the time spent on large files that have little in common.
	effort = 256
	// maxLines bounds the memory. A longer file is written as a binary one.
	maxLines = 300_000
)

// Version is a regular file or a symbolic link, whose data is its text.
type Version struct {
	Mode fs.FileMode
	Data []byte
}

// Mode returns the mode as git knows it, which keeps only the owner's execute bit.
func Mode(mode fs.FileMode) string {
	switch {
	case mode&fs.ModeSymlink != 0:
		return "120000"
	case mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

func (v *Version) data() []byte {
	if v == nil {
		return nil
	}
	return v.Data
}

func (v *Version) objectID() string {
	if v == nil {
		return strings.Repeat("0", 2*sha1.Size)
	}
	h := sha1.New()
	h.Write(fmt.Appendf(nil, "blob %d\x00", len(v.Data)))
	h.Write(v.Data)
	return fmt.Sprintf("%x", h.Sum(nil))
}

func (v *Version) label(name string) string {
	switch {
	case v == nil:
		return "/dev/null"
	case strings.Contains(name, " "):
		return name + "\t"
	}
	return name
}

// Append appends the patch that turns before into after. A version that is nil does not exist.
func Append(out []byte, name string, before, after *Version) []byte {
	if before != nil && after != nil && before.Mode.Type() != after.Mode.Type() {
		return Append(Append(out, name, before, nil), name, nil, after)
	}
	oldName, newName, modes, keptMode := quote("a/"+name), quote("b/"+name), "", ""
	switch {
	case before == nil && after == nil:
		return out
	case before == nil:
		modes = "new file mode " + Mode(after.Mode) + "\n"
	case after == nil:
		modes = "deleted file mode " + Mode(before.Mode) + "\n"
	case Mode(before.Mode) != Mode(after.Mode):
		modes = "old mode " + Mode(before.Mode) + "\nnew mode " + Mode(after.Mode) + "\n"
	default:
		keptMode = " " + Mode(after.Mode)
	}
	oldID, newID := before.objectID(), after.objectID()
	if oldID != newID || modes != "" {
		out = fmt.Appendf(out, "diff --git %s %s\n%s", oldName, newName, modes)
	}
	if oldID == newID {
		return out
	}
	if !isText(before.data()) || !isText(after.data()) {
		return appendLiteral(fmt.Appendf(out, "index %s..%s%s\nGIT binary patch\n", oldID, newID, keptMode), after.data())
	}
	out = fmt.Appendf(out, "index %.7s..%.7s%s\n", oldID, newID, keptMode)
	if len(before.data())+len(after.data()) == 0 {
		return out
	}
	out = fmt.Appendf(out, "--- %s\n+++ %s\n", before.label(oldName), after.label(newName))
	return appendHunks(out, slices.Collect(strings.Lines(string(before.data()))), slices.Collect(strings.Lines(string(after.data()))))
}

func isText(data []byte) bool {
	return bytes.IndexByte(data, 0) < 0 && bytes.Count(data, []byte{'\n'}) <= maxLines
}

// quote writes a name as git does when it holds anything but plain ASCII.
func quote(name string) string {
	var quoted []byte
	for _, b := range []byte(name) {
		switch {
		case b == '"' || b == '\\':
			quoted = append(quoted, '\\', b)
		case b < ' ' || b >= 0x7f:
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		default:
			quoted = append(quoted, b)
		}
	}
	if len(quoted) == len(name) {
		return name
	}
	return `"` + string(quoted) + `"`
}

func appendHunks(out []byte, before, after []string) []byte {
	for edits := linediff.Lines(before, after, effort); len(edits) > 0; {
		count := 1
		for count < len(edits) && edits[count].Old-edits[count-1].OldEnd <= 2*contextLines {
			count++
		}
		first, last := edits[0], edits[count-1]
		lead, trail := min(contextLines, first.Old), min(contextLines, len(before)-last.OldEnd)
		out = fmt.Appendf(out, "@@ -%s +%s @@\n", span(first.Old-lead, last.OldEnd+trail), span(first.New-lead, last.NewEnd+trail))
		next := first.Old - lead
		for _, e := range edits[:count] {
			out = appendLines(out, ' ', before[next:e.Old])
			out = appendLines(out, '-', before[e.Old:e.OldEnd])
			out = appendLines(out, '+', after[e.New:e.NewEnd])
			next = e.OldEnd
		}
		out = appendLines(out, ' ', before[next:next+trail])
		edits = edits[count:]
	}
	return out
}

func span(from, to int) string {
	switch to - from {
	case 0:
		return fmt.Sprintf("%d,0", from)
	case 1:
		return fmt.Sprint(from + 1)
	}
	return fmt.Sprintf("%d,%d", from+1, to-from)
}

func appendLines(out []byte, mark byte, lines []string) []byte {
	for _, line := range lines {
		if out = append(append(out, mark), line...); !strings.HasSuffix(line, "\n") {
			out = append(out, "\n\\ No newline at end of file\n"...)
		}
	}
	return out
}
