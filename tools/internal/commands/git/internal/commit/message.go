package commit

import (
	"cmp"
	"path"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pretty"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
	"github.com/leash/leash/tools/internal/sys"
)

// Message collects a message from the options -m and -F.
type Message struct {
	Text  string
	Given bool

	fromFile, fromArgument bool
}

// Declare declares -m and -F.
func (m *Message) Declare(p *opts.Parser) {
	p.Value("m,message", func(paragraph string) {
		m.add(paragraph)
		m.fromArgument = true
		if m.Text != "" && !strings.HasSuffix(m.Text, "\n") {
			m.Text += "\n"
		}
	})
	p.Value("F,file", func(name string) {
		data, err := cli.ReadInput(name)
		if err != nil {
			fail.Fatalf("could not read log file '%s': %v", name, err)
		}
		m.add(string(data))
		m.fromFile = true
	})
}

func (m *Message) add(paragraph string) {
	if m.Text != "" {
		m.Text += "\n"
	}
	m.Text, m.Given = m.Text+paragraph, true
}

// RefuseMixed ends the command if both -m and -F were given.
func (m *Message) RefuseMixed() {
	if m.fromFile && m.fromArgument {
		fail.Fatalf("options '-m' and '-F' cannot be used together")
	}
}

// Clean tidies a message by a value of --cleanup: spaces at the ends of lines and spare blank lines go, and with "strip" comments too.
func Clean(r *repo.Repo, message, mode string) string {
	if mode == "verbatim" {
		return message
	}
	var clean strings.Builder
	comment, gap := cmp.Or(r.Config.Get("core.commentchar"), "#"), false
	for line := range strings.Lines(message) {
		line = strings.TrimRight(line, textdiff.Space)
		switch {
		case mode == "strip" && strings.HasPrefix(line, comment):
		case line == "":
			gap = clean.Len() > 0
		case gap:
			clean.WriteString("\n" + line + "\n")
			gap = false
		default:
			clean.WriteString(line + "\n")
		}
	}
	return clean.String()
}

// NeedNoEditor ends a command that would open an editor, unless that is one which changes nothing.
func NeedNoEditor(r *repo.Repo, advice string) {
	editor := cmp.Or(sys.Getenv("GIT_EDITOR"), r.Config.Get("core.editor"), sys.Getenv("VISUAL"), sys.Getenv("EDITOR"))
	if editor != ":" && path.Base(editor) != "true" {
		fail.Errorf("the sandbox's git opens no editor: %s", advice)
	}
}

// withTrailer adds a line such as "Signed-off-by: X" to the last paragraph, or after it, unless it is the last one there.
func withTrailer(message, trailer string) string {
	present := pretty.Trailers(message)
	switch {
	case len(present) > 0 && present[len(present)-1] == trailer:
		return message
	case len(present) > 0:
		return message + trailer + "\n"
	}
	return cmp.Or(message, "\n") + "\n" + trailer + "\n"
}

// isEmpty reports whether a message has no more than signatures.
func isEmpty(message string) bool {
	for line := range strings.Lines(message) {
		if !textdiff.IsBlank(line) && !strings.HasPrefix(line, "Signed-off-by: ") {
			return false
		}
	}
	return true
}
