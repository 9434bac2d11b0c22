package history

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/diff"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pretty"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/sys"
)

// patchWriter is git format-patch.
type patchWriter struct {
	*lister
	dir, prefix, suffix, version, signature string
	// numbering is "" to number the patches if there are several.
	numbering                string
	firstNumber              int
	toStdout, quiet, zeroIDs bool
	withStat, withBinary     bool
}

func (w *patchWriter) parser() *opts.Parser {
	p := w.lister.parser("format-patch [<options>] [<since> | <revision-range>] [-- <path>...]")
	p.Bool(&w.toStdout, "stdout")
	p.String(&w.dir, "o,output-directory")
	p.String(&w.prefix, "subject-prefix")
	opts.Assign(p, &w.prefix, "RFC PATCH", "rfc")
	p.Flag("k,keep-subject", func() { w.prefix, w.numbering = "", "no" })
	p.String(&w.suffix, "suffix")
	p.String(&w.signature, "signature")
	p.Value("v,reroll-count", func(count string) { w.version = "v" + count })
	opts.Assign(p, &w.numbering, "yes", "n,numbered")
	opts.Assign(p, &w.numbering, "no", "N,no-numbered")
	p.Int(&w.firstNumber, "start-number")
	p.Bool(&w.quiet, "q,quiet")
	p.Bool(&w.zeroIDs, "zero-commit")
	opts.Assign(p, &w.withStat, false, "p,no-stat")
	opts.Assign(p, &w.withBinary, false, "no-binary")
	p.Flag("s,signoff", func() { fail.Unsupported("git format-patch --signoff") })
	return p
}

// FormatPatch is git format-patch.
func FormatPatch(r *repo.Repo, args []string) {
	const statWidth = 72
	w := &patchWriter{lister: newLister(r), prefix: "PATCH", suffix: ".patch", signature: repo.Version, firstNumber: 1, withStat: true, withBinary: true}
	w.showRoot, w.pretty.Mailmap = false, false
	p := w.parser()
	w.walk.Parse(p, append([]string{"--no-merges", "--reverse"}, args...))
	w.walk.DefaultToHead()
	if tips := w.walk.Tips; len(tips) == 1 && w.walk.MaxCount < 0 && !w.showRoot {
		tips[0].Excluded = true
		w.walk.Add("HEAD")
	}
	if w.diff.Format.Has(diff.NameOnly | diff.NameStatus | diff.Check) {
		fail.Fatalf("--name-only, --name-status and --check do not make sense")
	}
	if w.withStat && w.diff.Format&^diff.Patch == 0 {
		w.diff.Format = diff.Stat | diff.Summary
	}
	w.diff.Format, w.diff.Binary, w.diff.StatWidth = w.diff.Format|diff.Patch, w.withBinary, cmp.Or(w.diff.StatWidth, statWidth)
	w.settle(0)
	var commits []*revision.Node
	for n := w.walk.Next(); n != nil; n = w.walk.Next() {
		commits = append(commits, n)
	}
	for i, n := range commits {
		w.write(n, w.firstNumber+i, w.firstNumber+len(commits)-1)
	}
}

func (w *patchWriter) subjectPrefix(number, last int) string {
	words := []string{w.prefix, w.version}
	if w.numbering == "yes" || (w.numbering == "" && last > w.firstNumber) {
		words = append(words, fmt.Sprintf("%0*d/%d", len(strconv.Itoa(last)), number, last))
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	if len(words) == 0 {
		return ""
	}
	return "[" + strings.Join(words, " ") + "] "
}

func (w *patchWriter) fileName(n *revision.Node, number int) string {
	const longest = 63
	name := strings.TrimPrefix(fmt.Sprintf("%s-%04d-%s", w.version, number, pretty.FileName(n.Message)), "-")
	name = name[:min(len(name), max(longest-len(w.suffix), 1))] + w.suffix
	if w.dir == "" {
		return name
	}
	fail.Check(repo.MakeDirs(path.Clean(w.dir)))
	return strings.TrimSuffix(w.dir, "/") + "/" + name
}

func (w *patchWriter) write(n *revision.Node, number, last int) {
	if !w.toStdout {
		name := w.fileName(n, number)
		f, err := sys.Create(name)
		w.r.Check(name, err)
		w.diff.Out, w.shownOne = w.r.WriterTo(f, name), false
		if !w.quiet {
			w.r.Println(name)
		}
		defer f.Release()
		defer w.diff.Out.Flush()
	}
	out, id, pairs := w.diff.Out, n.ID, w.changes(w.parentTree(n), n.Tree)
	if len(pairs) == 0 {
		return
	}
	if w.shownOne {
		out.Byte('\n')
	}
	w.shownOne = true
	if w.zeroIDs {
		id = gitobject.ID{}
	}
	out.String(mailStart(id) + w.pretty.Mail(n.Commit, w.subjectPrefix(number, last)))
	if w.diff.Format.Has(diff.Stat) {
		out.String("---")
	}
	out.Byte('\n')
	w.diff.Print(pairs)
	if w.signature != "" {
		out.String("-- \n" + w.signature + "\n\n")
	}
}

func mailStart(id gitobject.ID) string { return "From " + id.String() + " Mon Sep 17 00:00:00 2001\n" }
