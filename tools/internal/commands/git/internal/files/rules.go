package files

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/quote"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/sys"
)

// pathSource has the options with which a command takes its paths from standard input.
type pathSource struct{ stdin, nul bool }

func (s *pathSource) declare(p *opts.Parser) {
	p.Bool(&s.stdin, "stdin")
	p.Bool(&s.nul, "z")
}

// each passes on the operands, or else the paths that are read.
func (s *pathSource) each(r *repo.Repo, operands []string, use func(name string)) {
	if s.stdin && len(operands) > 0 {
		fail.Fatalf("cannot specify pathnames with --stdin")
	}
	for _, name := range operands {
		use(name)
	}
	if !s.stdin {
		return
	}
	end := byte('\n')
	if s.nul {
		end = 0
	}
	r.EachLine([]string{"-"}, end, func(line, _ []byte) {
		name := string(line)
		if plain, _, isQuoted := quote.Cut(name); isQuoted && !s.nul {
			name = plain
		}
		use(name)
	})
}

// CheckIgnore is git check-ignore.
func CheckIgnore(r *repo.Repo, args []string) {
	var source pathSource
	var quiet, verbose, showsOthers, withoutIndex bool
	p := opts.New("check-ignore [-q] [-v] [-n] [--no-index] (--stdin | <path>...)")
	source.declare(p)
	p.Bool(&quiet, "q,quiet")
	p.Bool(&verbose, "v,verbose")
	p.Bool(&showsOthers, "n,non-matching")
	p.Bool(&withoutIndex, "no-index")
	names := p.Parse(args).All()
	switch {
	case len(names) == 0 && !source.stdin:
		fail.Fatalf("no path specified")
	case quiet && (verbose || len(names) > 1):
		fail.Fatalf("--quiet is only valid with a single pathname, and without --verbose")
	case showsOthers && !verbose:
		fail.Fatalf("--non-matching is only valid with --verbose")
	}
	ignorer := r.Ignorer()
	r.Status = fail.StatusError
	source.each(r, names, func(name string) {
		rule := decidingRule(r, ignorer, name, withoutIndex)
		matches := rule != nil && (verbose || !rule.Keeps)
		if matches {
			r.Status = 0
		}
		if quiet || (!matches && !showsOthers) {
			return
		}
		if verbose {
			printRule(r, rule, source.nul)
		}
		r.PrintPath(name, source.nul)
	})
}

// decidingRule returns nil for a path that no rule matches, and for one that is tracked.
func decidingRule(r *repo.Repo, ignorer *pattern.Ignorer, name string, withoutIndex bool) *pattern.IgnoreRule {
	item := r.Parse([]string{name}).Items[0]
	if !withoutIndex && slices.ContainsFunc(r.Index().Entries, func(e *index.Entry) bool { return item.Matches(e.Path) }) {
		return nil
	}
	info, err := sys.Lstat(r.Abs(item.Path))
	return ignorer.Decider(item.Path, err == nil && info.Mode.IsDir())
}

func printRule(r *repo.Repo, rule *pattern.IgnoreRule, nul bool) {
	var source, line, text string
	if rule != nil {
		source, line, text = rule.Source, strconv.Itoa(rule.Line), rule.Text
	}
	if nul {
		r.Out.String(source + "\x00" + line + "\x00" + text + "\x00")
	} else {
		r.Out.String(r.Quote(source) + ":" + line + ":" + text + "\t")
	}
}

// CheckAttr is git check-attr.
func CheckAttr(r *repo.Repo, args []string) {
	var source pathSource
	var all bool
	p := opts.New("check-attr (-a | <attr>...) [--] (--stdin | <path>...)")
	source.declare(p)
	p.Bool(&all, "a,all")
	operands := p.Parse(args)
	wanted, names := operands.Words, operands.Paths
	if all {
		wanted, names = nil, operands.All()
	} else if !operands.Dashes && !source.stdin && len(wanted) > 0 {
		wanted, names = wanted[:1], wanted[1:]
	}
	if (!all && len(wanted) == 0) || (len(names) == 0 && !source.stdin) {
		p.Usage()
	}
	r.Index() // which has the attribute files that the work tree lacks
	source.each(r, names, func(name string) {
		values := r.Attributes(r.Resolve(name))
		if all {
			wanted = slices.DeleteFunc(r.AttributeNames(), func(attribute string) bool { return values[attribute] == "" })
		}
		for _, attribute := range wanted {
			if value := cmp.Or(values[attribute], "unspecified"); source.nul {
				r.Out.String(name + "\x00" + attribute + "\x00" + value + "\x00")
			} else {
				r.Println(r.Quote(name) + ": " + attribute + ": " + value)
			}
		}
	})
}
