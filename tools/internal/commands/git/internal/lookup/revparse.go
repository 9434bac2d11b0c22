// Package lookup holds the commands that answer a question about the repository, its refs or its objects.
package lookup

import (
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// How rev-parse prints a revision, if not by its id.
const (
	asGiven = 1 + iota
	asFullRef
	asShortRef
)

// revParser is git rev-parse, which answers each argument in turn and passes on those that it does not know.
type revParser struct {
	r                    *repo.Repo
	style, digits        int
	pathFormat           string
	fallback             string
	verifies, quiet      bool
	quoted, negated      bool
	noRevisions          bool
	noFlags, noPaths     bool
	inPaths, afterDashes bool
	excludes             []string
	// verified holds what --verify prints at the end, if it is just one.
	verified []revision.Tip
}

// RevParse is git rev-parse.
func RevParse(r *repo.Repo, args []string) {
	if len(args) > 0 && args[0] == "--sq-quote" {
		for _, arg := range args[1:] {
			r.Out.String(" " + shellQuoted(arg))
		}
		r.Println("")
		return
	}
	if slices.Equal(args, []string{"-h"}) || slices.Equal(args, []string{"--help"}) {
		opts.New("rev-parse [--verify] [-q] [--short] [--abbrev-ref] [--show-toplevel] [--git-dir] [<arg>...]").Usage()
	}
	fail.Check(r.Missing)
	p, takesOptions := &revParser{r: r}, true
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case p.inPaths:
			p.path(arg)
		case arg == "--":
			p.inPaths, p.afterDashes = true, true
			p.path(arg)
		case arg == "--end-of-options":
			takesOptions = false
		case takesOptions && strings.HasPrefix(arg, "-"):
			args = p.option(arg, args)
		default:
			p.operand(arg, slices.Contains(args, "--"))
		}
	}
	p.finish()
}

func shellQuoted(text string) string {
	return "'" + strings.NewReplacer("'", `'\''`, "!", `'\!'`).Replace(text) + "'"
}

func (p *revParser) print(text string) {
	if p.quoted {
		p.r.Out.String(shellQuoted(text) + " ")
	} else {
		p.r.Println(text)
	}
}

// option handles one, and returns the arguments that are left.
func (p *revParser) option(arg string, rest []string) []string {
	name, value, _ := strings.Cut(arg, "=")
	if arg == "--git-path" || arg == "--default" {
		if len(rest) == 0 {
			fail.Fatalf("%s requires an argument", arg)
		}
		value, rest = rest[0], rest[1:]
	}
	handled := p.setting(name, value) || p.query(name, value) || p.listing(arg, name, value)
	if !handled {
		p.passOn(arg)
	}
	return rest
}

func (p *revParser) passOn(flag string) {
	if p.verifies {
		p.refuse()
	}
	if !p.noFlags {
		p.print(flag)
	}
}

// setting takes an option that prints nothing itself, and reports whether name is one.
func (p *revParser) setting(name, value string) bool {
	switch name {
	case "--verify":
		p.verifies = true
	case "-q", "--quiet":
		p.quiet = true
	case "--short":
		p.verifies, p.digits = true, p.r.DefaultAbbrev()
		if value != "" {
			p.digits = max(opts.Number(value), repo.MinAbbrev)
		}
	case "--symbolic":
		p.style = max(p.style, asGiven)
	case "--symbolic-full-name":
		p.style = max(p.style, asFullRef)
	case "--abbrev-ref":
		p.style = asShortRef
	case "--not":
		p.negated = !p.negated
	case "--sq":
		p.quoted = true
	case "--default":
		p.fallback = value
	case "--exclude":
		p.excludes = append(p.excludes, "--exclude="+value)
	case "--path-format":
		p.pathFormat = opts.Choice(name, value, "absolute relative")
	case "--no-revs":
		p.noRevisions = true
	case "--flags":
		p.noPaths = true
	case "--no-flags":
		p.noFlags = true
	case "--revs-only":
		p.noFlags, p.noPaths = true, true
	case "--parseopt", "--prefix", "--resolve-git-dir", "--shared-index-path", "--bisect", "--local-env-vars", "--exclude-hidden":
		fail.Unsupported("git rev-parse " + name)
	default:
		return false
	}
	return true
}

