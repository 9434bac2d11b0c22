package lookup

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pretty"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

const usualTreeFormat = "%(objectmode) %(objecttype) %(objectname)\t%(path)"

// treeLister is git ls-tree. Its paths are literal, and one that ends in a slash asks for what is in the folder.
type treeLister struct {
	r                               *repo.Repo
	paths                           []string
	format                          string
	abbrev                          int
	recursive, withTrees, onlyTrees bool
	nul, relative                   bool
}

// LsTree is git ls-tree.
func LsTree(r *repo.Repo, args []string) {
	l, p := &treeLister{r: r, format: usualTreeFormat, relative: true}, opts.New("ls-tree [<options>] <tree-ish> [<path>...]")
	place := r.Place
	p.Bool(&l.recursive, "r")
	p.Bool(&l.withTrees, "t")
	p.Bool(&l.onlyTrees, "d")
	p.Bool(&l.nul, "z")
	opts.Assign(p, &l.format, "%(objectmode) %(objecttype) %(objectname) %(objectsize:padded)\t%(path)", "l,long")
	opts.Assign(p, &l.format, "%(path)", "name-only,name-status")
	opts.Assign(p, &l.format, "%(objectname)", "object-only")
	p.String(&l.format, "format")
	opts.Assign(p, &l.relative, false, "full-name")
	p.Flag("full-tree", func() { l.relative, place.Prefix = false, "" })
	diff.DeclareAbbrev(p, &l.abbrev)
	operands := p.Parse(args).All()
	if len(operands) == 0 {
		p.Usage()
	}
	names := operands[1:]
	if len(names) == 0 {
		names = []string{"."}
	}
	for _, item := range place.Parse(names).Items {
		if item.Excludes {
			fail.Fatalf("%s: pathspec magic not supported by this command: 'exclude'", item.Original)
		}
		l.paths = append(l.paths, item.Path)
	}
	l.withTrees = l.withTrees || (l.onlyTrees && l.recursive)
	l.list(revision.MustTree(r, operands[0]), "")
}

// wants reports whether an entry is asked for, and whether something inside it is asked for by name.
func (l *treeLister) wants(name string, mode gitobject.Mode) (wanted, leadsOn bool) {
	isFolder := mode == gitobject.ModeTree || mode == gitobject.ModeSubmodule
	for _, given := range l.paths {
		leadsOn = leadsOn || (isFolder && strings.HasPrefix(given, name+"/"))
		wanted = wanted || given == "" || (isWithin(name, given) && (isFolder || given != name+"/"))
	}
	return wanted || l.paths == nil, leadsOn
}

func (l *treeLister) list(tree gitobject.ID, dir string) {
	repo.CheckDepth(dir)
	for _, e := range l.r.Tree(tree) {
		name := dir + string(e.Name)
		wanted, leadsOn := l.wants(name, e.Mode)
		switch {
		case e.Mode == gitobject.ModeTree && (leadsOn || (wanted && l.recursive)):
			if l.withTrees {
				l.print(name, e)
			}
			l.list(e.ID, name+"/")
		case wanted && (!l.onlyTrees || e.Mode.Kind() != gitobject.KindBlob):
			l.print(name, e)
		}
	}
}

func (l *treeLister) print(name string, e gitobject.Entry) {
	if l.relative && strings.HasPrefix(l.r.Prefix, name+"/") {
		name = l.r.Relative(name + "/")
	} else if l.relative {
		name = l.r.Relative(name)
	}
	end := "\x00"
	if !l.nul {
		name, end = l.r.Quote(name), "\n"
	}
	l.r.Out.String(pretty.Fill(l.format, func(field string) string {
		switch field {
		case "objectmode":
			return e.Mode.String()
		case "objecttype":
			return e.Mode.Kind().String()
		case "objectname":
			return diff.Abbreviate(l.r, e.ID, l.abbrev)
		case "objectsize":
			return l.size(e)
		case "objectsize:padded":
			return fmt.Sprintf("%7s", l.size(e))
		case "path":
			return name
		}
		return pretty.UnknownField(field)
	}) + end)
}

func (l *treeLister) size(e gitobject.Entry) string {
	if e.Mode.Kind() != gitobject.KindBlob {
		return "-"
	}
	return strconv.Itoa(l.r.BlobSize(e.ID))
}
