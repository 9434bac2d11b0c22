package blame

import (
	"cmp"
	"slices"
	"sort"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// version is a file in a commit.
type version struct {
	versionKey
	mode gitobject.Mode
	id   gitobject.ID
	// data is the content, while it is needed.
	data []byte
	// suspected has the lines that this version has, and that may be older.
	suspected []share
	// previous is the first version that this one was compared with.
	previous *version
	// isBoundary is set if the search stopped here, and not because the lines are new.
	isBoundary bool
}

type versionKey struct {
	commit *repo.Commit
	path   string
}

// share is a run of lines, by where it starts in the final text and in its version's own.
type share struct {
	version           *version
	final, own, count int
	// guessed and unmatched tell how it fared in an ignored commit.
	guessed, unmatched bool
}

// part returns the lines of a share between two of its version's.
func (s share) part(from, to int) share {
	s.final, s.own, s.count = s.final+from-s.own, from, to-from
	return s
}

func (s share) end() int { return s.own + s.count }

func (b *blamer) version(commit *repo.Commit, path string, e gitobject.Entry) *version {
	key := versionKey{commit, path}
	if b.versions[key] == nil {
		b.versions[key] = &version{versionKey: key, mode: e.Mode, id: e.ID}
	}
	return b.versions[key]
}

func (b *blamer) content(v *version) []byte {
	if v.data == nil {
		b.r.RefuseWithheld(v.path, v.id)
		v.data = b.r.Blob(v.id)
	}
	return v.data
}

// suspect hands lines to a version, which will try to pass them on.
func (b *blamer) suspect(v *version, shares []share) {
	if len(shares) > 0 && len(v.suspected) == 0 {
		b.queue.Push(v, v.commit.Time())
	}
	if len(v.suspected) == 0 {
		v.suspected = shares
	} else {
		v.suspected = append(v.suspected, shares...)
	}
}

func (b *blamer) run() {
	for b.queue.Len() > 0 {
		v := b.queue.Pop()
		isOutside := b.within != nil && !b.within[v.commit] && !v.commit.ID.IsZero()
		if isOutside || b.walk.IsTooOld(v.commit) {
			v.isBoundary = true
		} else {
			v.isBoundary = len(v.commit.Parents) == 0 && !b.showsRoot
			b.passOn(v)
		}
		for _, s := range v.suspected {
			s.version = v
			b.found = append(b.found, s)
		}
		v.suspected, v.data = nil, nil
	}
}

// passOn gives the parents the lines that they have too.
func (b *blamer) passOn(v *version) {
	parents := v.commit.Parents
	if b.walk.FirstParent {
		parents = parents[:min(len(parents), 1)]
	}
	older := make([]*version, len(parents))
	for _, find := range [...]func(*version, *repo.Commit) *version{b.sameName, b.renamed} {
		for i, parent := range parents {
			if older[i] != nil {
				continue
			}
			older[i] = find(v, b.r.Commit(parent))
			if older[i] != nil && older[i].id == v.id {
				b.suspect(older[i], v.suspected)
				older[i].data, v.suspected = v.data, nil
				return
			}
		}
	}
	for _, old := range older {
		if old != nil && len(v.suspected) > 0 {
			v.previous = cmp.Or(v.previous, old)
			b.passUnchanged(v, old)
		}
	}
	for _, old := range older {
		if old != nil && len(v.suspected) > 0 && b.ignored[v.commit.ID] {
			b.passSimilar(v, old)
		}
	}
	b.passMoved(v, parents, older)
}

func (b *blamer) sameName(v *version, parent *repo.Commit) *version {
	if known := b.versions[versionKey{parent, v.path}]; known != nil {
		return known
	}
	if e := b.r.Lookup(parent.Tree, v.path); e.Mode.Type() == v.mode.Type() {
		return b.version(parent, v.path, e)
	}
	return nil
}

// changes returns how a version's commit differs from a parent.
func (b *blamer) changes(v *version, parent *repo.Commit) []*diff.Pair {
	if v.commit.ID.IsZero() {
		return diff.Staged(b.r, parent.Tree, pattern.Pathspec{})
	}
	return diff.Trees(b.r, parent.Tree, v.commit.Tree, pattern.Pathspec{})
}

func (b *blamer) renamed(v *version, parent *repo.Commit) *version {
	pairs := slices.DeleteFunc(b.changes(v, parent), func(p *diff.Pair) bool { return p.Status == diff.Added && p.New.Path != v.path })
	for _, p := range (diff.Renames{Find: true}).Detect(b.r, pairs) {
		if p.Status == diff.Renamed {
			return b.version(parent, p.Old.Path, gitobject.Entry{Mode: p.Old.Mode, ID: p.Old.ID})
		}
	}
	return nil
}

func (b *blamer) edits(before, after []byte) []textdiff.Edit {
	before, after = textdiff.DropCommonTail(before, after)
	return textdiff.Compare(textdiff.Split(before), textdiff.Split(after), b.text)
}

// passUnchanged gives an older version the lines that lie between the edits.
func (b *blamer) passUnchanged(v, old *version) {
	edits := b.edits(b.content(old), b.content(v))
	var kept, passed []share
	for _, s := range v.suspected {
		i := sort.Search(len(edits), func(i int) bool { return edits[i].NewEnd > s.own })
		for at := s.own; at < s.end(); i++ {
			changeStart, changeEnd := s.end(), s.end()
			if i < len(edits) {
				changeStart, changeEnd = min(max(edits[i].New, at), s.end()), min(edits[i].NewEnd, s.end())
			}
			if same := s.part(at, changeStart); same.count > 0 {
				if i > 0 {
					same.own += edits[i-1].OldEnd - edits[i-1].NewEnd
				}
				passed = append(passed, same)
			}
			if changeEnd > changeStart {
				kept = append(kept, s.part(changeStart, changeEnd))
			}
			at = changeEnd
		}
	}
	v.suspected = kept
	b.suspect(old, passed)
}
