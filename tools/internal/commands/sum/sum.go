// Package sum is the sum command.
package sum

import (
	"github.com/leash/leash/tools/internal/checksum"
	"github.com/leash/leash/tools/internal/cli"
)

// Main is the sum command.
func Main(c *cli.Call) {
	s := checksum.Summer{Call: c, Algorithm: "BSD", End: '\n'}
	o := c.Options("[OPTION]... [FILE]...", "Print a 16-bit checksum and a count of blocks for each FILE.")
	cli.Assign(o, &s.Algorithm, "BSD", "r", "as BSD does (the default)")
	cli.Assign(o, &s.Algorithm, "SYSV", "s,sysv", "as System V does")
	s.PrintOldSums(o.Parse())
}
