package diff

import (
	"cmp"
	"path"
	"slices"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

// Renames says how to tell that an added file comes from another.
type Renames struct {
	Find, Copies bool
	MinScore     int // of fullScore; 0 for half
	Limit        int // the most files that are compared each with each; 0 for git's usual
	// Unchanged holds further files that may have been copied.
	Unchanged []File
}

// RenamesByConfig returns what a key, or else diff.renames, asks for.
func RenamesByConfig(r *repo.Repo, key string) Renames {
	if r.Config.Find(key) == nil {
		key = "diff.renames"
	}
	value := r.Config.Get(key)
	return Renames{Find: r.Config.Bool(key, true), Copies: value == "copy" || value == "copies", Limit: r.Config.Int("diff.renamelimit", 0)}
}

// candidate is a file that may be either end of a rename.
type candidate struct {
	*File
	pair     *Pair // nil for an unchanged file
	uses     int   // for a source: how many files come from it, itself included if it stays
	from     *candidate
	score    int
	print    *fingerprint
	size     int
	measured bool
}

type renamer struct {
	Renames
	r                *repo.Repo
	sources, targets []*candidate
}

// Detect joins deleted and added files into renames and copies.
func (o Renames) Detect(r *repo.Repo, pairs []*Pair) []*Pair {
	if !o.Find {
		return pairs
	}
	o.MinScore = cmp.Or(o.MinScore, fullScore/2)
	n := &renamer{Renames: o, r: r}
	for _, p := range pairs {
		switch {
		case p.Status == Added:
			n.targets = append(n.targets, &candidate{File: &p.New, pair: p})
		case p.Status == Deleted:
			n.sources = append(n.sources, &candidate{File: &p.Old, pair: p})
		case o.Copies && p.Status != Unmerged:
			n.sources = append(n.sources, &candidate{File: &p.Old, pair: p, uses: 1})
		}
	}
	for i := range o.Unchanged {
		n.sources = append(n.sources, &candidate{File: &o.Unchanged[i], uses: 1})
	}
	if len(n.sources) == 0 || len(n.targets) == 0 {
		return pairs
	}
	slices.SortStableFunc(n.sources, func(a, b *candidate) int { return cmp.Compare(a.Path, b.Path) })
	n.matchEqual()
	if o.MinScore < fullScore {
		if !o.Copies {
			n.matchByName()
		}
		n.matchSimilar()
	}
	return n.rewrite(pairs)
}

func (c *candidate) comesFrom(source *candidate, score int) {
	c.from, c.score = source, score
	source.uses++
}

func nameScore(a, b *candidate) int {
	if path.Base(a.Path) == path.Base(b.Path) {
		return 1
	}
	return 0
}

// matchEqual prefers a source that is not yet used, and one of the same name.
func (n *renamer) matchEqual() {
	const mostTried = 100
	byID := map[gitobject.ID][]*candidate{}
	for _, s := range n.sources {
		byID[s.ID] = append(byID[s.ID], s)
	}
	for _, t := range n.targets {
		var best *candidate
		bestRank, tried := -1, 0
		for _, s := range byID[t.ID] {
			if (s.Mode != t.Mode && (!s.Mode.IsFile() || !t.Mode.IsFile())) || (s.uses > 0 && !n.Copies) {
				continue
			}
			if rank := 1 - min(s.uses, 1) + nameScore(s, t); rank > bestRank {
				best, bestRank = s, rank
			}
			tried++
			if tried == mostTried {
				break
			}
		}
		if best != nil {
			t.comesFrom(best, fullScore)
		}
	}
}

func (n *renamer) open() (sources, targets []*candidate) {
	return slices.DeleteFunc(slices.Clone(n.sources), func(s *candidate) bool { return s.uses > 0 && !n.Copies }),
		slices.DeleteFunc(slices.Clone(n.targets), func(t *candidate) bool { return t.from != nil })
}

// similarity returns the share of the larger file that the two have in common, or 0 if it cannot reach least.
func (n *renamer) similarity(source, target *candidate, least int) int {
	if !source.Mode.IsFile() || !target.Mode.IsFile() {
		return 0
	}
	larger, smaller := max(n.size(source), n.size(target)), min(n.size(source), n.size(target))
	if smaller == 0 || smaller*fullScore < larger*least {
		return 0
	}
	for _, c := range [...]*candidate{source, target} {
		if c.print == nil {
			c.print = newFingerprint(n.r, c.File)
		}
	}
	return source.print.sharedBytes(target.print) * fullScore / larger
}

// size spares most files of a large tree from being read. It is 0 for a hidden one, at which a script could otherwise guess line by line.
func (n *renamer) size(c *candidate) int {
	switch {
	case c.measured || c.withheld(n.r):
	case c.InWorkTree:
		c.size = len(c.Content(n.r))
	default:
		c.size = n.r.BlobSize(c.ID)
	}
	c.measured = true
	return c.size
}

// matchByName joins files that alone have their name, if they are clearly similar.
func (n *renamer) matchByName() {
	unique := func(list []*candidate) map[string]*candidate {
		byName := map[string]*candidate{}
		for _, c := range list {
			name := path.Base(c.Path)
			if _, seen := byName[name]; seen {
				c = nil
			}
			byName[name] = c
		}
		return byName
	}
	sources, targets := n.open()
	sourceNamed, least := unique(sources), (n.MinScore+fullScore)/2
	for name, t := range unique(targets) {
		if s := sourceNamed[name]; s != nil && t != nil {
			if score := n.similarity(s, t, least); score >= least {
				t.comesFrom(s, score)
			}
		}
	}
}

type match struct {
	source, target  *candidate
	score, sameName int
}

func betterFirst(a, b match) int { return cmp.Or(b.score-a.score, b.sameName-a.sameName) }

// bestSources keeps a few matches. As in git, a better one takes the place of the worst, and their places settle ties.
func (n *renamer) bestSources(sources []*candidate, target *candidate) (best []match) {
	const kept = 4
	for _, s := range sources {
		m := match{s, target, n.similarity(s, target, n.MinScore), nameScore(s, target)}
		if len(best) < kept {
			best = append(best, m)
			continue
		}
		worst := slices.MaxFunc(best, betterFirst)
		if betterFirst(m, worst) < 0 {
			best[slices.Index(best, worst)] = m
		}
	}
	return slices.DeleteFunc(best, func(m match) bool { return m.score < n.MinScore })
}

func (n *renamer) matchSimilar() {
	const usualLimit = 1000
	sources, targets := n.open()
	if limit := cmp.Or(n.Limit, usualLimit); limit > 0 && len(sources)*len(targets) > limit*limit {
		n.r.Stderrf("warning: exhaustive rename detection was skipped due to too many files.\n")
		return
	}
	var all []match
	for _, t := range targets {
		all = append(all, n.bestSources(sources, t)...)
	}
	slices.SortStableFunc(all, betterFirst)
	for _, reuse := range slices.Compact([]bool{false, n.Copies}) {
		for _, m := range all {
			if m.target.from == nil && (reuse || m.source.uses == 0) {
				m.target.comesFrom(m.source, m.score)
			}
		}
	}
}

// rewrite turns the matched additions into copies, but for the last from a file that is gone, which is a rename.
func (n *renamer) rewrite(pairs []*Pair) []*Pair {
	gone := map[*Pair]bool{}
	for _, t := range n.targets {
		source := t.from
		if source == nil {
			continue
		}
		t.pair.Old, t.pair.Status, t.pair.Similarity = *source.File, Copied, t.score*100/fullScore
		source.uses--
		if source.uses == 0 {
			t.pair.Status, gone[source.pair] = Renamed, true
		}
	}
	return slices.DeleteFunc(pairs, func(p *Pair) bool { return gone[p] })
}
