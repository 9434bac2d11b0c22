// Package ln is the ln command.
package ln

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/place"
	"github.com/leash/leash/tools/internal/sys"
)

type linker struct {
	*place.Placer
	symbolic, relative, follow bool
}

// Main is the ln command.
func Main(c *cli.Call) {
	p, o := place.NewPlacer(c, "TARGET [DEST] | TARGET... DIR", "Make DEST a link to TARGET, or make a link to each TARGET in DIR.")
	l, keepLink := linker{Placer: p}, false
	o.Bool(&l.symbolic, "s,symbolic", "make symbolic links, not hard ones")
	o.Bool(&l.relative, "r,relative", "with -s, write the way from the link to TARGET")
	cli.Assign(o, &p.Clobber, 'f', "f,force", "replace what is there")
	cli.Assign(o, &p.Clobber, 'i', "i,interactive", "ask before replacing it")
	o.Bool(&keepLink, "n,no-dereference", "take DEST as the new name if it is a symbolic link")
	o.Bool(&l.follow, "L,logical", "follow a TARGET that is a symbolic link")
	cli.Assign(o, &l.follow, false, "P,physical", "do not follow it (the default)")
	o.Unsupported("d,F,directory")
	operands := o.Parse()
	if l.relative && !l.symbolic {
		c.Fatalf("cannot do --relative without --symbolic")
	}
	if len(operands) == 1 && p.TargetDir == "" && !p.NoTarget {
		p.TargetDir = "."
	} else if len(operands) == 2 && keepLink && p.TargetDir == "" {
		info, err := sys.Lstat(operands[1])
		p.NoTarget = p.NoTarget || (err == nil && info.Mode.IsSymlink())
	}
	targets, dest := p.Split(operands)
	for _, target := range targets {
		l.link(target, p.Destination(target, dest))
	}
}

func (l *linker) link(target, dest string) {
	var info sys.Info
	if !l.symbolic {
		var err error
		info, err = paths.Stat(target, l.follow)
		if l.Failed(err, "failed to access", target) {
			return
		} else if info.Mode.IsDir() {
			l.Errorf("%s: hard link not allowed for directory", cli.QuoteIfNeeded(target))
			return
		}
	}
	text := target
	if l.relative {
		from, _ := paths.Resolve(paths.Dir(dest), paths.None, true) // only an empty name fails
		if to, err := paths.Resolve(target, paths.None, true); err == nil {
			text = paths.Relative(to, from)
		}
	}
	create := func(backup string) bool { return l.create(text, dest, backup) }
	switch old, err := sys.Lstat(dest); {
	case err != nil || (l.Clobber == 0 && l.Backup == "none"):
		create("")
	case old.Mode.IsDir():
		l.Errorf("%s: cannot overwrite directory", cli.QuoteIfNeeded(dest))
	case (!l.symbolic || (l.Backup == "none" && !old.Mode.IsSymlink())) && place.SameEntry(target, dest):
		l.Refuse("%s and %s are the same file", target, dest)
	case l.Clobber != 'i' || l.Ask("ln: replace "+cli.Quote(dest)+"? "):
		l.Replacing("", dest, create)
	}
}

func (l *linker) create(target, dest, backup string) bool {
	arrow, what := " -> ", "failed to create symbolic link"
	var err error
	if l.symbolic {
		err = sys.Symlink(target, dest)
	} else {
		arrow, what, err = " => ", "failed to create hard link", place.HardLink(target, dest, l.follow)
	}
	if err != nil && (target == "" || (!l.symbolic && err != sys.EEXIST)) {
		what, dest = what+" "+cli.Quote(dest)+arrow[:3], target
	}
	if l.Failed(err, what, dest) {
		return false
	}
	if l.Verbose && backup != "" {
		l.Out.String(cli.Quote(backup) + " ~ ")
	}
	if l.Verbose {
		l.Out.String(cli.Quote(dest) + arrow + cli.Quote(target) + "\n")
	}
	return true
}
