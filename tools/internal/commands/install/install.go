// Package install is the install command.
package install

import (
	"bytes"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/place"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the install command.
func Main(c *cli.Call) {
	p, o := place.NewPlacer(c, "SOURCE DEST | SOURCE... DIR | -d DIR...", "Copy files and set their mode, or make directories.")
	k := place.NewCopier(p)
	k.Follow, k.RemoveFirst = 'L', true
	var directories, leading, compare bool
	mode := "755"
	o.NoEffect("c", "copy, which is the default")
	o.Bool(&compare, "C,compare", "leave a destination that is the same already")
	o.Bool(&directories, "d,directory", "make each operand a directory")
	o.Bool(&leading, "D", "make the directories that lead to DEST")
	o.String(&mode, "m,mode", "MODE", "set MODE, not 755")
	o.Bool(&k.KeepTimes, "p,preserve-timestamps", "keep the times of SOURCE")
	for _, names := range [...]string{"o,owner", "g,group"} {
		o.Value(names, "NAME", "only "+sys.UserName+" is possible", func(v string) {
			if !sys.IsUser(v) {
				c.Fatalf("cannot change ownership to %s: %v", cli.Quote(v), sys.EPERM)
			}
		})
	}
	o.Unsupported("s,strip", "strip-program", "preserve-context", "Z,context")
	operands := o.Parse()
	change, ok := filemode.Parse(mode)
	if !ok {
		c.Fatalf("invalid mode %s", cli.QuoteValue(mode))
	}
	switch {
	case directories && len(operands) > 0:
		for _, dir := range operands {
			if makeDirs(p, dir) {
				p.Failed(sys.Chmod(dir, change.Apply(sys.TypeDir, 0)), "cannot change permissions of", dir)
			}
		}
		return
	case leading && p.TargetDir != "" && !makeDirs(p, p.TargetDir):
		return
	case leading && p.TargetDir == "" && len(operands) == 2 && !makeDirs(p, paths.Dir(operands[1])):
		return
	}
	sources, target := p.Split(operands)
	for _, source := range sources {
		dest, perm := p.Destination(source, target), change.Apply(0, 0)
		if (!compare || !installed(source, dest, perm)) && k.CopyOperand(source, dest) {
			p.Failed(sys.Chmod(dest, perm), "cannot change permissions of", dest)
		}
	}
}

func makeDirs(p *place.Placer, name string) bool {
	for _, dir := range append(paths.MissingPrefixes(name), name) {
		if paths.IsDir(dir) {
			continue
		} else if err := sys.Mkdir(dir, 0o755); err != nil {
			p.Errorf("cannot create directory %s: %v", cli.QuoteValue(dir), err)
			return false
		} else if p.Verbose {
			p.Out.String("install: creating directory " + cli.Quote(dir) + "\n")
		}
	}
	return true
}

func installed(source, dest string, perm sys.Mode) bool {
	if info, err := sys.Lstat(dest); err != nil || info.Mode != sys.TypeRegular|perm {
		return false
	}
	want, errSource := sys.ReadFile(source)
	have, errDest := sys.ReadFile(dest)
	return errSource == nil && errDest == nil && bytes.Equal(want, have)
}
