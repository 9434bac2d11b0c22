// Package apply is git apply.
package apply

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/patch"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

type applier struct {
	r        *repo.Repo
	syntax   patch.Syntax
	matching patch.Matching
	space    spaceCheck
	// input names the patch that is being read.
	input, directory string
	filters          []filter

	stat, numStat, summary, nul          bool
	checks, applies, reverse             bool
	cached, withIndex, intent            bool
	threeWay, rejects                    bool
	verbose, quiet, allowsEmpty, ignores bool

	// results has the files as the patches so far leave them. One that is deleted is nil.
	results map[string]*version
}

// filter is an --include or an --exclude.
type filter struct {
	matches  func(path string) bool
	includes bool
}

func (a *applier) declare(p *opts.Parser) {
	p.Bool(&a.stat, "stat")
	p.Bool(&a.numStat, "numstat")
	p.Bool(&a.summary, "summary")
	p.Bool(&a.nul, "z")
	p.Bool(&a.checks, "check")
	p.Bool(&a.applies, "apply")
	p.Bool(&a.reverse, "R,reverse")
	p.Bool(&a.cached, "cached")
	p.Bool(&a.withIndex, "index")
	p.Bool(&a.intent, "N,intent-to-add")
	p.Bool(&a.threeWay, "3,3way")
	p.Bool(&a.rejects, "reject")
	p.Bool(&a.verbose, "v,verbose")
	p.Bool(&a.quiet, "q,quiet")
	p.Bool(&a.allowsEmpty, "allow-empty")
	p.Int(&a.syntax.Strip, "p")
	p.Bool(&a.syntax.Recount, "recount")
	p.Int(&a.matching.MinContext, "C")
	p.Bool(&a.matching.WithoutContext, "unidiff-zero")
	p.Bool(&a.ignores, "ignore-whitespace,ignore-space-change")
	p.String(&a.space.action, "whitespace")
	p.String(&a.directory, "directory")
	for _, name := range [...]string{"include", "exclude"} {
		p.Value(name, func(source string) {
			a.filters = append(a.filters, filter{glob.Parse(source, glob.Options{Bytes: true}, nil).Match, name == "include"})
		})
	}
	p.NoEffect("binary,allow-binary-replacement")
	p.Refuse("no-add,inaccurate-eof,allow-overlap,unsafe-paths,build-fake-ancestor")
}

// Main is git apply.
func Main(r *repo.Repo, args []string) {
	a := &applier{r: r, syntax: patch.Syntax{Strip: patch.GuessStrip}, matching: patch.Matching{MinContext: -1}}
	p := opts.New("apply [<options>] [<patch>...]")
	a.declare(p)
	inputs := cli.OrStdin(p.Parse(args).All())
	a.withIndex = a.withIndex || a.cached || a.threeWay
	a.applies = a.applies || (!a.stat && !a.numStat && !a.summary && !a.checks)
	a.verbose = (a.verbose || a.rejects) && !a.quiet
	a.space.settle(r, a.applies)
	switch {
	case a.threeWay && a.rejects:
		fail.With(fail.StatusFatal, "error: options '--reject' and '--3way' cannot be used together")
	case r.Missing != nil && (a.withIndex || a.intent):
		fail.With(fail.StatusFatal, "error: '--index', '--cached' and '--3way' need a repository")
	case r.Root == "":
		r.Root = repo.RealPath(".")
	}
	for _, name := range inputs {
		a.process(a.read(name))
	}
	a.space.conclude(a)
}

func (a *applier) say(format string, args ...any) {
	if !a.quiet {
		a.r.Stderrf(format+"\n", args...)
	}
}

func (a *applier) read(name string) []*patch.File {
	data, err := cli.ReadInput(name)
	if err != nil {
		fail.With(fail.StatusFatal, "error: can't open patch '%s': %v", name, err)
	}
	a.input = name
	if name == "-" {
		a.input = "<stdin>"
	}
	files, err := patch.Read(string(data), a.syntax)
	switch {
	case err != nil:
		fail.With(fail.StatusFatal, "error: %v", err)
	case len(files) == 0 && !a.allowsEmpty:
		fail.With(fail.StatusFatal, `error: No valid patches in input (allow with "--allow-empty")`)
	case a.reverse:
		slices.Reverse(files)
	}
	return slices.DeleteFunc(files, func(f *patch.File) bool { return !a.prepare(f) })
}

// prepare gives a patch its paths from the top of the work tree, and reports whether it is to be used.
func (a *applier) prepare(f *patch.File) bool {
	for _, name := range [...]*string{&f.OldPath, &f.NewPath} {
		if *name != "" && a.directory != "" {
			*name = strings.TrimSuffix(a.directory, "/") + "/" + *name
		}
		if *name != "" && f.Plain {
			*name = a.r.Prefix + *name
		}
	}
	if a.reverse {
		f.Reverse()
	}
	used := !slices.ContainsFunc(a.filters, func(x filter) bool { return x.includes })
	if at := slices.IndexFunc(a.filters, func(x filter) bool { return x.matches(f.Path()) }); at >= 0 {
		used = a.filters[at].includes
	}
	used = used && strings.HasPrefix(f.Path(), a.r.Prefix)
	if !used && a.verbose {
		a.say("Skipped patch '%s'.", f.Path())
	}
	return used
}

func (a *applier) process(files []*patch.File) {
	for _, f := range files {
		a.space.inspect(a, f)
	}
	if a.checks || a.applies {
		outcomes := a.tryAll(files)
		if a.space.refuses() {
			a.space.conclude(a)
		}
		if a.applies {
			a.write(outcomes)
		}
	}
	if a.stat {
		printStat(a.r, files)
	}
	for _, f := range files {
		if a.numStat {
			printNumbers(a.r, f, a.nul)
		}
	}
	for _, f := range files {
		if a.summary {
			a.r.Out.String(summary(f))
		}
	}
}
