// Package diff is the diff command.
package diff

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/diffusage"
	"github.com/leash/leash/tools/internal/sys"
)

type style int

const (
	unchosen style = iota
	normal
	unified
	copiedContext
	edScript
	forwardEd
	rcs
	sideBySide
	merged
)

// differ is one run of diff.
type differ struct {
	*cli.Call
	equality
	layout
	style                                       style
	context, horizon                            int
	labels                                      []string
	switches                                    string // the options as typed, for the line that precedes each pair of a tree
	brief, reportSame, asText, minimal, stripCR bool
	ignoreBlank                                 bool
	ignored, heading                            *regex.Regexp
	groupFormats                                [4]*string
	lineFormats                                 [3]*string

	recursive, noDereference, foldNames bool
	absentIsEmpty                       [2]bool
	excludes                            []func(string) bool
	startingFile                        string
}

// Main is the diff command.
func Main(c *cli.Call) {
	c.FailStatus = 2
	d := &differ{Call: c, context: -1, layout: layout{columns: 130}, equality: equality{tabSize: 8}}
	var from, to string
	o := c.Options("[OPTION]... FILE1 FILE2", "Compare two files or directories line by line. The status is 0 if they are the same, 1 if not, 2 for trouble.")
	o.String(&from, "from-file", "FILE", "compare FILE with each operand")
	o.String(&to, "to-file", "FILE", "compare each operand with FILE")
	finishStyles, finishFilters := d.declareStyles(o), d.declareFilters(o)
	d.declareFormats(o)
	d.declareTrees(o)
	names := o.Parse()
	finishStyles()
	finishFilters()
	d.switches = switches(c.Args, names)
	switch {
	case from != "" && to != "":
		c.Fatalf("--from-file and --to-file both specified")
	case from != "" || to != "":
		for _, name := range names {
			d.compareOperands(cmp.Or(from, name), cmp.Or(to, name))
		}
	case len(names) < 2:
		diffusage.MissingOperand(c)
	case len(names) > 2:
		diffusage.Usage(c, "extra operand '%s'", names[2])
	default:
		d.compareOperands(names[0], names[1])
	}
}

func switches(args, operands []string) (text string) {
	for _, arg := range slices.Backward(args) {
		if n := len(operands); n > 0 && arg == operands[n-1] {
			operands = operands[:n-1]
		} else {
			text = " " + cli.QuoteForShell(arg) + text
		}
	}
	return text
}

func (d *differ) choose(s style) {
	if d.style != unchosen && d.style != s {
		diffusage.Usage(d.Call, "conflicting output style options")
	}
	d.style = s
}

func (d *differ) number(text, what string, least int) int {
	n, err := strconv.ParseInt(text, 10, 32)
	if (err != nil && !errors.Is(err, strconv.ErrRange)) || int(n) < least {
		diffusage.Usage(d.Call, "invalid %s '%s'", what, text)
	}
	return int(min(n, 1<<29))
}

// declareStyles declares the forms of output. Call the result after parsing.
func (d *differ) declareStyles(o *cli.Options) (finish func()) {
	styleFlag := func(s style, names, help string) { o.Flag(names, help, func() { d.choose(s) }) }
	explicit, digits := false, -1
	withContext := func(s style, short, valued, long, help string) {
		set := func(value string, given bool) {
			d.choose(s)
			explicit = explicit || given
			if !given {
				value = "3"
			}
			d.context = max(d.context, d.number(value, "context length", 0))
		}
		o.Flag(short, help+", with 3 lines of context", func() { set("", false) })
		o.Value(valued, "N", "the same with N lines", func(value string) { set(value, true) })
		o.Optional(long, "N", "the same", set)
	}
	o.Number = func(text string) { digits = d.number(text, "context length", 0) }
	styleFlag(normal, "normal", "the default form")
	withContext(unified, "u", "U", "unified", "the unified form")
	withContext(copiedContext, "c", "C", "context", "the context form")
	styleFlag(edScript, "e,ed", "an ed script")
	styleFlag(forwardEd, "f,forward-ed", "like an ed script, in the file's order")
	styleFlag(rcs, "n,rcs", "the RCS form")
	styleFlag(sideBySide, "y,side-by-side", "two columns")
	o.Value("W,width", "N", "the width of both columns (130)", func(v string) { d.columns = d.number(v, "width", 1) })
	o.Bool(&d.leftColumn, "left-column", "show common lines on the left only")
	o.Bool(&d.hideCommon, "suppress-common-lines", "do not show common lines")
	o.Bool(&d.brief, "q,brief", "only say whether files differ")
	o.Bool(&d.reportSame, "s,report-identical-files", "say when files are the same")
	var headings []string
	showFunction := false
	o.Flag("p,show-c-function", "show the function that each hunk is in", func() {
		headings, showFunction = append(headings, "^[[:alpha:]$_]"), true
	})
	o.Value("F,show-function-line", "RE", "show the last line before each hunk that matches", func(v string) { headings = append(headings, v) })
	d.declareLook(o)
	o.Flag("v", "", o.Version)
	o.Unsupported("l,paginate", "palette")
	return func() {
		if d.style == unchosen && showFunction {
			d.style, d.context = copiedContext, 3
		}
		if digits >= 0 && (!explicit || digits > d.context) {
			d.context = digits
		}
		if d.style != unified && d.style != copiedContext {
			d.context = 0
		}
		d.heading = d.compile(headings)
	}
}

