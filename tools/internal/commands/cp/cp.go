// Package cp is the cp command.
package cp

import (
	"cmp"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/place"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the cp command.
func Main(c *cli.Call) {
	p, o := place.NewPlacer(c, "SOURCE DEST | SOURCE... DIR", "Copy SOURCE to DEST, or each SOURCE into DIR.")
	k := place.NewCopier(p)
	parents, trim := false, false
	p.DeclareClobbering(o)
	o.Flag("a,archive", "same as -dR --preserve=all", func() { k.Follow, k.Recursive = 'P', true; k.Preserve("all", true) })
	o.Bool(&k.Recursive, "r,R,recursive", "copy directories and what they hold")
	o.Flag("d", "same as -P --preserve=links", func() { k.Follow, k.KeepLinks = 'P', true })
	cli.Assign(o, &k.Follow, 'H', "H", "follow symbolic links among the operands")
	cli.Assign(o, &k.Follow, 'L', "L,dereference", "follow all symbolic links (the default without -r)")
	cli.Assign(o, &k.Follow, 'P', "P,no-dereference", "follow none")
	o.Bool(&k.Force, "f,force", "remove a destination that cannot be opened")
	o.Bool(&k.RemoveFirst, "remove-destination", "remove each destination, not write into it")
	o.Bool(&k.HardLink, "l,link", "make hard links, not copies")
	o.Bool(&k.Symlink, "s,symbolic-link", "make symbolic links, not copies")
	o.Flag("p", "keep modes and times", func() { k.Preserve("mode,timestamps", true) })
	o.Optional("preserve", "LIST", "keep mode, timestamps, links or all", func(v string, _ bool) { k.Preserve(cmp.Or(v, "mode,timestamps"), true) })
	o.Value("no-preserve", "LIST", "do not keep these", func(v string) { k.Preserve(v, false) })
	o.Bool(&k.NoData, "attributes-only", "copy no content")
	o.Bool(&parents, "parents", "recreate each SOURCE's whole name under DIR")
	o.Bool(&trim, "strip-trailing-slashes", "remove them from each SOURCE")
	o.NoEffect("x,one-file-system", "there is only one")
	o.Value("sparse", "WHEN", "no file is sparse here", func(v string) { c.Choice("--sparse", v, "never", "auto", "always") })
	o.Optional("reflink", "WHEN", "auto or never; no file is a clone here", func(v string, given bool) {
		if !given || c.Choice("--reflink", v, "auto", "always", "never") == 1 {
			c.Unsupported("--reflink=always")
		}
	})
	o.Unsupported("copy-contents", "Z,context")
	sources, dest := p.Split(o.Parse())
	switch {
	case k.HardLink && k.Symlink:
		c.Usagef("cannot make both hard and symbolic links")
	case parents && p.TargetDir == "":
		c.Usagef("with --parents, the destination must be a directory")
	case k.Follow == 0 && (!k.Recursive || k.HardLink):
		k.Follow = 'L'
	}
	for i, source := range sources {
		if trim {
			source = paths.TrimSlashes(source)
		}
		if i > 0 && source == sources[i-1] && !paths.IsDir(source) {
			c.Warnf("warning: source file %s specified more than once", cli.Quote(source))
		} else if source == dest && k.Force && k.Backup != "none" && !paths.IsDir(source) { // the idiom for making a backup
			name := k.BackupName(dest)
			k.Backup = "none"
			k.CopyOperand(source, name)
		} else if parents {
			copyWithParents(k, source, dest)
		} else {
			k.CopyOperand(source, p.Destination(source, dest))
		}
	}
}

func copyWithParents(k *place.Copier, source, dir string) {
	under := func(name string) string { return paths.Join(dir, strings.TrimLeft(name, "/")) }
	for _, parent := range paths.Prefixes(source) {
		info, err := sys.Stat(parent)
		if k.Failed(err, "failed to get attributes of", parent) {
			return
		} else if paths.IsDir(under(parent)) {
			continue
		} else if k.Failed(sys.Mkdir(under(parent), info.Mode.Perm()|0o700), "cannot make directory", under(parent)) {
			return
		} else if k.Verbose {
			k.Out.String(parent + " -> " + under(parent) + "\n")
		}
		defer k.CopyAttributes(info, under(parent))
	}
	k.CopyOperand(source, under(paths.TrimSlashes(source)))
}
