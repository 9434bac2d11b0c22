// Package commit makes commits, and the objects that they consist of.
package commit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/dates"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/stage"
	"github.com/leash/leash/tools/internal/commands/git/internal/status"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

type committer struct {
	r       *repo.Repo
	head    *repo.Commit
	merging []gitobject.ID
	report  *status.Report

	message                      Message
	reuse, fixup, squash         string
	author, date, cleanup        string
	trailers                     []string
	edit                         *bool
	all, include, only, amend    bool
	quiet, dry, signOff          bool
	resetsAuthor                 bool
	allowsEmpty, allowsNoMessage bool
}

func (c *committer) declare(p *opts.Parser) {
	c.message.Declare(p)
	c.report.Declare(p)
	p.String(&c.reuse, "C,reuse-message")
	p.Value("c,reedit-message", func(name string) { c.reuse, c.edit = name, new(true) })
	p.String(&c.fixup, "fixup")
	p.String(&c.squash, "squash")
	p.String(&c.author, "author")
	p.String(&c.date, "date")
	p.Value("cleanup", func(mode string) {
		c.cleanup = opts.Choice("--cleanup", mode, "strip whitespace verbatim scissors default")
	})
	p.List(&c.trailers, "trailer")
	opts.Assign(p, &c.edit, new(true), "e,edit")
	opts.Assign(p, &c.edit, new(false), "no-edit")
	p.Bool(&c.all, "a,all")
	p.Bool(&c.include, "i,include")
	p.Bool(&c.only, "o,only")
	p.Bool(&c.amend, "amend")
	p.Bool(&c.quiet, "q,quiet")
	p.Bool(&c.dry, "dry-run")
	p.Bool(&c.signOff, "s,signoff")
	p.Bool(&c.resetsAuthor, "reset-author")
	p.Bool(&c.allowsEmpty, "allow-empty")
	p.Bool(&c.allowsNoMessage, "allow-empty-message")
	p.NoEffect("n,verify,status,post-rewrite,no-gpg-sign")
	p.Refuse("p,patch,interactive,S,gpg-sign,t,template")
	p.PathFile()
}

// Main is git commit.
func Main(r *repo.Repo, args []string) {
	c := &committer{r: r, head: r.Head(), report: status.NewReport(r)}
	p := opts.New("commit [<options>] [--] [<pathspec>...]")
	c.declare(p)
	spec := r.Parse(p.ParseWithPathFile(args).All())
	c.checkOptions(spec)
	c.findMerge()
	commit := gitobject.Commit{Parents: c.parents(), Author: c.authorOf(), Committer: r.Identity(repo.Committer)}
	staged := c.stage(spec)
	if c.dry || c.report.HasFormat() {
		c.showStatus(staged, commit.Parents)
		return
	}
	refuseUnmerged(r, staged)
	commit.Tree = r.WriteTree(staged)
	if commit.Tree == treeOfFirst(r, commit.Parents) && !c.allowsEmpty && len(commit.Parents) < 2 {
		if c.amend {
			r.Stderrf("Amending would leave the last commit empty. Add --allow-empty, or drop it with \"git reset HEAD^\".\n")
		}
		c.showStatus(staged, commit.Parents)
		return
	}
	commit.Message = c.compose()
	id := r.Store(gitobject.KindCommit, commit.Encode())
	firstLine, _, _ := strings.Cut(commit.Message, "\n")
	r.SaveIndex()
	r.UpdateRef("HEAD", id, c.reason()+": "+firstLine)
	r.EndMerge()
	if !c.quiet {
		c.summarize(r.Commit(id))
	}
}

func (c *committer) checkOptions(spec pattern.Pathspec) {
	c.message.RefuseMixed()
	switch {
	case c.all && !spec.IsEmpty():
		fail.Fatalf("paths '%s ...' with -a does not make sense", spec.Items[0].Original)
	case (c.all && (c.include || c.only)) || (c.include && c.only):
		fail.Fatalf("options '-i/--include', '-o/--only' and '-a/--all' cannot be used together")
	case spec.IsEmpty() && (c.include || (c.only && !c.amend && !c.allowsEmpty)):
		fail.Fatalf("No paths with --include/--only does not make sense.")
	case c.amend && c.head == nil:
		fail.Fatalf("You have nothing to amend.")
	case c.reuse != "" && (c.message.Given || c.fixup != ""):
		fail.Fatalf("options '-m', '-F', '--fixup' and '-C' cannot be used together")
	case c.resetsAuthor && c.author != "":
		fail.Fatalf("options '--reset-author' and '--author' cannot be used together")
	case c.resetsAuthor && c.source() == nil:
		fail.Fatalf("--reset-author can be used only with -C, -c or --amend.")
	case strings.HasPrefix(c.fixup, "amend:") || strings.HasPrefix(c.fixup, "reword:"):
		fail.Unsupported("--fixup with amend: or reword:, which opens an editor,")
	}
}

