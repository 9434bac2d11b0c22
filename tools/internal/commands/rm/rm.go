// Package rm is the rm command.
package rm

import (
	"cmp"
	"strconv"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

type remover struct {
	*cli.Call
	force, recursive, emptyDirs, verbose bool
	ask                                  byte // i or I
}

// Main is the rm command.
func Main(c *cli.Call) {
	r, guardRoot := remover{Call: c}, true
	o := c.Options("[OPTION]... [FILE]...", "Remove each FILE.")
	o.Flag("f,force", "say nothing of missing files, and never ask", func() { r.force, r.ask = true, 0 })
	o.Flag("i", "ask about each file", func() { r.force, r.ask = false, 'i' })
	o.Flag("I", "ask once, if -r or over three files are given", func() { r.force, r.ask = false, 'I' })
	o.Optional("interactive", "WHEN", "never, once or always", func(v string, _ bool) {
		r.ask = "\x00\x00\x00Iii"[c.Choice("--interactive", cmp.Or(v, "always"), "never", "no", "none", "once", "always", "yes")]
	})
	o.Bool(&r.recursive, "r,R,recursive", "remove directories and what they hold")
	o.Bool(&r.emptyDirs, "d,dir", "remove empty directories")
	o.Bool(&r.verbose, "v,verbose", "say what is done")
	o.NoEffect("one-file-system", "there is only one")
	o.Optional("preserve-root", "all", "refuse to remove / (the default)", func(string, bool) { guardRoot = true })
	cli.Assign(o, &guardRoot, false, "no-preserve-root", "do not refuse")
	names := o.Parse()
	if !r.force {
		c.CheckOperands(names, 1, cli.AnyNumber)
	}
	if r.ask == 'I' && (r.recursive || len(names) > 3) && !r.askOnce(len(names)) {
		return
	}
	for _, name := range names {
		info, err := sys.Lstat(name)
		tree := info.Mode.IsDir() && r.recursive
		switch base := paths.Base(name); {
		case err != nil:
			r.report(name, err)
		case tree && (base == "." || base == ".."):
			c.Errorf("refusing to remove '.' or '..' directory: skipping %s", cli.Quote(name))
		case tree && guardRoot && isRoot(info):
			c.Errorf("it is dangerous to operate recursively on %s\nrm: use --no-preserve-root to override this failsafe", cli.Quote(name))
		default:
			r.remove(name, info.Mode)
		}
	}
}

func isRoot(info sys.Info) bool {
	root, err := sys.Stat("/")
	return err == nil && root.Inode == info.Inode
}

func (r *remover) askOnce(count int) bool {
	what := strconv.Itoa(count) + " argument"
	if count != 1 {
		what += "s"
	}
	if r.recursive {
		what += " recursively"
	}
	return r.Ask("rm: remove " + what + "? ")
}

// report tells of an error, and reports whether the file is gone.
func (r *remover) report(name string, err error) bool {
	if err == nil || (r.force && (err == sys.ENOENT || err == sys.ENOTDIR)) {
		return true
	}
	r.Errorf("cannot remove %s: %v", cli.Quote(name), err)
	return false
}

func (r *remover) remove(name string, mode sys.Mode) bool {
	unlink, kind := sys.Unlink, ""
	if mode.IsDir() {
		unlink, kind = sys.Rmdir, "directory "
		if !r.recursive && !r.emptyDirs {
			return r.report(name, sys.EISDIR)
		} else if r.recursive && !r.empty(name) {
			return false
		}
	}
	if r.ask == 'i' {
		info, _ := sys.Lstat(name) // removing it will report the error
		if !r.Ask("rm: remove " + filemode.Describe(info) + " " + cli.Quote(name) + "? ") {
			return true
		}
	}
	err := unlink(name)
	if err == nil && r.verbose {
		r.Out.String("removed " + kind + cli.Quote(name) + "\n")
	}
	return r.report(name, err)
}

// empty removes what a directory holds, and reports whether to go on to the directory itself.
func (r *remover) empty(dir string) bool {
	entries, err := sys.ReadDir(dir)
	if err != nil { // an unreadable directory can still be removed if it is empty
		return sys.Rmdir(dir) != nil && r.report(dir, err)
	}
	if len(entries) > 0 && r.ask == 'i' && !r.Ask("rm: descend into directory "+cli.Quote(dir)+"? ") {
		return false
	}
	emptied := true
	for _, e := range entries {
		emptied = r.remove(paths.Join(dir, e.Name), e.Type) && emptied
	}
	return emptied
}
