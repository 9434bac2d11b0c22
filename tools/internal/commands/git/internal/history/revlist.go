package history

import (
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/pretty"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// revLister is git rev-list.
type revLister struct {
	*lister
	counts, withObjects, withTime bool
	withHeader, withNames, quiet  bool
	// seen holds the trees and files that are not to be listed, or not again.
	seen map[gitobject.ID]bool
}

// RevList is git rev-list.
func RevList(r *repo.Repo, args []string) {
	l := &revLister{lister: newLister(r), withHeader: true, withNames: true, seen: map[gitobject.ID]bool{}}
	l.pretty.Mailmap, l.abbreviate, l.decorate, l.pretty.Tabs = false, false, false, 0
	p := l.parser("rev-list [<options>] <commit>... [--] [<path>...]")
	p.UnknownStatus = fail.StatusUsage
	p.Bool(&l.counts, "count")
	p.Bool(&l.withObjects, "objects")
	p.Bool(&l.withNames, "object-names")
	p.Bool(&l.withTime, "timestamp")
	p.Bool(&l.withHeader, "commit-header")
	p.Bool(&l.quiet, "quiet")
	l.walk.Parse(p, args)
	if !l.walk.Given || l.diff.Format != 0 || l.diff.Selective() || l.follow || len(l.ranges) > 0 {
		p.Usage()
	}
	l.settle(0)
	if l.counts && !l.withObjects {
		l.count()
		return
	}
	if l.counts {
		fail.Unsupported("git rev-list --count --objects")
	}
	var listed []*revision.Node
	for n := l.walk.Next(); n != nil; n = l.walk.Next() {
		listed = append(listed, n)
		if !l.quiet {
			l.print(n)
		}
	}
	if l.withObjects && !l.quiet {
		l.listObjects(listed)
	}
}

func (l *revLister) count() {
	var left, right, same int
	for n := l.walk.Next(); n != nil; n = l.walk.Next() {
		switch {
		case n.Equivalent:
			same++
		case n.Left && l.walk.LeftRight:
			left++
		default:
			right++
		}
	}
	if l.walk.LeftRight {
		l.r.Out.Printf("%d\t", left)
	}
	l.r.Out.Printf("%d", right)
	if l.walk.CherryMark {
		l.r.Out.Printf("\t%d", same)
	}
	l.r.Println("")
}

func (l *revLister) print(n *revision.Node) {
	l.advanceGraph(n)
	l.drawUpToCommit()
	title := l.name(n.ID)
	if l.graph == nil {
		title = l.mark(n) + title
	}
	if l.showParents {
		for _, parent := range n.Links {
			title += " " + parent.ID.String()
		}
	}
	for _, child := range n.Children {
		title += " " + child.ID.String()
	}
	if l.formatGiven && l.pretty.Name != pretty.Oneline {
		title = "commit " + title
	}
	if l.withTime {
		title = strconv.FormatInt(n.Time(), 10) + " " + title
	}
	body := ""
	if l.formatGiven {
		body = l.pretty.Body(n)
	}
	switch {
	case body == "" && !l.withHeader && l.pretty.Name == pretty.Custom:
		return
	case body == "":
		l.printText(title)
	case l.pretty.Name == pretty.Oneline:
		l.printText(title + " " + body)
	case l.pretty.Name == pretty.Custom && !l.withHeader:
		l.printText(body)
	default:
		l.printText(title + "\n" + body)
	}
	l.endEntry()
}

// listObjects prints the tags, trees and files that the tips and the listed commits have, and those left out have not.
func (l *revLister) listObjects(listed []*revision.Node) {
	for _, n := range listed {
		for _, parent := range n.Links {
			if parent.Excluded() {
				l.visit(parent.Tree, gitobject.ModeTree, "", false)
			}
		}
	}
	for _, tip := range l.walk.Tips {
		id := tip.ID
		for ; l.r.Kind(id) == gitobject.KindTag; id = l.r.Tag(id).Object {
			l.visit(id, 0, l.r.Tag(id).Name, !tip.Excluded)
		}
		switch l.r.Kind(id) {
		case gitobject.KindTree:
			l.visit(id, gitobject.ModeTree, tip.Path, !tip.Excluded)
		case gitobject.KindBlob:
			l.visit(id, 0, tip.Path, !tip.Excluded)
		}
	}
	for _, n := range listed {
		l.visit(n.Tree, gitobject.ModeTree, "", true)
	}
}

func (l *revLister) visit(id gitobject.ID, mode gitobject.Mode, name string, prints bool) {
	if l.seen[id] || mode == gitobject.ModeSubmodule {
		return
	}
	l.seen[id] = true
	if prints && l.withNames {
		firstLine, _, _ := strings.Cut(name, "\n")
		l.r.Println(id.String() + " " + firstLine)
	} else if prints {
		l.r.Println(id.String())
	}
	if mode != gitobject.ModeTree {
		return
	}
	repo.CheckDepth(name)
	for _, e := range l.r.Tree(id) {
		if l.seen[e.ID] {
			continue
		}
		child := strings.TrimPrefix(name+"/"+string(e.Name), "/")
		if l.spec.Matches(child) || (e.Mode == gitobject.ModeTree && l.spec.Enters(child+"/")) {
			l.visit(e.ID, e.Mode, child, prints)
		}
	}
}
