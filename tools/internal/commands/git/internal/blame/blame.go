// Package blame is git blame, which finds the commit that last changed each line of a file.
package blame

import (
	"cmp"
	"slices"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/dates"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/linerange"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
	"github.com/leash/leash/tools/internal/sys"
)

// blamer is one run of git blame.
type blamer struct {
	r     *repo.Repo
	walk  *revision.Walk
	text  textdiff.Options
	style style
	moves moves

	ranges    []string
	contents  string
	showsRoot bool
	ignored   map[gitobject.ID]bool

	path  string
	lines []string
	// found has the lines whose commit is known.
	found []share

	versions map[versionKey]*version
	queue    revision.Queue[*version]
	// within holds the commits of a range, and is nil if all count.
	within map[*repo.Commit]bool
}

// Main is git blame.
func Main(r *repo.Repo, args []string) {
	b := &blamer{r: r, walk: revision.NewWalk(r), versions: map[versionKey]*version{}, showsRoot: r.Config.Bool("blame.showroot", false)}
	p := opts.New("blame [<options>] [<rev>] [--] <file>")
	b.walk.Declare(p)
	diff.DeclareText(p, &b.text)
	b.style.declare(r, p)
	p.List(&b.ranges, "L")
	p.String(&b.contents, "contents")
	p.Bool(&b.showsRoot, "root")
	p.NoEffect("progress,textconv")
	p.Flag("follow", func() {}) // it always does
	b.moves.declare(p)
	p.NoEffect("oneline,abbrev-commit") // git takes the options of log, and has no use for these
	p.Optional("format,pretty", "", func(string) {})
	readIgnores := b.declareIgnores(p)
	b.readOperands(p, p.Parse(args))
	readIgnores()
	if b.walk.Reverse {
		fail.Unsupported("git blame --reverse")
	}
	final := b.finalVersion()
	b.lines = textdiff.Split(b.content(final))
	b.suspect(final, b.wantedLines(p))
	b.run()
	b.print()
}

// Annotate is git annotate.
func Annotate(r *repo.Repo, args []string) { Main(r, append([]string{"-c"}, args...)) }

// readOperands takes the file from after the revisions, or else from before a single one.
func (b *blamer) readOperands(p *opts.Parser, operands opts.Operands) {
	words := operands.Words
	switch {
	case len(operands.Paths) == 1 || (len(operands.Paths) == 2 && len(words) == 0):
		words = append(append(words, operands.Paths[1:]...), operands.Paths[0])
	case operands.Dashes || len(words) == 0:
		p.Usage()
	case len(words) == 2 && revision.TryCommit(b.r, words[1]) != nil:
		slices.Reverse(words)
	}
	b.path = b.r.Resolve(words[len(words)-1])
	for _, name := range words[:len(words)-1] {
		isRevision := b.walk.Add(name)
		if !isRevision {
			fail.Fatalf("bad revision '%s'", name)
		}
	}
}

func (b *blamer) finalVersion() *version {
	tips := slices.DeleteFunc(slices.Clone(b.walk.Tips), func(tip revision.Tip) bool { return tip.Excluded })
	switch {
	case len(tips) > 1:
		fail.Fatalf("More than one commit to dig from %s and %s?", tips[1].Name, tips[0].Name)
	case len(tips) == 1 && b.contents != "":
		fail.Fatalf("cannot use --contents with final commit object name")
	case len(tips) == 0:
		v := b.workingVersion()
		b.findRange(len(tips), v.commit.Parents)
		return v
	}
	commit := revision.MustCommit(b.r, tips[0].Name)
	e := b.r.Lookup(commit.Tree, b.path)
	if e.Mode == 0 || e.Mode.Kind() != gitobject.KindBlob {
		fail.Fatalf("no such path %s in %s", b.path, tips[0].Name)
	}
	b.findRange(len(tips), nil)
	return b.version(commit, b.path, e)
}

// findRange lists the commits that may be blamed, if some tips are excluded.
func (b *blamer) findRange(included int, more []gitobject.ID) {
	if included == len(b.walk.Tips) {
		return
	}
	w := revision.NewWalk(b.r)
	w.Tips, b.within = b.walk.Tips, map[*repo.Commit]bool{}
	for _, id := range more {
		w.Include(id)
	}
	for n := w.Next(); n != nil; n = w.Next() {
		b.within[n.Commit] = true
	}
}

// workingVersion makes up a commit on top of HEAD that has the file as it is in the work tree.
func (b *blamer) workingVersion() *version {
	r, head := b.r, b.r.Head()
	r.NeedWorkTree()
	if head == nil {
		fail.Fatalf("no such ref: HEAD")
	}
	committed := r.Lookup(head.Tree, b.path)
	if (committed.Mode == 0 || committed.Mode.Kind() != gitobject.KindBlob) && !r.Index().Has(b.path) {
		fail.Fatalf("no such path '%s' in HEAD", b.path)
	}
	now := r.Clock.Now()
	nobody := gitobject.Signature{Name: "Not Committed Yet", Email: "not.committed.yet", Time: now.Unix(), Zone: dates.ZoneOf(now)}
	commit := &repo.Commit{Commit: gitobject.Commit{Parents: []gitobject.ID{head.ID}, Author: nobody, Committer: nobody}}
	commit.Message = "Version of " + b.path + " from " + cmp.Or(b.contents, b.path)
	if merged, isMerging := r.Refs.Resolve("MERGE_HEAD"); isMerging {
		commit.Parents = append(commit.Parents, merged)
	}
	var data []byte
	if b.contents != "" {
		data = r.MustRead(b.contents)
	} else if _, err := sys.Lstat(r.Abs(b.path)); err == nil {
		data = worktree.Read(r, b.path)
	} else {
		r.RefuseWithheld(b.path, committed.ID)
		fail.Fatalf("Cannot lstat '%s': %v", b.path, err)
	}
	v := b.version(commit, b.path, gitobject.Entry{Mode: cmp.Or(committed.Mode, gitobject.ModeFile), ID: gitobject.Sum(gitobject.KindBlob, data)})
	v.data = append([]byte{}, data...)
	return v
}

func (b *blamer) wantedLines(p *opts.Parser) (shares []share) {
	ranges := []linerange.Range{{End: len(b.lines)}}
	if len(b.ranges) > 0 {
		ranges = nil
	}
	file := linerange.File{Repo: b.r, Path: b.path, Lines: b.lines}
	for _, spec := range b.ranges {
		r, valid := file.Find(spec)
		if !valid {
			p.Usage()
		}
		ranges = append(ranges, r)
	}
	for _, r := range linerange.Joined(ranges) {
		shares = append(shares, share{final: r.Start, own: r.Start, count: r.End - r.Start})
	}
	return shares
}
