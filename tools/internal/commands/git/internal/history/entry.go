package history

import (
	"bytes"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/color"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/pretty"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

func (l *lister) name(id gitobject.ID) string {
	if l.abbreviate {
		return diff.Abbreviate(l.r, id, l.diff.Abbrev)
	}
	return id.String()
}

// mark returns the sign before a commit, or "" if the options ask for none.
func (l *lister) mark(n *revision.Node) string {
	switch {
	case n.Boundary || n.Equivalent || l.walk.LeftRight:
		return pretty.Mark(n)
	case l.walk.CherryMark && l.graph == nil:
		return "+"
	}
	return ""
}

func (l *lister) advanceGraph(n *revision.Node) {
	if l.graph == nil {
		return
	}
	parents := l.walk.Linked(n)
	if l.walk.FirstParent {
		parents = parents[:min(len(parents), 1)]
	}
	mark := strings.Replace(l.mark(n), "-", "o", 1)
	if mark == "" {
		mark = "*"
	}
	l.graph.Advance(n, mark, slices.DeleteFunc(slices.Clone(parents), func(p *revision.Node) bool { return !l.walk.Draws(p) }))
	l.diff.Indent, l.pretty.Indent = l.graph.Width(), l.graph.Width()
}

// graphWriter puts the graph before each line of a commit's changes.
type graphWriter struct {
	l       *lister
	midLine bool
}

func (w *graphWriter) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		if !w.midLine {
			w.l.r.Out.String(w.l.graph.Padding())
		}
		w.l.r.Out.Bytes(line)
		w.midLine = line[len(line)-1] != '\n'
	}
	return len(p), nil
}

func (l *lister) flushChanges() {
	if l.graph != nil {
		l.diff.Out.Flush()
	}
}

// endEntry ends a commit's text, or sets it apart from the next.
func (l *lister) endEntry() {
	if l.graph != nil && !l.lacksNewline {
		l.r.Out.String(l.graph.Padding())
	}
	l.r.Out.Byte(l.diff.LineEnd())
}

// drawUpToCommit prints the graph's rows before a commit, and the start of its own.
func (l *lister) drawUpToCommit() {
	if l.graph == nil {
		return
	}
	for {
		again := l.graph.Finished() // a merge that is shown for each parent
		row, isCommit := l.graph.Row()
		l.r.Out.String(row)
		if isCommit || again {
			return
		}
		l.r.Out.Byte('\n')
	}
}

// printCommit prints all of a commit but its changes. from is the parent that those are against, if it has to be said.
func (l *lister) printCommit(n, from *revision.Node) {
	if l.onlyIDs {
		l.r.Out.Line([]byte(l.title("", n, nil)), l.diff.LineEnd())
		return
	}
	if l.shownOne && !l.pretty.Terminates {
		l.endEntry()
	}
	l.shownOne = true
	l.drawUpToCommit()
	if l.checksSignatures && strings.Contains(n.Headers, "\ngpgsig") {
		fail.Unsupported("checking a signature")
	}
	text := l.pretty.Body(n)
	switch move := l.pretty.Move; {
	case l.pretty.Name == pretty.Custom:
	case l.pretty.Name == pretty.Email:
		text = mailStart(n.ID) + text
	case l.pretty.Name == pretty.Oneline && move != nil:
		text = l.title("", n, from) + " " + l.pretty.Selector(false) + ": " + move.Reason
	case l.pretty.Name == pretty.Oneline:
		text = l.title("", n, from) + " " + text
	case move != nil:
		text = l.title("commit ", n, from) + "\nReflog: " + l.pretty.Selector(false) + " (" + move.Who.Who() + ")\nReflog message: " + move.Reason + "\n" + text
	default:
		text = l.title("commit ", n, from) + "\n" + text
	}
	l.printText(text + l.note(n))
	if l.pretty.Terminates && !l.pretty.IsEmpty() {
		l.endEntry()
	}
}

func (l *lister) title(label string, n, from *revision.Node) string {
	title := l.name(n.ID)
	if mark := l.mark(n); mark != "" && l.graph == nil {
		title = mark + " " + title
	}
	if l.showParents {
		for _, parent := range n.Links {
			title += " " + l.name(parent.ID)
		}
	}
	for _, child := range n.Children {
		title += " " + l.name(child.ID)
	}
	if from != nil {
		title += " (from " + l.name(from.ID) + ")"
	}
	title = l.diff.Color.Paint(color.Yellow, label+title)
	if l.showSource {
		title += "\t" + n.Source
	}
	if l.decorate {
		title += l.pretty.Decorations.Suffix(n.ID, l.diff.Color)
	}
	return title
}

func (l *lister) note(n *revision.Node) string {
	if l.notes == "off" || (l.notes == "" && l.formatGiven) || l.pretty.Name == pretty.Custom {
		return ""
	}
	note := l.pretty.Note(n.ID)
	if note == "" {
		return ""
	}
	return "\nNotes:\n    " + strings.ReplaceAll(strings.TrimSuffix(note, "\n"), "\n", "\n    ") + "\n"
}

// printText prints a commit's text beside the graph, and then the rows that the graph still has for it.
func (l *lister) printText(text string) {
	out := l.r.Out
	l.lacksNewline = !strings.HasSuffix(text, "\n")
	if l.graph == nil {
		out.String(text)
		return
	}
	first := true
	for line := range strings.Lines(text) {
		if !first {
			row, _ := l.graph.Row()
			out.String(row)
		}
		out.String(line)
		first = false
	}
	for !l.graph.Finished() {
		row, _ := l.graph.Row()
		if l.lacksNewline {
			out.String("\n" + row)
		} else {
			out.String(row + "\n")
		}
	}
}
