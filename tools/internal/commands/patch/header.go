package patch

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/tools/internal/sys"
)

type form int

const (
	anyForm form = iota
	unifiedForm
	contextForm
	normalForm
)

// presence is what a patch says of a file.
type presence int

const (
	present presence = iota
	empty
	absent
)

// side is the file before or after the change.
type side struct {
	name, stamp string
	presence    presence
	epoch       bool // it is /dev/null or dated 1970, which is how diff shows an absent file
	mode        sys.Mode
}

// header is what precedes one file's hunks.
type header struct {
	form                      form
	old, new                  side
	index                     string
	git, rename, copy, binary bool
	named                     bool // a line has named a file; hunks without one count only for a FILE operand
	extended                  bool // git's lines say something even without hunks
	leading                   []string
	line                      int // where the first hunk starts
}

// reader splits a patch into headers and hunks.
type reader struct {
	p        *patcher
	lines    []string
	at       int
	indent   int
	stripCR  bool
	trailing bool // text followed the last patch
}

func (r *reader) peek(ahead int) string {
	if r.at+ahead >= len(r.lines) {
		return ""
	}
	line := r.lines[r.at+ahead]
	line = line[min(r.indent, indentOf(line)):]
	if body, ok := strings.CutSuffix(line, "\r\n"); ok && r.stripCR {
		return body + "\n"
	}
	return line
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// header reads up to the next file's first hunk. It returns nil if there is none.
func (r *reader) header() *header {
	h, start, namedWithCR := &header{}, r.at, false
	for r.stripCR = false; r.at < len(r.lines); r.at++ {
		r.indent = indentOf(r.lines[r.at])
		line := r.peek(0)
		if !strings.HasSuffix(line, "\n") {
			r.p.sayf("patch unexpectedly ends in middle of line\n")
			r.at = len(r.lines)
			break
		}
		withCR := strings.HasSuffix(line, "\r\n")
		line = strings.TrimRight(line, "\r\n")
		h.form = r.recognize(h, line)
		if h.form != anyForm {
			r.stripCR = !r.p.keepCR && (namedWithCR || (withCR && h.form != unifiedForm))
			break
		}
		if h.extended && strings.HasPrefix(line, "diff --git ") {
			break
		}
		if strings.HasPrefix(line, "+++ ") {
			namedWithCR = withCR
		}
		r.note(h, line)
	}
	if h.form == anyForm && !h.extended {
		r.trailing = r.at > start
		return nil
	}
	h.form, h.leading, h.line = cmp.Or(h.form, unifiedForm), r.lines[start:r.at], r.at+1
	return h
}

// recognize says what kind of hunk starts at line, if any, and notes an empty side of it.
func (r *reader) recognize(h *header, line string) form {
	allowed := func(f form) bool { return (h.named || r.p.target != "") && (r.p.only == anyForm || r.p.only == f) }
	starts := func(s *side, first int) {
		if first == 0 && s.epoch {
			s.presence = absent
		} else if first == 0 {
			s.presence = max(s.presence, empty)
		}
	}
	next := r.peek(1)
	switch {
	case allowed(unifiedForm) && strings.HasPrefix(line, "@@ -"):
		if k, ok := unifiedRanges(line); ok {
			starts(&h.old, k.oldStart)
			starts(&h.new, k.newStart)
		}
		return unifiedForm
	case allowed(contextForm) && strings.HasPrefix(line, "********") && strings.HasPrefix(next, "*** "):
		first, _, _, _ := numbers(next[4:], 0)
		starts(&h.old, first)
		if h.new.epoch {
			h.new.presence = absent
		}
		return contextForm
	case allowed(normalForm) && (strings.HasPrefix(next, "< ") || strings.HasPrefix(next, "> ")):
		if _, _, _, ok := normalRanges(line); ok {
			return normalForm
		}
	}
	return anyForm
}

// note takes what it can from a line that precedes the hunks.
func (r *reader) note(h *header, line string) {
	word, rest, _ := strings.Cut(line, " ")
	switch word {
	case "***":
		r.name(&h.old, rest)
	case "+++":
		r.name(&h.new, rest)
	case "---":
		if strings.HasPrefix(r.peek(1), "********") {
			r.name(&h.new, rest)
		} else {
			r.name(&h.old, rest)
		}
	case "Index:":
		h.index = r.p.stripped(strings.TrimSpace(rest))
	case "diff":
		if names, ok := strings.CutPrefix(rest, "--git "); ok {
			a, rest := cutName(names, " ")
			b, extra := cutName(strings.TrimLeft(rest, " "), " ")
			*h = (header{git: true, named: true})
			if extra == "" {
				h.old.name, h.new.name = r.p.stripped(a), r.p.stripped(b)
			}
		}
		return
	default:
		if h.git {
			h.noteGit(line)
		}
		return
	}
	h.named = true
}

func (h *header) noteGit(line string) {
	last := line[strings.LastIndexByte(line, ' ')+1:]
	number, _ := strconv.ParseUint(last, 8, 32) // 0 if the line has no mode
	mode := sys.Mode(number)
	switch phrase := strings.TrimSuffix(line, last); {
	case phrase == "old mode ":
		h.old.mode = mode
	case phrase == "new mode ":
		h.new.mode = mode
	case phrase == "deleted file mode ":
		h.old.mode, h.new.presence = mode, absent
	case phrase == "new file mode ":
		h.new.mode, h.old.presence = mode, absent
	case strings.HasPrefix(line, "rename "):
		h.rename = true
	case strings.HasPrefix(line, "copy "):
		h.copy = true
	case line == "GIT binary patch":
		h.binary = true
	case strings.HasPrefix(line, "index "):
		const emptyBlob = "e69de29"
		before, after, _ := strings.Cut(line[6:], "..")
		if strings.HasPrefix(before, emptyBlob) {
			h.old.presence = empty
		}
		if strings.HasPrefix(after, emptyBlob) {
			h.new.presence = empty
		}
		if mode != 0 {
			h.old.mode, h.new.mode = mode, mode
		}
	default:
		return
	}
	h.extended = true
}

// cutName splits text after a name that is quoted as in C, or ends at the separator.
func cutName(text, separator string) (name, rest string) {
	if quoted, err := strconv.QuotedPrefix(text); err == nil && text[0] == '"' {
		name, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
		return name, text[len(quoted):]
	}
	name, _, _ = strings.Cut(text, separator)
	return strings.TrimRight(name, " "), text[len(name):]
}

func (r *reader) name(s *side, text string) {
	text = strings.TrimLeft(text, " \t")
	separator := " "
	if strings.Contains(text, "\t") {
		separator = "\t"
	}
	name, stamp := cutName(text, separator)
	if name == "/dev/null" {
		s.epoch, s.name = true, ""
		return
	}
	s.name, s.stamp, s.epoch = r.p.stripped(name), stamp, false
	for _, format := range []string{"2006-01-02 15:04:05 -0700", time.DateTime, time.ANSIC} {
		if t, err := time.Parse(format, strings.TrimSpace(stamp)); err == nil {
			s.epoch = t.Unix() > -25*3600 && t.Unix() < 26*3600
		}
	}
}

// stripped applies -p. It returns "" if the name has too few components.
func (p *patcher) stripped(name string) string {
	if p.strip < 0 {
		return name[strings.LastIndexByte(name, '/')+1:]
	}
	for i := 0; i < p.strip && name != ""; i++ {
		_, name, _ = strings.Cut(name, "/")
		name = strings.TrimLeft(name, "/")
	}
	return name
}
