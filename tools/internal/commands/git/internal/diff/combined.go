package diff

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// Merged is a file that differs from its version in each parent: a pair for each.
type Merged []*Pair

// MergedFiles returns the files in which a tree differs from all its parents.
func (o *Options) MergedFiles(parents []gitobject.ID, tree gitobject.ID, spec pattern.Pathspec) (files []Merged) {
	for i, parent := range parents {
		pairs, byPath := o.Refine(Trees(o.Repo, parent, tree, spec), parent), map[string]*Pair{}
		for _, p := range pairs {
			byPath[p.New.Path] = p
			if i == 0 {
				files = append(files, Merged{p})
			}
		}
		if i == 0 {
			continue
		}
		files = slices.DeleteFunc(files, func(m Merged) bool { return byPath[m[0].New.Path] == nil })
		for j, m := range files {
			files[j] = append(m, byPath[m[0].New.Path])
		}
	}
	return files
}

func (m Merged) joined(separator string, text func(*Pair) string) string {
	parts := make([]string, len(m))
	for i, p := range m {
		parts[i] = text(p)
	}
	return strings.Join(parts, separator)
}

// PrintMerged shows the files of a merge. With dense it leaves out the hunks in which one parent simply won.
func (o *Options) PrintMerged(files []Merged, dense bool) {
	for _, m := range files {
		result := &m[0].New
		head := m.joined("", func(p *Pair) string { return string(p.Status) })
		switch {
		case o.Format.Has(Raw):
			o.printFields(strings.Repeat(":", len(m))+m.joined(" ", func(p *Pair) string { return p.Old.Mode.String() })+" "+
				result.Mode.String()+" "+m.joined(" ", func(p *Pair) string { return o.rawID(&p.Old) })+" "+o.rawID(result)+" "+head, result.Path)
		case o.Format.Has(NameStatus):
			o.printFields(head, result.Path)
		case o.Format.Has(NameOnly):
			o.printFields("", result.Path)
		}
	}
	if !o.Format.Has(Patch) || len(files) == 0 {
		return
	}
	if o.Format.Has(Raw | Stat | NumStat | ShortStat | Summary) {
		o.Out.Byte(o.LineEnd())
	}
	for _, m := range files {
		o.printMergedFile(m, dense)
	}
}

func (o *Options) mergedHeader(m Merged, dense bool) (header, names string) {
	result := &m[0].New
	header = "diff --combined "
	if dense {
		header = "diff --cc "
	}
	header += o.Repo.Quote(result.Path) + "\nindex " + m.joined(",", func(p *Pair) string { return o.rawID(&p.Old) }) + ".." + o.rawID(result) + "\n"
	old, current := o.Repo.Quote(o.OldPrefix+result.Path), o.Repo.Quote(o.NewPrefix+result.Path)
	modes := m.joined(",", func(p *Pair) string { return p.Old.Mode.String() })
	switch {
	case !result.Exists():
		header, current = header+"deleted file mode "+modes+"\n", noFile
	case !slices.ContainsFunc(m, func(p *Pair) bool { return p.Old.Exists() }):
		header, old = header+"new file mode "+result.Mode.String()+"\n", noFile
	case m.changesMode():
		header += "mode " + modes + ".." + result.Mode.String() + "\n"
	}
	return header, "--- " + old + "\n+++ " + current + "\n"
}

func (m Merged) changesMode() bool {
	return slices.ContainsFunc(m, func(p *Pair) bool { return p.Old.Mode != p.New.Mode })
}

func (o *Options) printMergedFile(m Merged, dense bool) {
	o.RefuseColor("a combined diff")
	header, names := o.mergedHeader(m, dense)
	if slices.ContainsFunc(m, func(p *Pair) bool { return p.withheld(o.Repo) }) {
		o.Out.String(header + "Hidden files differ: the sandbox withholds their content\n")
		return
	}
	result := m[0].New.Content(o.Repo)
	c := newCombination(textdiff.Split(result), len(m), o.layout.Context)
	for i, p := range m {
		parent := p.Old.Content(o.Repo)
		if o.isBinary(p, parent, result) {
			o.Out.String(header + "Binary files differ\n")
			return
		}
		before, after := textdiff.DropCommonTail(parent, result)
		old := textdiff.Split(before)
		c.add(i, old, textdiff.Compare(old, textdiff.Split(after), o.Text))
	}
	if c.choose(dense) || m.changesMode() || m[0].New.InWorkTree {
		o.Out.String(header + names)
		if m[0].New.Exists() {
			c.print(o.Out)
		}
	}
}