// findMerge takes up a merge that the person has begun on the host.
func (c *committer) findMerge() {
	operation := c.r.Operation()
	switch {
	case operation == "":
		return
	case operation != "merge":
		fail.Unsupported("committing during a " + operation)
	case c.amend:
		fail.Fatalf("You are in the middle of a merge -- cannot amend.")
	}
	for name := range strings.FieldsSeq(repo.ReadText(c.r.GitDir + "/MERGE_HEAD")) {
		c.merging = append(c.merging, revision.MustCommit(c.r, name).ID)
	}
}

func (c *committer) parents() []gitobject.ID {
	switch {
	case c.head == nil:
		return nil
	case c.amend:
		return c.head.Parents
	}
	return append([]gitobject.ID{c.head.ID}, c.merging...)
}

func treeOfFirst(r *repo.Repo, commits []gitobject.ID) gitobject.ID {
	if len(commits) == 0 {
		return gitobject.EmptyTree
	}
	return r.Commit(commits[0]).Tree
}

// stage updates the repository's index in memory, and returns the one to commit.
func (c *committer) stage(spec pattern.Pathspec) *index.Index {
	x, w := c.r.Index(), worktree.Inspect(c.r)
	if c.all || c.include {
		for _, path := range stage.Tracked(x, spec) {
			if x.Has(path) {
				w.Stage(x, path, false)
			}
		}
		return x
	}
	if spec.IsEmpty() && !c.only {
		return x
	}
	if len(c.merging) > 0 {
		fail.Fatalf("cannot do a partial commit during a merge.")
	}
	partial := c.r.Flatten(c.r.HeadTree(), pattern.Pathspec{})
	var paths []string
	if !spec.IsEmpty() {
		paths = slices.Concat(stage.Tracked(x, spec), stage.Tracked(partial, spec))
	}
	stage.RefuseUnknown(c.r, spec)
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		w.Stage(x, path, false)
		if e := x.Find(path, 0); e != nil {
			partial.Set(e)
		} else {
			partial.Remove(path)
		}
	}
	for _, path := range x.Unmerged() {
		c.r.Println(path + ": needs merge")
	}
	return partial
}

func refuseUnmerged(r *repo.Repo, x *index.Index) {
	if paths := x.Unmerged(); len(paths) > 0 {
		r.Println("U\t" + strings.Join(paths, "\nU\t"))
		fail.With(fail.StatusFatal, "error: Committing is not possible because you have unmerged files.\n"+
			"hint: Fix them, and mark each as resolved with 'git add/rm <file>'.\nfatal: Exiting because of an unresolved conflict.")
	}
}

func (c *committer) showStatus(staged *index.Index, parents []gitobject.ID) {
	c.r.UseIndex(staged)
	c.report.ForCommit, c.report.Amends, c.report.Base = true, c.amend, nil
	if len(parents) > 0 {
		c.report.Base = c.r.Commit(parents[0])
	}
	committable := c.report.Print()
	if !committable {
		c.r.Status = fail.StatusError
	}
}

// source returns the commit whose author and message are taken over, or nil.
func (c *committer) source() *repo.Commit {
	switch {
	case c.reuse != "":
		return c.named(c.reuse)
	case c.amend:
		return c.head
	}
	return nil
}

func (c *committer) named(name string) *repo.Commit {
	commit := revision.TryCommit(c.r, name)
	if commit == nil {
		fail.Fatalf("could not lookup commit %s", name)
	}
	return commit
}

func (c *committer) reason() string {
	switch {
	case c.head == nil:
		return "commit (initial)"
	case c.amend:
		return "commit (amend)"
	case len(c.merging) > 0:
		return "commit (merge)"
	}
	return "commit"
}

func (c *committer) summarize(made *repo.Commit) {
	r, place := c.r, cmp.Or(c.r.Branch(), "detached HEAD")
	if c.head == nil {
		place += " (root-commit)"
	}
	r.Println("[" + place + " " + r.Short(made.ID) + "] " + made.Subject())
	if made.Author.Who() != made.Committer.Who() {
		r.Println(" Author: " + made.Author.Who())
	}
	if c.keepsAuthor() || c.date != "" {
		r.Println(" Date: " + r.Clock.Format(made.Author, dates.Style{}))
	}
	if len(made.Parents) < 2 {
		o, before := diff.NewOptions(r), treeOfFirst(r, made.Parents)
		o.Format, o.Renames = diff.ShortStat|diff.Summary, diff.Renames{Find: true}
		o.Print(o.Refine(diff.Trees(r, before, made.Tree, pattern.Pathspec{}), before))
	}
}
