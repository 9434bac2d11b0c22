// Package pgrep is pgrep and pkill, on the script's own processes.
package pgrep

import (
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/wrapper"
)

const (
	statusNoMatch = 1
	statusUsage   = 2
	// longestName is how much of a program's name Linux keeps.
	longestName = 15
)

type search struct {
	*cli.Call
	tests                                []func(sys.Running) bool
	full, inverse, newest, oldest, count bool
	matching                             regex.Options
}

func newSearch(c *cli.Call, summary string) (*search, *cli.Options) {
	c.FailStatus = statusUsage
	s := &search{Call: c, matching: regex.Options{Syntax: regex.Extended, Bytes: !sys.UTF8()}}
	o := c.Options("[OPTION]... [PATTERN]", summary)
	o.Bool(&s.full, "f,full", "match the whole command line, not the name")
	o.Bool(&s.matching.Whole, "x,exact", "match all of it")
	o.Bool(&s.matching.IgnoreCase, "i,ignore-case", "ignore case")
	o.Bool(&s.newest, "n,newest", "take only the newest")
	o.Bool(&s.oldest, "o,oldest", "take only the oldest")
	o.Bool(&s.count, "c,count", "print how many there are")
	o.Value("P,parent", "PID,...", "only children of these", s.byNumber(func(p sys.Running) int { return p.Parent }))
	o.Value("g,pgroup", "PGID,...", "only members of these groups", s.byNumber(func(p sys.Running) int { return p.Group }))
	o.Value("u,euid,U,uid", "USER,...", "only those of these users", func(list string) {
		s.tests = append(s.tests, func(sys.Running) bool { return slices.ContainsFunc(strings.Split(list, ","), sys.IsUser) })
	})
	o.Value("F,pidfile", "FILE", "only the one whose id is in FILE", func(name string) {
		s.byNumber(func(p sys.Running) int { return p.PID })(strings.TrimSpace(string(c.MustRead(name))))
	})
	o.Flag("h", "", o.Help)
	o.Unsupported("G,group", "s,session", "t,terminal", "O,older", "L,logpidfile", "r,runstates", "A,ignore-ancestors", "cgroup", "ns", "nslist")
	return s, o
}

func (s *search) byNumber(field func(sys.Running) int) func(list string) {
	return func(list string) {
		var wanted []int
		for item := range strings.SplitSeq(list, ",") {
			n, err := strconv.Atoi(item)
			if err != nil {
				s.Usagef("not a number: %s", item)
			}
			wanted = append(wanted, n)
		}
		s.tests = append(s.tests, func(p sys.Running) bool { return slices.Contains(wanted, field(p)) })
	}
}

func shortName(p sys.Running) string { return p.Name[:min(len(p.Name), longestName)] }

func (s *search) byPattern(pattern string) {
	re, err := regex.Compile(pattern, s.matching)
	if err != nil {
		s.Fatalf("regex error: %v", err)
	}
	s.tests = append(s.tests, func(p sys.Running) bool {
		text := shortName(p)
		if s.full {
			text = p.CommandLine
		}
		matched, err := re.Match([]byte(text))
		s.Check(pattern, err)
		return matched
	})
}

// find returns the processes that match, and sets the status.
func (s *search) find(patterns []string) []sys.Running {
	if len(patterns) > 1 {
		s.Usagef("only one pattern can be provided")
	}
	if len(patterns) == 1 {
		s.byPattern(patterns[0])
	}
	if len(s.tests) == 0 && !s.newest && !s.oldest {
		s.Usagef("no matching criteria specified")
	}
	found, err := sys.Processes()
	s.Check("listing the processes", err)
	found = slices.DeleteFunc(found, func(p sys.Running) bool {
		fails := slices.ContainsFunc(s.tests, func(test func(sys.Running) bool) bool { return !test(p) })
		return p.IsCaller || fails != s.inverse
	})
	switch {
	case len(found) == 0:
		s.Status = statusNoMatch
	case s.newest:
		found = found[len(found)-1:]
	case s.oldest:
		found = found[:1]
	}
	return found
}

// Main is the pgrep command.
func Main(c *cli.Call) {
	var withName, withLine bool
	delimiter := "\n"
	s, o := newSearch(c, "List the processes of this script that match.")
	o.Bool(&withName, "l,list-name", "print the name too")
	o.Bool(&withLine, "a,list-full", "print the command line too")
	o.Bool(&s.inverse, "v,inverse", "take those that do not match")
	o.String(&delimiter, "d,delimiter", "TEXT", "put TEXT between them, not a newline")
	var items []string
	for _, p := range s.find(o.Parse()) {
		item := strconv.Itoa(p.PID)
		if withLine {
			item += " " + cli.Masked(p.CommandLine)
		} else if withName {
			item += " " + cli.Masked(shortName(p))
		}
		items = append(items, item)
	}
	if s.count {
		c.Out.Printf("%d\n", len(items))
	} else if len(items) > 0 {
		c.Out.String(strings.Join(items, delimiter) + "\n")
	}
}

// Kill is the pkill command. The shell's builtin sends the signal.
func Kill(c *cli.Call) {
	signal, echo := "TERM", false
	if i := slices.IndexFunc(c.Args, isSignalOption); i >= 0 {
		signal = c.Args[i][1:]
		c.Args = slices.Delete(c.Args, i, i+1)
	}
	s, o := newSearch(c, "Send a signal, TERM unless -SIGNAL names another, to the processes of this script that match.")
	o.String(&signal, "signal", "SIGNAL", "send SIGNAL")
	o.Bool(&echo, "e,echo", "say which they are")
	found := s.find(o.Parse())
	var ids []string
	for _, p := range found {
		ids = append(ids, strconv.Itoa(p.PID))
		if echo {
			c.Out.Printf("%s killed (pid %d)\n", cli.Masked(shortName(p)), p.PID)
		}
	}
	if s.count {
		c.Out.Printf("%d\n", len(found))
	}
	c.Out.Flush()
	if len(ids) > 0 {
		// One that has ended meanwhile is no error.
		const script = `builtin kill -s "$0" "$@" 2>/dev/null || builtin kill -s "$0" "$1"`
		wrapper.RunIn(c, "", nil, append([]string{"/bin/bash", "-c", script, signal}, ids...))
	}
}

// isSignalOption reports whether an argument is such as -9, -HUP or -sigterm.
func isSignalOption(arg string) bool {
	const names = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ WINCH"
	name, isOption := strings.CutPrefix(strings.ToUpper(arg), "-")
	_, err := strconv.ParseUint(name, 10, 8)
	return isOption && (err == nil || slices.Contains(strings.Fields(names), strings.TrimPrefix(name, "SIG")))
}
