package diff

import (
	"fmt"
	"strings"

	"github.com/leash/leash/internal/gitobject"
)

// Print shows pairs in all the formats that were asked for.
func (o *Options) Print(pairs []*Pair) {
	if len(pairs) == 0 {
		return
	}
	o.noteDifference(pairs)
	for _, p := range pairs {
		if o.Format.Has(Check) {
			o.checkSpace(p)
		} else if o.Format.Has(Raw | NameOnly | NameStatus) {
			o.printRecord(p)
		}
	}
	needsGap := o.Format.Has(Raw | Stat | NumStat | ShortStat)
	o.printStats(pairs)
	if o.Format.Has(Summary) {
		for _, p := range pairs {
			lines := o.summary(p)
			o.Out.String(lines)
			needsGap = needsGap || lines != ""
		}
	}
	if !o.Format.Has(Patch) {
		return
	}
	if needsGap {
		o.Out.Byte(o.LineEnd())
	}
	for _, p := range pairs {
		o.printPatch(p)
	}
}

func (o *Options) noteDifference(pairs []*Pair) {
	byContent := o.ExitCode && (o.Text.IgnoresSpace() || len(o.ignoredLines) > 0)
	for _, p := range pairs {
		o.Differs = o.Differs || !byContent || p.Status != Modified || p.withheld(o.Repo) ||
			len(o.compare(p, p.Old.Content(o.Repo), p.New.Content(o.Repo), false).hunks) > 0
	}
}

// LineEnd returns what ends a record.
func (o *Options) LineEnd() byte {
	if o.Nul {
		return 0
	}
	return '\n'
}

// name returns a path as it is shown.
func (o *Options) name(f *File) string {
	if o.relativeTo == "" {
		return f.Path
	}
	return strings.TrimPrefix(strings.TrimPrefix(f.Path, o.relativeTo), "/")
}

func (p *Pair) hasTwoNames() bool { return p.Status == Renamed || p.Status == Copied }

// printFields prints what is known of a file and then its paths.
func (o *Options) printFields(head string, paths ...string) {
	separator := "\x00"
	if !o.Nul {
		separator = "\t"
		for i, path := range paths {
			paths[i] = o.Repo.Quote(path)
		}
	}
	if head != "" {
		o.Out.String(head + separator)
	}
	o.Out.String(strings.Join(paths, separator))
	o.Out.Byte(o.LineEnd())
}

func (o *Options) rawID(f *File) string {
	if f.InWorkTree {
		return Abbreviate(o.Repo, gitobject.ID{}, o.Abbrev)
	}
	return Abbreviate(o.Repo, f.ID, o.Abbrev)
}

func (o *Options) printRecord(p *Pair) {
	if o.Format.Has(NameOnly) {
		o.printFields("", o.name(&p.New))
		return
	}
	head, paths := string(p.Status), []string{o.name(&p.Old)}
	if p.hasTwoNames() {
		head, paths = fmt.Sprintf("%c%03d", p.Status, p.Similarity), append(paths, o.name(&p.New))
	}
	if o.Format.Has(Raw) {
		head = fmt.Sprintf(":%s %s %s %s %s", p.Old.Mode, p.New.Mode, o.rawID(&p.Old), o.rawID(&p.New), head)
	}
	o.printFields(head, paths...)
}

func (o *Options) summary(p *Pair) string {
	name := o.Repo.Quote(p.New.Path)
	modeChange := func(suffix string) string {
		if p.Old.Mode == p.New.Mode || p.Status == Unmerged {
			return ""
		}
		return fmt.Sprintf(" mode change %s => %s%s\n", p.Old.Mode, p.New.Mode, suffix)
	}
	switch p.Status {
	case Added:
		return fmt.Sprintf(" create mode %s %s\n", p.New.Mode, name)
	case Deleted:
		return fmt.Sprintf(" delete mode %s %s\n", p.Old.Mode, name)
	case Renamed, Copied:
		return fmt.Sprintf(" %s %s (%d%%)\n", p.verb(), o.bothNames(p.Old.Path, p.New.Path), p.Similarity) + modeChange("")
	}
	return modeChange(" " + name)
}

func (p *Pair) verb() string {
	if p.Status == Copied {
		return "copy"
	}
	return "rename"
}

// bothNames writes a rename as dir/{old => new}/name.
func (o *Options) bothNames(from, to string) string {
	if o.Repo.Quote(from) != from || o.Repo.Quote(to) != to {
		return o.Repo.Quote(from) + " => " + o.Repo.Quote(to)
	}
	start, end := 0, 0
	for i := 0; i < min(len(from), len(to)) && from[i] == to[i]; i++ {
		if from[i] == '/' {
			start = i + 1
		}
	}
	// The common end may begin with the slash that ends the common start.
	room := min(len(from), len(to)) - max(start-1, 0)
	for n := 1; n <= room && from[len(from)-n] == to[len(to)-n]; n++ {
		if from[len(from)-n] == '/' {
			end = n
		}
	}
	if start+end == 0 {
		return from + " => " + to
	}
	middle := func(path string) string { return path[start:max(len(path)-end, start)] }
	return from[:start] + "{" + middle(from) + " => " + middle(to) + "}" + from[len(from)-end:]
}
