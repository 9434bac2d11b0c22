// Package grep is git grep, which searches the tracked files of the work tree, the index or a tree.
package grep

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
	"github.com/leash/leash/tools/internal/sys"
)

// searcher is one run of git grep.
type searcher struct {
	r       *repo.Repo
	spec    pattern.Pathspec
	query   query
	printer printer

	maxDepth                  int
	cached, untracked         bool
	withoutIndex              bool
	fullNames, intoSubmodules bool
	// excludes says whether ignored files are passed over: "" leaves it to the kind of search.
	excludes string
	found    bool
}

// Main is git grep.
func Main(r *repo.Repo, args []string) {
	s := &searcher{r: r, maxDepth: -1, fullNames: r.Config.Bool("grep.fullname", false)}
	p := s.parser()
	s.query.declare(r, p)
	s.printer.declare(r, p)
	var words []string
	p.Operand = func(arg string) {
		if len(words) == 0 && (arg == "(" || arg == ")") {
			s.query.add(term{operator: arg})
		} else {
			words, p.Ended = append(words, arg), true
		}
	}
	operands := p.Parse(args)
	if len(s.query.terms) == 0 {
		if len(words) == 0 { // "--" may go before the pattern too
			words, operands.Paths, operands.Dashes = cutAtDashes(operands.Paths)
		}
		if len(words) == 0 {
			fail.Fatalf("no pattern given")
		}
		s.query.addPatterns(words[0])
		words = words[1:]
	}
	if s.withoutIndex {
		r.Root = cmp.Or(r.Root, repo.RealPath("."))
	} else {
		fail.Check(r.Missing)
	}
	s.query.compile()
	s.printer.query = &s.query
	s.search(s.sortOperands(words, operands))
	if !s.found {
		r.Status = fail.StatusError
	}
}

func cutAtDashes(args []string) (before, after []string, found bool) {
	if at := slices.Index(args, "--"); at >= 0 {
		return args[:at], args[at+1:], true
	}
	return args, nil, false
}

func (s *searcher) parser() *opts.Parser {
	p := opts.New("grep [<options>] [-e] <pattern> [<rev>...] [[--] <path>...]")
	p.Bool(&s.cached, "cached")
	p.Bool(&s.untracked, "untracked")
	p.Bool(&s.withoutIndex, "no-index")
	opts.Assign(p, &s.excludes, "yes", "exclude-standard")
	opts.Assign(p, &s.excludes, "no", "no-exclude-standard")
	p.Bool(&s.intoSubmodules, "recurse-submodules")
	p.Bool(&s.fullNames, "full-name")
	p.Int(&s.maxDepth, "max-depth")
	opts.Assign(p, &s.maxDepth, -1, "r,recursive")
	opts.Assign(p, &s.maxDepth, 0, "no-recursive")
	p.Int(new(int), "threads")
	p.NoEffect("textconv")
	diff.DeclareColor(p)
	return p
}

// sortOperands keeps the paths among them, and returns the revisions.
func (s *searcher) sortOperands(words []string, operands opts.Operands) (trees []revision.Tip) {
	for len(words) > 0 && !s.withoutIndex && !s.untracked {
		object, found := revision.Resolve(s.r, words[0])
		if !found {
			break
		}
		trees, words = append(trees, revision.Tip{Object: object, Name: words[0]}), words[1:]
	}
	for _, word := range words {
		if operands.Dashes {
			fail.Fatalf("unable to resolve revision: %s", word)
		} else if strings.HasPrefix(word, "-") {
			fail.Fatalf("option '%s' must come before non-option arguments", word)
		}
		revision.VerifyPath(s.r, word)
	}
	s.spec = s.r.Parse(append(words, operands.Paths...))
	if s.spec.IsEmpty() {
		s.spec = pattern.Literal(s.r.Prefix)
	}
	return trees
}