// declareLook declares the options that hold for every style.
func (d *differ) declareLook(o *cli.Options) {
	o.Value("L,label", "TEXT", "show TEXT for a file's name and time; may be given twice", func(v string) {
		d.labels = append(d.labels, v)
		if len(d.labels) > 2 {
			d.Fatalf("too many file label options")
		}
	})
	o.Bool(&d.expandTabs, "t,expand-tabs", "print tabs as spaces")
	o.Bool(&d.initialTab, "T,initial-tab", "put a tab before each line's text")
	o.Value("tabsize", "N", "the distance of tab stops (8)", func(v string) { d.tabSize = d.number(v, "tabsize", 1) })
	o.Bool(&d.bareEmpty, "suppress-blank-empty", "print no space before an empty line")
	o.Optional("color", "WHEN", "color the output: never, always or auto", func(v string, given bool) {
		d.color = v == "always"
		if given && !d.color && v != "never" && v != "auto" {
			diffusage.Usage(d.Call, "invalid color '%s'", v)
		}
	})
}

// declareFilters declares what counts as a difference. Call the result after parsing.
func (d *differ) declareFilters(o *cli.Options) (finish func()) {
	var ignored []string
	o.Bool(&d.foldCase, "i,ignore-case", "ignore case")
	o.Bool(&d.tabExpansion, "E,ignore-tab-expansion", "take tabs for the spaces they stand for")
	o.Bool(&d.trailingSpace, "Z,ignore-trailing-space", "ignore space at the end of a line")
	o.Bool(&d.spaceChange, "b,ignore-space-change", "ignore the amount of space")
	o.Bool(&d.allSpace, "w,ignore-all-space", "ignore all space")
	o.Bool(&d.ignoreBlank, "B,ignore-blank-lines", "ignore changes of blank lines only")
	o.Value("I,ignore-matching-lines", "RE", "ignore changes whose lines all match", func(v string) { ignored = append(ignored, v) })
	o.Bool(&d.asText, "a,text", "treat all files as text")
	o.Bool(&d.stripCR, "strip-trailing-cr", "drop the carriage return of CRLF")
	o.Bool(&d.minimal, "d,minimal", "find the fewest changes at any cost")
	o.Value("horizon-lines", "N", "let changes slide N lines into the common start and end", func(v string) {
		d.horizon = max(d.horizon, d.number(v, "horizon length", 0))
	})
	o.NoEffect("H,speed-large-files", "")
	o.NoEffect("binary", "")
	return func() { d.ignored = d.compile(ignored) }
}

func (d *differ) declareTrees(o *cli.Options) {
	exclude := func(pattern string) { d.excludes = append(d.excludes, glob.Compile(pattern, d.foldNames)) }
	o.Bool(&d.recursive, "r,recursive", "compare subdirectories too")
	o.Bool(&d.noDereference, "no-dereference", "do not follow symbolic links")
	o.Flag("N,new-file", "treat an absent file as empty", func() { d.absentIsEmpty = [2]bool{true, true} })
	o.Bool(&d.absentIsEmpty[0], "P,unidirectional-new-file", "treat an absent first file as empty")
	o.Bool(&d.foldNames, "ignore-file-name-case", "pair names whatever their case")
	cli.Assign(o, &d.foldNames, false, "no-ignore-file-name-case", "")
	o.Value("x,exclude", "GLOB", "skip the names that match", exclude)
	o.Value("X,exclude-from", "FILE", "skip the names that match a line of FILE", func(name string) {
		for line := range strings.Lines(string(d.MustRead(name))) {
			exclude(strings.TrimRight(line, spaces))
		}
	})
	o.String(&d.startingFile, "S,starting-file", "NAME", "start at NAME when comparing directories")
}

func (d *differ) compile(patterns []string) *regex.Regexp {
	if patterns == nil {
		return nil
	}
	re, err := regex.CompileAny(patterns, regex.Options{Bytes: !sys.UTF8()})
	d.Check(patterns[len(patterns)-1], err)
	return re
}

func (d *differ) matches(re *regex.Regexp, line string) bool {
	found, err := re.Match([]byte(strings.TrimSuffix(line, "\n")))
	if err != nil {
		d.Fatalf("%v", err)
	}
	return found
}