// listing handles the options that stand for refs, objects or times.
func (p *revParser) listing(arg, name, value string) bool {
	switch name {
	case "--all", "--branches", "--tags", "--remotes", "--glob":
		refs, parser := revision.NewArguments(p.r), opts.New("rev-parse")
		refs.DeclareRefs(parser)
		parser.Parse(append(p.excludes, arg))
		p.excludes = nil
		for _, tip := range refs.Tips {
			if tip.Name != "HEAD" {
				p.revision(tip)
			}
		}
	case "--disambiguate":
		for _, id := range revision.WithPrefix(p.r, value) {
			p.print(id.String())
		}
	case "--since", "--after":
		p.print("--max-age=" + strconv.FormatInt(p.r.Clock.Approximate(value).Unix(), 10))
	case "--until", "--before":
		p.print("--min-age=" + strconv.FormatInt(p.r.Clock.Approximate(value).Unix(), 10))
	default:
		return false
	}
	return true
}

func (p *revParser) operand(arg string, dashesFollow bool) {
	named := revision.NewArguments(p.r)
	var found bool
	if failure := fail.Catch(func() { found = named.Add(arg) }); failure != nil && !p.quiet {
		panic(*failure)
	}
	switch {
	case found && p.verifies && len(named.Tips) == 1:
		p.verified = append(p.verified, named.Tips...)
	case found:
		p.revisions(named.Tips)
	case p.verifies:
		p.refuse()
	case dashesFollow:
		fail.Fatalf("bad revision '%s'", arg)
	default:
		p.inPaths = true
		p.path(arg)
	}
}

// revisions prints a range: its ends from the right, and then what it leaves out.
func (p *revParser) revisions(tips []revision.Tip) {
	if last := len(tips) - 1; last > 0 && tips[last-1].Left {
		tips = append([]revision.Tip{tips[last], tips[last-1]}, tips[:last-1]...)
	}
	for _, excluded := range [...]bool{false, true} {
		for _, tip := range tips {
			if tip.Excluded == excluded {
				p.revision(tip)
			}
		}
	}
}

func (p *revParser) revision(tip revision.Tip) {
	p.fallback = ""
	text := p.r.Abbreviate(tip.ID, p.digits)
	if p.style == asGiven {
		text = tip.Name
	} else if p.style != 0 {
		text = p.r.Refs.Follow(revision.FullName(p.r, tip.Name))
	}
	if text == "" || p.noRevisions {
		return
	}
	if p.style == asShortRef {
		text = p.r.ShortRef(text)
	}
	if tip.Excluded != p.negated {
		text = "^" + text
	}
	p.print(text)
}

func (p *revParser) path(arg string) {
	p.printFallback()
	if p.noPaths || p.verifies {
		return
	}
	p.print(arg)
	if !p.afterDashes {
		revision.VerifyPath(p.r, arg)
	}
}

func (p *revParser) printFallback() bool {
	if p.fallback == "" {
		return false
	}
	object, found := revision.Resolve(p.r, p.fallback)
	if found {
		p.revision(revision.Tip{Object: object, Name: p.fallback})
	}
	return found
}

func (p *revParser) finish() {
	switch len(p.verified) {
	case 0:
		printed := p.printFallback()
		if !printed && p.verifies {
			p.refuse()
		}
	case 1:
		p.revision(p.verified[0])
	default:
		p.refuse()
	}
}

func (p *revParser) refuse() {
	if p.quiet {
		fail.Quietly(fail.StatusError)
	}
	fail.Fatalf("Needed a single revision")
}
