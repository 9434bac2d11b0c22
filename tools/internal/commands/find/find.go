// Package find searches directory trees.
package find

import (
	"math"
	"strings"
	"time"

	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// file is the file being visited.
type file struct {
	path, name, start string
	depth             int
	kind              sys.Mode
	info              sys.Info
	examined, follow  bool
	pruned            bool
}

// test is a part of the expression.
type test func(f *file) bool

type finder struct {
	*cli.Call
	parser
	links              byte // P, H or L
	minDepth, maxDepth int
	postOrder          bool
	ignoreRaces        bool
	startsFile         string
	expression         test
	atEnd              []func()
	outputs            map[string]*cli.Writer
	ancestors          []*file
}

const summary = `Apply EXPRESSION to each file under each PATH (default: the working directory). -H follows
symbolic links among the PATHs, -L all of them. N is n, +n for more or -n for less.

Operators: ( E )   ! E   -not E   E [-a|-and] E   E -o|-or E   E , E
Options:   -maxdepth N  -mindepth N  -depth  -daystart  -follow  -regextype TYPE  -xdev  -files0-from FILE
Names:     -[i]name GLOB  -[i]path GLOB  -[i]wholename GLOB  -[i]lname GLOB  -[i]regex REGEX
Kinds:     -type fdl  -xtype fdl  -empty  -size N[cwbkMG]  -links N  -inum N  -samefile FILE  -true  -false
Access:    -perm [-/]MODE  -readable  -writable  -executable  -user|-group NAME  -uid|-gid N  -nouser  -nogroup
Times:     -[acm]time DAYS  -[acm]min MINUTES  -[ac]newer FILE  -newer[acm][acm] FILE  -newer[acm]t DATE  -used N
Actions:   -print  -print0  -printf FORMAT  -ls  -fprint[0]|-fls FILE  -fprintf FILE FORMAT  -delete  -prune  -quit
           -exec|-execdir|-ok|-okdir COMMAND ;   -exec|-execdir COMMAND {} +`

// Main is the find command.
func Main(c *cli.Call) {
	s := &finder{Call: c, links: 'P', maxDepth: math.MaxInt, outputs: map[string]*cli.Writer{}}
	s.args, s.now, s.syntax = c.Args, time.Now(), regex.Emacs
	s.dayEnd = s.now
	starts := s.parseStarts()
	s.parseExpression()
	if s.startsFile != "" {
		starts = c.NamesFrom(s.startsFile, starts)
	} else if len(starts) == 0 {
		starts = []string{"."}
	}
	defer func() {
		for _, finish := range s.atEnd {
			finish()
		}
	}()
	for _, start := range starts {
		f := &file{path: start, name: paths.Base(start), start: start, follow: s.links != 'P'}
		if s.examine(f) {
			s.visit(f)
		}
	}
}

func (s *finder) parseStarts() (starts []string) {
	for ; len(s.args) > 0; s.args = s.args[1:] {
		if arg := s.args[0]; arg == "-P" || arg == "-H" || arg == "-L" {
			s.links = arg[1]
		} else if !strings.HasPrefix(arg, "-O") { // no level of optimisation changes the result
			break
		}
	}
	s.accept("--")
	for ; len(s.args) > 0 && !startsExpression(s.args[0]); s.args = s.args[1:] {
		starts = append(starts, s.args[0])
	}
	return starts
}

func startsExpression(arg string) bool {
	return (len(arg) > 1 && arg[0] == '-') || arg == "(" || arg == "!"
}

func (s *finder) fail(name string, err error) { s.Errorf("%s: %v", cli.QuoteValue(name), err) }

// statOrLink follows a link if asked to, unless it is broken.
func statOrLink(name string, follow bool) (sys.Info, error) {
	info, err := paths.Stat(name, follow)
	if follow && (err == sys.ENOENT || err == sys.ENOTDIR) {
		return sys.Lstat(name)
	}
	return info, err
}

// examine fills f.info, once. Most searches never need it.
func (s *finder) examine(f *file) bool {
	if !f.examined {
		var err error
		f.info, err = statOrLink(f.path, f.follow)
		if err == nil {
			f.kind = f.info.Mode.Type()
		} else if err != sys.ENOENT || !s.ignoreRaces || f.depth == 0 {
			s.fail(f.path, err)
		}
		f.examined = true
	}
	return f.info.Mode != 0
}

func (s *finder) visit(f *file) {
	if s.links == 'L' && (f.kind.IsSymlink() || f.kind.IsDir()) && (!s.examine(f) || s.loops(f)) {
		return
	}
	wanted := f.depth >= s.minDepth
	if wanted && !s.postOrder {
		s.expression(f)
	}
	if f.kind.IsDir() && f.depth < s.maxDepth && !f.pruned {
		s.descend(f)
	}
	if wanted && s.postOrder {
		s.expression(f)
	}
}

func (s *finder) loops(f *file) bool {
	for _, above := range s.ancestors {
		if above.info.Inode == f.info.Inode {
			s.Errorf("File system loop detected; %s is part of the same file system loop as %s.", cli.QuoteValue(f.path), cli.QuoteValue(above.path))
			return true
		}
	}
	return false
}

func (s *finder) descend(dir *file) {
	entries, err := sys.ReadDir(dir.path)
	if err != nil && (err != sys.ENOENT || !s.ignoreRaces) {
		s.fail(dir.path, err)
	}
	s.ancestors = append(s.ancestors, dir)
	prefix, child := paths.Join(dir.path, ""), new(file)
	for _, e := range entries {
		*child = file{path: prefix + e.Name, name: e.Name, start: dir.start, depth: dir.depth + 1, kind: e.Type, follow: s.links == 'L'}
		s.visit(child)
	}
	s.ancestors = s.ancestors[:len(s.ancestors)-1]
}
