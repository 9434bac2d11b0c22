// Package ps is the ps command, on the script's own processes.
package ps

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

const (
	plainFormat = "pid,tname,time,ucmd"
	fullFormat  = "user=UID,pid,ppid,c,stime,tname,time,cmd"
	bsdFormat   = "pid,tname,stat,bsdtime,args"
	userFormat  = "user,pid,%cpu,%mem,vsz,rss,tname,stat,start_time,bsdtime,args"
)

type listing struct {
	*cli.Call
	// A process is listed if any of the selectors takes it, or there are none.
	selectors       []func(sys.Running) bool
	chosen          []column
	format, sortKey string
	all, noHeader   bool
}

// Main is the ps command.
func Main(c *cli.Call) {
	l := &listing{Call: c}
	l.parse()
	list, err := sys.Processes()
	c.Check("listing the processes", err)
	if !l.all && len(l.selectors) > 0 {
		list = slices.DeleteFunc(list, func(p sys.Running) bool {
			return !slices.ContainsFunc(l.selectors, func(takes func(sys.Running) bool) bool { return takes(p) })
		})
	}
	l.sort(list)
	if l.chosen == nil {
		l.chosen = parseFormat(c, cmp.Or(l.format, plainFormat))
	}
	if !l.noHeader && slices.ContainsFunc(l.chosen, func(col column) bool { return col.header != "" }) {
		printRow(c.Out, l.chosen, func(col column) string { return col.header })
	}
	for _, p := range list {
		printRow(c.Out, l.chosen, func(col column) string { return col.value(p) })
	}
	if len(list) == 0 {
		c.Status = 1
	}
}

func (l *listing) parse() {
	o := l.Options("[OPTION]... [PID]...", "List the processes of this script. The BSD letters a, x, u, w, h, o and p work without a dash.")
	o.Bool(&l.all, "e,A", "list all, which is the default")
	o.NoEffect("a,x,w", "")
	cli.Assign(o, &l.format, fullFormat, "f", "add the user, the parent and the arguments")
	o.Value("o,format", "COLUMN[=TITLE],...", "choose the columns: pid, ppid, pgid, user, stat, etime, comm, args and others", l.addColumns)
	o.Value("p,pid,q", "PID,...", "list these", l.byID)
	o.Value("ppid", "PID,...", "list the children of these", l.byNumber(func(p sys.Running) int { return p.Parent }))
	o.Value("C", "NAME,...", "list those with these names", func(names string) {
		l.selectors = append(l.selectors, func(p sys.Running) bool { return slices.Contains(splitList(names), name(p)) })
	})
	o.Value("u,U,user", "USER,...", "list those of these users", func(users string) {
		l.selectors = append(l.selectors, func(sys.Running) bool { return slices.ContainsFunc(splitList(users), sys.IsUser) })
	})
	o.Bool(&l.noHeader, "no-headers,no-heading,h", "print no header")
	o.String(&l.sortKey, "sort", "[-]COLUMN", "sort by a column")
	o.Unsupported("F", "l", "j", "H", "L", "T", "N", "g", "G", "s", "t", "O", "forest")
	if i := slices.Index(l.Args, "-aux"); i >= 0 {
		l.Args[i] = "aux"
	}
	for words := o.Parse(); len(words) > 0; {
		words = l.parseBSD(words[0], words[1:])
	}
}

// parseBSD reads a word without a dash, and returns the words that it has not used.
func (l *listing) parseBSD(word string, rest []string) []string {
	l.format = cmp.Or(l.format, bsdFormat)
	for i, letter := range word {
		switch letter {
		case 'a', 'x', 'w':
		case 'u':
			l.format = userFormat
		case 'h':
			l.noHeader = true
		case 'o':
			if i+1 < len(word) {
				l.addColumns(word[i+1:])
				return rest
			}
			if len(rest) == 0 {
				l.Usagef("format specification must follow o")
			}
			l.addColumns(rest[0])
			return rest[1:]
		case 'p': // the ids follow, and are read as they would be without it
		default:
			if letter < '0' || letter > '9' {
				l.Unsupported("the BSD option '" + string(letter) + "'")
			}
			l.byID(word[i:])
			return rest
		}
	}
	return rest
}

func (l *listing) addColumns(format string) {
	l.chosen = append(l.chosen, parseFormat(l.Call, format)...)
}

func (l *listing) byID(list string) { l.byNumber(func(p sys.Running) int { return p.PID })(list) }

func (l *listing) byNumber(field func(sys.Running) int) func(list string) {
	return func(list string) {
		if len(splitList(list)) == 0 {
			l.Usagef("improper list")
		}
		for _, item := range splitList(list) {
			wanted, err := strconv.Atoi(item)
			if err != nil || wanted <= 0 {
				l.Usagef("process ID list syntax error")
			}
			l.selectors = append(l.selectors, func(p sys.Running) bool { return field(p) == wanted })
		}
	}
}

func (l *listing) sort(list []sys.Running) {
	for _, key := range slices.Backward(splitList(l.sortKey)) {
		col := parseFormat(l.Call, cmp.Or(strings.TrimLeft(key, "+-"), key))[0]
		slices.SortStableFunc(list, func(a, b sys.Running) int {
			if key[0] == '-' {
				a, b = b, a
			}
			first, second := col.value(a), col.value(b)
			if col.width > 0 && len(first) != len(second) {
				return len(first) - len(second) // they are numbers
			}
			return strings.Compare(first, second)
		})
	}
}
