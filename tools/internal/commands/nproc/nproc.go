// Package nproc is the nproc command.
package nproc

import (
	"strconv"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// Main is the nproc command.
func Main(c *cli.Call) {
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
