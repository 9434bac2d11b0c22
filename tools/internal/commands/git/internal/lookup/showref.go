package lookup

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

// refShower is git show-ref.
type refShower struct {
	r                     *repo.Repo
	abbrev                int
	quiet, peels, onlyIDs bool
}

// ShowRef is git show-ref.
func ShowRef(r *repo.Repo, args []string) {
	s, p := refShower{r: r}, opts.New("show-ref [--verify] [--head] [--heads] [--tags] [-d] [-s] [-q] [<pattern>...]")
	var verifies, withHead, heads, tags bool
	p.Bool(&verifies, "verify")
	p.Bool(&withHead, "head")
	p.Bool(&heads, "heads")
	p.Bool(&tags, "tags")
	p.Bool(&s.quiet, "q,quiet")
	p.Bool(&s.peels, "d,dereference")
	p.Optional("s,hash", "", func(digits string) {
		s.onlyIDs = true
		if digits != "" {
			s.abbrev = opts.Number(digits)
		}
	})
	diff.DeclareAbbrev(p, &s.abbrev)
	names := p.Parse(args).All()
	if verifies {
		s.verify(names)
		return
	}
	r.Status = fail.StatusError
	if head := r.Head(); withHead && head != nil {
		s.show("HEAD", head.ID)
	}
	for _, ref := range r.Refs.List("refs/") {
		ofSort := (!heads && !tags) || (heads && strings.HasPrefix(ref.Name, repo.Heads)) || (tags && strings.HasPrefix(ref.Name, repo.Tags))
		endsIn := func(name string) bool { return strings.HasSuffix("/"+ref.Name, "/"+name) }
		if ofSort && (len(names) == 0 || slices.ContainsFunc(names, endsIn)) {
			s.show(ref.Name, ref.ID)
		}
	}
}

func (s refShower) verify(names []string) {
	if len(names) == 0 {
		fail.Fatalf("--verify requires a reference")
	}
	for _, name := range names {
		id, exists := s.r.Refs.Resolve(name)
		switch {
		case exists && (name == "HEAD" || strings.HasPrefix(name, "refs/")):
			s.show(name, id)
		case s.quiet:
			fail.Quietly(fail.StatusError)
		default:
			fail.Fatalf("'%s' - not a valid ref", name)
		}
	}
}

func (s refShower) show(name string, id gitobject.ID) {
	s.r.Status = 0
	if s.quiet {
		return
	}
	line := diff.Abbreviate(s.r, id, s.abbrev)
	if !s.onlyIDs {
		line += " " + name
	}
	s.r.Println(line)
	if !s.peels {
		return
	}
	if peeled, _ := s.r.Peel(id, 0); peeled != id {
		s.r.Println(diff.Abbreviate(s.r, peeled, s.abbrev) + " " + name + "^{}")
	}
}
