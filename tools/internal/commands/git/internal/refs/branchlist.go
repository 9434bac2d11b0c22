package refs

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

func (b *brancher) list(patterns []string) {
	r := b.r
	var refs []gitstore.Ref
	if !b.remotes || b.all {
		refs = r.Refs.List(repo.Heads)
		if r.Branch() == "" && len(patterns) == 0 {
			refs = append(refs, gitstore.Ref{Name: "HEAD", ID: r.Head().ID})
		}
	}
	if b.remotes || b.all {
		refs = append(refs, r.Refs.List(repo.Remotes)...)
	}
	if len(b.lister.Sort) == 0 {
		b.lister.Sort = r.Config.All("branch.sort")
	}
	refs = b.lister.Select(b.lister.Matching(refs, patterns))
	width := 0
	for _, ref := range refs {
		width = max(width, utf8.RuneCountInString(b.label(ref)))
	}
	for _, ref := range refs {
		if b.lister.Format != "" {
			r.Println(b.lister.Expand(ref))
		} else {
			r.Println(b.line(ref, width))
		}
	}
}

func (b *brancher) label(ref gitstore.Ref) string {
	if b.all && strings.HasPrefix(ref.Name, repo.Remotes) {
		return strings.TrimPrefix(ref.Name, "refs/")
	}
	return b.lister.Field(ref, "refname:lstrip=2")
}

func (b *brancher) line(ref gitstore.Ref, width int) string {
	field := func(name string) string { return b.lister.Field(ref, name) }
	mark, elsewhere := field("HEAD"), b.r.OtherWorkTreeOf(ref.Name)
	if mark == " " && elsewhere != "" {
		mark = "+"
	}
	if b.verbose == 0 {
		width = 0
	}
	line := fmt.Sprintf("%s %-*s", mark, width, b.label(ref))
	if target := field("symref:short"); target != "" {
		return line + " -> " + target
	}
	if b.verbose == 0 {
		return line
	}
	line += " " + diff.Abbreviate(b.r, ref.ID, b.abbrev) + " "
	tracking := field("upstream:track,nobracket")
	if b.verbose > 1 {
		if mark == "+" {
			line += "(" + elsewhere + ") "
		}
		tracking = strings.TrimSuffix(field("upstream:short")+": "+tracking, ": ")
	}
	if tracking != "" {
		line += "[" + tracking + "] "
	}
	return line + field("contents:subject")
}
