// Package gitpatch writes the difference between two versions of a file in the form that `git apply` reads.
package gitpatch

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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

// gitMode returns the mode as git knows it, which keeps only the owner's execute bit.
func gitMode(mode fs.FileMode) string {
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

// File is what becomes of one file. A version that is nil does not exist, and the names differ for a rename.
type File struct {
	OldName, NewName string
	Before, After    *Version
}

// Append appends the patch for a file.
func Append(out []byte, file File) []byte {
	before, after := file.Before, file.After
	if before != nil && after != nil && before.Mode.Type() != after.Mode.Type() {
		out = Append(out, File{file.OldName, file.OldName, before, nil})
		return Append(out, File{file.NewName, file.NewName, nil, after})
	}
	oldName, newName, header, keptMode := quote("a/"+file.OldName), quote("b/"+file.NewName), "", ""
	switch {
	case before == nil && after == nil:
		return out
	case before == nil:
		header = "new file mode " + gitMode(after.Mode) + "\n"
	case after == nil:
		header = "deleted file mode " + gitMode(before.Mode) + "\n"
	case gitMode(before.Mode) != gitMode(after.Mode):
		header = "old mode " + gitMode(before.Mode) + "\nnew mode " + gitMode(after.Mode) + "\n"
	default:
		keptMode = " " + gitMode(after.Mode)
	}
	if file.OldName != file.NewName {
		header += fmt.Sprintf("similarity index %d%%\nrename from %s\nrename to %s\n", file.similarity(), quote(file.OldName), quote(file.NewName))
	}
	oldID, newID := before.objectID(), after.objectID()
	if oldID != newID || header != "" {
		out = fmt.Appendf(out, "diff --git %s %s\n%s", oldName, newName, header)
	}
	if oldID == newID {
		return out
	}
	if !file.isText() {
		return appendLiteral(fmt.Appendf(out, "index %s..%s%s\nGIT binary patch\n", oldID, newID, keptMode), after.data())
	}
	out = fmt.Appendf(out, "index %.7s..%.7s%s\n", oldID, newID, keptMode)
	if len(before.data())+len(after.data()) == 0 {
		return out
	}
	out = fmt.Appendf(out, "--- %s\n+++ %s\n", before.label(oldName), after.label(newName))
	return appendHunks(out, before.lines(), after.lines())
}

func (v *Version) lines() []string { return slices.Collect(strings.Lines(string(v.data()))) }

// similarity returns the percentage of lines that stay.
func (f File) similarity() int {
	if bytes.Equal(f.Before.data(), f.After.data()) {
		return 100
	}
	if !f.isText() {
		return 0
	}
	added, deleted := f.changedLines()
	had := len(f.Before.lines())
	return 100 * (had - deleted) / max(had, had-deleted+added)
}

func (f File) changedLines() (added, deleted int) {
	for _, e := range linediff.Lines(f.Before.lines(), f.After.lines(), effort) {
		added, deleted = added+e.NewEnd-e.New, deleted+e.OldEnd-e.Old
	}
	return added, deleted
}

// isText reports whether the change is shown line by line. Unlike in git a NUL
// byte does not prevent that, since adding one would hide an edit from its reviewer.
func (f File) isText() bool {
	before, after := f.Before.data(), f.After.data()
	if max(bytes.Count(before, []byte{'\n'}), bytes.Count(after, []byte{'\n'})) > maxLines {
		return false
	}
	hasNUL := bytes.IndexByte(before, 0) >= 0 || bytes.IndexByte(after, 0) >= 0
	return !hasNUL || startsAsText(before) || startsAsText(after)
}

// startsAsText reports whether the data begins with lines that a person could read, NUL bytes aside.
func startsAsText(data []byte) bool {
	const sampled, mostOddPercent = 8000, 2
	sample := data[:min(len(data), sampled)]
	readable, odd := 0, 0
	for _, r := range string(sample) {
		switch {
		case r == 0:
		case r == utf8.RuneError || (unicode.IsControl(r) && !unicode.IsSpace(r)):
			odd++
		default:
			readable++
		}
	}
	hasLine := bytes.IndexByte(sample, '\n') >= 0 || bytes.IndexByte(sample, 0) < 0
	return hasLine && readable > 0 && 100*odd <= mostOddPercent*readable
}

// quote writes a name as git does when it holds anything but plain ASCII.
func quote(name string) string {
	var quoted []byte
	for _, b := range []byte(name) {
		switch {
		case b == '"' || b == '\\':
			quoted = append(quoted, '\\', b)
		case b < ' ' || b > '~':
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
		out = append(append(out, mark), line...)
		if !strings.HasSuffix(line, "\n") {
			out = append(out, "\n\\ No newline at end of file\n"...)
		}
	}
	return out
}
