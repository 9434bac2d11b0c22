package patch

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// line is a line of a hunk: kept (' '), removed ('-') or added ('+').
type line struct {
	mark byte
	text string
}

// hunk is one change with its context.
type hunk struct {
	oldStart, newStart int // for an empty side, the line that follows it
	old, new           []line
	heading            string
}

func (k *hunk) swap() {
	k.oldStart, k.newStart, k.old, k.new = k.newStart, k.oldStart, k.new, k.old
}

// context counts the kept lines before the first change and after the last.
func (k *hunk) context() (lead, trail int) {
	shorter := min(len(k.old), len(k.new))
	for lead < shorter && k.old[lead].mark == ' ' && k.new[lead].mark == ' ' {
		lead++
	}
	for lead+trail < shorter && k.old[len(k.old)-1-trail].mark == ' ' && k.new[len(k.new)-1-trail].mark == ' ' {
		trail++
	}
	return lead, trail
}

// walk visits the lines in the unified form's order.
func (k *hunk) walk(visit func(mark byte, text string)) {
	for i, j := 0, 0; i < len(k.old) || j < len(k.new); {
		switch {
		case i < len(k.old) && (k.old[i].mark != ' ' || j == len(k.new)):
			visit('-', k.old[i].text)
			i++
		case i == len(k.old) || k.new[j].mark != ' ':
			visit('+', k.new[j].text)
			j++
		default:
			visit(' ', k.old[i].text)
			i, j = i+1, j+1
		}
	}
}

// numbers reads "N" or "N,M". A missing M is fallback, or N if that is 0.
func numbers(text string, fallback int) (first, second int, rest string, ok bool) {
	number := func(text string) (int, string, bool) {
		rest := strings.TrimLeft(text, "0123456789")
		n, err := strconv.ParseInt(text[:len(text)-len(rest)], 10, 32)
		return int(n), rest, err == nil
	}
	first, rest, ok = number(text)
	if after, comma := strings.CutPrefix(rest, ","); ok && comma {
		second, rest, ok = number(after)
		return first, second, rest, ok
	}
	return first, cmp.Or(fallback, first), rest, ok
}

type ranges struct {
	oldStart, oldCount, newStart, newCount int
	heading                                string
}

func unifiedRanges(text string) (k ranges, ok bool) {
	var okNew bool
	k.oldStart, k.oldCount, text, ok = numbers(strings.TrimPrefix(text, "@@ -"), 1)
	text, plus := strings.CutPrefix(strings.TrimPrefix(text, " "), "+")
	k.newStart, k.newCount, text, okNew = numbers(text, 1)
	text, closed := strings.CutPrefix(strings.TrimPrefix(text, " "), "@")
	if strings.HasPrefix(text, "@ ") {
		k.heading = strings.TrimSuffix(text[1:], "\n")
	}
	return k, ok && plus && okNew && closed
}

func normalRanges(text string) (k *hunk, oldCount, newCount int, ok bool) {
	from, to, text, ok := numbers(text, 0)
	if !ok || text == "" {
		return nil, 0, 0, false
	}
	newFrom, newTo, rest, ok := numbers(text[1:], 0)
	switch text[0] {
	case 'a':
		from++
	case 'd':
		newFrom++
	}
	ok = ok && strings.Contains("acd", text[:1]) && strings.TrimSpace(rest) == ""
	return &hunk{oldStart: from, newStart: newFrom}, to - from + 1, newTo - newFrom + 1, ok
}

// take returns the next line, or "" at the end.
func (r *reader) take() string {
	text := r.peek(0)
	if text == "" {
		return ""
	}
	r.at++
	if !strings.HasSuffix(text, "\n") {
		r.p.sayf("patch unexpectedly ends in middle of line\n")
		r.lines, r.at = r.lines[:r.at-1], r.at-1
		return ""
	}
	return text
}

