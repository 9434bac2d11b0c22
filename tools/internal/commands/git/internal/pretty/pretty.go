// Package pretty writes commits in the formats of --pretty.
package pretty

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/dates"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/width"
)

// The formats that have a name, and Custom for one of placeholders.
const (
	Oneline = "oneline"
	Short   = "short"
	Medium  = "medium"
	Full    = "full"
	Fuller  = "fuller"
	Raw     = "raw"
	Email   = "email"
	Custom  = "format"
)

// Printer formats commits.
type Printer struct {
	Repo     *repo.Repo
	Name     string
	Template string // of a custom format
	// Terminates is set if a newline follows each commit, and does not only go between them.
	Terminates bool
	Dates      dates.Style
	DatesGiven bool
	Abbrev     int
	Mailmap    bool
	// Tabs is the distance of tab stops in a message: 0 keeps tabs, and -1 leaves it to the format.
	Tabs        int
	Decorations Decorations
	// Move is the entry of a ref's log that the commit comes from, or nil.
	Move *revision.Move
	// Indent is how many columns a graph takes.
	Indent int
}

// NewPrinter returns a printer of the medium format.
func NewPrinter(r *repo.Repo) *Printer {
	return &Printer{Repo: r, Name: Medium, Abbrev: diff.UsualAbbrev, Tabs: -1, Decorations: Decorations{r: r}}
}

// SetFormat reads a value of --pretty.
func (p *Printer) SetFormat(text string) {
	if defined := p.Repo.Config.Get("pretty." + strings.ToLower(text)); defined != "" {
		text = defined
	}
	kind, template, _ := strings.Cut(text, ":")
	switch {
	case (kind == "format" || kind == "tformat") && kind != text:
		p.Name, p.Template, p.Terminates = Custom, template, kind == "tformat"
	case text == "" || strings.Contains(text, "%"):
		p.Name, p.Template, p.Terminates = Custom, text, true
	case text == "reference":
		p.Name, p.Template, p.Terminates = Custom, "%h (%s, %ad)", true
		if !p.DatesGiven {
			p.Dates = dates.Style{Name: "short"}
		}
	case strings.Contains(" oneline short medium full fuller raw email ", " "+text+" "):
		p.Name, p.Terminates = text, text == Oneline
	default:
		fail.Fatalf("invalid --pretty format: %s", text)
	}
}

// IsEmpty reports whether the format prints nothing.
func (p *Printer) IsEmpty() bool { return p.Name == Custom && p.Template == "" }

func (p *Printer) short(id gitobject.ID) string { return diff.Abbreviate(p.Repo, id, p.Abbrev) }

// Body returns what the format says of a commit after its id.
func (p *Printer) Body(n *revision.Node) string {
	switch p.Name {
	case Custom:
		return p.Expand(p.Template, n)
	case Oneline:
		return n.Subject()
	case Email:
		return p.Mail(n.Commit, "[PATCH] ")
	}
	text := []byte(n.Headers)
	if p.Name != Raw {
		text = p.appendHeaders(make([]byte, 0, 2*len(n.Message)+len(n.Headers)), n)
	}
	text = p.appendMessage(append(text, '\n'), n.Message)
	return strings.TrimRight(string(text), " \t\r\n") + "\n"
}

func (p *Printer) appendHeaders(text []byte, n *revision.Node) []byte {
	line := func(label, value string) { text = append(append(append(text, label...), value...), '\n') }
	if len(n.Links) > 1 {
		line("Merge: ", joinLinks(n, p.short))
	}
	author, committer := n.Author, n.Committer
	if p.Mailmap {
		author, committer = p.Repo.Proper(author), p.Repo.Proper(committer)
	}
	person := func(who gitobject.Signature, label, dateLabel string) {
		if who.Nameless {
			return
		}
		line(label, who.Who())
		if dateLabel != "" {
			line(dateLabel, p.Repo.Clock.Format(who, p.Dates))
		}
	}
	switch p.Name {
	case Fuller:
		person(author, "Author:     ", "AuthorDate: ")
		person(committer, "Commit:     ", "CommitDate: ")
	case Full:
		person(author, "Author: ", "")
		person(committer, "Commit: ", "")
	case Medium:
		person(author, "Author: ", "Date:   ")
	default:
		person(author, "Author: ", "")
	}
	return text
}

func joinLinks(n *revision.Node, name func(gitobject.ID) string) string {
	names := make([]string, len(n.Links))
	for i, parent := range n.Links {
		names[i] = name(parent.ID)
	}
	return strings.Join(names, " ")
}

func (p *Printer) appendMessage(text []byte, message string) []byte {
	const usualTabs = 8
	tabs := p.Tabs
	if tabs < 0 && p.Name != Short && p.Name != Raw {
		tabs = usualTabs
	}
	for line := range strings.Lines(gitobject.SkipBlankLines(message)) {
		line = strings.TrimRight(line, " \t\r\n")
		if line == "" && p.Name == Short {
			break
		}
		text = append(text, "    "...)
		for tabs > 0 && strings.Contains(line, "\t") {
			before, after, _ := strings.Cut(line, "\t")
			if !utf8.ValidString(before) || strings.ContainsFunc(before, unicode.IsControl) {
				break // its width is not known
			}
			line = after
			text = append(text, before+strings.Repeat(" ", tabs-width.String(before)%tabs)...)
		}
		text = append(append(text, line...), '\n')
	}
	return text
}

// Selector names the current move, as in HEAD@{2}.
func (p *Printer) Selector(short bool) string {
	ref, which := p.Move.Ref, strconv.Itoa(p.Move.Number)
	if short {
		ref = p.Repo.ShortRef(ref)
	}
	if p.DatesGiven && !p.Move.Numbered {
		which = p.Repo.Clock.Format(p.Move.Who, p.Dates)
	}
	return ref + "@{" + which + "}"
}

// Note returns the note that is attached to a commit, or "".
func (p *Printer) Note(id gitobject.ID) string {
	notes, exists := p.Repo.Refs.Resolve("refs/notes/commits")
	if !exists {
		return ""
	}
	// A large tree of notes has folders for the first digits.
	for tree, rest := p.Repo.Commit(notes).Tree, id.String(); len(rest) > 2; rest = rest[2:] {
		if e := p.Repo.Child(tree, rest); e.Mode.IsFile() {
			return string(p.Repo.Blob(e.ID))
		}
		folder := p.Repo.Child(tree, rest[:2])
		if folder.Mode != gitobject.ModeTree {
			break
		}
		tree = folder.ID
	}
	return ""
}

// Mark returns the sign for the side of a range that a commit is on.
func Mark(n *revision.Node) string {
	switch {
	case n.Boundary:
		return "-"
	case n.Equivalent:
		return "="
	case n.Left:
		return "<"
	}
	return ">"
}
