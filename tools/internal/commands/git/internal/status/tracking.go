package status

import (
	"fmt"
	"strings"

	"github.com/leash/leash/internal/plural"
	"github.com/leash/leash/tools/internal/commands/git/internal/color"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// Tracking is how a branch stands to the one that it tracks.
type Tracking struct {
	Upstream      string // "" if there is none
	Gone          bool
	Ahead, Behind int
}

// TrackingOf compares a branch with its upstream.
func TrackingOf(r *repo.Repo, branch string) (t Tracking) {
	upstream := r.Upstream(branch)
	if upstream == "" {
		return t
	}
	ours, exists := r.Refs.Resolve(repo.Heads + branch)
	theirs, upstreamExists := r.Refs.Resolve(upstream)
	t.Upstream, t.Gone = r.ShortRef(upstream), !exists || !upstreamExists
	if !t.Gone {
		t.Ahead, t.Behind = revision.Distance(r, ours, theirs)
	}
	return t
}

// Distance returns "ahead 1, behind 2" or the like, or "" if the two are level.
func (t Tracking) Distance() string { return t.paintedDistance(false) }

func (t Tracking) paintedDistance(brush color.Brush) string {
	var parts []string
	if t.Gone {
		return "gone"
	}
	if t.Ahead > 0 {
		parts = append(parts, "ahead "+brush.Paint(color.Green, fmt.Sprint(t.Ahead)))
	}
	if t.Behind > 0 {
		parts = append(parts, "behind "+brush.Paint(color.Red, fmt.Sprint(t.Behind)))
	}
	return strings.Join(parts, ", ")
}

// Advice returns the lines about it that status and checkout print.
func (t Tracking) Advice(r *repo.Repo) string {
	name := "'" + t.Upstream + "'"
	switch {
	case t.Upstream == "":
		return ""
	case t.Gone:
		return "Your branch is based on " + name + ", but the upstream is gone.\n" + hint(r, `use "git branch --unset-upstream" to fixup`)
	case t.Ahead+t.Behind == 0:
		return "Your branch is up to date with " + name + ".\n"
	case t.Behind == 0:
		return "Your branch is ahead of " + name + " by " + plural.Of(t.Ahead, "commit") + ".\n" + hint(r, `use "git push" to publish your local commits`)
	case t.Ahead == 0:
		return "Your branch is behind " + name + " by " + plural.Of(t.Behind, "commit") + ", and can be fast-forwarded.\n" +
			hint(r, `use "git pull" to update your local branch`)
	}
	return fmt.Sprintf("Your branch and %s have diverged,\nand have %d and %d different commits each, respectively.\n", name, t.Ahead, t.Behind) +
		hint(r, `use "git pull" to merge the remote branch into yours`)
}

func hint(r *repo.Repo, text string) string {
	if !r.Config.Bool("advice.statushints", true) {
		return ""
	}
	return "  (" + text + ")\n"
}

// Detached says where HEAD was detached, as in "HEAD detached at v1.0", or "" if its log does not tell.
func Detached(r *repo.Repo) string {
	for _, e := range r.Log("HEAD") {
		move, isCheckout := strings.CutPrefix(e.Reason, revision.CheckoutReason)
		if !isCheckout {
			continue
		}
		_, target, _ := strings.Cut(move, " to ")
		name := r.Short(e.New)
		if ref := r.ExpandRef(target); ref != "" && target != "HEAD" && revision.TryCommit(r, ref) == r.Commit(e.New) {
			name = strings.TrimPrefix(strings.TrimPrefix(ref, repo.Tags), repo.Remotes)
		}
		if r.Head().ID == e.New {
			return "HEAD detached at " + name
		}
		return "HEAD detached from " + name
	}
	return ""
}
