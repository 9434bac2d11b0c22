// Package mv is the mv command.
package mv

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/place"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the mv command.
func Main(c *cli.Call) {
	p, o := place.NewPlacer(c, "SOURCE DEST | SOURCE... DIR", "Rename SOURCE to DEST, or move each SOURCE into DIR.")
	trim := false
	p.DeclareClobbering(o)
	cli.Assign(o, &p.Clobber, 'f', "f,force", "undo -i and -n")
	o.Bool(&trim, "strip-trailing-slashes", "remove them from each SOURCE")
	o.Unsupported("Z,context")
	sources, dest := p.Split(o.Parse())
	for _, source := range sources {
		if trim {
			source = paths.TrimSlashes(source)
		}
		move(p, source, p.Destination(source, dest))
	}
}

func move(p *place.Placer, source, dest string) {
	info, err := sys.Lstat(source)
	if p.Failed(err, "cannot stat", source) {
		return
	}
	rename := func(backup string) bool {
		err := sys.Rename(source, dest)
		if err == sys.EINVAL {
			return p.Refuse("cannot move %s to a subdirectory of itself, %s", source, dest)
		} else if p.Failed(err, "cannot move "+cli.Quote(source)+" to", dest) {
			return false
		}
		p.Announce("renamed ", source, dest, backup)
		p.Remember(dest)
		return true
	}
	switch old, err := sys.Lstat(dest); {
	case err != nil:
		rename("")
	case p.Clobber == 'n':
	case old.Inode == info.Inode && (p.Backup == "none" || place.SameEntry(source, dest)), p.Backup == "none" && place.LeadsTo(source, info, old):
		p.Refuse("%s and %s are the same file", source, dest)
	case !p.MayReplace(source, dest, info, old):
	case p.Backup != "none":
		p.Replacing(source, dest, rename)
	default:
		rename("")
	}
}
