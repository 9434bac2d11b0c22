package revision

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/sys"
)

// Tip is an object that a command line names.
type Tip struct {
	Object
	Name     string
	Excluded bool
	Left     bool // the first of A...B
	IsBase   bool // a merge base of A...B
}

// Arguments are the revisions and paths of a command line.
type Arguments struct {
	Tips  []Tip
	Paths []string
	// Given is set once anything asks for revisions, even if it names none.
	Given bool

	r          *repo.Repo
	negated    bool
	excludes   []string
	inputPaths []string
}

// NewArguments returns an empty list.
func NewArguments(r *repo.Repo) *Arguments { return &Arguments{r: r} }

// DeclareRefs declares the options that name many refs at once.
func (a *Arguments) DeclareRefs(p *opts.Parser) {
	p.Flag("not", func() { a.negated = !a.negated })
	p.List(&a.excludes, "exclude")
	p.Flag("all", func() {
		a.addRefs("refs/", "", "")
		if a.r.Head() != nil {
			a.Add("HEAD")
		}
	})
	for name, prefix := range map[string]string{"branches": repo.Heads, "tags": repo.Tags, "remotes": repo.Remotes} {
		p.Optional(name, "", func(wildcard string) { a.addRefs(prefix, prefix, wildcard) })
	}
	p.Flag("reflog", a.addLogs)
	p.Flag("stdin", a.addInput)
	p.Value("glob", func(wildcard string) { a.addRefs("refs/", "", "refs/"+strings.TrimPrefix(wildcard, "refs/")) })
}

func (a *Arguments) addRefs(dir, dropped, wildcard string) {
	if wildcard != "" && !strings.ContainsAny(wildcard, "*?[") {
		wildcard = strings.TrimSuffix(wildcard, "/") + "/*"
	}
	for _, ref := range a.r.Refs.List(dir) {
		name := ref.Name[len(dropped):]
		excluded := slices.ContainsFunc(a.excludes, func(exclude string) bool { return glob.Match(exclude, name) })
		if !excluded && glob.Match(cmp.Or(wildcard, "*"), name) {
			a.Tips = append(a.Tips, Tip{Object: Object{ID: ref.ID}, Name: name, Excluded: a.negated})
		}
	}
	a.Given, a.excludes = true, nil
}

// addLogs adds every commit that a ref has been at.
func (a *Arguments) addLogs() {
	for _, ref := range append(a.r.Refs.List("refs/"), gitstore.Ref{Name: "HEAD"}) {
		for _, move := range slices.Backward(a.r.Log(ref.Name)) {
			for _, id := range [...]gitobject.ID{move.Old, move.New} {
				if a.r.Has(id) {
					a.Tips = append(a.Tips, Tip{Object: Object{ID: id}, Excluded: a.negated})
				}
			}
		}
	}
	a.Given = true
}

// addInput reads revisions from standard input, and paths after a line with "--".
func (a *Arguments) addInput() {
	inPaths := false
	a.r.EachLine([]string{"-"}, '\n', func(line, _ []byte) {
		switch arg := string(line); {
		case inPaths:
			a.inputPaths = append(a.inputPaths, arg)
		case arg == "--":
			inPaths = true
		case arg != "" && !a.Add(arg):
			fail.Fatalf("bad revision '%s'", arg)
		}
	})
	a.Given = true
}

// Parse reads a command line. Without "--", the paths begin with the first operand that is no revision.
func (a *Arguments) Parse(p *opts.Parser, args []string) {
	hasDashes := slices.Contains(args, "--")
	p.Operand = func(arg string) {
		switch {
		case len(a.Paths) == 0 && a.Add(arg):
			if !hasDashes && a.r.Root != "" && exists(arg) {
				fail.Fatalf("ambiguous argument '%s': both revision and filename\n%s", arg, separateHint)
			}
		case hasDashes || strings.HasPrefix(arg, "^"):
			fail.Fatalf("bad revision '%s'", arg)
		default:
			VerifyPath(a.r, arg)
			a.Paths = append(a.Paths, arg)
		}
	}
	operands := p.Parse(args)
	a.Paths = slices.Concat(a.Paths, operands.Paths, a.inputPaths)
}

const separateHint = "Use '--' to separate paths from revisions, like this:\n'git <command> [<revision>...] -- [<file>...]'"

func exists(name string) bool {
	_, err := sys.Lstat(name)
	return err == nil
}

