// Package du is the du command.
package du

import (
	"slices"
	"strings"
	"time"

	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/internal/strftime"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

type measurer struct {
	*cli.Call
	scale                                       units.Scale
	all, apparent, inodes, separate, countLinks bool
	follow, end                                 byte
	maxDepth                                    int
	threshold                                   int64
	timeKind                                    int // 1, 2 or 3 for the time of modification, access or change
	timeFormat                                  string
	excluded                                    []string
	seen                                        map[uint64]bool
}

// amount is the size of some files, and the latest of their times.
type amount struct{ size, time int64 }

func (a *amount) add(b amount) { a.size, a.time = a.size+b.size, max(a.time, b.time) }

// Main is the du command.
func Main(c *cli.Call) {
	m := measurer{Call: c, scale: units.EnvScale("DU_BLOCK_SIZE", units.Kibi), end: '\n', maxDepth: -1, timeFormat: "%F %R", seen: map[uint64]bool{}}
	var summarize, showTotal bool
	list := ""
	o := c.Options("[OPTION]... [FILE]...", "Print the disk usage of each FILE, and of the directories in it.")
	units.DeclareScale(c, o, &m.scale, "si")
	o.Bool(&summarize, "s,summarize", "print only each operand")
	o.Bool(&showTotal, "c,total", "print a total")
	o.String(&list, "files0-from", "FILE", "read NUL-ended names from FILE")
	m.declare(o)
	names := o.Parse()
	switch {
	case summarize && m.all:
		c.Usagef("cannot both summarize and show all entries")
	case summarize && m.maxDepth > 0:
		c.Usagef("warning: summarizing conflicts with --max-depth=%d", m.maxDepth)
	case summarize:
		m.maxDepth = 0
	}
	if m.inodes && !m.scale.Human {
		m.scale = units.Bytes
	}
	if list != "" {
		names = c.NamesFrom(list, names)
	} else if len(names) == 0 {
		names = []string{"."}
	}
	var total amount
	for _, name := range names {
		whole, _ := m.measure(name, 0)
		total.add(whole)
	}
	if showTotal {
		m.print(total, "total")
	}
}

func (m *measurer) declare(o *cli.Options) {
	o.Bool(&m.all, "a,all", "print files too")
	o.Bool(&m.apparent, "apparent-size", "add up sizes, not disk usage")
	o.Flag("b,bytes", "the same, in bytes", func() { m.apparent, m.scale = true, units.Bytes })
	o.Bool(&m.inodes, "inodes", "count files")
	o.Value("d,max-depth", "N", "print only N levels down", func(v string) { m.maxDepth = units.MustCount(m.Call, v, "invalid maximum depth", 0) })
	o.Bool(&m.separate, "S,separate-dirs", "leave subdirectories out of a directory's size")
	o.Bool(&m.countLinks, "l,count-links", "count a file each time it is met")
	cli.Assign(o, &m.follow, 'H', "D,H,dereference-args", "follow symbolic links among the operands")
	cli.Assign(o, &m.follow, 'L', "L,dereference", "follow all symbolic links")
	cli.Assign(o, &m.follow, 0, "P,no-dereference", "follow none (the default)")
	o.Value("t,threshold", "SIZE", "print only what is at least SIZE, or at most -SIZE", func(v string) {
		m.threshold = units.MustParse(m.Call, strings.TrimPrefix(v, "-"), "invalid -t argument", 0)
		if v[0] == '-' {
			m.threshold = -m.threshold
		}
	})
	o.Value("exclude", "PATTERN", "skip what matches", func(v string) { m.excluded = append(m.excluded, v) })
	o.Value("X,exclude-from", "FILE", "read such patterns from FILE", func(v string) {
		m.excluded = append(m.excluded, strings.Split(string(m.MustRead(v)), "\n")...)
	})
	o.Optional("time", "WORD", "show the latest modification, atime or ctime", func(v string, given bool) {
		m.timeKind = 1
		if given {
			m.timeKind = 2 + m.Choice("--time", v, "atime", "access", "use", "ctime", "status")/3
		}
	})
	o.Value("time-style", "STYLE", "full-iso, long-iso, iso or +FORMAT", func(v string) {
		var own bool
		m.timeFormat, own = strings.CutPrefix(v, "+")
		if !own {
			m.timeFormat = [...]string{"%F %T.%N %z", "%F %R", "%F"}[m.Choice("time style", v, "full-iso", "long-iso", "iso")]
		}
	})
	o.NoEffect("x,one-file-system", "there is only one")
	cli.Assign(o, &m.end, 0, "0,null", "end lines with NUL, not newline")
}

func (m *measurer) excludes(name string) bool {
	for more := len(m.excluded) > 0; more; _, name, more = strings.Cut(name, "/") {
		if slices.ContainsFunc(m.excluded, func(pattern string) bool { return pattern != "" && glob.Match(pattern, name) }) {
			return true
		}
	}
	return false
}

func (m *measurer) measure(name string, depth int) (whole amount, isDir bool) {
	if m.excludes(name) {
		return whole, false
	}
	info, err := paths.Stat(name, m.follow == 'L' || (m.follow == 'H' && depth == 0))
	if err != nil {
		m.Errorf("cannot access %s: %v", cli.Quote(name), err)
	}
	if err != nil || m.seen[info.Inode] {
		return whole, false
	}
	m.seen[info.Inode] = true
	own := amount{units.DiskUsage(info), [...]int64{0, info.Mtime, info.Atime, info.Ctime}[m.timeKind]}
	if m.inodes {
		own.size = 1
	} else if m.apparent {
		own.size = info.Size
	}
	whole, isDir = own, info.Mode.IsDir()
	if isDir {
		entries, err := sys.ReadDir(name)
		if err != nil {
			m.Errorf("cannot read directory %s: %v", cli.Quote(name), err)
		}
		for _, e := range entries {
			child, childIsDir := m.measure(paths.Join(name, e.Name), depth+1)
			whole.add(child)
			if !childIsDir || !m.separate {
				own.add(child)
			}
		}
	}
	m.seen[info.Inode] = !m.countLinks
	withinThreshold := own.size >= m.threshold && (m.threshold >= 0 || own.size <= -m.threshold)
	if (depth == 0 || isDir || m.all) && (m.maxDepth < 0 || depth <= m.maxDepth) && withinThreshold {
		m.print(own, name)
	}
	return whole, isDir
}

func (m *measurer) print(a amount, name string) {
	if m.timeKind != 0 {
		name = strftime.Format(m.timeFormat, time.Unix(0, a.time).In(datetime.Local(m.Call))) + "\t" + name
	}
	m.Out.Line([]byte(m.scale.Format(a.size)+"\t"+name), m.end)
}
