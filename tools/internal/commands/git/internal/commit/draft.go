package commit

import (
	"cmp"
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

// draft returns the message before it is tidied, and whether the real git would open an editor on it.
func (c *committer) draft() (text string, edits bool) {
	text, edits = c.message.Text, !c.message.Given && c.reuse == "" && c.fixup == ""
	switch {
	case c.fixup != "":
		text = "fixup! " + c.named(c.fixup).Subject() + "\n\n" + text
	case c.message.Given:
	case c.source() != nil:
		text = c.source().Message
	case len(c.merging) > 0:
		text = repo.ReadText(c.r.GitDir + "/MERGE_MSG")
	}
	if c.squash != "" {
		text = "squash! " + c.named(c.squash).Subject() + "\n\n" + text
	}
	if c.edit != nil {
		edits = *c.edit
	}
	return text, edits
}

func (c *committer) compose() string {
	text, edits := c.draft()
	mode := cmp.Or(c.cleanup, c.r.Config.Get("commit.cleanup"), "default")
	if edits {
		NeedNoEditor(c.r, "give the message with -m or -F, or keep it with --no-edit")
		if mode == "default" {
			mode = "strip"
		}
	}
	text = Clean(c.r, text, mode)
	if c.signOff {
		text = withTrailer(text, "Signed-off-by: "+c.r.Identity(repo.Committer).Who())
	}
	for _, trailer := range c.trailers {
		end := strings.IndexAny(trailer+":", ":=")
		text = withTrailer(text, strings.TrimSpace(trailer[:end])+": "+strings.TrimSpace(trailer[min(end+1, len(trailer)):]))
	}
	switch {
	case isEmpty(text) && !c.allowsNoMessage:
		fail.With(fail.StatusError, "Aborting commit due to empty commit message.")
	case strings.Contains(text, "\x00"):
		fail.Fatalf("a NUL byte in commit log message not allowed.")
	}
	return Clean(c.r, text, mode)
}
