package blame

import (
	"path"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
	"github.com/leash/leash/tools/internal/sys"
)

// declareIgnores declares the options that name commits to look through, such as those of a formatter.
// What it returns reads them, once all options are known.
func (b *blamer) declareIgnores(p *opts.Parser) (read func()) {
	var names []string
	lists := b.r.Config.All("blame.ignorerevsfile")
	p.List(&names, "ignore-rev")
	p.List(&lists, "ignore-revs-file")
	return func() {
		b.ignored = map[gitobject.ID]bool{}
		for _, list := range lists {
			b.readIgnored(list)
		}
		for _, name := range names {
			commit := revision.TryCommit(b.r, name)
			if commit == nil {
				fail.Fatalf("cannot find revision %s to ignore", name)
			}
			b.ignored[commit.ID] = true
		}
	}
}

func (b *blamer) readIgnored(list string) {
	if list == "" {
		clear(b.ignored)
		return
	}
	if !path.IsAbs(list) && b.r.Root != "" {
		list = b.r.Abs(list)
	}
	text, err := sys.ReadFile(list)
	if err != nil {
		fail.Fatalf("could not open object name list: %s", list)
	}
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line, _, _ = strings.Cut(line, "#")
		id, valid := gitobject.ParseID(strings.TrimSpace(line))
		if !valid && strings.TrimSpace(line) != "" {
			fail.Fatalf("invalid object name: %s", strings.TrimSpace(line))
		}
		if b.r.Has(id) {
			id, _ = b.r.Peel(id, 0)
			b.ignored[id] = true
		}
	}
}

// passSimilar gives an older version the lines that an ignored commit changed, as those that they most resemble.
func (b *blamer) passSimilar(v, old *version) {
	m := newMatcher(textdiff.Split(b.content(old)), textdiff.Split(b.content(v)))
	for _, e := range b.edits(b.content(old), b.content(v)) {
		m.matchEdit(e)
	}
	var kept, passed []share
	for _, s := range v.suspected {
		for line := s.own; line < s.end(); line++ {
			one := s.part(line, line+1)
			if source := m.guesses[line].best; source >= 0 {
				one.own, one.guessed = source, true
				passed = append(passed, one)
			} else {
				one.unmatched = true
				kept = append(kept, one)
			}
		}
	}
	v.suspected = kept
	b.suspect(old, passed)
}