// VerifyPath ends the command if an operand that is no revision does not look like a path either.
func VerifyPath(r *repo.Repo, arg string) {
	plain := arg
	if rest, fromTop := strings.CutPrefix(arg, ":/"); fromTop {
		plain = r.Abs(rest)
	} else if strings.HasPrefix(arg, ":!") || strings.HasPrefix(arg, ":^") {
		plain = cmp.Or(arg[2:], ".")
	}
	if exists(plain) || strings.ContainsAny(arg, "*?[") || strings.HasPrefix(arg, ":(") {
		return
	}
	if r.Root != "" && r.Hidden(r.Prefix+arg) && r.Index().Has(r.Prefix+arg) {
		return
	}
	explainPath(r, arg)
	fail.Fatalf("ambiguous argument '%s': unknown revision or path not in the working tree.\n%s", arg, separateHint)
}

// explainPath ends the command with the reason why a name of the form REVISION:PATH names nothing.
func explainPath(r *repo.Repo, name string) {
	base, path, hasPath := cutPath(name)
	if !hasPath || strings.HasPrefix(name, ":/") {
		return
	}
	_, baseExists := resolveID(r, base)
	switch {
	case base == "":
		fail.Fatalf("path '%s' does not exist (neither on disk nor in the index)", path)
	case !baseExists:
		fail.Fatalf("invalid object name '%s'.", base)
	case exists(path):
		fail.Fatalf("path '%s' exists on disk, but not in '%s'", path, base)
	}
	fail.Fatalf("path '%s' does not exist in '%s'", path, base)
}

// Add adds what an operand names, and reports whether it is a revision or a range.
func (a *Arguments) Add(arg string) bool {
	tips := a.parseRange(arg)
	if tips == nil {
		tips = a.parseParents(arg)
	}
	if tips == nil {
		name, excluded := strings.CutPrefix(arg, "^")
		object, found := Resolve(a.r, name)
		if !found {
			return false
		}
		tips = []Tip{{Object: object, Name: name, Excluded: excluded}}
	}
	for _, tip := range tips {
		tip.Excluded = tip.Excluded != a.negated
		a.Tips = append(a.Tips, tip)
	}
	a.Given = true
	return true
}

func (a *Arguments) parseRange(arg string) (tips []Tip) {
	from, to, isRange := strings.Cut(arg, "..")
	if !isRange || arg == ".." {
		return nil
	}
	to, symmetric := strings.CutPrefix(to, ".")
	from, to = cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")
	first, firstFound := Resolve(a.r, from)
	second, secondFound := Resolve(a.r, to)
	if !firstFound || !secondFound {
		return nil
	}
	if symmetric {
		for _, base := range MergeBases(a.r, MustCommit(a.r, from), MustCommit(a.r, to)) {
			tips = append(tips, Tip{Object: Object{ID: base.ID}, Name: base.ID.String(), Excluded: true, IsBase: true})
		}
	}
	return append(tips, Tip{Object: first, Name: from, Excluded: !symmetric, Left: symmetric}, Tip{Object: second, Name: to})
}

// parseParents reads A^@, A^! and A^-N.
func (a *Arguments) parseParents(arg string) []Tip {
	caret := strings.LastIndexByte(arg, '^')
	if caret <= 0 || caret == len(arg)-1 || !strings.Contains("@!-", arg[caret+1:caret+2]) {
		return nil
	}
	name, suffix := arg[:caret], arg[caret+1:]
	commit := TryCommit(a.r, name)
	if commit == nil {
		return nil
	}
	parents, tips := commit.Parents, []Tip{}
	if suffix != "@" && suffix != "!" {
		n, err := strconv.Atoi(cmp.Or(suffix[1:], "1"))
		if err != nil || n < 1 || n > len(parents) {
			return nil
		}
		parents = parents[n-1 : n]
	}
	for _, parent := range parents {
		tips = append(tips, Tip{Object: Object{ID: parent}, Name: name, Excluded: suffix != "@"})
	}
	if suffix != "@" {
		tips = append(tips, Tip{Object: Object{ID: commit.ID}, Name: name})
	}
	return tips
}

// DefaultToHead adds HEAD if no revision was given.
func (a *Arguments) DefaultToHead() {
	if a.Given {
		return
	}
	if a.r.Head() == nil {
		fail.Fatalf("your current branch '%s' does not have any commits yet", a.r.Branch())
	}
	a.Tips = append(a.Tips, Tip{Object: Object{ID: a.r.Head().ID}, Name: "HEAD"})
}

// Include adds a commit to start from.
func (a *Arguments) Include(id gitobject.ID) { a.Tips = append(a.Tips, Tip{Object: Object{ID: id}}) }

// Exclude adds a commit whose history is left out.
func (a *Arguments) Exclude(id gitobject.ID) {
	a.Tips = append(a.Tips, Tip{Object: Object{ID: id}, Excluded: true})
}
