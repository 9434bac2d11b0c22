package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/leash/leash/internal/plural"
	"github.com/leash/leash/tools/internal/commands/git/internal/color"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

func (s *Report) hint(text string) { s.r.Out.String(hint(s.r, text)) }

func (s *Report) printLongBranch(branch string) {
	s.r.Println("On branch " + branch)
	if s.Base == nil {
		return
	}
	if advice := TrackingOf(s.r, branch).Advice(s.r); advice != "" {
		s.r.Println(advice)
	}
}

func (s *Report) printDetached() {
	line := Detached(s.r)
	name := line[strings.LastIndexByte(line, ' ')+1:]
	s.r.Println(s.r.Color.Paint(color.Red, cmp.Or(strings.TrimSuffix(line, name), "Not currently on any branch.")) + name)
}

// printEntry prints a line of one of the lists.
func (s *Report) printEntry(code color.Code, text, aside string) {
	s.r.Println("\t" + s.r.Color.Paint(code, text) + aside)
}

func (s *Report) printLong() {
	r := s.r
	if branch := r.Branch(); branch == "" {
		s.printDetached()
	} else {
		s.printLongBranch(branch)
	}
	s.printOperation()
	s.printSparseness()
	if s.Base == nil && s.ForCommit {
		r.Println("\nInitial commit\n")
	} else if s.Base == nil {
		r.Println("\nNo commits yet\n")
	}
	s.printStaged()
	s.printUnmerged()
	s.printUnstaged()
	s.printPaths("Untracked files", "add", s.found.Untracked)
	s.printPaths("Ignored files", "add -f", s.found.Ignored)
	if s.untrackedMode == "no" && len(s.staged) > 0 {
		r.Println("Untracked files not listed" + s.aside("use -u option to show untracked files"))
	}
	if s.Verbose > 0 {
		s.printPatches()
	}
	if len(s.staged) == 0 && (!s.merging() || len(s.unmerged) > 0) {
		r.Println(s.conclusion())
	}
	if count := len(r.Log(repo.Stash)); s.stash && count > 0 {
		r.Println("Your stash currently has " + strings.Replace(plural.Of(count, "entry"), "ys", "ies", 1))
	}
}

func (s *Report) merging() bool { return s.r.Refs.Value("MERGE_HEAD") != "" }

// printOperation tells of a merge or the like that the person has begun on the host.
func (s *Report) printOperation() {
	switch operation := s.r.Operation(); {
	case operation == "":
		return
	case !s.merging():
		s.r.Println("A " + operation + " is in progress. It can be continued only on the host.")
	case len(s.unmerged) > 0:
		s.r.Println("You have unmerged paths.")
		s.hint(`fix conflicts and run "git commit"`)
		s.hint(`use "git merge --abort" to abort the merge`)
	default:
		s.r.Println("All conflicts fixed but you are still merging.")
		s.hint(`use "git commit" to conclude merge`)
	}
	s.r.Println("")
}

func (s *Report) printSparseness() {
	x, absent := s.r.Index(), 0
	if !s.r.Config.Bool("core.sparsecheckout", false) || len(x.Entries) == 0 {
		return
	}
	for _, e := range x.Entries {
		if e.SkipWorktree {
			absent++
		}
	}
	if x.Sparse {
		s.r.Println("You are in a sparse checkout.\n")
	} else {
		s.r.Out.Printf("You are in a sparse checkout with %d%% of tracked files present.\n\n", 100-100*absent/len(x.Entries))
	}
}

func (s *Report) aside(text string) string {
	return strings.TrimPrefix(strings.TrimSuffix(hint(s.r, text), "\n"), " ")
}

func (s *Report) conclusion() string {
	switch {
	case s.Amends:
		return "No changes"
	case len(s.unstaged)+len(s.unmerged) > 0:
		return "no changes added to commit" + s.aside(`use "git add" and/or "git commit -a"`)
	case len(s.found.Untracked) > 0:
		return "nothing added to commit but untracked files present" + s.aside(`use "git add" to track`)
	case s.Base == nil:
		return "nothing to commit" + s.aside(`create/copy files and use "git add" to track`)
	case s.untrackedMode == "no":
		return "nothing to commit" + s.aside("use -u to show untracked files")
	}
	return "nothing to commit, working tree clean"
}

