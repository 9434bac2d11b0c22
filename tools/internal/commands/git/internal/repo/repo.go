// Package repo is the repository that a git command works on: its settings, objects, refs and index.
// Whatever cannot be read or written ends the command.
package repo

import (
	"errors"
	"path"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/git/internal/color"
	"github.com/leash/leash/tools/internal/commands/git/internal/dates"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/index"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/commands/git/internal/quote"
	"github.com/leash/leash/tools/internal/sys"
)

// Version is the release of git whose output this one follows.
const Version = "2.39.5"

// Repo is one run of git, and the repository that it found, if any.
type Repo struct {
	*cli.Call
	gitstore.Layout
	// Place has the top of the work tree, which is "" if there is none, and the way from there to the current folder.
	pattern.Place
	Config Config
	Clock  *dates.Clock
	Refs   *gitstore.Refs
	// Missing says why there is no repository.
	Missing error
	// GivenGitDir is the folder that --git-dir or GIT_DIR names, or "".
	GivenGitDir string
	// CanColor is set if the command has colours, and Color if the settings turn them on.
	CanColor bool
	Color    color.Brush

	watched    map[string]fileVersion
	hostConfig Config
	objects    *gitstore.Objects
	encoder    gitstore.LooseEncoder
	commits    map[gitobject.ID]*Commit
	shallow    map[gitobject.ID]bool
	replaced   map[gitobject.ID]gitobject.ID
	index      *index.Index
	attributes *pattern.Attributes
	mailmap    mailmap
	abbrev     int
	isCopy     bool
	quotesHigh bool
	subtrees   []string
}

// Settings are what the command line says before the subcommand.
type Settings struct {
	GitDir, WorkTree string
	Config           []string // key=value
	Magic            []string // for every pathspec
}

var errNoRepository = errors.New("not a git repository (or any of the parent directories): .git")

// Open looks for the repository of the current folder.
func Open(c *cli.Call, settings Settings) *Repo {
	r := &Repo{Call: c, Clock: dates.NewClock(c), commits: map[gitobject.ID]*Commit{}, watched: map[string]fileVersion{}}
	r.Magic, r.GivenGitDir = settings.Magic, settings.GitDir
	r.Missing = r.discover(settings)
	r.loadConfig(settings.Config)
	r.quotesHigh = r.Config.Bool("core.quotepath", true)
	if r.Missing == nil {
		r.Missing = r.checkFormat()
	}
	if r.Missing != nil {
		r.Root, r.Prefix = "", ""
		return r
	}
	if settings.WorkTree == "" && r.Config.Bool("core.bare", false) && r.GitDir == r.CommonDir {
		r.Root, r.Prefix = "", ""
	}
	var err error
	r.objects, err = gitstore.OpenObjects(files{}, r.Layout, sys.MemoryLimit()/2)
	fail.Check(err)
	if r.Layered {
		r.watch(r.RefTable(r.CommonDir))
	}
	r.Refs, err = gitstore.OpenRefs(files{}, r.Layout, r.objects)
	fail.Check(err)
	r.readShallow()
	r.readReplacements()
	return r
}

func (r *Repo) discover(settings Settings) (err error) {
	current := RealPath(".")
	if settings.GitDir != "" {
		r.Root = current
		r.Layout, err = gitstore.Locate(files{}, RealPath(settings.GitDir))
		if err == gitstore.ErrNoRepository {
			return errors.New("not a git repository: '" + settings.GitDir + "'")
		}
	} else {
		err = r.searchUpwards(current)
	}
	if inMount := sys.Hidden(path.Join(current, ".git/config")); inMount && err == errNoRepository {
		return errors.New(err.Error() + "\nhint: if this folder lies inside a repository, a person can mount the top of that instead")
	}
	if outside, isOutside := errors.AsType[*gitstore.OutsideError](err); isOutside {
		return errors.New(err.Error() + "\n" + mountHint(outside.Dir))
	}
	if settings.WorkTree != "" {
		r.Root = RealPath(settings.WorkTree)
	}
	if below, inside := strings.CutPrefix(current+"/", strings.TrimSuffix(r.Root, "/")+"/"); inside && r.Root != "" {
		r.Prefix = strings.TrimPrefix(below, "/")
	}
	return err
}

