package worktree

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

// conversion says how a file's stored form differs from the one in the work tree.
type conversion struct {
	text   bool // line ends are stored as LF
	guess  bool // but only if the content looks like text
	crlf   bool // and checked out as CRLF
	ident  bool
	filter string // what else would change it, which cannot be done here
}

const lfs = "Git LFS"

func conversionOf(r *repo.Repo, path string) (c conversion) {
	attributes := r.Attributes(path)
	text, eol := attributes["text"], attributes["eol"]
	if text == "" {
		text = attributes["crlf"]
	}
	autoCRLF, autoInput := r.Config.Bool("core.autocrlf", false), r.Config.Get("core.autocrlf") == "input"
	c.text = text != pattern.Unset && (text != "" || eol != "" || autoCRLF || autoInput)
	c.guess = text == "auto" || (text == "" && eol == "")
	c.crlf = eol == "crlf" || (eol != "lf" && text != "input" && (autoCRLF || (!autoInput && r.Config.Get("core.eol") == "crlf")))
	c.ident = attributes["ident"] == pattern.Set
	switch name := attributes["filter"]; {
	case name == "lfs":
		c.filter = lfs
	case name != "" && r.Config.Get("filter."+name+".clean")+r.Config.Get("filter."+name+".process") != "":
		c.filter = "the filter '" + name + "'"
	case attributes["working-tree-encoding"] != "" && !strings.EqualFold(attributes["working-tree-encoding"], "utf-8"):
		c.filter = "working-tree-encoding"
	}
	return c
}

var crlf, lf = []byte("\r\n"), []byte("\n")

// LooksBinary is the test of text=auto: a NUL, a lone CR, or many control characters.
func LooksBinary(data []byte) bool {
	const printablePerControl, endOfFile, escape, del = 128, 0x1a, 0x1b, 0x7f
	printable, controls := 0, 0
	data = bytes.TrimSuffix(data, []byte{endOfFile})
	for i, c := range data {
		switch {
		case c == 0 || (c == '\r' && !bytes.HasPrefix(data[i:], crlf)):
			return true
		case c == '\r' || c == '\n':
		case c == del || (c < ' ' && c != '\b' && c != '\t' && c != '\f' && c != escape):
			controls++
		default:
			printable++
		}
	}
	return printable/printablePerControl < controls
}

const lfsPointerStart = "version https://git-lfs.github.com/spec/v1\n"

// ToStored returns a file's content as git would store it.
func ToStored(r *repo.Repo, path string, data []byte) []byte {
	c := conversionOf(r, path)
	if c.filter == lfs && len(data) > 0 && !bytes.HasPrefix(data, []byte(lfsPointerStart)) {
		if gitobject.Sum(gitobject.KindBlob, data) == stagedID(r, path) {
			return data // it was committed without LFS
		}
		return fmt.Appendf(nil, "%soid sha256:%x\nsize %d\n", lfsPointerStart, sha256.Sum256(data), len(data))
	}
	if c.ident {
		data = setIdent(data, "$Id$")
	}
	if !c.text || !bytes.Contains(data, crlf) {
		return data
	}
	if c.guess && (LooksBinary(data) || stagedWithCRLF(r, path)) {
		return data
	}
	return bytes.ReplaceAll(data, crlf, lf)
}

// warnOfLineEnds tells if a file would not be checked out with the line ends that it has now.
func warnOfLineEnds(r *repo.Repo, path string, stored []byte) {
	if !conversionOf(r, path).text || !r.Config.Bool("core.safecrlf", true) {
		return
	}
	now, later := bytes.Count([]byte(repo.ReadText(r.Abs(path))), crlf), bytes.Count(ToWorking(r, path, stored), crlf)
	from, to := "CRLF", "LF"
	if now < later {
		from, to = to, from
	}
	switch {
	case now == later:
	case r.Config.Bool("core.safecrlf", false):
		fail.Fatalf("%s would be replaced by %s in %s", from, to, path)
	default:
		r.Stderrf("warning: in the working copy of '%s', %s will be replaced by %s the next time Git touches it\n", path, from, to)
	}
}

func stagedID(r *repo.Repo, path string) gitobject.ID {
	if stages := r.Index().Stages(path); len(stages) > 0 && stages[0].Mode.IsFile() {
		return stages[0].ID
	}
	return gitobject.EmptyBlob
}

// stagedWithCRLF finds a file that was committed with CRLF, which text=auto leaves as it is.
func stagedWithCRLF(r *repo.Repo, path string) bool {
	staged := r.Blob(stagedID(r, path))
	return bytes.Contains(staged, crlf) && !LooksBinary(staged)
}

// RefuseFiltered ends the command if a file cannot be stored or checked out without a program of the host.
func RefuseFiltered(r *repo.Repo, path string) {
	if filter := conversionOf(r, path).filter; filter != "" {
		fail.Fatalf("'%s' needs %s, which the sandbox's git does not support", path, filter)
	}
}

// ToWorking returns stored content as it is checked out.
func ToWorking(r *repo.Repo, path string, data []byte) []byte {
	c := conversionOf(r, path)
	if c.ident {
		data = setIdent(data, "$Id: "+gitobject.Sum(gitobject.KindBlob, data).String()+" $")
	}
	if !c.text || !c.crlf || (c.guess && (bytes.Contains(data, crlf) || LooksBinary(data))) {
		return data
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, crlf, lf), lf, crlf)
}

// setIdent replaces each $Id$, expanded or not.
func setIdent(data []byte, ident string) (result []byte) {
	for {
		before, after, found := bytes.Cut(data, []byte("$Id"))
		result = append(result, before...)
		if !found {
			return result
		}
		inside, rest, closed := bytes.Cut(after, []byte("$"))
		if closed && (len(inside) == 0 || (inside[0] == ':' && !bytes.Contains(inside, lf))) {
			result, data = append(result, ident...), rest
		} else {
			result, data = append(result, "$Id"...), after
		}
	}
}
