package place

import (
	"cmp"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// Cp is the cp command.
func Cp(c *cli.Call) {
	p, o := newPlacer(c, "SOURCE DEST | SOURCE... DIR", "Copy SOURCE to DEST, or each SOURCE into DIR.")
	k := newCopier(p)
	parents, trim := false, false
	p.declareClobbering(o)
	o.Flag("a,archive", "same as -dR --preserve=all", func() { k.follow, k.recursive = 'P', true; k.preserve("all", true) })
	o.Bool(&k.recursive, "r,R,recursive", "copy directories and what they hold")
	o.Flag("d", "same as -P --preserve=links", func() { k.follow, k.keepLinks = 'P', true })
	cli.Assign(o, &k.follow, 'H', "H", "follow symbolic links among the operands")
	cli.Assign(o, &k.follow, 'L', "L,dereference", "follow all symbolic links (the default without -r)")
	cli.Assign(o, &k.follow, 'P', "P,no-dereference", "follow none")
	o.Bool(&k.force, "f,force", "remove a destination that cannot be opened")
	o.Bool(&k.removeFirst, "remove-destination", "remove each destination, not write into it")
	o.Bool(&k.hardLink, "l,link", "make hard links, not copies")
	o.Bool(&k.symlink, "s,symbolic-link", "make symbolic links, not copies")
	o.Flag("p", "keep modes and times", func() { k.preserve("mode,timestamps", true) })
	o.Optional("preserve", "LIST", "keep mode, timestamps, links or all", func(v string, _ bool) { k.preserve(cmp.Or(v, "mode,timestamps"), true) })
	o.Value("no-preserve", "LIST", "do not keep these", func(v string) { k.preserve(v, false) })
	o.Bool(&k.noData, "attributes-only", "copy no content")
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
	sources, dest := p.split(o.Parse())
	switch {
	case k.hardLink && k.symlink:
		c.Usagef("cannot make both hard and symbolic links")
	case parents && p.targetDir == "":
		c.Usagef("with --parents, the destination must be a directory")
	case k.follow == 0 && (!k.recursive || k.hardLink):
		k.follow = 'L'
	}
	for i, source := range sources {
		if trim {
			source = paths.TrimSlashes(source)
		}
		if i > 0 && source == sources[i-1] && !paths.IsDir(source) {
			c.Warnf("warning: source file %s specified more than once", cli.Quote(source))
		} else if source == dest && k.force && k.backup != "none" && !paths.IsDir(source) { // the idiom for making a backup
			name := k.backupName(dest)
			k.backup = "none"
			k.copyOperand(source, name)
		} else if parents {
			k.copyWithParents(source, dest)
		} else {
			k.copyOperand(source, p.destination(source, dest))
		}
	}
}

func (k *copier) preserve(list string, on bool) {
	for word := range strings.SplitSeq(list, ",") {
		words := []string{"mode", "timestamps", "ownership", "links", "context", "xattr", "all"}
		word = words[k.Choice("--preserve", word, words...)]
		if word == "mode" || word == "all" {
			k.keepMode, k.plainMode = on, !on
		}
		if word == "timestamps" || word == "all" {
			k.keepTimes = on
		}
		if word == "links" || word == "all" {
			k.keepLinks = on
		}
	}
}

func (k *copier) copyWithParents(source, dir string) {
	under := func(name string) string { return paths.Join(dir, strings.TrimLeft(name, "/")) }
	for _, parent := range paths.Prefixes(source) {
		info, err := sys.Stat(parent)
		if k.failed(err, "failed to get attributes of", parent) {
			return
		} else if paths.IsDir(under(parent)) {
			continue
		} else if k.failed(sys.Mkdir(under(parent), info.Mode.Perm()|0o700), "cannot make directory", under(parent)) {
			return
		} else if k.verbose {
			k.Out.String(parent + " -> " + under(parent) + "\n")
		}
		defer k.copyAttributes(info, under(parent))
	}
	k.copyOperand(source, under(paths.TrimSlashes(source)))
}
