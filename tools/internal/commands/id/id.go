// Package id is the id command.
package id

import (
	"fmt"
	"strconv"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the id command.
func Main(c *cli.Call) {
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
	case (user && group) || (groups && (user || group)):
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
