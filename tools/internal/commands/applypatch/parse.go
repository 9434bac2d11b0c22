package applypatch

import (
	"errors"
	"fmt"
	"strings"
)

const (
	beginMark  = "*** Begin Patch"
	endMark    = "*** End Patch"
	addMark    = "*** Add File:"
	deleteMark = "*** Delete File:"
	updateMark = "*** Update File:"
	moveMark   = "*** Move to:"
	eofMark    = "*** End of File"
)

// section is what a patch does to one file.
type section struct {
	mark, name, moveTo string
	content            string // of an added file
	hunks              []hunk
}

// hunk is a run of lines, each starting with a space, - or +.
type hunk struct {
	// anchors are lines to find first, one after another, such as a class and its method.
	anchors []string
	lines   []string
	atEnd   bool
}

type parser struct {
	lines []string
	at    int
}

func parse(patch string) (sections []section, err error) {
	patch = strings.TrimSpace(strings.TrimPrefix(patch, "\ufeff"))
	if first, _, _ := strings.Cut(patch, "\n"); strings.HasSuffix(first, "\r") {
		patch = strings.ReplaceAll(patch, "\r\n", "\n") // the patch's own line ends say nothing of the files'
	}
	lines := strings.Split(patch, "\n")
	last := len(lines) - 1
	if strings.TrimSpace(lines[0]) != beginMark {
		return nil, errors.New("the first line must be '" + beginMark + "'; for a unified diff, use patch")
	}
	if strings.TrimSpace(lines[last]) != endMark {
		return nil, errors.New("the last line must be '" + endMark + "'")
	}
	for p := (parser{lines[:last], 1}); p.at < last; {
		if strings.TrimSpace(p.lines[p.at]) == "" {
			p.at++
			continue
		}
		s, err := p.section()
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", p.at+1, err)
		}
		sections = append(sections, s)
	}
	if len(sections) == 0 {
		return nil, errors.New("it names no file")
	}
	return sections, nil
}

// take reads a line that starts with a mark, and returns the rest of it.
func (p *parser) take(mark string) (rest string, found bool) {
	if p.at < len(p.lines) {
		rest, found = strings.CutPrefix(strings.TrimSpace(p.lines[p.at]), mark)
	}
	if !found {
		return "", false
	}
	p.at++
	return strings.TrimSpace(rest), true
}

func (p *parser) section() (s section, err error) {
	for _, mark := range []string{addMark, deleteMark, updateMark} {
		if name, found := p.take(mark); found {
			s.mark, s.name = mark, name
			break
		}
	}
	switch {
	case s.name == "":
		return s, fmt.Errorf("expected '%s', '%s' or '%s' and a path; each line of a new file starts with +", addMark, updateMark, deleteMark)
	case s.mark == addMark:
		var content strings.Builder
		for ; p.at < len(p.lines) && strings.HasPrefix(p.lines[p.at], "+"); p.at++ {
			content.WriteString(p.lines[p.at][1:] + "\n")
		}
		s.content = content.String()
	case s.mark == updateMark:
		s.moveTo, _ = p.take(moveMark)
		s.hunks, err = p.hunks()
		if err == nil && len(s.hunks) == 0 && s.moveTo == "" {
			err = fmt.Errorf("the update of %s is empty", s.name)
		}
	}
	return s, err
}

func (p *parser) hunks() (hunks []hunk, err error) {
	var h hunk
	finish := func() {
		// Empty lines at the end only set it apart from what follows.
		for len(h.lines) > 0 && h.lines[len(h.lines)-1] == "" {
			h.lines = h.lines[:len(h.lines)-1]
		}
		if len(h.lines) > 0 {
			hunks, h = append(hunks, h), hunk{}
		}
	}
	for ; p.at < len(p.lines); p.at++ {
		line := p.lines[p.at]
		switch {
		case strings.HasPrefix(line, "@@"):
			finish()
			if anchor := anchorOf(line); anchor != "" {
				h.anchors = append(h.anchors, anchor)
			}
		case strings.HasPrefix(line, eofMark):
			h.atEnd = true
			finish()
		case strings.HasPrefix(line, "*** "):
			finish()
			return hunks, nil
		case line == "" && len(h.lines) == 0, strings.HasPrefix(line, `\ No newline`):
		case line == "" || strings.ContainsAny(line[:1], " +-"):
			h.lines = append(h.lines, line)
		default:
			return nil, fmt.Errorf("%.80q must start with a space, + or -", line)
		}
	}
	finish()
	return hunks, nil
}

// anchorOf returns the text after @@. Line numbers, as in a unified diff, are not needed.
func anchorOf(header string) string {
	text := strings.TrimSpace(strings.TrimPrefix(header, "@@"))
	numbers, _, closed := strings.Cut(text, "@@")
	if closed && strings.Trim(numbers, "-+,0123456789 ") == "" {
		return ""
	}
	return strings.TrimSpace(strings.TrimSuffix(text, "@@"))
}