func (s *Report) hintUnstage() {
	switch {
	case s.merging():
	case s.Base == nil:
		s.hint(`use "git rm --cached <file>..." to unstage`)
	case s.Amends:
		s.hint(`use "git restore --source=HEAD^1 --staged <file>..." to unstage`)
	default:
		s.hint(`use "git restore --staged <file>..." to unstage`)
	}
}

var changeWords = map[byte]string{
	diff.Added: "new file", diff.Copied: "copied", diff.Deleted: "deleted", diff.Modified: "modified",
	diff.Renamed: "renamed", diff.TypeChanged: "typechange",
}

func (s *Report) printChanges(code color.Code, pairs []*diff.Pair, looks map[string]worktree.File) {
	for _, p := range pairs {
		name := s.r.Quote(s.shown(p.New.Path))
		if p.Old.Path != p.New.Path {
			name = s.r.Quote(s.shown(p.Old.Path)) + " -> " + name
		}
		aside := ""
		if look, isSubmodule := looks[p.New.Path]; isSubmodule {
			var notes []string
			for i, is := range [...]bool{look.ID != p.Old.ID, look.Modified, look.Untracked} {
				if is {
					notes = append(notes, [...]string{"new commits", "modified content", "untracked content"}[i])
				}
			}
			aside = " (" + strings.Join(notes, ", ") + ")"
		}
		s.printEntry(code, fmt.Sprintf("%-12s%s", changeWords[p.Status]+":", name), aside)
	}
	s.r.Println("")
}

func (s *Report) printStaged() {
	if len(s.staged) > 0 {
		s.r.Println("Changes to be committed:")
		s.hintUnstage()
		s.printChanges(color.Green, s.staged, nil)
	}
}

func (s *Report) printUnmerged() {
	if len(s.unmerged) == 0 {
		return
	}
	s.r.Println("Unmerged paths:")
	s.hintUnstage()
	deletions := map[int]bool{} // by how many sides deleted the file
	for _, path := range s.unmerged {
		deletions[strings.Count(s.conflictOf(path).code, "D")] = true
	}
	switch {
	case !deletions[1] && !deletions[2]:
		s.hint(`use "git add <file>..." to mark resolution`)
	case !deletions[0] && !deletions[1]:
		s.hint(`use "git rm <file>..." to mark resolution`)
	default:
		s.hint(`use "git add/rm <file>..." as appropriate to mark resolution`)
	}
	for _, path := range s.unmerged {
		s.printEntry(color.Red, fmt.Sprintf("%-17s%s", s.conflictOf(path).words+":", s.r.Quote(s.shown(path))), "")
	}
	s.r.Println("")
}

func (s *Report) printUnstaged() {
	if len(s.unstaged) == 0 {
		return
	}
	s.r.Println("Changes not staged for commit:")
	if slices.ContainsFunc(s.unstaged, func(p *diff.Pair) bool { return p.Status == diff.Deleted }) {
		s.hint(`use "git add/rm <file>..." to update what will be committed`)
	} else {
		s.hint(`use "git add <file>..." to update what will be committed`)
	}
	s.hint(`use "git restore <file>..." to discard changes in working directory`)
	if slices.ContainsFunc(s.unstaged, func(p *diff.Pair) bool { return p.New.Dirty }) {
		s.hint("commit or discard the untracked or modified content in submodules")
	}
	s.printChanges(color.Red, s.unstaged, s.looks)
}

func (s *Report) printPaths(title, command string, paths []string) {
	if len(paths) == 0 {
		return
	}
	s.r.Println(title + ":")
	s.hint(`use "git ` + command + ` <file>..." to include in what will be committed`)
	for _, path := range paths {
		s.printEntry(color.Red, s.r.Quote(s.shown(path)), "")
	}
	s.r.Println("")
}

func (s *Report) printPatches() {
	const ruleLength = 50
	o := diff.NewOptions(s.r)
	o.Format = diff.Patch
	if s.Verbose > 1 && len(s.staged) > 0 {
		s.r.Println("Changes to be committed:")
		o.OldPrefix, o.NewPrefix = "c/", "i/"
	}
	o.Print(s.staged)
	if s.Verbose > 1 && len(s.unstaged) > 0 {
		s.r.Println(strings.Repeat("-", ruleLength) + "\nChanges not staged for commit:")
		o.OldPrefix, o.NewPrefix = "i/", "w/"
		o.Print(s.unstaged)
	}
}
