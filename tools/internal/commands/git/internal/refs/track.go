package refs

import (
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// Track says whether a new branch tracks the one that it starts from. Without a value, it does if that is a remote's.
type Track string

// The values of --track and --no-track.
const (
	TrackDirect  Track = "direct"
	trackInherit Track = "inherit"
	trackNever   Track = "never"
)

// Declare declares --track and --no-track.
func (t *Track) Declare(p *opts.Parser) {
	p.Optional("t,track", string(TrackDirect), func(mode string) { *t = Track(opts.Choice("--track", mode, "direct inherit")) })
	opts.Assign(p, t, trackNever, "no-track")
}

// Upstream is a branch of a remote, where "." is this repository. The zero Upstream is none.
type Upstream struct{ remote, ref string }

// UpstreamFor returns what a branch that starts at a name is to track.
func (t Track) UpstreamFor(r *repo.Repo, start string) Upstream {
	const setting = "branch.autosetupmerge"
	ref := r.Refs.Follow(revision.FullName(r, start))
	branch, isLocal := strings.CutPrefix(ref, repo.Heads)
	remote, remoteRef := r.Source(ref)
	switch {
	case t == trackNever || (t == "" && !r.Config.Bool(setting, true)):
	case t == trackInherit || (t == "" && r.Config.Get(setting) == "inherit"):
		return Upstream{r.Config.Get("branch." + branch + ".remote"), r.Config.Get("branch." + branch + ".merge")}
	case remote != "":
		return Upstream{remote, remoteRef}
	case isLocal && (t == TrackDirect || r.Config.Get(setting) == "always"):
		return Upstream{".", ref}
	case t == TrackDirect:
		fail.Fatalf("cannot set up tracking information; starting point '%s' is not a branch", start)
	}
	return Upstream{}
}

// Give makes a branch track the upstream, if there is one.
func (u Upstream) Give(r *repo.Repo, branch string, quiet bool) {
	if u.ref == "" {
		return
	}
	if u == (Upstream{".", repo.Heads + branch}) {
		r.Stderrf("warning: not setting branch '%s' as its own upstream\n", branch)
		return
	}
	r.SetConfig("branch."+branch+".remote", u.remote)
	r.SetConfig("branch."+branch+".merge", u.ref)
	if !quiet {
		r.Println("branch '" + branch + "' set up to track '" + strings.TrimPrefix(u.remote+"/", "./") + repo.StripRef(u.ref) + "'.")
	}
}
