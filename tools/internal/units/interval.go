package units

import (
	"math"
	"strings"
	"time"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/cli"
)

// Century bounds an interval.
const Century = 100 * 365 * 24 * time.Hour

// Interval reads a number of seconds, minutes, hours or days, or ends the command.
func Interval(c *cli.Call, text string) time.Duration {
	number, suffix := cformat.FloatPrefix(text)
	n, unit := cformat.Float64(number), strings.Index("smhd", suffix)
	if number == "" || n < 0 || math.IsNaN(n) || unit < 0 || len(suffix) > 1 {
		c.Usagef("invalid time interval %s", cli.QuoteValue(text))
	}
	length := [...]time.Duration{time.Second, time.Minute, time.Hour, 24 * time.Hour}[unit]
	return time.Duration(min(math.Ceil(n*length.Seconds()*float64(time.Second)), float64(Century)))
}
