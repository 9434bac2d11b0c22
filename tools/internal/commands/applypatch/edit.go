package applypatch

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const byteOrderMark = "\ufeff"

// editor applies hunks to a file from top to bottom. Lines that stay keep their bytes.
type editor struct {
	lines []string // with their line ends
	done  int      // how many of them have been dealt with
	out   []string
}

func edit(content string, hunks []hunk) (string, error) {
	text := strings.TrimPrefix(content, byteOrderMark)
	e := editor{lines: slices.Collect(strings.Lines(text))}
	for _, h := range hunks {
		if err := e.apply(h); err != nil {
			return "", err
		}
	}
	e.keepUpTo(len(e.lines))
	return content[:len(content)-len(text)] + strings.Join(e.out, ""), nil
}

func (e *editor) keepUpTo(end int) {
	e.out, e.done = append(e.out, e.lines[e.done:end]...), end
}

func (e *editor) apply(h hunk) error {
	var expected []string
	for _, line := range h.lines {
		if !strings.HasPrefix(line, "+") {
			expected = append(expected, line[min(1, len(line)):])
		}
	}
	at, err := e.locate(h, expected)
	if err != nil {
		return err
	}
	e.keepUpTo(at)
	for _, line := range h.lines {
		switch {
		case strings.HasPrefix(line, "+"):
			e.add(line[1:])
		case strings.HasPrefix(line, "-"):
			e.done++
		default:
			e.keepUpTo(e.done + 1)
		}
	}
	return nil
}

// add gives a new line the same end as the nearest line before it that has one.
func (e *editor) add(text string) {
	end := "\n"
	for _, line := range slices.Backward(e.lines[:min(max(e.done, 1), len(e.lines))]) {
		if strings.HasSuffix(line, "\r\n") {
			end = "\r\n"
		}
		if strings.HasSuffix(line, "\n") {
			break
		}
	}
	if last := len(e.out) - 1; last >= 0 && !strings.HasSuffix(e.out[last], "\n") {
		e.out[last] += end
	}
	if end == "\r\n" {
		text = strings.TrimSuffix(text, "\r")
	}
	e.out = append(e.out, text+end)
}

// locate returns where a hunk's first line goes.
func (e *editor) locate(h hunk, expected []string) (int, error) {
	from := e.done
	for i, anchor := range h.anchors {
		at := e.find([]string{anchor}, from, false)
		if at >= 0 {
			from = at + 1
		} else if i > 0 || len(expected) == 0 || e.find([]string{anchor}, 0, false) < 0 {
			// Otherwise an earlier hunk has passed it: both are in one function.
			return 0, fmt.Errorf("failed to find the line after @@:\n%s", anchor)
		}
	}
	switch {
	case len(expected) == 0 && (len(h.anchors) == 0 || h.atEnd):
		return len(e.lines), nil
	case len(expected) == 0:
		return from, nil
	}
	at := e.find(expected, from, h.atEnd)
	if at < 0 && from > e.done {
		at = e.find(expected, from-1, h.atEnd) // the hunk may repeat its anchor
	}
	if at < 0 {
		return 0, fmt.Errorf("failed to find these lines (hunks go in the file's order):\n%s", strings.Join(expected, "\n"))
	}
	return at, nil
}

// find returns the first place where the lines stand, or -1. Only if there is none does it overlook more.
func (e *editor) find(wanted []string, from int, atEnd bool) int {
	last := len(e.lines) - len(wanted)
	if atEnd {
		from = max(from, last)
	}
	for _, plain := range []func(string) string{withoutLineEnd, withoutTrailingSpace, strings.TrimSpace, withPlainPunctuation} {
		same := func(a, b string) bool { return plain(a) == plain(b) }
		for at := from; at <= last; at++ {
			if slices.EqualFunc(e.lines[at:at+len(wanted)], wanted, same) {
				return at
			}
		}
	}
	return -1
}

func withoutLineEnd(line string) string { return strings.TrimRight(line, "\r\n") }

func withoutTrailingSpace(line string) string { return strings.TrimRightFunc(line, unicode.IsSpace) }

// withPlainPunctuation is for a model that has typed ASCII for a document's dashes and quotation marks.
func withPlainPunctuation(line string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune("‐‑‒–—―−", r):
			return '-'
		case strings.ContainsRune("‘’‚‛", r):
			return '\''
		case strings.ContainsRune("“”„‟", r):
			return '"'
		case unicode.Is(unicode.Zs, r):
			return ' '
		}
		return r
	}, strings.TrimSpace(line))
}
