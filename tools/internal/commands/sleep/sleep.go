// Package sleep is the sleep command.
package sleep

import (
	"time"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// Main is the sleep command.
func Main(c *cli.Call) {
	var total time.Duration
	for _, arg := range c.Options("NUMBER[smhd]...", "Wait for the sum of the intervals, which may be fractions.").ParseBetween(1, cli.AnyNumber) {
		total = min(total+units.Interval(c, arg), units.Century)
	}
	sys.Sleep(total)
}
