package patch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Syntax says how to read a patch.
type Syntax struct {
	// Strip is how many folders to take from the start of each path, or GuessStrip.
	Strip int
	// Recount does not trust the numbers of lines in the hunks' headers.
	Recount bool
}

// GuessStrip takes one folder from a path, unless a plain diff has none.
const GuessStrip = -1

type reader struct {
	Syntax
	rest   string
	number int // of the next line
}

func (r *reader) peek() string {
	if end := strings.IndexByte(r.rest, '\n'); end >= 0 {
		return r.rest[:end+1]
	}
	return r.rest
}

func (r *reader) next() string {
	line := r.peek()
	r.rest = r.rest[len(line):]
	r.number++
	return line
}

// nextAre reports whether the next lines begin so.
func (r *reader) nextAre(starts ...string) bool {
	ahead := *r
	return !slices.ContainsFunc(starts, func(start string) bool { return !strings.HasPrefix(ahead.next(), start) })
}

func (r *reader) fault(what string) error { return fmt.Errorf("%s at line %d", what, r.number) }

// Read returns the patches in a text. Other lines, such as those of a mail, are passed over.
func Read(text string, syntax Syntax) (files []*File, err error) {
	r := &reader{syntax, strings.TrimPrefix(text, "\ufeff"), 1}
	for r.rest != "" {
		var f *File
		_, _, _, isHunk := parseRanges(r.peek())
		switch {
		case isHunk:
			return nil, fmt.Errorf("%w: %s", r.fault("patch fragment without header"), strings.TrimSpace(r.peek()))
		case r.nextAre("diff --git "):
			f, err = r.gitHeader()
		case r.nextAre("--- ", "+++ ", hunkStart):
			f, err = r.plainHeader()
		default:
			r.next()
		}
		if f != nil && err == nil {
			files, err = append(files, f), r.body(f)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (r *reader) body(f *File) error {
	for r.nextAre(hunkStart) {
		h, err := r.hunk()
		if err != nil {
			return err
		}
		f.Hunks = append(f.Hunks, h)
	}
	changesMode := f.OldMode != 0 && f.NewMode != 0 && f.OldMode != f.NewMode
	context := f.Count(' ')
	switch {
	case f.OldPath == "" && context+f.Count('-') > 0:
		return fmt.Errorf("new file %s depends on old contents", f.NewPath)
	case f.NewPath == "" && context+f.Count('+') > 0:
		return fmt.Errorf("deleted file %s still has contents", f.OldPath)
	case len(f.Hunks) > 0:
	case r.nextAre("GIT binary patch"):
		return r.binary(f)
	case r.nextAre("Binary files ") || r.nextAre("Files "):
		f.Binary = true
	case f.OldPath == f.NewPath && !changesMode:
		return r.fault("patch with only garbage")
	}
	return nil
}

const hunkStart = "@@ -"

// parseRanges reads the header of a hunk.
func parseRanges(line string) (h Hunk, oldCount, newCount int, ok bool) {
	rest, starts := strings.CutPrefix(line, hunkStart)
	ranges, _, ends := strings.Cut(rest, " @@")
	before, after, _ := strings.Cut(ranges, " +")
	ok = starts && ends
	parse := func(text string) (start, count int) {
		const bits = 30 // so that a start plus a count cannot overflow
		first, second, hasCount := strings.Cut(text, ",")
		if !hasCount {
			second = "1"
		}
		a, errA := strconv.ParseUint(first, 10, bits)
		b, errB := strconv.ParseUint(second, 10, bits)
		ok = ok && errA == nil && errB == nil
		return int(a), int(b)
	}
	if ok {
		h.OldStart, oldCount = parse(before)
		h.NewStart, newCount = parse(after)
	}
	return h, oldCount, newCount, ok
}

// recount counts the lines of the hunk that comes next.
func (r reader) recount() (oldCount, newCount int) {
	for r.rest != "" && strings.Contains(" \n-+\\", r.rest[:1]) && !r.nextAre("--- ", "+++ ", hunkStart) {
		line := r.next()
		switch line[0] {
		case '-':
			oldCount++
		case '+':
			newCount++
		case ' ', '\n':
			oldCount, newCount = oldCount+1, newCount+1
		}
	}
	return oldCount, newCount
}

func (r *reader) hunk() (Hunk, error) {
	const corrupt = "corrupt patch"
	start := r.rest
	h, oldCount, newCount, ok := parseRanges(r.peek())
	if !ok {
		return h, r.fault(corrupt)
	}
	r.next()
	if r.Recount {
		oldCount, newCount = r.recount()
	}
	changes := r.Recount
	for oldCount != 0 || newCount != 0 {
		text := r.peek()
		if text == "\n" {
			text = " \n" // an editor took the space
		}
		if !strings.HasSuffix(text, "\n") || !strings.Contains(" -+", text[:1]) {
			return h, r.fault(corrupt)
		}
		line := Line{text[0], text[1:], r.number}
		if line.Sign != '+' {
			oldCount--
		}
		if line.Sign != '-' {
			newCount--
		}
		r.next()
		if strings.HasPrefix(r.rest, `\ `) {
			line.Text = strings.TrimSuffix(line.Text, "\n")
			r.next()
		}
		h.Lines, changes = append(h.Lines, line), changes || line.Sign != ' '
	}
	if !changes {
		return h, r.fault(corrupt)
	}
	h.Source = start[:len(start)-len(r.rest)]
	return h, nil
}
