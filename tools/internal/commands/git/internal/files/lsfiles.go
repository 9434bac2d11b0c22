// Package files holds the commands that list the files of the index and the work tree, and the rules for them.
package files

import (
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/pretty"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
	"github.com/leash/leash/tools/internal/sys"
)

// lister is git ls-files.
type lister struct {
	r       *repo.Repo
	spec    pattern.Pathspec
	ignorer *pattern.Ignorer
	listing worktree.Listing
	format  string
	abbrev  int

	cached, deleted, modified, others, ignored, unmerged bool
	staged, tagged, marksAssumed, lineEnds               bool
	nul, fullNames, unique, mustMatch, intoSubmodules    bool
}

// LsFiles is git ls-files.
func LsFiles(r *repo.Repo, args []string) {
	l := &lister{r: r, ignorer: &pattern.Ignorer{}, listing: worktree.Listing{EmptyFolders: true}}
	p := l.parser()
	hasRules := l.declareRules(p)
	names := p.Parse(args).All()
	l.spec = r.Parse(names)
	if len(names) == 0 && r.Prefix != "" {
		l.spec = pattern.Literal(r.Prefix)
	}
	if l.ignored && !l.others && !l.cached {
		fail.Fatalf("ls-files -i must be used with either -o or -c")
	} else if l.ignored && !*hasRules {
		fail.Fatalf("ls-files --ignored needs some exclude pattern")
	}
	l.staged = l.staged || l.unmerged
	l.cached = l.cached || l.staged || (!l.deleted && !l.modified && !l.others)
	if l.others || l.deleted || l.modified {
		r.NeedWorkTree()
	}
	var listed []string
	if l.others {
		listed = l.listOthers()
	}
	listed = append(listed, l.listTracked(r, "")...)
	if l.mustMatch {
		l.checkMatched(names, listed)
	}
}

func (l *lister) parser() *opts.Parser {
	p := opts.New("ls-files [<options>] [--] [<path>...]")
	p.Bool(&l.cached, "c,cached")
	p.Bool(&l.deleted, "d,deleted")
	p.Bool(&l.modified, "m,modified")
	p.Bool(&l.others, "o,others")
	p.Bool(&l.ignored, "i,ignored")
	p.Bool(&l.unmerged, "u,unmerged")
	p.Bool(&l.staged, "s,stage")
	p.Bool(&l.tagged, "t")
	p.Flag("v", func() { l.tagged, l.marksAssumed = true, true })
	p.Bool(&l.lineEnds, "eol")
	p.Bool(&l.nul, "z")
	p.Bool(&l.fullNames, "full-name")
	p.Bool(&l.unique, "deduplicate")
	p.Bool(&l.mustMatch, "error-unmatch")
	p.Bool(&l.intoSubmodules, "recurse-submodules")
	p.Bool(&l.listing.Folders, "directory")
	p.Bool(&l.listing.EmptyFolders, "empty-directory")
	p.String(&l.format, "format")
	diff.DeclareAbbrev(p, &l.abbrev)
	return p
}

func (l *lister) declareRules(p *opts.Parser) (given *bool) {
	given = new(bool)
	p.Value("x,exclude", func(rule string) {
		*given, l.ignorer.First = true, append(l.ignorer.First, pattern.ParseIgnore(rule, "", "", false)...)
	})
	p.Value("X,exclude-from", func(file string) {
		text, err := sys.ReadFile(file)
		if err != nil {
			fail.Fatalf("cannot use %s as an exclude file", file)
		}
		*given, l.ignorer.Last = true, append(l.ignorer.Last, pattern.ParseIgnore(string(text), file, "", false)...)
	})
	p.Value("exclude-per-directory", func(name string) {
		*given, l.ignorer.Load = true, func(dir string) []pattern.IgnoreRule {
			return pattern.ParseIgnore(repo.ReadText(l.r.Abs(dir+name)), dir+name, dir, false)
		}
	})
	p.Flag("exclude-standard", func() {
		standard := l.r.Ignorer()
		*given, l.ignorer.Load, l.ignorer.Last = true, standard.Load, append(l.ignorer.Last, standard.Last...)
	})
	return given
}

