package status

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/color"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

// row is what happened to a path in the index and in the work tree. Both are nil for a conflict.
type row struct{ staged, unstaged *diff.Pair }

func (s *Report) rows() (paths []string, rows map[string]row) {
	rows = map[string]row{}
	for _, p := range s.staged {
		rows[p.New.Path] = row{staged: p}
	}
	for _, p := range s.unstaged {
		rows[p.New.Path] = row{rows[p.New.Path].staged, p}
	}
	for _, path := range s.unmerged {
		rows[path] = row{}
	}
	return slices.Sorted(maps.Keys(rows)), rows
}

func (w row) code(blank string) (code string) {
	for _, p := range [...]*diff.Pair{w.staged, w.unstaged} {
		if p == nil {
			code += blank
		} else {
			code += string(p.Status)
		}
	}
	return code
}

// rename returns the pair that gave the path its name, or nil.
func (w row) rename() *diff.Pair {
	for _, p := range [...]*diff.Pair{w.staged, w.unstaged} {
		if p != nil && p.Old.Path != p.New.Path {
			return p
		}
	}
	return nil
}

func (s *Report) endRecord(text string) {
	if s.nul {
		s.r.Out.String(text + "\x00")
	} else {
		s.r.Println(text)
	}
}

// word quotes a path. The short formats also quote one for its spaces.
func (s *Report) word(path string) string {
	if s.nul {
		return path
	}
	quoted := s.r.Quote(s.shown(path))
	if s.format != porcelainV2 && strings.Contains(quoted, " ") && quoted[0] != '"' {
		return `"` + quoted + `"`
	}
	return quoted
}

func (s *Report) printShort() {
	if s.branch {
		s.endRecord("## " + s.branchLine())
	}
	paths, rows := s.rows()
	for _, path := range paths {
		w := rows[path]
		code, name := w.code(" "), s.word(path)
		switch look, isSubmodule := s.looks[path]; {
		case w == row{}:
			code = s.conflictOf(path).code
		case !isSubmodule || s.format != short || look.ID != w.unstaged.Old.ID:
		case look.Modified:
			code = code[:1] + "m"
		default:
			code = code[:1] + "?"
		}
		if rename := w.rename(); rename != nil && s.nul {
			name += "\x00" + rename.Old.Path
		} else if rename != nil {
			name = s.word(rename.Old.Path) + " -> " + name
		}
		s.endRecord(s.paintCode(code, w) + " " + name)
	}
	s.printOthers("??", "!!")
}

func (s *Report) paintCode(code string, w row) string {
	if w == (row{}) {
		return s.r.Color.Paint(color.Red, code)
	}
	staged, unstaged := code[:1], code[1:]
	if w.staged != nil {
		staged = s.r.Color.Paint(color.Green, staged)
	}
	if w.unstaged != nil {
		unstaged = s.r.Color.Paint(color.Red, unstaged)
	}
	return staged + unstaged
}

func (s *Report) printOthers(untracked, ignored string) {
	for _, path := range s.found.Untracked {
		s.endRecord(s.r.Color.Paint(color.Red, untracked) + " " + s.word(path))
	}
	for _, path := range s.found.Ignored {
		s.endRecord(s.r.Color.Paint(color.Red, ignored) + " " + s.word(path))
	}
}

func (s *Report) branchLine() string {
	line := s.r.Branch()
	if line == "" {
		return s.r.Color.Paint(color.Red, "HEAD (no branch)")
	}
	t := TrackingOf(s.r, line)
	line = s.r.Color.Paint(color.Green, line)
	if s.r.Head() == nil {
		line = "No commits yet on " + line
	}
	if t.Upstream != "" {
		line += "..." + s.r.Color.Paint(color.Red, t.Upstream)
	}
	if distance := t.paintedDistance(s.r.Color); distance != "" {
		line += " [" + distance + "]"
	}
	return line
}

func (s *Report) printV2Headers() {
	commit, branch := "(initial)", s.r.Branch()
	if head := s.r.Head(); head != nil {
		commit = head.ID.String()
	}
	s.endRecord("# branch.oid " + commit)
	if branch == "" {
		s.endRecord("# branch.head (detached)")
		return
	}
	s.endRecord("# branch.head " + branch)
	if t := TrackingOf(s.r, branch); t.Upstream != "" {
		s.endRecord("# branch.upstream " + t.Upstream)
		if !t.Gone {
			s.endRecord(fmt.Sprintf("# branch.ab +%d -%d", t.Ahead, t.Behind))
		}
	}
}

func (s *Report) printV2() {
	if s.branch {
		s.printV2Headers()
	}
	if count := len(s.r.Log(repo.Stash)); s.stash && count > 0 {
		s.endRecord(fmt.Sprintf("# stash %d", count))
	}
	paths, rows := s.rows()
	for _, path := range paths {
		if w := rows[path]; w != (row{}) {
			s.printV2Change(path, w)
		}
	}
	for _, path := range s.unmerged {
		var stages [4]index.Entry
		for _, e := range s.r.Index().Stages(path) {
			stages[e.Stage] = *e
		}
		working := worktree.Inspect(s.r).Look(s.r.Index().Stages(path)[0])
		s.endRecord(fmt.Sprintf("u %s N... %s %s %s %s %s %s %s %s", s.conflictOf(path).code,
			stages[1].Mode, stages[2].Mode, stages[3].Mode, working.Mode, stages[1].ID, stages[2].ID, stages[3].ID, s.word(path)))
	}
	s.printOthers("?", "!")
}

func (s *Report) printV2Change(path string, w row) {
	var head, staged, working diff.File
	if w.unstaged != nil {
		head, staged, working = w.unstaged.Old, w.unstaged.Old, w.unstaged.New
	}
	if w.staged != nil {
		head, staged = w.staged.Old, w.staged.New
	}
	if w.unstaged == nil {
		working = staged
	}
	kind := []byte("N...")
	if look, changed := s.looks[path]; max(head.Mode, staged.Mode, working.Mode) == gitobject.ModeSubmodule {
		for i, is := range [...]bool{true, changed && look.ID != staged.ID, look.Modified, look.Untracked} {
			if is {
				kind[i] = "SCMU"[i]
			}
		}
	}
	fields := fmt.Sprintf("%s %s %s %s %s %s %s", w.code("."), kind, head.Mode, staged.Mode, working.Mode, head.ID, staged.ID)
	rename, separator := w.rename(), "\t"
	if s.nul {
		separator = "\x00"
	}
	if rename == nil {
		s.endRecord("1 " + fields + " " + s.word(path))
	} else {
		s.endRecord(fmt.Sprintf("2 %s %c%d %s%s%s", fields, rename.Status, rename.Similarity, s.word(path), separator, s.word(rename.Old.Path)))
	}
}
