package place

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// Mv is the mv command.
func Mv(c *cli.Call) {
	p, o := newPlacer(c, "SOURCE DEST | SOURCE... DIR", "Rename SOURCE to DEST, or move each SOURCE into DIR.")
	trim := false
	p.declareClobbering(o)
	cli.Assign(o, &p.clobber, 'f', "f,force", "undo -i and -n")
	o.Bool(&trim, "strip-trailing-slashes", "remove them from each SOURCE")
	o.Unsupported("Z,context")
	sources, dest := p.split(o.Parse())
	for _, source := range sources {
		if trim {
			source = paths.TrimSlashes(source)
		}
		p.move(source, p.destination(source, dest))
	}
}

func (p *placer) move(source, dest string) {
	info, err := sys.Lstat(source)
	if p.failed(err, "cannot stat", source) {
		return
	}
	rename := func(backup string) bool {
		err := sys.Rename(source, dest)
		if err == sys.EINVAL {
			return p.refuse("cannot move %s to a subdirectory of itself, %s", source, dest)
		} else if p.failed(err, "cannot move "+cli.Quote(source)+" to", dest) {
			return false
		}
		p.announce("renamed ", source, dest, backup)
		p.remember(dest)
		return true
	}
	switch old, err := sys.Lstat(dest); {
	case err != nil:
		rename("")
	case p.clobber == 'n':
	case old.Inode == info.Inode && (p.backup == "none" || sameEntry(source, dest)), p.backup == "none" && leadsTo(source, info, old):
		p.refuse("%s and %s are the same file", source, dest)
	case !p.mayReplace(source, dest, info, old):
	case p.backup != "none":
		p.replacing(source, dest, rename)
	default:
		rename("")
	}
}
