package diff

import (
	"bytes"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/search"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// Refine turns the files that differ from a tree into those to show: with renames, and without what the options leave out.
func (o *Options) Refine(pairs []*Pair, oldTree gitobject.ID) []*Pair {
	pairs = slices.DeleteFunc(pairs, func(p *Pair) bool {
		isSubmodule := p.Old.Mode == gitobject.ModeSubmodule || p.New.Mode == gitobject.ModeSubmodule
		return !strings.HasPrefix(p.New.Path, o.relativeTo) || (isSubmodule && o.IgnoreSubmodules == "all")
	})
	if o.reverse {
		for i, p := range pairs {
			if p.Status != Unmerged {
				pairs[i] = NewPair(p.New, p.Old)
			}
		}
	}
	renames := o.Renames
	if o.Harder && slices.ContainsFunc(pairs, func(p *Pair) bool { return p.Status == Added }) {
		renames.Unchanged = o.Unchanged(oldTree, pairs)
	}
	return o.Select(renames.Detect(o.Repo, pairs))
}

// Unchanged returns the files of a tree that no pair has.
func (o *Options) Unchanged(tree gitobject.ID, pairs []*Pair) (files []File) {
	changed := map[string]bool{}
	for _, p := range pairs {
		changed[p.Old.Path] = true
	}
	for _, e := range o.Repo.Flatten(tree, pattern.Pathspec{}).Entries {
		if !changed[e.Path] {
			files = append(files, fileOf(e))
		}
	}
	return files
}

// Select applies the pickaxe and the filter.
func (o *Options) Select(pairs []*Pair) []*Pair {
	if o.pickaxe.isSet() && (!o.pickaxe.keepsAll || !slices.ContainsFunc(pairs, o.picks)) {
		pairs = slices.DeleteFunc(pairs, func(p *Pair) bool { return !o.picks(p) })
	}
	if o.filter == "" {
		return pairs
	}
	onlyExcludes := o.filter == strings.ToLower(o.filter)
	return slices.DeleteFunc(pairs, func(p *Pair) bool {
		letter := string(p.Status)
		return strings.Contains(o.filter, strings.ToLower(letter)) || (!onlyExcludes && !strings.Contains(o.filter, letter))
	})
}

// pickaxe selects files by how often they hold a text (-S), or by a line that changed (-G).
type pickaxe struct {
	text, changedLine string
	isRegex, keepsAll bool
	objects           []gitobject.ID
	compiled          *search.Pattern
	counts            map[gitobject.ID]int // in a log, each version is looked at twice
}

func (x *pickaxe) isSet() bool { return x.text != "" || x.changedLine != "" || x.objects != nil }

// FindObject selects the files that have some content before or after.
func (o *Options) FindObject(id gitobject.ID) { o.pickaxe.objects = append(o.pickaxe.objects, id) }

// picks reports whether a pair passes -S, -G or --find-object.
func (o *Options) picks(p *Pair) bool {
	x, r := &o.pickaxe, o.Repo
	if x.objects != nil {
		return slices.Contains(x.objects, p.Old.ID) || slices.Contains(x.objects, p.New.ID)
	}
	if p.Status == Unmerged || p.Old.ID == p.New.ID || p.withheld(r) {
		return false
	}
	if x.compiled == nil {
		options := regex.Options{Syntax: regex.Extended, Multiline: true, IgnoreCase: o.IgnoreCase}
		if x.text != "" && !x.isRegex {
			options.Syntax = regex.Fixed
		}
		x.compiled, x.counts = search.Compile(options, x.text+x.changedLine), map[gitobject.ID]int{}
	}
	if o.occurrences(&p.Old) == o.occurrences(&p.New) && (x.text != "" || o.occurrences(&p.Old) == 0) {
		return false
	}
	if x.text != "" {
		return true
	}
	before, after := p.Old.Content(r), p.New.Content(r)
	if o.isBinary(p, before, after) {
		return false
	}
	before, after = textdiff.DropCommonTail(before, after)
	old, current := textdiff.Split(before), textdiff.Split(after)
	matches := func(line string) bool { return x.compiled.Matches(strings.TrimSuffix(line, "\n")) }
	return slices.ContainsFunc(textdiff.Compare(old, current, textdiff.Options{}), func(e textdiff.Edit) bool {
		return slices.ContainsFunc(old[e.Old:e.OldEnd], matches) || slices.ContainsFunc(current[e.New:e.NewEnd], matches)
	})
}

func (o *Options) occurrences(f *File) int {
	x := &o.pickaxe
	count, known := x.counts[f.ID]
	if known {
		return count
	}
	if data := f.Content(o.Repo); strings.Contains(x.text, "\n") && !x.isRegex {
		count = bytes.Count(data, []byte(x.text))
	} else {
		count = x.compiled.Count(data)
	}
	x.counts[f.ID] = count
	return count
}

func (o *Options) isBinary(p *Pair, before, after []byte) bool {
	return !o.asText && (IsBinary(o.Repo, p.Old.Path, before) || IsBinary(o.Repo, p.New.Path, after))
}

// comparison is the lines of two versions, and the hunks to show.
type comparison struct {
	old, current []string
	hunks        []textdiff.Hunk
}

func (o *Options) compare(p *Pair, before, after []byte, withHeadings bool) comparison {
	layout := o.layout
	if layout.Context == 0 && !layout.WholeFunctions {
		before, after = textdiff.DropCommonTail(before, after)
	}
	layout.Heading = func(string) (string, bool) { return "", true }
	if withHeadings {
		layout.Heading = search.HeadingFor(o.Repo, p.Old.Path)
	}
	if o.ignoreBlankLines || len(o.ignoredLines) > 0 {
		ignored := search.Extended(o.ignoredLines...)
		layout.Trivial = func(line string) bool {
			isBlank := line == "\n" || (o.Text.IgnoresSpace() && textdiff.IsBlank(line))
			return (o.ignoreBlankLines && isBlank) || ignored.Matches(strings.TrimSuffix(line, "\n"))
		}
	}
	c := comparison{old: textdiff.Split(before), current: textdiff.Split(after)}
	c.hunks = layout.Hunks(c.old, c.current, textdiff.Compare(c.old, c.current, o.Text))
	return c
}