func mountHint(dir string) string {
	if !path.IsAbs(dir) {
		return "hint: start leash in a folder that holds both, such as the top of the main repository"
	}
	return "hint: a person can mount it, with --mount " + dir + ":" + dir
}

func (r *Repo) searchUpwards(dir string) (err error) {
	for {
		r.Layout, err = gitstore.Locate(files{}, path.Join(dir, ".git"))
		if err != gitstore.ErrNoRepository {
			r.Root = dir
			return err
		}
		r.Layout, err = gitstore.Locate(files{}, dir)
		if err == nil {
			return nil
		}
		if dir == "/" {
			return errNoRepository
		}
		dir = path.Dir(dir)
	}
}

// RealPath returns the absolute name of a file without links, as far as it exists.
func RealPath(name string) string {
	const maxLinks = 40
	if !path.IsAbs(name) {
		name = sys.Getwd() + "/" + name
	}
	resolved, links := "/", 0
	for name != "" {
		var first string
		first, name, _ = strings.Cut(name, "/")
		next := path.Join(resolved, first)
		target, err := sys.Readlink(next)
		switch {
		case err != nil || links == maxLinks:
			resolved = next
		case path.IsAbs(target):
			resolved, name, links = "/", target+"/"+name, links+1
		default:
			name, links = target+"/"+name, links+1
		}
	}
	return resolved
}

// Submodule opens the repository that is checked out at a path, or returns nil.
func (r *Repo) Submodule(name string) *Repo {
	if _, err := sys.Lstat(r.Abs(name + "/.git")); err != nil {
		return nil
	}
	sub := Open(r.Call, Settings{GitDir: r.Abs(name + "/.git"), WorkTree: r.Abs(name)})
	if sub.Missing != nil {
		return nil
	}
	sub.Prefix = ""
	return sub
}

// NeedWorkTree ends the command unless the repository has a work tree.
func (r *Repo) NeedWorkTree() {
	fail.Check(r.Missing)
	if r.Root == "" {
		fail.Fatalf("this operation must be run in a work tree")
	}
}

// Abs returns the file of a path in the work tree.
func (r *Repo) Abs(name string) string { return r.Root + "/" + name }

// Relative returns a path in the work tree as it is reached from the current folder.
func (r *Repo) Relative(name string) string {
	up, dir := "", r.Prefix
	for !strings.HasPrefix(name, dir) {
		up, dir = up+"../", pattern.Parent(dir)
	}
	if up == "" && name == dir {
		return "./"
	}
	return up + name[len(dir):]
}

// Quote quotes a path if it is unusual.
func (r *Repo) Quote(name string) string { return quote.Path(name, r.quotesHigh) }

// PrintPath prints a path that ends a record: quoted and with a newline, or as it is and with a NUL.
func (r *Repo) PrintPath(name string, nul bool) {
	if nul {
		r.Out.String(name + "\x00")
	} else {
		r.Out.String(r.Quote(name) + "\n")
	}
}

// Println prints a line.
func (r *Repo) Println(line string) {
	r.Out.String(line)
	r.Out.Byte('\n')
}

// Complain reports an error that the command survives, but that makes it fail.
func (r *Repo) Complain(format string, args ...any) {
	r.Stderrf("error: "+format+"\n", args...)
	r.Status = fail.StatusError
}

// files is the sandbox's file system.
type files struct{}

func (files) ReadFile(name string) ([]byte, error) { return sys.ReadFile(name) }

func (files) List(name string) ([]string, error) {
	entries, err := sys.ReadDir(name)
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name
		if e.Type.IsDir() {
			names[i] += "/"
		}
	}
	return names, err
}

func (files) Open(name string) (gitstore.File, int64, error) {
	f, err := sys.Open(name)
	if err != nil {
		return nil, 0, err
	}
	info, err := f.Stat()
	return f, info.Size, err
}
