package diff

import (
	"slices"
	"strings"
	"time"

	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// file is one side of a comparison.
type file struct {
	sys.Info
	name   string
	absent bool
	err    error
	lines  []string // with their newlines
}

// pair is two files to compare.
type pair struct {
	old, new file
	parent   *pair // the directories that hold them, unless they are operands
}

func (d *differ) look(name string) file {
	f := file{name: name}
	if name == "-" {
		f.Info, f.err = sys.Stdin.Stat()
		f.Mtime = time.Now().UnixNano()
	} else {
		f.Info, f.err = paths.Stat(name, !d.noDereference)
	}
	return f
}

func (d *differ) differs() { d.Status = max(d.Status, 1) }

func (d *differ) compareOperands(a, b string) {
	p := pair{old: d.look(a), new: d.look(b)}
	sides := [2]*file{&p.old, &p.new}
	for i, f := range sides {
		if other := sides[1-i]; d.absentIsEmpty[i] && f.err == sys.ENOENT && other.err == nil {
			*f = standIn(f.name, other)
		}
	}
	for i, f := range sides {
		if other := sides[1-i]; f.Mode.IsDir() && other.err == nil && !other.Mode.IsDir() {
			if other.name == "-" {
				d.Fatalf("cannot compare '-' to a directory")
			}
			*f = d.look(paths.Join(f.name, paths.Base(other.name)))
			break
		}
	}
	d.compare(&p)
}

// standIn returns an empty file of the other's type.
func standIn(name string, other *file) file {
	return file{name: name, absent: true, Info: sys.Info{Mode: other.Mode}}
}

func (d *differ) compare(p *pair) {
	a, b := &p.old, &p.new
	switch {
	case a.err != nil || b.err != nil:
		for _, f := range []*file{a, b} {
			if f.err != nil {
				d.Errorf("%s: %v", f.name, f.err)
			}
		}
	case a.Mode.IsDir() && b.Mode.IsDir():
		if d.style == merged {
			d.Fatalf("-D option not supported with directories")
		} else if p.parent != nil && !d.recursive {
			d.Out.Printf("Common subdirectories: %s and %s\n", a.name, b.name)
		} else {
			d.compareDirectories(p)
		}
	case a.Mode.IsSymlink() && b.Mode.IsSymlink() && !a.absent && !b.absent:
		d.compareLinks(p)
	case a.Mode.IsDir() || b.Mode.IsDir() || a.Mode.IsSymlink() || b.Mode.IsSymlink() ||
		(p.parent != nil && (!a.Mode.IsRegular() || !b.Mode.IsRegular())):
		d.Out.Printf("File %s is a %s while file %s is a %s\n",
			d.label(0, a.name), filemode.Describe(a.Info), d.label(1, b.name), filemode.Describe(b.Info))
		d.differs()
	default:
		d.compareFiles(p)
	}
}

func (d *differ) label(side int, fallback string) string {
	if side < len(d.labels) {
		return d.labels[side]
	}
	return fallback
}

func (d *differ) verdict(p *pair, kind string, same bool) {
	a, b := d.label(0, p.old.name), d.label(1, p.new.name)
	if !same {
		d.Out.Printf("%s %s and %s differ\n", kind, a, b)
		d.differs()
	} else if d.reportSame {
		d.Out.Printf("Files %s and %s are identical\n", a, b)
	}
}

func (d *differ) compareLinks(p *pair) {
	a, err := sys.Readlink(p.old.name)
	d.Check(p.old.name, err)
	b, err := sys.Readlink(p.new.name)
	d.Check(p.new.name, err)
	d.verdict(p, "Symbolic links", a == b)
}

func (d *differ) compareNames(a, b string) int {
	if d.foldNames {
		a, b = strings.ToLower(a), strings.ToLower(b)
	}
	return strings.Compare(a, b)
}

func (d *differ) list(dir *file, top bool) (names []string, ok bool) {
	if dir.absent {
		return nil, true
	}
	entries, err := sys.ReadDir(dir.name)
	if err != nil {
		d.Errorf("%s: %v", dir.name, err)
	}
	for _, e := range entries {
		excluded := slices.ContainsFunc(d.excludes, func(match func(string) bool) bool { return match(e.Name) })
		if !excluded && (!top || d.compareNames(e.Name, d.startingFile) >= 0) {
			names = append(names, e.Name)
		}
	}
	slices.SortStableFunc(names, d.compareNames)
	return names, err == nil
}

// loops reports whether both directories lie inside themselves.
func (p *pair) loops() bool {
	a, b := p.old.absent, p.new.absent
	for up := p.parent; up != nil; up = up.parent {
		a, b = a || up.old.Inode == p.old.Inode, b || up.new.Inode == p.new.Inode
	}
	return a && b
}

func (d *differ) compareDirectories(p *pair) {
	if p.loops() {
		looping := p.old.name
		if p.old.absent {
			looping = p.new.name
		}
		d.Errorf("%s: recursive directory loop", looping)
		return
	}
	a, okA := d.list(&p.old, p.parent == nil)
	b, okB := d.list(&p.new, p.parent == nil)
	for okA && okB && len(a)+len(b) > 0 {
		switch {
		case len(b) == 0 || (len(a) > 0 && d.compareNames(a[0], b[0]) < 0):
			d.onlyIn(p, 0, a[0])
			a = a[1:]
		case len(a) == 0 || d.compareNames(a[0], b[0]) > 0:
			d.onlyIn(p, 1, b[0])
			b = b[1:]
		default:
			d.compare(&pair{d.look(paths.Join(p.old.name, a[0])), d.look(paths.Join(p.new.name, b[0])), p})
			a, b = a[1:], b[1:]
		}
	}
}

func (d *differ) onlyIn(p *pair, side int, name string) {
	dirs := [2]string{p.old.name, p.new.name}
	if !d.absentIsEmpty[1-side] {
		d.Out.Printf("Only in %s: %s\n", dirs[side], name)
		d.differs()
		return
	}
	var files [2]file
	files[side] = d.look(paths.Join(dirs[side], name))
	files[1-side] = standIn(paths.Join(dirs[1-side], name), &files[side])
	d.compare(&pair{files[0], files[1], p})
}