func (l *lister) listOthers() []string {
	l.listing.Spec, l.listing.Ignorer, l.listing.Ignored = l.spec, l.ignorer, l.ignored
	found := worktree.List(l.r, l.listing)
	names := found.Untracked
	if l.ignored {
		names = found.Ignored
	}
	for _, name := range names {
		l.print("?", name, nil)
	}
	return names
}

// listTracked prints the entries of the repository, or of a submodule in a folder. It returns their paths.
func (l *lister) listTracked(r *repo.Repo, dir string) (listed []string) {
	w, previous := worktree.Inspect(r), ""
	for _, e := range r.Index().Entries {
		name := dir + e.Path
		if l.intoSubmodules && e.Mode == gitobject.ModeSubmodule {
			if sub := r.Submodule(e.Path); sub != nil {
				listed = append(listed, l.listTracked(sub, name+"/")...)
				continue
			}
		}
		if !repo.Selects(l.spec, name, e.Mode) || (l.ignored && !l.ignorer.Ignores(name, false)) {
			continue
		}
		for _, tag := range l.tagsOf(w, e) {
			if l.unique && name == previous && !l.tagged && !l.staged {
				break
			}
			l.print(tag, name, e)
			previous = name
		}
		if l.mustMatch && name == previous {
			listed = append(listed, name)
		}
	}
	return listed
}

// tagsOf returns a letter for each time that an entry is to be listed.
func (l *lister) tagsOf(w *worktree.Inspector, e *index.Entry) (tags []string) {
	switch {
	case !l.cached || (l.unmerged && e.Stage == 0):
	case e.Stage != 0:
		tags = append(tags, "M")
	case e.SkipWorktree:
		tags = append(tags, "S")
	default:
		tags = append(tags, "H")
	}
	if !l.deleted && !l.modified {
		return tags
	}
	f := w.Look(e)
	if l.deleted && f.Mode == 0 {
		tags = append(tags, "R")
	}
	if l.modified && (!f.Matches(e) || e.IntentToAdd) {
		tags = append(tags, "C")
	}
	return tags
}

func (l *lister) print(tag, name string, e *index.Entry) {
	out, shown, end := l.r.Out, name, byte(0)
	if !l.fullNames {
		shown = l.r.Relative(name)
	}
	if !l.nul {
		shown, end = l.r.Quote(shown), '\n'
	}
	if e != nil && l.marksAssumed && e.AssumeUnchanged {
		tag = strings.ToLower(tag)
	}
	if l.tagged {
		out.String(tag + " ")
	}
	if e != nil && l.staged {
		out.String(l.fill("%(objectmode) %(objectname) %(stage)\t", e, shown))
	}
	if l.lineEnds {
		out.Printf("i/%-5s w/%-5s attr/%-17s\t", stagedLineEnds(l.r, e), workingLineEnds(l.r, name), lineEndAttributes(l.r, name))
	}
	if e != nil && l.format != "" {
		shown = l.fill(l.format, e, shown)
	}
	out.String(shown)
	out.Byte(end)
}

func (l *lister) fill(format string, e *index.Entry, shown string) string {
	return pretty.Fill(format, func(field string) string {
		switch field {
		case "objectmode":
			return e.Mode.String()
		case "objectname":
			return diff.Abbreviate(l.r, e.ID, l.abbrev)
		case "stage":
			return strconv.Itoa(e.Stage)
		case "eolinfo:index":
			return stagedLineEnds(l.r, e)
		case "eolinfo:worktree":
			return workingLineEnds(l.r, e.Path)
		case "eolattr":
			return lineEndAttributes(l.r, e.Path)
		case "path":
			return shown
		}
		return pretty.UnknownField(field)
	})
}

func (l *lister) checkMatched(names, listed []string) {
	spec := l.r.Parse(names)
	for _, name := range listed {
		spec.Matches(name)
	}
	for _, item := range spec.Unused() {
		l.r.Complain("pathspec '%s' did not match any file(s) known to git", item.Original)
	}
	if l.r.Status != 0 {
		l.r.Stderrf("Did you forget to 'git add'?\n")
	}
}
