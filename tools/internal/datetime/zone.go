// Package datetime reads and prints dates as GNU's date does.
package datetime

import (
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/internal/strftime"
	"github.com/leash/leash/internal/zone"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// loadZone is nil in a module without zone data. There a command that meets a
// zone's name starts afresh in the module "extra", so it must look up its zones
// before it does anything else.
var loadZone func(name string) *time.Location

// Local returns the zone that TZ names.
func Local(c *cli.Call) *time.Location { return Zone(c, sys.Getenv("TZ")) }

// Zone returns the zone that a value of TZ names.
func Zone(c *cli.Call, name string) *time.Location {
	if zone.IsUTC(name) {
		return time.UTC
	}
	if loadZone == nil {
		c.Delegate("extra")
	}
	return loadZone(name)
}

// UseZoneData is called by a module that links time/tzdata.
func UseZoneData() { loadZone = namedZone }

func namedZone(name string) *time.Location { return zone.Named(name, time.LoadLocation) }

// ParseStamp reads [[CC]YY]MMDDhhmm[.ss], the form of touch -t.
func ParseStamp(text string, now time.Time) (time.Time, bool) {
	digits, seconds, dotted := strings.Cut(text, ".")
	if !dotted {
		seconds = "00"
	}
	switch {
	case len(digits) == 8:
		digits = strconv.Itoa(now.Year()) + digits
	case len(digits) == 10 && digits < "69":
		digits = "20" + digits
	case len(digits) == 10:
		digits = "19" + digits
	}
	if len(digits) != 12 || len(seconds) != 2 || strings.Trim(digits+seconds, "0123456789") != "" {
		return now, false
	}
	number := func(s string) int { n, _ := strconv.Atoi(s); return n }
	t, ok := validDate(number(digits[:4]), number(digits[4:6]), number(digits[6:8]), number(digits[8:10]), number(digits[10:]), 0, now.Location())
	return t.Add(time.Duration(number(seconds)) * time.Second), ok && number(seconds) <= 60
}

// validDate is time.Date that refuses to normalise.
func validDate(year, month, day, hour, minute, second int, in *time.Location) (time.Time, bool) {
	t := time.Date(year, time.Month(month), day, hour, minute, second, 0, in)
	y, m, d := t.Date()
	h, mi, s := t.Clock()
	return t, y == year && int(m) == month && d == day && h == hour && mi == minute && s == second
}

// Listing prints a time as ls -l does by default.
func Listing(t time.Time) string {
	if IsRecent(t, time.Now()) {
		return strftime.Format("%b %e %R", t)
	}
	return strftime.Format("%b %e  %Y", t)
}

// IsRecent reports whether a listing shows a time's hour rather than its year.
func IsRecent(t, now time.Time) bool {
	const halfYear = 31556952 / 2 * time.Second
	return !t.After(now) && now.Sub(t) < halfYear
}
