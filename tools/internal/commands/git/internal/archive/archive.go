// Package archive is git archive, which writes the files of a tree as a tar archive.
package archive

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/pretty"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

// archiver is one run of git archive.
type archiver struct {
	r      *repo.Repo
	tar    tarWriter
	spec   pattern.Pathspec
	prefix string
	commit *repo.Commit // nil for a tree alone
	// pending has the folders that are written only once a file in them is.
	pending []folder
}

// Main is git archive.
func Main(r *repo.Repo, args []string) {
	a, p := &archiver{r: r}, opts.New("archive [--format=tar] [--prefix=<prefix>/] [-o <file>] <tree-ish> [<path>...]")
	var format, output string
	p.String(&format, "format")
	p.String(&a.prefix, "prefix")
	p.String(&output, "o,output")
	operands := p.Parse(args).All()
	if len(operands) == 0 {
		p.Usage()
	}
	if cmp.Or(format, "tar") != "tar" || (format == "" && slices.Contains([]string{".zip", ".tgz", ".gz"}, path.Ext(output))) {
		fail.Unsupported("an archive in any format but tar (pipe it through gzip)")
	}
	tree := revision.MustTree(r, operands[0])
	r.UseAttributesOf(tree)
	a.commit, a.spec = revision.TryCommit(r, operands[0]), r.Parse(operands[1:])
	top := r.Lookup(tree, r.Prefix)
	if top.Mode != gitobject.ModeTree {
		fail.Fatalf("current working directory is untracked")
	}
	r.Flatten(tree, a.spec)
	for _, item := range a.spec.Unused() {
		fail.Fatalf("pathspec '%s' did not match any files", item.Original)
	}
	if output != "" {
		r.RedirectOutput(output)
	}
	a.tar = (tarWriter{out: r.Out, time: r.Clock.Now().Unix()})
	if a.commit != nil {
		a.tar.time = a.commit.Time()
		a.tar.comment(a.commit.ID.String())
	}
	if strings.HasSuffix(a.prefix, "/") {
		a.tar.add(strings.TrimRight(a.prefix, "/")+"/", gitobject.Entry{Mode: gitobject.ModeTree, ID: top.ID}, nil)
	}
	a.addFolder(top.ID, r.Prefix)
	a.tar.finish()
}

func (a *archiver) addFolder(tree gitobject.ID, dir string) {
	repo.CheckDepth(dir)
	for _, e := range a.r.Tree(tree) {
		name := dir + string(e.Name)
		switch {
		case a.r.Attributes(name)["export-ignore"] == pattern.Set:
		case e.Mode == gitobject.ModeTree && a.spec.Enters(name+"/") && a.r.Attributes(name + "/")["export-ignore"] != pattern.Set:
			outer := len(a.pending)
			a.pending = append(a.pending, folder{name + "/", e})
			a.addFolder(e.ID, name+"/")
			a.pending = a.pending[:min(outer, len(a.pending))]
		case e.Mode == gitobject.ModeTree || !repo.Selects(a.spec, name, e.Mode):
		case a.r.Withholds(name, e.ID):
			a.r.Stderrf("warning: '%s' is left out: the sandbox withholds its content\n", name)
		default:
			a.addFile(name, e)
		}
	}
}

type folder struct {
	name string
	gitobject.Entry
}

func (a *archiver) addFile(name string, e gitobject.Entry) {
	add := func(name string, e gitobject.Entry, data []byte) { a.tar.add(a.prefix+name[len(a.r.Prefix):], e, data) }
	for _, f := range a.pending {
		add(f.name, f.Entry, nil)
	}
	a.pending = nil
	switch e.Mode {
	case gitobject.ModeSubmodule:
		add(name+"/", e, nil)
	case gitobject.ModeLink:
		add(name, e, a.r.Blob(e.ID))
	default:
		worktree.RefuseFiltered(a.r, name)
		add(name, e, a.substitute(name, worktree.ToWorking(a.r, name, a.r.Blob(e.ID))))
	}
}

// substitute expands each $Format:...$ in a file that asks for that.
func (a *archiver) substitute(name string, data []byte) (result []byte) {
	if a.commit == nil || a.r.Attributes(name)["export-subst"] != pattern.Set {
		return data
	}
	w := revision.NewWalk(a.r)
	n := w.Node(a.commit.ID)
	for w.Linked(n); ; {
		before, rest, _ := bytes.Cut(data, []byte("$Format:"))
		template, rest, closed := bytes.Cut(rest, []byte("$"))
		if !closed {
			return append(result, data...)
		}
		result, data = append(append(result, before...), pretty.NewPrinter(a.r).Expand(string(template), n)...), rest
	}
}
