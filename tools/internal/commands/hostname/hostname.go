// Package hostname is the hostname command.
package hostname

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the hostname command.
func Main(c *cli.Call) {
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
