package pretty

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/dates"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// encodeWords writes text for a mail header that already has some columns, by RFC 2047.
func encodeWords(text string, used int, isName bool) string {
	const opening, closing, longest = "=?UTF-8?q?", "?=", 76
	encoded := opening
	used += len(opening)
	for _, r := range text {
		piece := string(r)
		if r <= ' ' || r > '~' || strings.ContainsRune("=?_", r) || (isName && strings.ContainsRune("\"#$%&'(),.:;<>@[\\]^`{|}~", r)) {
			piece = strings.ReplaceAll(fmt.Sprintf("=% X", piece), " ", "=")
		}
		if used+len(piece)+len(closing) > longest {
			encoded, used = encoded+closing+"\n "+opening, len(opening)+1
		}
		encoded, used = encoded+piece, used+len(piece)
	}
	return encoded + closing
}

// Mail returns a commit as the headers and the text of a mail, with a prefix before its subject.
func (p *Printer) Mail(c *repo.Commit, prefix string) string {
	const longest = 78
	author := c.Author
	if p.Mailmap {
		author = p.Repo.Proper(author)
	}
	name := author.Name
	if !isASCII(name) {
		name = encodeWords(name, len("From: "), true)
	} else if strings.ContainsAny(name, `()<>[]:;@,."\`) {
		name = `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(name) + `"`
	}
	if len("From: "+name[strings.LastIndexByte(name, '\n')+1:]+" <"+author.Email+">") > longest {
		name += "\n"
	}
	subject, body := gitobject.SplitSubject(c.Message)
	prefix = "Subject: " + prefix
	if isASCII(subject) {
		subject = Wrapping{Width: longest, Others: 1}.Apply(strings.TrimSuffix(prefix+subject, " "))
	} else {
		subject = prefix + encodeWords(subject, len(prefix), false)
	}
	text := "From: " + name + " <" + author.Email + ">\nDate: " + p.Repo.Clock.Format(c.Author, dates.Style{Name: "rfc"}) + "\n" + subject + "\n"
	if !isASCII(c.Message) {
		text += "MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n"
	}
	text += "\n"
	for line := range strings.Lines(strings.TrimRight(body, " \t\r\n")) {
		text += strings.TrimRight(line, " \t\r\n") + "\n"
	}
	return text
}
