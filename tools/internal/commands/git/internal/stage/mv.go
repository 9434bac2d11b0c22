package stage

import (
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
	"github.com/leash/leash/tools/internal/sys"
)

// move is a file or a folder to rename, with the tracked files that go with it.
type move struct {
	from, to string
	entries  []*index.Entry
}

// Move is git mv.
func Move(r *repo.Repo, args []string) {
	var dry, verbose, force, skipsErrors bool
	p := opts.New("mv [-f] [-k] [-n] [-v] <source>... <destination>")
	p.Bool(&dry, "n,dry-run")
	p.Bool(&verbose, "v,verbose")
	p.Bool(&force, "f,force")
	p.Bool(&skipsErrors, "k")
	operands := p.Parse(args).All()
	if len(operands) < 2 {
		p.Usage()
	}
	var moves []move
	for _, m := range namedMoves(r, operands[:len(operands)-1], operands[len(operands)-1]) {
		if dry {
			r.Println("Checking rename of '" + m.from + "' to '" + m.to + "'")
		}
		fault := m.check(r, force)
		if fault == "" && slices.ContainsFunc(moves, func(other move) bool { return other.to == m.to }) {
			fault = "multiple sources for the same target"
		}
		if fault == "" {
			moves = append(moves, m)
		} else if !skipsErrors {
			fail.Fatalf("%s, source=%s, destination=%s", fault, m.from, m.to)
		}
	}
	if dry || verbose {
		describeMoves(r, moves, dry)
	}
	if dry {
		return
	}
	for _, m := range moves {
		if err := m.run(r); err != nil && !skipsErrors {
			r.SaveIndex()
			fail.Fatalf("renaming '%s' failed: %v", m.from, err)
		}
	}
	r.SaveIndex()
}

func namedMoves(r *repo.Repo, sources []string, destination string) (moves []move) {
	target := r.Resolve(destination)
	info, err := sys.Lstat(r.Abs(strings.TrimSuffix(target, "/")))
	intoFolder := err == nil && info.Mode.IsDir()
	if len(sources) > 1 && !intoFolder {
		fail.Fatalf("destination '%s' is not a directory", destination)
	}
	for _, source := range sources {
		m := move{from: strings.TrimSuffix(r.Resolve(source), "/"), to: target}
		if intoFolder {
			m.to = path.Join(target, path.Base(m.from))
		} else if info, err := sys.Lstat(r.Abs(m.from)); err == nil && info.Mode.IsDir() {
			m.to = strings.TrimSuffix(target, "/")
		}
		moves = append(moves, m)
	}
	return moves
}

// check finds the move's entries, and returns what is wrong with it, or "".
func (m *move) check(r *repo.Repo, force bool) string {
	x, w := r.Index(), worktree.Inspect(r)
	source, exists := w.Lstat(m.from)
	target, occupied := w.Lstat(m.to)
	m.entries = slices.Clone(x.Stages(m.from))
	if source.Mode.IsDir() {
		m.entries = slices.Clone(x.Below(m.from + "/"))
	}
	isMissing := func(e *index.Entry) bool { return w.Look(e).Mode == 0 }
	switch {
	case !exists || (source.Mode.IsDir() && slices.ContainsFunc(m.entries, isMissing)):
		return "bad source"
	case m.from == "" || strings.HasPrefix(m.to+"/", m.from+"/"):
		return "can not move directory into itself"
	case source.Mode.IsDir() && occupied:
		return "cannot move directory over file"
	case (source.Mode.IsDir() && x.Has(m.from)) || slices.ContainsFunc(m.entries, func(e *index.Entry) bool { return e.Mode == gitobject.ModeSubmodule }):
		fail.Unsupported("moving a submodule")
	case source.Mode.IsDir() && len(m.entries) == 0:
		return "source directory is empty"
	case len(m.entries) == 0:
		return "not under version control"
	case slices.ContainsFunc(m.entries, func(e *index.Entry) bool { return e.Stage != 0 }):
		return "conflicted"
	case (occupied || (x.Has(m.to) && r.Hidden(m.to))) && !force:
		return "destination exists"
	case occupied && target.Mode.IsDir():
		return "Cannot overwrite"
	case strings.HasSuffix(m.to, "/"):
		return "destination directory does not exist"
	case !gitobject.SafePath(m.to):
		return "invalid destination"
	}
	return ""
}

func describeMoves(r *repo.Repo, moves []move, dry bool) {
	var named, inside []move
	for _, m := range moves {
		named = append(named, m)
		for _, e := range m.entries {
			if e.Path != m.from {
				inside = append(inside, move{from: e.Path, to: m.to + e.Path[len(m.from):]})
			}
		}
	}
	for _, m := range inside {
		if dry {
			r.Println("Checking rename of '" + m.from + "' to '" + m.to + "'")
		}
	}
	for _, m := range append(named, inside...) {
		r.Println("Renaming " + m.from + " to " + m.to)
	}
}

func (m *move) run(r *repo.Repo) error {
	// A hidden file stays where it is. Under another name, a checkout would write out its content.
	m.entries = slices.DeleteFunc(m.entries, func(e *index.Entry) bool { return staysBehind(r, pattern.Pathspec{}, e.Path) })
	if err := sys.Rename(r.Abs(m.from), r.Abs(m.to)); err != nil {
		return err
	}
	for _, e := range m.entries {
		moved := *e
		moved.Path, moved.Stat = m.to+e.Path[len(m.from):], index.Stat{}
		r.Index().Remove(e.Path)
		r.Index().Set(&moved)
	}
	return nil
}
