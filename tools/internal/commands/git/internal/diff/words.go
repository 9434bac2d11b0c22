package diff

import (
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/search"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

type wordOptions struct {
	mode, source string
	compiled     *search.Pattern // for the file that is being shown
}

// wordStyle is the marks around unchanged, removed and added text, and what stands for a newline.
type wordStyle struct {
	same, removed, added [2]string
	newline              string
}

var wordStyles = map[string]wordStyle{
	"plain":     {[2]string{}, [2]string{"[-", "-]"}, [2]string{"{+", "+}"}, "\n"},
	"porcelain": {[2]string{" ", "\n"}, [2]string{"-", "\n"}, [2]string{"+", "\n"}, "~\n"},
}

func (o *Options) printWords(c comparison, h textdiff.Hunk) {
	style := wordStyles[o.words.mode]
	var removed, added []byte
	h.Each(c.old, c.current, func(sign byte, line string) {
		line = strings.TrimSuffix(line, "\n") + "\n"
		switch sign {
		case '-':
			removed = append(removed, line...)
		case '+':
			added = append(added, line...)
		default:
			o.printChangedWords(removed, added, style)
			removed, added = nil, nil
			o.Out.String(style.same[0] + line + strings.TrimPrefix(style.newline, "\n"))
		}
	})
	o.printChangedWords(removed, added, style)
}

// words is a text cut into words.
type words struct {
	list         []string
	starts, ends []int
}

func (o *Options) splitWords(text []byte) (w words) {
	for at := 0; at < len(text); {
		start, end := o.words.compiled.Find(text, at)
		if start < 0 {
			break
		}
		word, _, _ := strings.Cut(string(text[start:end]), "\n")
		at = start + max(len(word), 1)
		if word != "" {
			w.list, w.starts, w.ends = append(w.list, word), append(w.starts, start), append(w.ends, at)
		}
	}
	return w
}

// span returns the bytes of some words. None lie at the end of the word before.
func (w words) span(from, to int) (start, end int) {
	switch {
	case to > from:
		return w.starts[from], w.ends[to-1]
	case from > 0:
		return w.ends[from-1], w.ends[from-1]
	}
	return 0, 0
}

func (o *Options) printChangedWords(removed, added []byte, style wordStyle) {
	write := func(text []byte, marks [2]string) {
		for i, piece := range strings.Split(string(text), "\n") {
			if i > 0 {
				o.Out.String(style.newline)
			}
			if piece != "" {
				o.Out.String(marks[0] + piece + marks[1])
			}
		}
	}
	if len(added) == 0 {
		write(removed, style.removed)
		return
	}
	old, current, done := o.splitWords(removed), o.splitWords(added), 0
	for _, e := range textdiff.Compare(old.list, current.list, textdiff.Options{NoIndentHeuristic: true}) {
		oldStart, oldEnd := old.span(e.Old, e.OldEnd)
		start, end := current.span(e.New, e.NewEnd)
		write(added[done:start], style.same)
		write(removed[oldStart:oldEnd], style.removed)
		write(added[start:end], style.added)
		done = end
	}
	write(added[done:], style.same)
}
