// Package chown has chown and chgrp. Every file belongs to the one user, so they only check.
package chown

import (
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

type checker struct {
	*cli.Call
	subject, owner                              string
	foreign, recursive, silent, verbose, follow bool
}

// Main is chown or chgrp. Its name says which.
func Main(c *cli.Call) {
	k := checker{Call: c, subject: "ownership", follow: true}
	usage, reference := "[OPTION]... [OWNER][:[GROUP]] FILE...", ""
	if c.Name == "chgrp" {
		usage, k.subject = "[OPTION]... GROUP FILE...", "group"
	}
	o := c.Options(usage, "Set the "+k.subject+" of each FILE. Only "+sys.UserName+" is possible, which it is already.")
	cli.Assign(o, &k.verbose, false, "c,changes", "report each change; there is none")
	o.Bool(&k.verbose, "v,verbose", "report each file")
	o.Bool(&k.silent, "f,silent,quiet", "report no errors")
	o.Bool(&k.recursive, "R,recursive", "go into directories")
	o.Bool(&k.follow, "dereference", "take what a symbolic link leads to (the default)")
	cli.Assign(o, &k.follow, false, "h,no-dereference", "take the link itself")
	o.String(&reference, "reference", "FILE", "use the "+k.subject+" of FILE")
	o.NoEffect("P,no-preserve-root", "")
	o.Unsupported("H", "L", "from", "preserve-root")
	operands := o.Parse()
	if reference != "" {
		if _, err := sys.Stat(reference); err != nil {
			c.Fatalf("failed to get attributes of %s: %v", cli.Quote(reference), err)
		}
		operands = append([]string{sys.UserName}, operands...)
	}
	c.CheckOperands(operands, 2, cli.AnyNumber)
	k.owner = operands[0]
	if user, group, _ := strings.Cut(k.owner, ":"); c.Name == "chgrp" {
		k.lookUp("group", k.owner)
	} else {
		k.lookUp("user", user)
		k.lookUp("group", group)
	}
	for _, name := range operands[1:] {
		k.check(name)
	}
}

func (k *checker) lookUp(kind, name string) {
	if name == "" || sys.IsUser(name) {
		return
	}
	if _, err := strconv.ParseUint(name, 10, 32); err != nil && name != "root" {
		k.Fatalf("invalid %s: %s", kind, cli.QuoteValue(k.owner))
	}
	k.foreign = true
}

func (k *checker) fail(what, name string, err error) {
	k.Status = 1
	if !k.silent {
		k.Warnf("%s %s: %v", what, cli.Quote(name), err)
	}
}

func (k *checker) check(name string) {
	info, err := paths.Stat(name, k.follow && !k.recursive)
	if err != nil {
		k.fail("cannot access", name, err)
		return
	}
	if k.recursive && info.Mode.IsDir() {
		entries, err := sys.ReadDir(name)
		if err != nil {
			k.fail("cannot read directory", name, err)
		}
		for _, e := range entries {
			k.check(paths.Join(name, e.Name))
		}
	}
	if k.foreign {
		k.fail("changing "+k.subject+" of", name, sys.EPERM)
	} else if k.verbose {
		k.Out.Printf("%s of %s retained as %s\n", k.subject, cli.Quote(name), k.owner)
	}
}
