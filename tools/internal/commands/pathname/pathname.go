// Package pathname has the commands that print file names: basename, dirname, pwd, readlink and realpath.
package pathname

import (
	"cmp"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// Basename is the basename command.
func Basename(c *cli.Call) {
	var end byte
	many, suffix := false, ""
	o := c.Options("NAME [SUFFIX] | OPTION... NAME...", "Print NAME without its directory, and without SUFFIX.")
	o.StopAtOperand = true
	o.Bool(&many, "a,multiple", "take every operand as a NAME")
	o.Value("s,suffix", "SUFFIX", "remove SUFFIX; implies -a", func(v string) { many, suffix = true, v })
	o.LineEnd(&end, "zero")
	names := o.ParseBetween(1, cli.AnyNumber)
	if !many && len(names) > 1 {
		c.CheckOperands(names, 1, 2)
		names, suffix = names[:1], names[1]
	}
	for _, name := range names {
		base := paths.Base(name)
		c.Out.Line([]byte(cmp.Or(strings.TrimSuffix(base, suffix), base)), end)
	}
}

// Dirname is the dirname command.
func Dirname(c *cli.Call) {
	var end byte
	o := c.Options("[OPTION] NAME...", "Print each NAME without its last component.")
	o.LineEnd(&end, "zero")
	for _, name := range o.ParseBetween(1, cli.AnyNumber) {
		c.Out.Line([]byte(paths.Dir(name)), end)
	}
}

// Pwd is the pwd command.
func Pwd(c *cli.Call) {
	logical := false
	o := c.Options("[OPTION]...", "Print the working directory.")
	o.Bool(&logical, "L,logical", "use $PWD, even if it has symbolic links")
	cli.Assign(o, &logical, false, "P,physical", "resolve symbolic links (the default)")
	if len(o.Parse()) > 0 {
		c.Warnf("ignoring non-option arguments")
	}
	dir, err := paths.Resolve(".", paths.All, true)
	c.Check(".", err)
	if claimed := sys.Getenv("PWD"); logical && strings.HasPrefix(claimed, "/") {
		if resolved, _ := paths.Resolve(claimed, paths.All, true); resolved == dir {
			dir = claimed
		}
	}
	c.Out.String(dir + "\n")
}

// Readlink is the readlink command.
func Readlink(c *cli.Call) {
	var end byte
	var need paths.Existence
	var resolve, bare, verbose bool
	o := c.Options("[OPTION]... FILE...", "Print the text of each symbolic link, or the file's resolved name.")
	o.Flag("f,canonicalize", "resolve; all but the last component must exist", func() { resolve, need = true, paths.AllButLast })
	o.Flag("e,canonicalize-existing", "resolve; every component must exist", func() { resolve, need = true, paths.All })
	o.Flag("m,canonicalize-missing", "resolve; nothing need exist", func() { resolve, need = true, paths.None })
	o.Bool(&bare, "n,no-newline", "print nothing after the name")
	cli.Assign(o, &verbose, false, "q,s,quiet,silent", "report no errors (the default)")
	o.Bool(&verbose, "v,verbose", "report errors")
	o.LineEnd(&end, "zero")
	names := o.ParseBetween(1, cli.AnyNumber)
	if bare && len(names) > 1 {
		c.Warnf("ignoring --no-newline with multiple arguments")
		bare = false
	}
	read := sys.Readlink
	if resolve {
		read = func(name string) (string, error) { return paths.Resolve(name, need, true) }
	}
	for _, name := range names {
		switch text, err := read(name); {
		case err != nil && verbose:
			c.Errorf("%s: %v", cli.QuoteIfNeeded(name), err)
		case err != nil:
			c.Status = 1
		case bare:
			c.Out.String(text)
		default:
			c.Out.Line([]byte(text), end)
		}
	}
}

// Realpath is the realpath command.
func Realpath(c *cli.Call) {
	var end byte
	var need paths.Existence
	var to, base string
	links, quiet := 'P', false
	o := c.Options("[OPTION]... FILE...", "Print each FILE's absolute, resolved name. All but its last component must exist.")
	cli.Assign(o, &need, paths.All, "e,canonicalize-existing", "every component must exist")
	cli.Assign(o, &need, paths.None, "m,canonicalize-missing", "nothing need exist")
	cli.Assign(o, &links, 'L', "L,logical", "resolve .. before symbolic links")
	cli.Assign(o, &links, 'P', "P,physical", "resolve symbolic links as they come (the default)")
	cli.Assign(o, &links, 's', "s,strip,no-symlinks", "leave symbolic links as they are")
	o.Bool(&quiet, "q,quiet", "report no errors")
	o.String(&to, "relative-to", "DIR", "print names relative to DIR")
	o.String(&base, "relative-base", "DIR", "print relative names only for files under DIR")
	o.LineEnd(&end, "zero")
	names := o.ParseBetween(1, cli.AnyNumber)
	resolve := func(name string) (string, error) {
		name, err := paths.Resolve(name, need, links == 'P')
		if err == nil && links == 'L' {
			return paths.Resolve(name, need, true)
		}
		return name, err
	}
	to = cmp.Or(to, base)
	for _, dir := range [...]*string{&to, &base} {
		if *dir != "" {
			resolved, err := resolve(*dir)
			c.Check(*dir, err)
			*dir = resolved
		}
	}
	for _, name := range names {
		switch resolved, err := resolve(name); {
		case err != nil && quiet:
			c.Status = 1
		case err != nil:
			c.Errorf("%s: %v", cli.QuoteIfNeeded(name), err)
		case to != "" && paths.Within(to, base) && paths.Within(resolved, base):
			c.Out.Line([]byte(paths.Relative(resolved, to)), end)
		default:
			c.Out.Line([]byte(resolved), end)
		}
	}
}
