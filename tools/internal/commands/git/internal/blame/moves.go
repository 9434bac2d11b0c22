package blame

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// How far -M and each further -C look for the source of lines.
const (
	inSameFile = 1 + iota
	inChangedFiles
	inAllFilesIfNew
	inAllFiles
)

// moves says how to follow lines that were moved or copied.
type moves struct {
	reach int
	// Lines count as moved, or copied, only if they have at least so many letters and digits.
	leastMoved, leastCopied int
}

func (m *moves) declare(p *opts.Parser) {
	const usualMoved, usualCopied = 20, 40
	m.leastMoved, m.leastCopied = usualMoved, usualCopied
	p.Optional("M", "0", func(least string) {
		m.reach, m.leastMoved = max(m.reach, inSameFile), cmp.Or(opts.Number(least), m.leastMoved)
	})
	p.Optional("C", "0", func(least string) {
		if strings.Trim(least, "CM") == "" { // git takes -CCC for one -C without a number
			least = "0"
		}
		m.reach, m.leastCopied = max(m.reach+1, inChangedFiles), cmp.Or(opts.Number(least), m.leastCopied)
	})
}

func (b *blamer) weight(s share) (letters int) {
	for _, line := range b.lines[s.final : s.final+s.count] {
		for _, c := range []byte(line) {
			if (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') {
				letters++
			}
		}
	}
	return letters
}

// passMoved looks elsewhere in the parents for the lines that seem new.
func (b *blamer) passMoved(v *version, parents []gitobject.ID, older []*version) {
	for _, old := range older {
		if old != nil && b.moves.reach >= inSameFile {
			b.passFound(v, []*version{old}, b.moves.leastMoved)
		}
	}
	for i, parent := range parents {
		if len(v.suspected) > 0 && b.moves.reach >= inChangedFiles {
			b.passFound(v, b.sources(v, b.r.Commit(parent), older[i]), b.moves.leastCopied)
		}
	}
}

// sources returns the files of a parent from which lines may have been copied.
func (b *blamer) sources(v *version, parent *repo.Commit, old *version) (sources []*version) {
	pairs := b.changes(v, parent)
	if isNew := old == nil || old.path != v.path; b.moves.reach >= inAllFiles || (b.moves.reach == inAllFilesIfNew && isNew) {
		pairs = diff.Trees(b.r, parent.Tree, gitobject.ID{}, pattern.Pathspec{})
	}
	for _, p := range pairs {
		isOther := old == nil || p.Old.Path != old.path
		if p.Old.Exists() && p.Old.Mode != gitobject.ModeSubmodule && isOther && !b.r.Withholds(p.Old.Path, p.Old.ID) {
			sources = append(sources, b.version(parent, p.Old.Path, gitobject.Entry{Mode: p.Old.Mode, ID: p.Old.ID}))
		}
	}
	return sources
}

// passFound gives away the weightiest part of each share that a source has, and tries again with the rest.
func (b *blamer) passFound(v *version, sources []*version, least int) {
	open := v.suspected
	for v.suspected = nil; len(open) > 0; {
		var searched []share
		for _, s := range open {
			if b.weight(s) >= least {
				searched = append(searched, s)
			} else if s.count > 0 {
				v.suspected = append(v.suspected, s)
			}
		}
		open = nil
		for i, best := range b.bestMatches(searched, sources) {
			s := searched[i]
			if best.count == 0 || b.weight(best) < least {
				v.suspected = append(v.suspected, s)
				continue
			}
			b.suspect(best.version, []share{best})
			start := s.own + best.final - s.final
			open = append(open, s.part(s.own, start), s.part(start+best.count, s.end()))
		}
	}
}

// bestMatches reads one source at a time, and compares it only with the shares of which it has a line.
func (b *blamer) bestMatches(shares []share, sources []*version) []share {
	if len(shares) == 0 {
		return nil
	}
	best, holders := make([]share, len(shares)), map[string][]int{}
	for i, s := range shares {
		for at, key := range b.text.Keys(b.lines[s.final : s.final+s.count]) {
			if b.weight(s.part(s.own+at, s.own+at+1)) > 0 {
				holders[key] = append(holders[key], i)
			}
		}
	}
	for _, source := range sources {
		var alike []int
		for _, key := range b.text.Keys(textdiff.Split(b.content(source))) {
			alike = append(alike, holders[key]...)
		}
		slices.Sort(alike)
		for _, i := range slices.Compact(alike) {
			best[i] = b.betterMatch(best[i], shares[i], source)
		}
		if len(source.suspected) == 0 {
			source.data = nil
		}
	}
	return best
}

func (b *blamer) betterMatch(best, s share, source *version) share {
	text := []byte(strings.Join(b.lines[s.final:s.final+s.count], ""))
	var done textdiff.Edit
	for _, e := range append(b.edits(b.content(source), text), textdiff.Edit{New: s.count}) {
		same := share{version: source, final: s.final + done.NewEnd, own: done.OldEnd, count: e.New - done.NewEnd}
		if same.count > 0 && b.weight(same) >= b.weight(best) {
			best = same
		}
		done = e
	}
	return best
}
