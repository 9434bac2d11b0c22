// Package system has the commands that describe the sandbox, whose user and machine are imaginary,
// and those that make one system call.
package system

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

const machine = "wasm32"

// Whoami is whoami, and logname.
func Whoami(c *cli.Call) {
	c.Options("", "Print the user's name.").ParseBetween(0, 0)
	c.Out.String(sys.UserName + "\n")
}

// Groups is the groups command.
func Groups(c *cli.Call) {
	users := c.Options("[USER]...", "Print the groups of each USER, or of the current one.").Parse()
	if len(users) == 0 {
		c.Out.String(sys.UserName + "\n")
	}
	for _, name := range users {
		if name == sys.UserName || name == "root" {
			c.Out.String(name + " : " + name + "\n")
		} else {
			c.Errorf("%s: no such user", cli.QuoteValue(name))
		}
	}
}

// Arch is the arch command.
func Arch(c *cli.Call) {
	c.Options("", "Print the machine's type, as uname -m does.").ParseBetween(0, 0)
	c.Out.String(machine + "\n")
}

// ID is the id command.
func ID(c *cli.Call) {
	var user, group, groups, byName, realID bool
	var end byte
	o := c.Options("[OPTION]... [USER]...", "Print the user's and group's numbers and names.")
	o.Bool(&user, "u,user", "only the user")
	o.Bool(&group, "g,group", "only the group")
	o.Bool(&groups, "G,groups", "only the list of groups")
	o.Bool(&byName, "n,name", "print a name, not a number")
	o.Bool(&realID, "r,real", "the real ID, which is the effective one")
	o.NoEffect("a", "no effect, as in GNU's")
	o.LineEnd(&end, "zero")
	o.Unsupported("Z,context")
	users, single := o.Parse(), user || group || groups
	switch {
	case user && group || groups && (user || group):
		c.Fatalf(`cannot print "only" of more than one choice`)
	case !single && (byName || realID):
		c.Fatalf("cannot print only names or real IDs in default format")
	case !single && end == 0:
		c.Fatalf("option --zero not permitted in default format")
	case len(users) == 0:
		users = []string{sys.UserName}
	}
	for _, name := range users {
		number := sys.UserID
		switch name {
		case sys.UserName, strconv.Itoa(sys.UserID):
			name = sys.UserName
		case "root", "0":
			name, number = "root", 0
		default:
			c.Errorf("%s: no such user", cli.QuoteValue(name))
			continue
		}
		if !single {
			name = fmt.Sprintf("uid=%d(%s) gid=%[1]d(%[2]s) groups=%[1]d(%[2]s)", number, name)
		} else if !byName {
			name = strconv.Itoa(number)
		}
		c.Out.Line([]byte(name), end)
	}
}

// Uname is the uname command.
func Uname(c *cli.Call) {
	facts := [...]struct{ option, help, value string }{
		{"s,kernel-name", "the kernel's name (the default)", "Linux"},
		{"n,nodename", "the host's name", sys.HostName},
		{"r,kernel-release", "the kernel's release", "6.1.0-leash"},
		{"v,kernel-version", "the kernel's version", "#1 leash sandbox"},
		{"m,machine", "the machine's type", machine},
		{"p,processor", "the processor's type", "unknown"},
		{"i,hardware-platform", "the platform", "unknown"},
		{"o,operating-system", "the operating system", "GNU/Linux"},
	}
	var wanted [len(facts)]bool
	all := false
	o := c.Options("[OPTION]...", "Describe the sandbox as a system. Nothing here tells of the real machine.")
	o.Bool(&all, "a,all", "everything that is known")
	for i, fact := range facts {
		o.Bool(&wanted[i], fact.option, fact.help)
	}
	o.ParseBetween(0, 0)
	var words []string
	for i, fact := range facts {
		if all && fact.value != "unknown" || !all && wanted[i] {
			words = append(words, fact.value)
		}
	}
	c.Out.String(cmp.Or(strings.Join(words, " "), facts[0].value) + "\n")
}

// Hostname is the hostname command.
func Hostname(c *cli.Call) {
	answer := sys.HostName
	o := c.Options("[OPTION]", "Print the sandbox's name.")
	o.NoEffect("s,short", "without a domain; there is none")
	o.NoEffect("f,fqdn,long", "with the domain; there is none")
	cli.Assign(o, &answer, "", "d,domain", "only the domain")
	cli.Assign(o, &answer, "127.0.0.1", "i,ip-address", "its address")
	cli.Assign(o, &answer, "", "I,all-ip-addresses", "its network addresses; there are none")
	o.Unsupported("a,alias", "A,all-fqdns", "b,boot", "F,file", "y,yp,nis")
	if len(o.Parse()) > 0 {
		c.Fatalf("you must be root to change the host name")
	}
	c.Out.String(answer + "\n")
}

// Nproc is the nproc command.
func Nproc(c *cli.Call) {
	const processors = 2
	count, ignored := processors, 0
	if n, err := strconv.Atoi(sys.Getenv("OMP_NUM_THREADS")); err == nil && n > 0 {
		count = n
	}
	o := c.Options("[OPTION]...", "Print a number of processors. It is fixed, and says nothing of the real machine.")
	cli.Assign(o, &count, processors, "all", "ignore OMP_NUM_THREADS")
	o.Value("ignore", "N", "leave out N, but never the last", func(v string) { ignored = units.MustCount(c, v, "invalid number", 0) })
	o.ParseBetween(0, 0)
	c.Out.Printf("%d\n", max(count-ignored, 1))
}

// Which is the which command.
func Which(c *cli.Call) {
	all := false
	c.FailStatus = 2
	o := c.Options("[-a] NAME...", "Print where PATH has each command.")
	o.StopAtOperand = true
	o.Bool(&all, "a", "print every match, not only the first")
	names := o.Parse()
	if len(names) == 0 {
		c.Status = 1
	}
	for _, name := range names {
		found := false
		for dir := range strings.SplitSeq(sys.Getenv("PATH"), ":") {
			file, named := cmp.Or(dir, ".")+"/"+name, strings.Contains(name, "/")
			if named {
				file = name
			}
			if info, err := sys.Stat(file); err == nil && info.Mode.IsRegular() && info.Mode&filemode.Executable != 0 {
				c.Out.String(file + "\n")
				if found = true; named || !all {
					break
				}
			}
		}
		if !found {
			c.Status = 1
		}
	}
}
