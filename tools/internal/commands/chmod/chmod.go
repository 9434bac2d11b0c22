// Package chmod changes permissions.
package chmod

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

type changer struct {
	*cli.Call
	change                    filemode.Change
	umask                     sys.Mode
	report                    byte // c or v
	recursive, silent, dashed bool
}

// Main is the chmod command.
func Main(c *cli.Call) {
	m := changer{Call: c, umask: sys.Umask()}
	reference, guardRoot := "", false
	var dashed []string
	o := c.Options("[OPTION]... MODE FILE...", "Change the permissions of each FILE. MODE is octal, or a list such as u+x,go-w.")
	o.IsOperand = func(arg string) bool { return strings.IndexByte("rwxXstugoa,+=01234567", arg[1]) >= 0 }
	cli.Assign(o, &m.report, 'c', "c,changes", "report each change")
	cli.Assign(o, &m.report, 'v', "v,verbose", "report each file")
	o.Bool(&m.silent, "f,silent,quiet", "report no errors")
	o.Bool(&m.recursive, "R,recursive", "change what directories hold too")
	o.String(&reference, "reference", "FILE", "use the permissions of FILE, not a MODE")
	o.Bool(&guardRoot, "preserve-root", "refuse -R on /")
	cli.Assign(o, &guardRoot, false, "no-preserve-root", "do not refuse (the default)")
	var operands []string
	for _, arg := range o.Parse() {
		if ended := slices.Index(c.Args, "--"); len(arg) > 1 && arg[0] == '-' && (ended < 0 || slices.Index(c.Args, arg) < ended) {
			dashed = append(dashed, arg)
		} else {
			operands = append(operands, arg)
		}
	}
	m.dashed = len(dashed) > 0
	if m.dashed {
		operands = append([]string{strings.Join(dashed, ",")}, operands...)
	} else if reference != "" {
		info, err := sys.Stat(reference)
		if err != nil {
			c.Fatalf("failed to get attributes of %s: %v", cli.Quote(reference), err)
		}
		operands = append([]string{fmt.Sprintf("%05o", info.Mode.Perm())}, operands...)
	}
	c.CheckOperands(operands, 2, cli.AnyNumber)
	var ok bool
	m.change, ok = filemode.Parse(operands[0])
	if !ok {
		c.Usagef("invalid mode: %s", cli.QuoteValue(operands[0]))
	}
	for _, name := range operands[1:] {
		if resolved, _ := paths.Resolve(name, paths.All, true); guardRoot && m.recursive && resolved == "/" {
			c.Errorf("it is dangerous to operate recursively on %s", cli.Quote(name))
		} else {
			m.apply(name)
		}
	}
}

func (m *changer) fail(what, name string, err error) {
	m.Status = 1
	if !m.silent {
		m.Warnf("%s %s: %v", what, cli.Quote(name), err)
	}
}

func describe(perm sys.Mode) string { return fmt.Sprintf("%04o (%s)", perm, filemode.String(perm)[1:]) }

func (m *changer) apply(name string) {
	info, err := sys.Stat(name)
	if err != nil {
		if _, linkErr := sys.Lstat(name); linkErr == nil && !m.silent {
			m.Errorf("cannot operate on dangling symlink %s", cli.Quote(name))
		} else {
			m.fail("cannot access", name, err)
		}
		return
	}
	old, perm := info.Mode.Perm(), m.change.Apply(info.Mode, m.umask)
	switch err := sys.Chmod(name, perm); {
	case err != nil:
		m.fail("changing permissions of", name, err)
	case perm != old && m.report != 0:
		m.Out.Printf("mode of %s changed from %s to %s\n", cli.Quote(name), describe(old), describe(perm))
	case m.report == 'v':
		m.Out.Printf("mode of %s retained as %s\n", cli.Quote(name), describe(old))
	}
	if naive := m.change.Apply(info.Mode, 0); m.dashed && perm&^naive != 0 {
		m.Errorf("%s: new permissions are %s, not %s", cli.QuoteIfNeeded(name), filemode.String(perm)[1:], filemode.String(naive)[1:])
	}
	if m.recursive && info.Mode.IsDir() {
		m.descend(name)
	}
}

func (m *changer) descend(dir string) {
	entries, err := sys.ReadDir(dir)
	if err != nil {
		m.fail("cannot read directory", dir, err)
	}
	for _, e := range entries {
		if name := paths.Join(dir, e.Name); !e.Type.IsSymlink() {
			m.apply(name)
		} else if m.report == 'v' {
			m.Out.Printf("neither symbolic link %s nor referent has been changed\n", cli.Quote(name))
		}
	}
}
