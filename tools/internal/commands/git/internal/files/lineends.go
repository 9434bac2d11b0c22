package files

import (
	"bytes"

	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
	"github.com/leash/leash/tools/internal/sys"
)

// lineEndsOf says how the lines of a text end, as ls-files --eol does.
func lineEndsOf(data []byte) string {
	all, windows := bytes.Count(data, []byte("\n")), bytes.Count(data, []byte("\r\n"))
	switch {
	case worktree.LooksBinary(data):
		return "-text"
	case all == 0:
		return "none"
	case windows == 0:
		return "lf"
	case windows == all:
		return "crlf"
	}
	return "mixed"
}

func stagedLineEnds(r *repo.Repo, e *index.Entry) string {
	if e == nil || !e.Mode.IsFile() || r.Withholds(e.Path, e.ID) {
		return ""
	}
	return lineEndsOf(r.Blob(e.ID))
}

func workingLineEnds(r *repo.Repo, name string) string {
	if info, err := sys.Lstat(r.Abs(name)); err != nil || !info.Mode.IsRegular() {
		return ""
	}
	return lineEndsOf([]byte(repo.ReadText(r.Abs(name))))
}

func lineEndAttributes(r *repo.Repo, name string) string {
	attributes := r.Attributes(name)
	text, eol := attributes["text"], attributes["eol"]
	if eol != "" {
		eol = " eol=" + eol
	}
	switch {
	case text == pattern.Unset:
		return "-text"
	case text == "auto":
		return "text=auto" + eol
	case text+eol == "":
		return ""
	}
	return "text" + eol
}
