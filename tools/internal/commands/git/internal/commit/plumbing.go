package commit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/worktree"
)

// WriteTree is git write-tree.
func WriteTree(r *repo.Repo, args []string) {
	var prefix string
	p := opts.New("write-tree [--prefix=<folder>/]")
	p.String(&prefix, "prefix")
	p.Parse(args)
	folder := r.Lookup(r.WriteTree(r.Index()), strings.TrimSuffix(prefix, "/"))
	if folder.Mode != gitobject.ModeTree {
		fail.Fatalf("git-write-tree: prefix %s not found", prefix)
	}
	r.Println(folder.ID.String())
}

// Tree is git commit-tree.
func Tree(r *repo.Repo, args []string) {
	var message Message
	commit := gitobject.Commit{Author: r.Identity(repo.Author), Committer: r.Identity(repo.Committer)}
	p := opts.New("commit-tree [-p <parent>]... [-m <message>]... [-F <file>]... <tree>")
	message.Declare(p)
	p.Value("p", func(name string) {
		if id := revision.MustCommit(r, name).ID; slices.Contains(commit.Parents, id) {
			r.Stderrf("error: duplicate parent %s ignored\n", id)
		} else {
			commit.Parents = append(commit.Parents, id)
		}
	})
	p.NoEffect("no-gpg-sign")
	p.Refuse("S,gpg-sign")
	operands := p.Parse(args).All()
	if len(operands) != 1 {
		fail.Fatalf("must give exactly one tree")
	}
	commit.Tree, commit.Message = revision.MustResolve(r, operands[0]).ID, message.Text
	if r.Kind(commit.Tree) != gitobject.KindTree {
		fail.Fatalf("%s is not a valid 'tree' object", commit.Tree)
	}
	if commit.Message == "" {
		commit.Message = string(mustRead("-"))
	}
	if strings.Contains(commit.Message, "\x00") {
		fail.Errorf("a NUL byte in commit log message not allowed.")
	}
	r.Println(r.Store(gitobject.KindCommit, commit.Encode()).String())
}

func mustRead(name string) []byte {
	data, err := cli.ReadInput(name)
	if err != nil {
		fail.Fatalf("could not open '%s' for reading: %v", name, err)
	}
	return data
}

// HashObject is git hash-object.
func HashObject(r *repo.Repo, args []string) {
	var writes, fromInput, pathsFromInput, raw bool
	var kindName, asPath string
	p := opts.New("hash-object [-t <type>] [-w] [--path=<file> | --no-filters] [--stdin | --stdin-paths] [--] <file>...")
	p.String(&kindName, "t")
	p.Bool(&writes, "w")
	p.Bool(&fromInput, "stdin")
	p.Bool(&pathsFromInput, "stdin-paths")
	p.Bool(&raw, "no-filters")
	p.String(&asPath, "path")
	p.Refuse("literally")
	names := p.Parse(args).All()
	kind := gitobject.ParseKind(cmp.Or(kindName, "blob"))
	if kind == 0 {
		fail.Fatalf("invalid object type \"%s\"", kindName)
	}
	if writes {
		fail.Check(r.Missing)
	}
	if fromInput {
		names = append([]string{"-"}, names...)
	}
	if pathsFromInput {
		names = strings.FieldsFunc(string(mustRead("-")), func(c rune) bool { return c == '\n' })
	}
	for _, name := range names {
		data := mustRead(name)
		if ruled := cmp.Or(asPath, name); ruled != "-" && !raw && kind == gitobject.KindBlob && r.Missing == nil {
			data = worktree.ToStored(r, path.Join(r.Prefix, ruled), data)
		}
		checkContent(kind, data)
		if writes {
			r.Store(kind, data)
		}
		r.Println(gitobject.Sum(kind, data).String())
	}
}

func checkContent(kind gitobject.Kind, data []byte) {
	var err error
	switch kind {
	case gitobject.KindTree:
		_, err = gitobject.ParseTree(data)
	case gitobject.KindCommit:
		_, err = gitobject.ParseCommit(data)
	case gitobject.KindTag:
		_, err = gitobject.ParseTag(data)
	}
	fail.Check(err)
}
