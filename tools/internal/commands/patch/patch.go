// Package patch applies the output of diff or git diff to files.
package patch

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// patcher is one run of patch.
type patcher struct {
	*cli.Call
	strip, maxFuzz                                   int
	reverse, forwardOnly, force, batch               bool
	dryRun, silent, verbose                          bool
	looseSpace, keepCR, removeEmpty, followLinks     bool
	backup, backupOnMismatch                         bool
	backupPrefix, basePrefix, suffix, control        string
	target, output, rejectFile, rejectForm, readOnly string
	only                                             form

	messages *cli.Writer
	// What this run has done to each file so far.
	written, backedUp map[string]bool
	originals         map[string]*source // git's renames and copies read files as they were at the start
}

// Main is the patch command.
func Main(c *cli.Call) {
	c.FailStatus = 2
	p := &patcher{
		Call: c, strip: -1, maxFuzz: 2, backupOnMismatch: true, messages: c.Out,
		control: cmp.Or(sys.Getenv("PATCH_VERSION_CONTROL"), sys.Getenv("VERSION_CONTROL")),
		written: map[string]bool{}, backedUp: map[string]bool{}, originals: map[string]*source{},
	}
	input, dir := "-", "."
	o := c.Options("[OPTION]... [FILE [PATCH]]", "Apply a unified, context, normal or git diff. The status is 1 if a hunk fails, 2 for trouble.")
	o.String(&input, "i,input", "PATCH", "read PATCH, not standard input")
	o.String(&dir, "d,directory", "DIR", "work in DIR")
	p.declare(o)
	operands := append(o.ParseBetween(0, 2), "", "")
	p.target, input = operands[0], cmp.Or(operands[1], input)
	if err := sys.Chdir(dir); err != nil {
		p.fatalf("Can't change to directory %s : %v", cli.QuoteForShell(dir), err)
	}
	if p.output == "-" {
		p.messages = c.WriterTo(sys.Stderr, "standard error")
		defer p.messages.Flush()
	}
	text, err := cli.ReadInput(input)
	if err != nil {
		p.fatalf("Can't open patch file %s : %v", cli.QuoteForShell(input), err)
	}
	r := &reader{p: p, lines: slices.Collect(strings.Lines(string(text)))}
	found := false
	for h := r.header(); h != nil; h = r.header() {
		(&job{patcher: p, header: h, in: r}).run(found)
		found = true
	}
	if !found && len(text) > 0 {
		p.fatalf("Only garbage was found in the patch input.")
	}
	if p.verbose {
		if r.trailing {
			p.sayf("Hmm...  Ignoring the trailing garbage.\n")
		}
		p.sayf("done\n")
	}
}

func (p *patcher) declare(o *cli.Options) {
	number := func(target *int, what string) func(string) {
		return func(text string) {
			n, err := strconv.Atoi(text)
			*target = n
			if err != nil {
				p.fatalf("%s %s is not a number", what, cli.QuoteForShell(text))
			} else if n < 0 {
				p.fatalf("%s %s is negative", what, text)
			}
		}
	}
	o.Value("p,strip", "N", "drop N leading components of file names", number(&p.strip, "strip count"))
	o.Value("F,fuzz", "N", "let N outer lines of context differ (2)", number(&p.maxFuzz, "fuzz factor"))
	o.Bool(&p.looseSpace, "l,ignore-whitespace", "let the amount of space differ")
	cli.Assign(o, &p.only, unifiedForm, "u,unified", "read only unified diffs")
	cli.Assign(o, &p.only, contextForm, "c,context", "read only context diffs")
	cli.Assign(o, &p.only, normalForm, "n,normal", "read only normal diffs")
	o.Bool(&p.reverse, "R,reverse", "undo the patch")
	o.Bool(&p.forwardOnly, "N,forward", "skip patches that seem reversed or already applied")
	o.Bool(&p.force, "f,force", "never take a patch for reversed")
	o.Bool(&p.batch, "t,batch", "undo patches that seem reversed")
	o.Bool(&p.dryRun, "dry-run", "change nothing")
	o.String(&p.output, "o,output", "FILE", "write the result to FILE")
	o.String(&p.rejectFile, "r,reject-file", "FILE", "write failed hunks to FILE, or nowhere for -")
	choice := func(target *string, name, help string, choices ...string) {
		o.Value(name, "WORD", help+": "+strings.Join(choices, ", "), func(v string) { *target = choices[p.Choice("--"+name, v, choices...)] })
	}
	choice(&p.rejectForm, "reject-format", "the form of failed hunks", "context", "unified")
	choice(&p.readOnly, "read-only", "what to do about a read-only file", "ignore", "warn", "fail")
	o.Bool(&p.removeEmpty, "E,remove-empty-files", "remove files that end up empty")
	o.Bool(&p.backup, "b,backup", "keep each original as FILE.orig")
	o.Bool(&p.backupOnMismatch, "backup-if-mismatch", "keep it if the patch does not fit exactly (default)")
	cli.Assign(o, &p.backupOnMismatch, false, "no-backup-if-mismatch", "do not")
	o.String(&p.control, "V,version-control", "WORD", "how to name backups: simple, numbered or existing")
	o.String(&p.backupPrefix, "B,prefix", "TEXT", "start backups' names with TEXT")
	o.String(&p.basePrefix, "Y,basename-prefix", "TEXT", "start backups' base names with TEXT")
	o.String(&p.suffix, "z,suffix", "TEXT", "end backups' names with TEXT")
	o.Bool(&p.silent, "s,silent,quiet", "report only failures")
	o.Bool(&p.verbose, "verbose", "report each step")
	o.Bool(&p.keepCR, "binary", "keep the carriage returns of the patch")
	o.Bool(&p.followLinks, "follow-symlinks", "read through symbolic links")
	o.Flag("v", "", o.Version)
	o.Unsupported("e,ed", "D,ifdef", "m,merge", "g,get", "T,set-time", "Z,set-utc", "posix", "quoting-style")
}

func (p *patcher) fatalf(format string, args ...any) { p.Fatalf("**** "+format, args...) }

func (p *patcher) sayf(format string, args ...any) { p.messages.Printf(format, args...) }

// notef is sayf for what -s leaves out.
func (p *patcher) notef(format string, args ...any) {
	if !p.silent {
		p.sayf(format, args...)
	}
}

func plural(n int) string {
	if n == 1 {
		return ""
	}
	return "s"
}