// ended drops the newline of text if the patch goes on to say that there is none.
func (r *reader) ended(text string) string {
	if strings.HasPrefix(r.peek(0), `\`) {
		r.at++
		return strings.TrimSuffix(text, "\n")
	}
	return text
}

func (r *reader) malformed(text string) { r.p.fatalf("malformed patch at line %d: %s", r.at, text) }

// hunk returns the file's next hunk, or nil.
func (r *reader) hunk(f form) *hunk {
	switch first := r.peek(0); {
	case f == unifiedForm && strings.HasPrefix(first, "@@ -"):
		return r.unifiedHunk()
	case f == contextForm && strings.HasPrefix(first, "********"):
		return r.contextHunk()
	case f == normalForm:
		return r.normalHunk()
	}
	return nil
}

func (r *reader) unifiedHunk() *hunk {
	text := r.take()
	want, ok := unifiedRanges(text)
	if !ok {
		r.malformed(text)
	}
	k, changes := &hunk{oldStart: want.oldStart, newStart: want.newStart, heading: want.heading}, false
	for len(k.old) < want.oldCount || len(k.new) < want.newCount {
		text = r.take()
		if text == "" {
			if want.newCount-len(k.new) > 3 {
				r.p.fatalf("unexpected end of file in patch")
			}
			text = " \n" // editors drop blank lines at the end
		}
		l := line{text[0], text[1:]}
		if l.mark == '\n' || l.mark == '\t' {
			l = line{' ', text}
		}
		inOld, inNew := l.mark == ' ' || l.mark == '-', l.mark == ' ' || l.mark == '+'
		if (!inOld && !inNew) || (inOld && len(k.old) == want.oldCount) || (inNew && len(k.new) == want.newCount) {
			r.malformed(text)
		}
		if (inOld && len(k.old)+1 == want.oldCount) || (inNew && len(k.new)+1 == want.newCount) {
			l.text = r.ended(l.text)
		}
		if inOld {
			k.old = append(k.old, l)
		}
		changes = changes || l.mark != ' '
		if inNew {
			k.new = append(k.new, l)
		}
	}
	if !changes {
		r.malformed(text)
	}
	k.oldStart, k.newStart = k.oldStart+oneIfEmpty(k.old), k.newStart+oneIfEmpty(k.new)
	return k
}

func oneIfEmpty(side []line) int { return max(0, 1-len(side)) }

// marked reads up to count lines that start with one of marks and a blank.
func (r *reader) marked(marks string, count int) (side []line) {
	for len(side) < count {
		text := r.peek(0)
		if len(text) == 2 || (text == "\n" && (side != nil || strings.HasPrefix(r.peek(1), "! "))) {
			text = strings.Replace(text[:1], "\n", " ", 1) + " \n"
		}
		if len(text) < 3 || !strings.Contains(marks, text[:1]) || (text[1] != ' ' && text[1] != '\t') {
			break
		}
		r.at++
		side = append(side, line{text[0], r.ended(text[2:])})
	}
	return side
}

func (r *reader) contextHunk() *hunk {
	k := &hunk{heading: strings.TrimSuffix(strings.TrimLeft(r.take(), "*"), "\n")}
	half := func(fence, marks string) (int, []line) {
		text := r.take()
		from, to, _, ok := numbers(strings.TrimPrefix(text, fence), 0)
		if !ok {
			r.malformed(text)
		}
		side := r.marked(marks, to-from+1)
		if side != nil && len(side) != to-from+1 {
			r.p.fatalf("context mangled in hunk at line %d", r.at)
		}
		return from, side
	}
	k.oldStart, k.old = half("*** ", " -!")
	k.newStart, k.new = half("--- ", " +!")
	// A side without changes is left out.
	kept := func(side []line) []line {
		return slices.DeleteFunc(slices.Clone(side), func(l line) bool { return l.mark != ' ' })
	}
	switch {
	case k.old == nil:
		k.old = kept(k.new)
	case k.new == nil && !slices.ContainsFunc(k.old, func(l line) bool { return l.mark == '!' }):
		k.new = kept(k.old)
	case k.new == nil || len(kept(k.old)) != len(kept(k.new)):
		r.p.fatalf("context mangled in hunk at line %d", r.at)
	}
	k.oldStart, k.newStart = k.oldStart+oneIfEmpty(k.old), k.newStart+oneIfEmpty(k.new)
	return k
}

func (r *reader) normalHunk() *hunk {
	k, oldCount, newCount, ok := normalRanges(r.peek(0))
	if !ok {
		return nil
	}
	r.at++
	k.old = r.marked("<", oldCount)
	if len(k.old) != oldCount {
		r.p.fatalf("'<' followed by space or tab expected at line %d of patch", r.at+1)
	}
	if oldCount > 0 && newCount > 0 && !strings.HasPrefix(r.take(), "---") {
		r.p.fatalf("'---' expected at line %d of patch", r.at)
	}
	k.new = r.marked(">", newCount)
	if len(k.new) != newCount {
		r.p.fatalf("'>' followed by space or tab expected at line %d of patch", r.at+1)
	}
	return k
}
