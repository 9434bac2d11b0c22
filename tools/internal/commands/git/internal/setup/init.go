// Package setup makes repositories, and reads and changes their settings and remotes.
package setup

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/sys"
)

const firstBranchHint = "hint: The first branch is named 'master'. `git init -b NAME`, or the setting init.defaultBranch, gives it another name.\n"

// Init is git init.
func Init(r *repo.Repo, args []string) {
	var quiet, bare bool
	var branch string
	p := opts.New("init [-q] [--bare] [-b <branch>] [<directory>]")
	p.Bool(&quiet, "q,quiet")
	p.Bool(&bare, "bare")
	p.String(&branch, "b,initial-branch")
	p.Value("object-format", func(format string) { opts.Choice("--object-format", format, "sha1") })
	p.Value("template", func(dir string) {
		if dir != "" {
			fail.Unsupported("--template")
		}
	})
	operands := p.Parse(args).All()
	if len(operands) > 1 {
		p.Usage()
	}
	dir := repo.RealPath(append(operands, ".")[0])
	switch {
	case r.GivenGitDir != "":
		dir = repo.RealPath(r.GivenGitDir)
		bare = bare || (path.Base(dir) != ".git" && r.Root == "")
	case !bare:
		dir = path.Join(dir, ".git")
	}
	done := "Initialized empty"
	if isRepository(dir) {
		done = "Reinitialized existing"
		if branch != "" {
			r.Stderrf("warning: re-init: ignored --initial-branch=%s\n", branch)
		}
	} else {
		branch = cmp.Or(branch, r.Config.Get("init.defaultbranch"))
		if branch == "" && !quiet {
			r.Stderrf(firstBranchHint)
		}
		create(dir, cmp.Or(branch, "master"), bare)
	}
	if !quiet {
		r.Println(done + " Git repository in " + dir + "/")
	}
}

// isRepository also counts a file that points to one.
func isRepository(dir string) bool {
	_, err := sys.Lstat(dir + "/HEAD")
	return err == nil || strings.HasPrefix(repo.ReadText(dir), "gitdir: ")
}

func create(dir, branch string, bare bool) {
	if !gitstore.ValidRef(repo.Heads + branch) {
		fail.Fatalf("invalid initial branch name: '%s'", branch)
	}
	for _, folder := range [...]string{"", "/objects/info", "/objects/pack", "/refs/heads", "/refs/tags", "/info", "/hooks", "/branches"} {
		if err := repo.MakeDirs(dir + folder); err != nil {
			fail.Fatalf("cannot mkdir %s: %v", dir+folder, err)
		}
	}
	config := "[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = " + strconv.FormatBool(bare) + "\n"
	if !bare {
		config += "\tlogallrefupdates = true\n"
	}
	repo.Replace(dir+"/config", []byte(config))
	repo.Replace(dir+"/description", []byte("Unnamed repository\n"))
	repo.Replace(dir+"/info/exclude", []byte("# Patterns of files to ignore in this repository only.\n"))
	repo.Replace(dir+"/HEAD", []byte(gitstore.SymbolicPrefix+repo.Heads+branch+"\n"))
}