func (s *searcher) search(trees []revision.Tip) {
	if s.cached && (len(trees) > 0 || s.withoutIndex || s.untracked) {
		fail.Fatalf("--cached cannot be used with a revision, --no-index or --untracked")
	}
	if len(trees) == 0 && !s.cached && !s.withoutIndex {
		s.r.NeedWorkTree()
	}
	switch {
	case s.withoutIndex || s.untracked:
		s.searchFolder("", s.excludes == "yes" || (s.excludes == "" && s.untracked))
	case len(trees) == 0:
		s.searchEntries(s.r, s.r.Index().Entries, "", "", !s.cached)
	}
	for _, tip := range trees {
		if s.r.Kind(tip.ID) == gitobject.KindBlob {
			s.r.RefuseWithheld(tip.Path, tip.ID)
			s.searchFile(tip.Name, tip.Path, s.r.Blob(tip.ID))
			continue
		}
		entries := s.r.Flatten(revision.MustTree(s.r, tip.Name), pattern.Pathspec{}).Entries
		s.searchEntries(s.r, entries, tip.Name+":", "", false)
	}
}

// selects applies the pathspec, below each of whose paths the depth is counted.
func (s *searcher) selects(name string) bool {
	isNear := func(item *pattern.Item) bool {
		below := strings.TrimPrefix(strings.TrimPrefix(name, item.Path), "/")
		return !item.Excludes && item.Matches(name) && (item.HasWildcard() || strings.Count(below, "/") <= s.maxDepth)
	}
	return s.spec.Matches(name) && (s.maxDepth < 0 || slices.ContainsFunc(s.spec.Items, isNear))
}

// searchEntries searches files of the repository, or of a submodule in a folder. label goes before their names.
func (s *searcher) searchEntries(r *repo.Repo, entries []*index.Entry, label, dir string, inWorkTree bool) {
	for i, e := range entries {
		name := dir + e.Path
		switch {
		case e.Mode == gitobject.ModeSubmodule && s.intoSubmodules:
			if sub := r.Submodule(e.Path); sub != nil && label != "" {
				s.searchEntries(sub, sub.Flatten(sub.Commit(e.ID).Tree, pattern.Pathspec{}).Entries, label, name+"/", false)
			} else if sub != nil {
				s.searchEntries(sub, sub.Index().Entries, "", name+"/", inWorkTree)
			}
		case !e.Mode.IsFile() || !s.selects(name) || (i > 0 && entries[i-1].Path == e.Path):
		case inWorkTree && !e.AssumeUnchanged:
			s.searchWorking(name)
		case e.Stage == 0 && !e.IntentToAdd && !r.Withholds(e.Path, e.ID):
			s.searchFile(label+s.shown(name), name, r.Blob(e.ID))
		}
	}
}

func (s *searcher) searchFolder(dir string, excludes bool) {
	var ignorer *pattern.Ignorer
	if excludes {
		ignorer = s.r.Ignorer()
	}
	for _, name := range s.filesIn(nil, dir, ignorer) {
		s.searchWorking(name)
	}
}

func (s *searcher) filesIn(names []string, dir string, ignorer *pattern.Ignorer) []string {
	entries, _ := sys.ReadDir(s.r.Abs(dir)) // git passes over a folder that it cannot read
	first := len(names)
	for _, e := range entries {
		name := dir + e.Name
		switch {
		case e.Name == ".git" || (ignorer != nil && ignorer.Ignores(name, e.Type.IsDir())):
		case e.Type.IsDir() && s.spec.Enters(name+"/") && (s.withoutIndex || !worktree.IsRepository(s.r, name)):
			names = s.filesIn(names, name+"/", ignorer)
		case e.Type.IsRegular() && s.selects(name):
			names = append(names, name)
		}
	}
	slices.Sort(names[first:])
	return names
}

func (s *searcher) shown(name string) string {
	if !s.fullNames {
		name = s.r.Relative(name)
	}
	if s.printer.nul {
		return name
	}
	return s.r.Quote(name)
}

func (s *searcher) searchWorking(name string) {
	data, err := sys.ReadFile(s.r.Abs(name))
	switch err {
	case nil:
		s.searchFile(s.shown(name), name, data)
	case sys.ENOENT, sys.ENOTDIR, sys.EISDIR:
	default:
		s.r.Stderrf("error: '%s': %v\n", name, err)
	}
}

func (s *searcher) searchFile(label, name string, data []byte) {
	if s.printer.search(label, name, data) {
		s.found = true
	}
	if s.found && s.printer.quiet {
		fail.Quietly(0)
	}
}
