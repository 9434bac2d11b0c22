package diff

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/git/internal/color"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
	"github.com/leash/leash/tools/internal/sys"
)

// Format is any number of ways to show differences.
type Format uint

// The formats.
const (
	Patch Format = 1 << iota
	Raw
	Stat
	NumStat
	ShortStat
	DirStat
	Summary
	NameOnly
	NameStatus
	Check
	Nothing // -s
)

// Has reports whether f includes any of some formats.
func (f Format) Has(some Format) bool { return f&some != 0 }

// Options say which differences to show, and how.
type Options struct {
	Repo    *repo.Repo
	Out     *cli.Writer
	Format  Format
	Color   color.Brush
	Renames Renames
	Text    textdiff.Options
	// Abbrev is how many digits of an id are shown: 0 for all, and -1 for the usual number.
	Abbrev int
	// Indent is how many columns something else takes at the start of each line.
	Indent                int
	OldPrefix, NewPrefix  string
	IgnoreSubmodules      string
	StatWidth             int
	Nul, ExitCode, Binary bool
	// Harder also looks for the sources of copies among unchanged files.
	Harder bool
	// IgnoreCase is for the pickaxe.
	IgnoreCase bool
	// Differs and BadSpace tell what was found so far.
	Differs, BadSpace bool

	layout                         textdiff.Layout
	stat                           statOptions
	pickaxe                        pickaxe
	words                          wordOptions
	ignoredLines                   []string
	submodules                     string
	filter, relativeTo             string
	signs                          [3]string
	asText, reverse, fullIndex     bool
	ignoreBlankLines, omitsDeleted bool
	colorsMore                     bool // moved lines, or other faults of white space
}

// UsualAbbrev is the value of [Options.Abbrev] that leaves the choice to the repository.
const UsualAbbrev = -1

// NewOptions returns the options that the configuration asks for.
func NewOptions(r *repo.Repo) *Options {
	o := &Options{
		Repo: r, Out: r.Out, Color: r.Color, Renames: RenamesByConfig(r, "diff.renames"), Abbrev: UsualAbbrev,
		OldPrefix: "a/", NewPrefix: "b/", signs: [3]string{" ", "-", "+"},
	}
	o.layout = textdiff.Layout{Context: r.Config.Int("diff.context", 3), Gap: r.Config.Int("diff.interhunkcontext", 0)}
	o.Text = textdiff.Options{Algorithm: r.Config.Get("diff.algorithm"), NoIndentHeuristic: !r.Config.Bool("diff.indentheuristic", true)}
	if r.Config.Bool("diff.noprefix", false) {
		o.OldPrefix, o.NewPrefix = "", ""
	}
	return o
}

// Declare declares the options that all commands share which show differences.
func (o *Options) Declare(p *opts.Parser) {
	p.NoAbbreviations = true
	o.declareFormats(p)
	o.declareComparison(p)
	o.declareSelection(p)
	p.Bool(&o.Nul, "z")
	p.Bool(&o.ExitCode, "exit-code")
	p.Bool(&o.fullIndex, "full-index")
	p.Bool(&o.omitsDeleted, "D,irreversible-delete")
	DeclareAbbrev(p, &o.Abbrev)
	p.String(&o.OldPrefix, "src-prefix")
	p.String(&o.NewPrefix, "dst-prefix")
	p.Flag("no-prefix", func() { o.OldPrefix, o.NewPrefix = "", "" })
	for i, name := range [...]string{"context", "old", "new"} {
		p.String(&o.signs[i], "output-indicator-"+name)
	}
	p.Value("output", func(name string) {
		f, err := sys.Create(name)
		if err != nil {
			fail.Fatalf("could not open '%s' for writing: %v", name, err)
		}
		o.Repo.Out = o.Repo.WriterTo(f, name)
		o.Out = o.Repo.Out
	})
	declareColor(p, &o.Color, o.Repo.CanColor)
	p.NoEffect("ext-diff,textconv")
	p.Flag("ita-invisible-in-index,rename-empty", func() {})
	p.Optional("color-moved,color-moved-ws,ws-error-highlight", "", func(how string) { o.colorsMore = how != "no" })
	opts.Assign(p, &o.colorsMore, false, "no-color-moved")
	p.Optional("submodule", "log", func(format string) { o.submodules = opts.Choice("--submodule", format, "short log diff") })
}

// DeclareAbbrev declares --abbrev.
func DeclareAbbrev(p *opts.Parser, digits *int) {
	p.Optional("abbrev", strconv.Itoa(UsualAbbrev), func(value string) { *digits = opts.Number(value) })
	opts.Assign(p, digits, 0, "no-abbrev")
}

// Abbreviate shortens an id by a value of --abbrev.
func Abbreviate(r *repo.Repo, id gitobject.ID, digits int) string {
	if digits == UsualAbbrev {
		return r.Short(id)
	}
	return r.Abbreviate(id, digits)
}

