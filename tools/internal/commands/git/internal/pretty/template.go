package pretty

import (
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/dates"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/naming"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// expansion is a template being filled in.
type expansion struct {
	*Printer
	n    *revision.Node
	text []byte
	// column lays out the next placeholder.
	column *column
	// wrap lays out the text from wrapFrom on.
	wrap     Wrapping
	wrapFrom int
}

// Expand fills in the placeholders of a template.
func (p *Printer) Expand(template string, n *revision.Node) string {
	e := &expansion{Printer: p, n: n}
	for {
		before, rest, found := strings.Cut(template, "%")
		e.text = append(e.text, before...)
		if !found {
			break
		}
		template = rest[e.placeholder(rest):]
	}
	e.setWrapping(Wrapping{})
	return string(e.text)
}

func (e *expansion) setWrapping(next Wrapping) {
	if e.wrap != (Wrapping{}) {
		e.text = append(e.text[:e.wrapFrom], e.wrap.Apply(string(e.text[e.wrapFrom:]))...)
	}
	e.wrap, e.wrapFrom = next, len(e.text)
}

// placeholder expands what follows a percent sign, and returns how much of it that took.
func (e *expansion) placeholder(spec string) int {
	if used := e.directive(spec); used > 0 {
		return used
	}
	plain := strings.TrimLeft(spec[:min(len(spec), 1)], "+- ") + spec[min(len(spec), 1):]
	magic := spec[:len(spec)-len(plain)]
	value, used := e.value(plain)
	if used == 0 {
		e.text = append(e.text, '%')
		return 0
	}
	if e.column != nil {
		e.text, value = e.column.apply(e.text, value, e.Indent)
		e.column = nil
	}
	switch {
	case magic == "-" && value == "":
		e.text = []byte(strings.TrimRight(string(e.text), "\n"))
		e.wrapFrom = min(e.wrapFrom, len(e.text))
	case magic == "+" && value != "":
		value = "\n" + value
	case magic == " " && value != "":
		value = " " + value
	}
	e.text = append(e.text, value...)
	return len(magic) + used
}

// directive handles the placeholders that stand for no value: colours, columns and wrapping.
func (e *expansion) directive(spec string) int {
	if strings.HasPrefix(spec, "%") {
		e.text = append(e.text, '%')
		return 1
	}
	for _, colour := range [...]string{"Cred", "Cgreen", "Cblue", "Creset"} {
		if strings.HasPrefix(spec, colour) {
			return len(colour)
		}
	}
	if spec == "" || !strings.Contains("Cw<>", spec[:1]) {
		return 0
	}
	name, rest, _ := strings.Cut(spec, "(")
	arguments, _, closed := strings.Cut(rest, ")")
	switch {
	case !closed:
		return 0
	case name == "C" && strings.HasPrefix(arguments, "always,"):
		fail.Unsupported("colour")
	case name == "C":
	case name == "w":
		e.setWrapping(ParseWrapping(arguments, Wrapping{}))
	default:
		e.column = parseColumn(name, arguments)
		if e.column == nil {
			return 0
		}
	}
	return len(name) + len(arguments) + len("()")
}

// value returns what a placeholder stands for and its length, which is 0 if it is unknown.
func (e *expansion) value(spec string) (string, int) {
	if spec == "" {
		return "", 0
	}
	if value, known := e.simple(spec[0]); known {
		return value, 1
	}
	if len(spec) < 2 {
		return "", 0
	}
	switch spec[0] {
	case 'a':
		return e.person(e.n.Author, spec[1])
	case 'c':
		return e.person(e.n.Committer, spec[1])
	case 'g':
		return e.logged(spec[1])
	case 'G':
		if strings.Contains(e.n.Headers, "\ngpgsig") {
			fail.Unsupported("checking a signature")
		}
		return map[byte]string{'?': "N", 'T': "undefined"}[spec[1]], 2
	case 'x':
		if code, err := strconv.ParseUint(spec[1:min(len(spec), 3)], 16, 8); err == nil && len(spec) > 2 {
			return string([]byte{byte(code)}), 3
		}
	case '(':
		return e.named(spec)
	}
	return "", 0
}

func (e *expansion) named(spec string) (string, int) {
	inside, _, closed := strings.Cut(spec[1:], ")")
	name, options, _ := strings.Cut(inside, ":")
	if closed && name == "describe" {
		return naming.Placeholder(e.Repo, e.n.Commit, options), len(inside) + len("()")
	}
	if !closed || name != "trailers" {
		return "", 0
	}
	return FormatTrailers(e.n.Message, options), len(inside) + len("()")
}

// simple expands a placeholder of one letter, and reports whether it is one.
func (e *expansion) simple(letter byte) (string, bool) {
	switch n := e.n; letter {
	case 'H':
		return n.ID.String(), true
	case 'h':
		return e.short(n.ID), true
	case 'T':
		return n.Tree.String(), true
	case 't':
		return e.short(n.Tree), true
	case 'P':
		return joinLinks(n, gitobject.ID.String), true
	case 'p':
		return joinLinks(n, e.short), true
	case 's':
		return n.Subject(), true
	case 'f':
		return FileName(n.Message), true
	case 'b':
		_, body := gitobject.SplitSubject(n.Message)
		return body, true
	case 'B':
		return n.Message, true
	case 'd':
		return e.Decorations.Suffix(n.ID, false), true
	case 'D':
		return e.Decorations.Of(n.ID), true
	case 'N':
		return e.Note(n.ID), true
	case 'S':
		return n.Source, true
	case 'e':
		return n.Encoding, true
	case 'm':
		return Mark(n), true
	}
	return "\n", letter == 'n'
}

var dateStyles = map[byte]string{'D': "rfc", 'r': "relative", 't': "unix", 'i': "iso", 'I': "iso-strict", 's': "short", 'h': "human"}

func (e *expansion) person(who gitobject.Signature, letter byte) (string, int) {
	isAboutName := strings.IndexByte("nNeElL", letter) >= 0
	if who.Nameless || (who.Undated && !isAboutName) {
		if strings.IndexByte("netdDri", letter) < 0 { // git prints the newer placeholders as they are
			return "", 0
		}
		return "", 2
	}
	if letter == 'N' || letter == 'E' || letter == 'L' {
		who = e.Repo.Proper(who)
	}
	switch letter {
	case 'n', 'N':
		return who.Name, 2
	case 'e', 'E':
		return who.Email, 2
	case 'l', 'L':
		local, _, _ := strings.Cut(who.Email, "@")
		return local, 2
	case 'd':
		return e.Repo.Clock.Format(who, e.Dates), 2
	}
	if style, known := dateStyles[letter]; known {
		return e.Repo.Clock.Format(who, dates.Style{Name: style}), 2
	}
	return "", 0
}

func (e *expansion) logged(letter byte) (string, int) {
	switch {
	case strings.IndexByte("dDsnNeE", letter) < 0:
		return "", 0
	case e.Move == nil:
		return "", 2
	case letter == 'd' || letter == 'D':
		return e.Selector(letter == 'd'), 2
	case letter == 's':
		return e.Move.Reason, 2
	}
	return e.person(e.Move.Who, letter)
}

// FileName makes the first line of a message fit for the name of a file.
func FileName(message string) string {
	line, _, _ := strings.Cut(gitobject.SkipBlankLines(message), "\n")
	name := strings.Join(strings.FieldsFunc(line, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '.' && r != '_'
	}), "-")
	for strings.Contains(name, "..") {
		name = strings.ReplaceAll(name, "..", ".")
	}
	return strings.TrimRight(name, ".-")
}
