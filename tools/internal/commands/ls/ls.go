// Package ls lists directories.
package ls

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
	"github.com/leash/leash/tools/internal/version"
	"github.com/leash/leash/tools/internal/width"
)

// The statuses of trouble with an operand, and with something inside one.
const (
	seriousTrouble = 2
	minorTrouble   = 1
)

type entry struct {
	name, path string
	sys.Info
	unknown bool // it could not be examined
}

type lister struct {
	options
	*cli.Call
	now                     time.Time
	oldFormat, recentFormat string
	palette                 palette
	started                 bool
	active                  []uint64 // the directories being listed
}

// Main is the ls command.
func Main(c *cli.Call) {
	c.FailStatus = seriousTrouble
	opt, names := parseOptions(c)
	l := &lister{options: opt, Call: c}
	if l.format == 'l' {
		l.now = time.Now().In(datetime.Local(c))
		l.oldFormat, l.recentFormat = timeFormats(c, l.timeStyle)
	}
	if l.color {
		l.palette = loadPalette()
		if l.palette.codes != nil {
			l.tabSize = 0
		}
	}
	if l.follow == 0 && !l.asFile && l.format != 'l' && l.indicators != allIndicators {
		l.follow = 'D'
	}
	if len(names) == 0 {
		names = []string{"."}
	}
	var all, files, dirs []*entry
	for _, name := range names {
		e := &entry{name: name, path: name}
		if l.examine(e, l.follow == 'L' || l.follow == 'H' || (l.follow == 'D' && paths.IsDir(name)), seriousTrouble) {
			all = append(all, e)
		}
	}
	l.sort(all)
	for _, e := range all {
		if e.Mode.IsDir() && !l.asFile {
			dirs = append(dirs, e)
		} else {
			files = append(files, e)
		}
	}
	l.print(files, all)
	l.started = len(files) > 0
	for _, dir := range dirs {
		l.list(dir, len(names) > 1 || l.recursive, seriousTrouble)
	}
}

func (l *lister) trouble(status int, what, name string, err error) {
	l.Warnf("%s %s: %v", what, cli.Quote(name), err)
	l.Status = max(l.Status, status)
}

func (l *lister) examine(e *entry, follow bool, status int) bool {
	info, err := paths.Stat(e.path, follow)
	e.unknown = err != nil
	if e.unknown {
		l.trouble(status, "cannot access", strings.TrimPrefix(e.path, "./"), err)
	} else {
		e.Info = info
	}
	return !e.unknown
}

func (l *lister) shows(name string) bool {
	matches := func(pattern string) bool {
		return (name[0] != '.' || strings.HasPrefix(pattern, ".")) && glob.Match(pattern, name)
	}
	return (l.show != 0 || (name[0] != '.' && !slices.ContainsFunc(l.hidden, matches))) && !slices.ContainsFunc(l.ignored, matches)
}

func (l *lister) list(dir *entry, labelled bool, status int) {
	found, err := sys.ReadDir(dir.path)
	if err != nil {
		l.trouble(status, "cannot open directory", dir.path, err)
		return
	} else if slices.Contains(l.active, dir.Inode) {
		l.Errorf("%s: not listing already-listed directory", cli.QuoteIfNeeded(dir.path))
		return
	}
	if l.started {
		l.Out.Byte('\n')
	}
	l.started = true
	if labelled {
		l.Out.String(l.quote(dir.path, ":") + ":\n")
	}
	if l.show == 'a' {
		found = append([]sys.Entry{{Name: ".", Type: sys.TypeDir}, {Name: "..", Type: sys.TypeDir}}, found...)
	}
	entries, usage := l.gather(dir.path, found)
	if l.format == 'l' || l.blocks {
		l.Out.Line([]byte("total "+l.blockScale.Format(usage)), l.end)
	}
	l.sort(entries)
	l.print(entries, entries)
	l.active = append(l.active, dir.Inode)
	for _, e := range entries {
		if l.recursive && e.Mode.IsDir() && e.name != "." && e.name != ".." {
			l.list(e, true, minorTrouble)
		}
	}
	l.active = l.active[:len(l.active)-1]
}

func (l *lister) gather(dir string, found []sys.Entry) (entries []*entry, usage int64) {
	detailed := l.format == 'l' || l.inode || l.blocks || l.color || l.order == 't' || l.order == 'S' || l.indicators == allIndicators
	for _, f := range found {
		if !l.shows(f.Name) {
			continue
		}
		e := &entry{name: f.Name, path: paths.Join(dir, f.Name), Info: sys.Info{Mode: f.Type}}
		if detailed || (l.recursive && f.Type.IsDir()) || (l.follow == 'L' && f.Type.IsSymlink() && (l.recursive || l.indicators != "")) {
			l.examine(e, l.follow == 'L', minorTrouble)
		}
		entries, usage = append(entries, e), usage+units.DiskUsage(e.Info)
	}
	return entries, usage
}

func (l *lister) timeOf(e *entry) int64 {
	switch l.timeKind {
	case 'c':
		return e.Ctime
	case 'u':
		return e.Atime
	}
	return e.Mtime
}

func (l *lister) sort(entries []*entry) {
	if l.order == 'U' {
		return
	}
	sort.Slice(entries, func(i, j int) bool { return l.before(entries[i], entries[j]) != l.reverse })
	if l.dirsFirst {
		isDir := func(e *entry) bool { return e.Mode.IsDir() || (e.Mode.IsSymlink() && paths.IsDir(e.path)) }
		sort.SliceStable(entries, func(i, j int) bool { return isDir(entries[i]) && !isDir(entries[j]) })
	}
}

func (l *lister) before(a, b *entry) bool {
	order := 0
	switch l.order {
	case 't':
		order = cmp.Compare(l.timeOf(b), l.timeOf(a))
	case 'S':
		order = cmp.Compare(b.Size, a.Size)
	case 'X':
		order = strings.Compare(path.Ext(a.name), path.Ext(b.name))
	case 'v':
		order = version.Compare(a.name, b.name)
	case 'w':
		order = width.String(a.name) - width.String(b.name)
	}
	return order < 0 || (order == 0 && a.name < b.name)
}