func (o *Options) declareFormats(p *opts.Parser) {
	add := func(f Format) { o.Format |= f }
	patch := func() { o.Format = o.Format&^Nothing | Patch }
	p.Flag("p,u,patch", patch)
	p.Flag("patch-with-stat", func() { add(Patch | Stat) })
	p.Flag("patch-with-raw", func() { add(Patch | Raw) })
	for i, names := range [...]string{"raw", "", "numstat", "shortstat", "", "summary", "name-only", "name-status", "check", "s,no-patch"} {
		if names != "" {
			p.Flag(names, func() { add(Raw << i) })
		}
	}
	p.Flag("quiet", func() { o.Format, o.ExitCode = Nothing, true })
	p.Flag("binary", func() { o.Binary = true; patch() })
	p.Optional("U,unified", "3", func(lines string) { o.layout.Context = max(opts.Number(lines), 0); patch() })
	p.Int(&o.layout.Gap, "inter-hunk-context")
	p.Bool(&o.layout.WholeFunctions, "W,function-context")
	o.declareStat(p)
	p.Optional("word-diff", "plain", func(mode string) { o.words.mode = opts.Choice("--word-diff", mode, "plain porcelain none") })
	p.Value("word-diff-regex", func(source string) { o.words.source, o.words.mode = source, cmp.Or(o.words.mode, "plain") })
}

// DeclareText declares the options that say how lines are compared.
func DeclareText(p *opts.Parser, text *textdiff.Options) {
	p.Bool(&text.IgnoreAllSpace, "w,ignore-all-space")
	p.Bool(&text.IgnoreSpaceChange, "b,ignore-space-change")
	p.Bool(&text.IgnoreEndSpace, "ignore-space-at-eol")
	p.Bool(&text.IgnoreCRs, "ignore-cr-at-eol")
	opts.Assign(p, &text.NoIndentHeuristic, false, "indent-heuristic")
	opts.Assign(p, &text.NoIndentHeuristic, true, "no-indent-heuristic")
	for _, name := range [...]string{textdiff.Minimal, textdiff.Patience, textdiff.Histogram} {
		opts.Assign(p, &text.Algorithm, name, name)
	}
	p.Value("diff-algorithm", func(name string) {
		text.Algorithm = opts.Choice("--diff-algorithm", name, "myers default minimal patience histogram")
	})
}

func (o *Options) declareComparison(p *opts.Parser) {
	DeclareText(p, &o.Text)
	p.Bool(&o.ignoreBlankLines, "ignore-blank-lines")
	p.List(&o.ignoredLines, "I,ignore-matching-lines")
	p.Bool(&o.asText, "a,text")
	p.Bool(&o.reverse, "R")
	p.Optional("M,find-renames", "", func(score string) {
		o.Renames.Find, o.Renames.Copies, o.Renames.MinScore = true, false, ParseScore(score)
	})
	p.Optional("C,find-copies", "", func(score string) {
		o.Harder = o.Harder || o.Renames.Copies
		o.Renames.Find, o.Renames.Copies, o.Renames.MinScore = true, true, ParseScore(score)
	})
	p.Flag("find-copies-harder", func() { o.Renames.Find, o.Renames.Copies, o.Harder = true, true, true })
	opts.Assign(p, &o.Renames.Find, false, "no-renames")
	p.Value("l", func(limit string) { o.Renames.Limit = cmp.Or(opts.Number(limit), -1) })
	p.Optional("ignore-submodules", "all", func(what string) {
		o.IgnoreSubmodules = opts.Choice("--ignore-submodules", what, "all dirty untracked none")
	})
}

func (o *Options) declareSelection(p *opts.Parser) {
	p.Value("diff-filter", func(letters string) {
		if bad := strings.Trim(strings.ToUpper(letters), "ACDMRTUXB"); bad != "" {
			fail.Usagef("unknown change class '%c' in --diff-filter=%s", bad[0], letters)
		}
		o.filter += letters
	})
	p.Optional("relative", o.Repo.Prefix, func(dir string) { o.relativeTo = dir })
	opts.Assign(p, &o.relativeTo, "", "no-relative")
	p.String(&o.pickaxe.text, "S")
	p.String(&o.pickaxe.changedLine, "G")
	p.Bool(&o.pickaxe.isRegex, "pickaxe-regex")
	p.Bool(&o.pickaxe.keepsAll, "pickaxe-all")
}

// ParseScore reads a similarity: 90% and 9 are the same.
func ParseScore(text string) int {
	number, isPercent := strings.CutSuffix(text, "%")
	if !isPercent && !strings.Contains(number, ".") {
		number = "0." + number
	}
	share, err := strconv.ParseFloat(number, 64)
	if err != nil {
		fail.Usagef("invalid argument to find-renames: %s", text)
	}
	if isPercent {
		share /= 100
	}
	const rounding = 1e-6
	return int(min(share, 1)*fullScore + rounding)
}

// Settle resolves formats that exclude each other. Without any it takes the default.
func (o *Options) Settle(byDefault Format) {
	o.Format = cmp.Or(o.Format, byDefault)
	if alone := o.Format & (NameOnly | NameStatus | Check | Nothing); alone&(alone-1) != 0 {
		fail.Fatalf("options '--name-only', '--name-status', '--check', and '-s' cannot be used together")
	} else if alone != 0 {
		o.Format = alone
	}
	if o.pickaxe.text != "" && o.pickaxe.changedLine != "" {
		fail.Fatalf("options '-G', '-S', and '--find-object' cannot be used together")
	}
}

// Selective reports whether the options leave out some differences for what they are.
func (o *Options) Selective() bool { return o.filter != "" || o.pickaxe.isSet() }

// Finish sets the status that --exit-code and --check ask for.
func (o *Options) Finish() {
	const statusBadSpace = 2
	if o.ExitCode && o.Differs {
		o.Repo.Status |= 1
	}
	if o.BadSpace {
		o.Repo.Status |= statusBadSpace
	}
}
