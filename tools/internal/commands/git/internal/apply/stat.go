package apply

import (
	"fmt"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/patch"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

// printStat draws a table that is not quite the one of git diff.
func printStat(r *repo.Repo, files []*patch.File) {
	const longestName, columns = 50, 70
	var counts []diff.Count
	width, largest := 0, 1
	for _, f := range files {
		c := diff.Count{Pair: &diff.Pair{}, Added: f.Count('+'), Removed: f.Count('-')}
		width, largest = max(width, len(r.Quote(f.OldPath)), len(r.Quote(f.NewPath))), max(largest, c.Added+c.Removed)
		counts = append(counts, c)
	}
	width = min(width, longestName)
	scale := func(n int) int { return (n*min(largest, columns-width) + largest/2) / largest }
	for i, f := range files {
		name, c := r.Quote(f.Path()), counts[i]
		if len(name) > width {
			name = name[len(name)-width+len("..."):]
			name = "..." + name[max(strings.IndexByte(name, '/'), 0):]
		}
		name += strings.Repeat(" ", width-len(name))
		if f.Binary {
			r.Println(" " + name + " |  Bin")
			continue
		}
		bar := strings.Repeat("+", scale(c.Added)) + strings.Repeat("-", scale(c.Added+c.Removed)-scale(c.Added))
		r.Out.Printf(" %s |%5d %s\n", name, c.Added+c.Removed, bar)
	}
	r.Out.String(diff.Totals(counts))
}

func printNumbers(r *repo.Repo, f *patch.File, nul bool) {
	if f.Binary {
		r.Out.String("-\t-\t")
	} else {
		r.Out.Printf("%d\t%d\t", f.Count('+'), f.Count('-'))
	}
	r.PrintPath(f.Path(), nul)
}

func summary(f *patch.File) string {
	withMode := func(verb string, mode gitobject.Mode) string {
		if mode != 0 {
			verb += " mode " + mode.String()
		}
		return " " + verb + " " + f.Path() + "\n"
	}
	text, name := "", " "+f.NewPath
	switch {
	case f.OldPath == "":
		return withMode("create", f.NewMode)
	case f.NewPath == "":
		return withMode("delete", f.OldMode)
	case f.Renames:
		text, name = fmt.Sprintf(" rename %s (%d%%)\n", bothNames(f.OldPath, f.NewPath), f.Score), ""
	case f.Copies:
		text, name = fmt.Sprintf(" copy %s (%d%%)\n", bothNames(f.OldPath, f.NewPath), f.Score), ""
	case f.Score != 0:
		text, name = fmt.Sprintf(" rewrite %s (%d%%)\n", f.NewPath, f.Score), ""
	}
	if f.OldMode != 0 && f.NewMode != 0 && f.OldMode != f.NewMode {
		text += fmt.Sprintf(" mode change %s => %s%s\n", f.OldMode, f.NewMode, name)
	}
	return text
}

// bothNames writes a rename as dir/{old => new}.
func bothNames(from, to string) string {
	shared, _ := pattern.SplitDir(from)
	for !strings.HasPrefix(to, shared) {
		shared = pattern.Parent(shared)
	}
	if shared == "" {
		return from + " => " + to
	}
	return shared + "{" + from[len(shared):] + " => " + to[len(shared):] + "}"
}
