package history

import (
	"cmp"
	"slices"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/color"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/pretty"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// Log is git log.
func Log(r *repo.Repo, args []string) { newLister(r).run("log", args, 0) }

func (l *lister) run(name string, args []string, byDefault diff.Format) {
	l.walk.Parse(l.parser(name+" [<options>] [<revision-range>] [[--] <path>...]"), args)
	l.walk.DefaultToHead()
	if len(l.ranges) > 0 {
		l.listLines()
		return
	}
	l.settle(byDefault)
	l.listAll()
}

// WhatChanged is git whatchanged.
func WhatChanged(r *repo.Repo, args []string) {
	l := newLister(r)
	l.onlyWithChanges = true
	l.run("whatchanged", args, diff.Raw)
}

// Reflog is git reflog, which only shows.
func Reflog(r *repo.Repo, args []string) {
	switch action := append(args, "")[0]; action {
	case "show":
		args = args[1:]
	case "expire", "delete", "exists":
		fail.Unsupported("git reflog " + action)
	}
	l := newLister(r)
	l.walk.Reflog, l.abbreviate = true, true
	l.pretty.SetFormat(pretty.Oneline)
	l.run("reflog", args, 0)
}

// Show is git show.
func Show(r *repo.Repo, args []string) {
	l := newLister(r)
	l.walk.NoWalk = true
	l.walk.Parse(l.parser("show [<options>] [<object>...] [[--] <path>...]"), args)
	l.walk.DefaultToHead()
	if !l.walk.FirstParent {
		l.merges = cmp.Or(l.merges, mergesDense)
	}
	tips := l.walk.Tips
	l.walk.NoWalk = l.walk.NoWalk && !slices.ContainsFunc(tips, func(tip revision.Tip) bool { return tip.Excluded })
	l.settle(diff.Patch)
	if !l.walk.NoWalk {
		l.listAll()
		return
	}
	whole := *l.walk
	for _, tip := range tips {
		if id := l.showUnlessCommit(tip); !id.IsZero() {
			walk := whole
			walk.Tips, l.walk = []revision.Tip{{Object: revision.Object{ID: id}, Name: tip.Name}}, &walk
			l.listAll()
		}
	}
}

// showUnlessCommit prints a file, a tree or a tag. It returns the commit that is still to be shown, if any.
func (l *lister) showUnlessCommit(tip revision.Tip) (commit gitobject.ID) {
	r := l.r
	for id := tip.ID; ; {
		kind, data := r.Read(id)
		if l.shownOne && (kind == gitobject.KindTag || kind == gitobject.KindTree) {
			r.Println("")
		}
		switch kind {
		case gitobject.KindCommit:
			return id
		case gitobject.KindBlob:
			r.RefuseWithheld(tip.Path, id)
			r.Out.Bytes(data)
			return commit
		case gitobject.KindTree:
			l.showTree(tip.Name, id)
			return commit
		}
		tag := r.Tag(id)
		r.Out.String(l.diff.Color.Paint(color.Yellow, "tag "+tag.Name) + "\n" + l.tagger(tag.Tagger))
		if tag.HasBody {
			r.Out.String("\n" + tag.Message)
		}
		id, l.shownOne = tag.Object, true
	}
}

func (l *lister) showTree(name string, id gitobject.ID) {
	l.r.Out.String(l.diff.Color.Paint(color.Yellow, "tree "+name) + "\n\n")
	for _, e := range l.r.Tree(id) {
		l.r.Out.Bytes(e.Name)
		if e.Mode == gitobject.ModeTree {
			l.r.Out.Byte('/')
		}
		l.r.Out.Byte('\n')
	}
	l.shownOne = true
}

func (l *lister) tagger(who gitobject.Signature) string {
	date := l.r.Clock.Format(who, l.pretty.Dates)
	switch {
	case l.pretty.Name == pretty.Oneline || who == gitobject.Signature{}:
		return ""
	case l.pretty.Name == pretty.Medium:
		return "Tagger: " + who.Who() + "\nDate:   " + date + "\n"
	case l.pretty.Name == pretty.Fuller:
		return "Tagger:     " + who.Who() + "\nTaggerDate: " + date + "\n"
	}
	return "Tagger: " + who.Who() + "\n"
}
