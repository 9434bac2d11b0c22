package lookup

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/naming"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/sys"
)

// Submodule is git submodule, which only tells their status.
func Submodule(r *repo.Repo, args []string) {
	var recursive, cached bool
	p := opts.New("submodule [status] [--cached] [--recursive] [--] [<path>...]")
	if action := append(args, "-")[0]; action == "status" {
		args = args[1:]
	} else if !strings.HasPrefix(action, "-") {
		fail.Unsupported("'git submodule " + action + "'")
	}
	p.Bool(&recursive, "recursive")
	p.Bool(&cached, "cached")
	spec := r.Parse(p.Parse(args).All())
	var list func(outer *repo.Repo, dir string, spec pattern.Pathspec)
	list = func(outer *repo.Repo, dir string, spec pattern.Pathspec) {
		for _, e := range outer.Index().Entries {
			if !repo.Selects(spec, e.Path, e.Mode) || e.Mode != gitobject.ModeSubmodule {
				continue
			}
			sub := outer.Submodule(e.Path)
			r.Println(submoduleState(sub, e, r.Relative(dir+e.Path), cached))
			if recursive && sub != nil {
				list(sub, dir+e.Path+"/", pattern.Pathspec{})
			}
		}
	}
	list(r, "", spec)
	for _, item := range spec.Unused() {
		r.Complain("pathspec '%s' did not match any file(s) known to git", item.Original)
	}
}

func submoduleState(sub *repo.Repo, e *index.Entry, name string, cached bool) string {
	sign, id := " ", e.ID
	switch {
	case e.Stage != 0:
		return "U" + gitobject.ID{}.String() + " " + name
	case sub == nil || sub.Head() == nil:
		return "-" + id.String() + " " + name
	case sub.Head().ID != id && cached:
		sign = "+"
	case sub.Head().ID != id:
		sign, id = "+", sub.Head().ID
	}
	return sign + id.String() + " " + name + " (" + naming.Best(sub, sub.Commit(id)) + ")"
}

// checkout is a work tree of the repository.
type checkout struct {
	dir, gitDir string
	head        gitobject.ID
	branch      string // "HEAD" if it is detached, and "" if the repository is bare
}

// Worktree is git worktree, which only lists. The linked ones have the paths that the host knows them by.
func Worktree(r *repo.Repo, args []string) {
	porcelain, p := false, opts.New("worktree list [--porcelain]")
	if len(args) > 0 && args[0] != "list" && !strings.HasPrefix(args[0], "-") {
		fail.Unsupported("'git worktree " + args[0] + "'")
	}
	p.Bool(&porcelain, "porcelain")
	if len(p.Parse(args).All()) != 1 {
		p.Usage()
	}
	all, widest := checkoutsOf(r), 0
	for _, c := range all {
		widest = max(widest, len(c.dir))
	}
	for _, c := range all {
		state, detail := r.Short(c.head)+" ["+r.ShortRef(c.branch)+"]", "HEAD "+c.head.String()+"\nbranch "+c.branch
		switch c.branch {
		case "":
			state, detail = "(bare)", "bare"
		case "HEAD":
			state, detail = r.Short(c.head)+" (detached HEAD)", "HEAD "+c.head.String()+"\ndetached"
		}
		if reason, err := sys.ReadFile(c.gitDir + "/locked"); err == nil {
			state, detail = state+" locked", detail+strings.TrimRight("\nlocked "+string(reason), " \n")
		}
		if porcelain {
			r.Println("worktree " + c.dir + "\n" + detail + "\n")
		} else {
			r.Out.Printf("%-*s  %s\n", widest, c.dir, state)
		}
	}
}

func checkoutsOf(r *repo.Repo) []checkout {
	all := []checkout{{dir: strings.TrimSuffix(r.CommonDir, "/.git"), gitDir: r.CommonDir}}
	linked, _ := sys.ReadDir(r.CommonDir + "/worktrees") // most repositories have none
	for _, e := range linked {
		gitDir := r.CommonDir + "/worktrees/" + e.Name
		all = append(all, checkout{dir: strings.TrimSuffix(strings.TrimSpace(repo.ReadText(gitDir+"/gitdir")), "/.git"), gitDir: gitDir})
	}
	slices.SortFunc(all[1:], func(a, b checkout) int { return strings.Compare(a.dir, b.dir) })
	for i := range all {
		own := repo.Open(r.Call, repo.Settings{GitDir: all[i].gitDir})
		fail.Check(own.Missing)
		if own.Root != "" {
			all[i].branch = own.Refs.Follow("HEAD")
			all[i].head, _ = own.Refs.Resolve("HEAD")
		}
	}
	return all
}
