package tar

import (
	"bytes"
	"slices"
	"strings"

	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// matching says how a pattern applies to a name.
type matching struct{ wildcards, anchored, ignoreCase, slashIsSpecial, exactDepth bool }

type pattern struct {
	text string
	matching
}

// operand is a name, with the options that preceded it.
type operand struct {
	pattern
	dir      string
	excludes []pattern
	found    bool
}

// selection is the state of the options that apply to the names after them.
type selection struct {
	operands               []*operand
	excludes               []pattern
	forNames, forExcludes  matching
	dir                    string
	nulEnded, verbatim     bool
	hasList, choseWildcard bool
	idle                   []string // the options since the last name
}

func (a *archiver) declareSelection(o *cli.Options) {
	a.dir, a.forNames, a.forExcludes = sys.Getwd(), matching{anchored: true}, matching{wildcards: true}
	o.OnOperand = a.addOperand
	exclude := func(texts ...string) {
		for _, text := range texts {
			a.excludes = append(a.excludes, pattern{text, a.forExcludes})
		}
	}
	positional := func(names, value, help, called string, set func(string)) {
		o.Value(names, value, help, func(v string) {
			set(v)
			a.idle = append(a.idle, called+" "+cli.QuoteValue(v))
		})
	}
	positional("C,directory", "DIR", "change to DIR for the names that follow", "-C", a.changeDir)
	positional("exclude", "GLOB", "leave out what matches", "--exclude", func(v string) { exclude(v) })
	positional("X,exclude-from", "FILE", "leave out what matches a line of FILE", "--exclude-from", func(v string) {
		for _, line := range a.readList(v, "\n") {
			exclude(strings.TrimRight(line, " \t\r"))
		}
	})
	o.Flag("exclude-vcs", "leave out the files of version control", func() {
		exclude(strings.Fields(`.git .gitignore .gitattributes .gitmodules .hg .hgignore .hgtags .svn CVS .cvsignore RCS SCCS .bzr .bzrignore .bzrtags _darcs`)...)
	})
	o.Flag("exclude-backups", "leave out editors' backups", func() { exclude(".#*", "*~", "#*#") })
	o.Value("T,files-from", "FILE", "read names from FILE", a.addList)
	o.Value("add-file", "FILE", "", a.addOperand)
	o.Bool(&a.nulEnded, "null", "the names of -T end in NUL")
	cli.Assign(o, &a.nulEnded, false, "no-null", "")
	o.Bool(&a.verbatim, "verbatim-files-from", "the names of -T are never options")
	toggle := func(name, help string, set func(m *matching, on bool)) {
		o.Flag(name, help+"; --no-"+name+" undoes it", func() { set(&a.forNames, true); set(&a.forExcludes, true) })
		o.Flag("no-"+name, "", func() { set(&a.forNames, false); set(&a.forExcludes, false) })
	}
	toggle("wildcards", "members' names are patterns", func(m *matching, on bool) { m.wildcards, a.choseWildcard = on, true })
	toggle("anchored", "patterns match from a name's start", func(m *matching, on bool) { m.anchored = on })
	toggle("ignore-case", "patterns ignore case", func(m *matching, on bool) { m.ignoreCase = on })
	toggle("wildcards-match-slash", "* matches a slash", func(m *matching, on bool) { m.slashIsSpecial = !on })
	toggle("recursion", "a directory stands for its content", func(m *matching, on bool) { m.exactDepth = !on })
}

func (a *archiver) changeDir(dir string) {
	if !strings.HasPrefix(dir, "/") {
		dir = paths.Join(a.dir, dir)
	}
	a.dir = dir
}

func (a *archiver) enter(dir, start string) {
	if err := sys.Chdir(dir); err != nil {
		a.fatalf("%s: Cannot open: %v", shown(strings.TrimPrefix(dir, paths.Join(start, ""))), err)
	}
}

func (a *archiver) addOperand(name string) {
	a.operands, a.idle = append(a.operands, &operand{pattern: pattern{name, a.forNames}, dir: a.dir, excludes: a.excludes}), nil
}

func (a *archiver) readList(name, end string) []string {
	data, err := cli.ReadInput(name)
	if err != nil {
		a.fatalf("%s: Cannot stat: %v", shown(name), err)
	}
	if bytes.IndexByte(data, 0) >= 0 && end == "\n" {
		a.Warnf("%s: file name read contains nul character", shown(name))
		end = "\x00"
	}
	return slices.DeleteFunc(strings.Split(string(data), end), func(line string) bool { return line == "" })
}

func (a *archiver) addList(name string) {
	end, wantsDir := "\n", false
	a.hasList, a.idle = true, nil
	if a.nulEnded {
		end = "\x00"
	}
	for _, line := range a.readList(name, end) {
		switch {
		case wantsDir:
			a.changeDir(line)
			wantsDir = false
		case a.nulEnded || a.verbatim || line[0] != '-':
			a.addOperand(line)
		case strings.HasPrefix(line, "-C"):
			wantsDir = line == "-C"
			if !wantsDir {
				a.changeDir(strings.TrimSpace(line[2:]))
			}
		default:
			a.Unsupported("option " + cli.Quote(line) + " in a list of names")
		}
	}
}

func (p pattern) matches(name string) bool {
	text := p.text
	if p.ignoreCase {
		text, name = strings.ToLower(text), strings.ToLower(name)
	}
	wild := p.wildcards && strings.ContainsAny(text, `*?[\`)
	for more := true; more; {
		for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
			part := name[:end]
			if part == text || (wild && glob.Match(text, part) && (!p.slashIsSpecial || strings.Count(text, "/") == strings.Count(part, "/"))) {
				return true
			} else if p.exactDepth {
				break
			}
		}
		_, name, more = strings.Cut(name, "/")
		more = more && !p.anchored
	}
	return false
}

func excluded(excludes []pattern, name string) bool {
	return slices.ContainsFunc(excludes, func(p pattern) bool { return p.matches(paths.TrimSlashes(name)) })
}

// wanted reports whether a member is asked for, and in which directory.
func (a *archiver) wanted(name string) (dir string, ok bool) {
	dir, ok = a.dir, len(a.operands) == 0
	for _, op := range a.operands {
		if (pattern{paths.TrimSlashes(op.text), op.matching}).matches(paths.TrimSlashes(name)) {
			op.found = true
			if !ok {
				dir, ok = op.dir, true
			}
		}
	}
	return dir, ok && !excluded(a.excludes, name)
}

func (a *archiver) reportMissing() {
	for _, op := range a.operands {
		if op.found {
			continue
		}
		if !a.choseWildcard && strings.ContainsAny(op.text, "*?[") {
			a.warnOnce("Pattern matching characters used in file names")
			a.warnOnce("Use --wildcards to enable pattern matching, or --no-wildcards to suppress this warning")
		}
		a.Errorf("%s: Not found in archive", shown(op.text))
	}
}
