// Package dates prints and reads dates in git's ways.
package dates

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/plural"
	"github.com/leash/leash/internal/strftime"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/sys"
)

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

// Clock knows the time and the local zone.
type Clock struct {
	call *cli.Call
	now  time.Time
}

// NewClock returns a clock that stands at the moment when it is first read.
func NewClock(c *cli.Call) *Clock { return &Clock{call: c} }

// Now returns the time in the local zone.
func (c *Clock) Now() time.Time {
	if c.now.IsZero() {
		c.now = time.Now()
		if fixed, err := strconv.ParseInt(sys.Getenv("GIT_TEST_DATE_NOW"), 10, 64); err == nil {
			c.now = time.Unix(fixed, 0)
		}
		c.now = c.now.In(datetime.Local(c.call))
	}
	return c.now
}

// ZoneOf returns a time's zone as a signature has it.
func ZoneOf(t time.Time) int {
	_, offset := t.Zone()
	return offset/hour*100 + offset%hour/minute
}

// Style is a value of --date. The zero Style is git's default.
type Style struct {
	Name   string
	Local  bool
	layout string // for strftime
}

// ParseStyle reads a value of --date.
func ParseStyle(text string) (s Style) {
	if strings.HasPrefix(text, "auto:") {
		return s // for a terminal
	}
	name, layout, hasLayout := strings.Cut(text, ":")
	s.Name, s.Local = strings.CutSuffix(name, "-local")
	s.Name, s.layout = strings.NewReplacer("8601", "", "2822", "").Replace(s.Name), layout
	switch s.Name {
	case "local":
		return Style{Name: "default", Local: true}
	case "default", "relative", "iso", "iso-strict", "rfc", "short", "raw", "unix", "human", "format":
		if hasLayout == (s.Name == "format") {
			return s
		}
	}
	fail.Fatalf("unknown date format %s", text)
	return s
}

var layouts = map[string]string{
	"iso":        "2006-01-02 15:04:05 -0700",
	"iso-strict": "2006-01-02T15:04:05-07:00",
	"rfc":        "Mon, 2 Jan 2006 15:04:05 -0700",
	"short":      time.DateOnly,
}

// Format prints the time of a signature.
func (c *Clock) Format(when gitobject.Signature, style Style) string {
	t := time.Unix(when.Time, 0).In(time.FixedZone("", when.Zone/100*hour+when.Zone%100*minute))
	if style.Local {
		t = t.In(c.Now().Location())
	}
	switch style.Name {
	case "", "default":
		if style.Local {
			return t.Format("Mon Jan 2 15:04:05 2006")
		}
		return t.Format("Mon Jan 2 15:04:05 2006 -0700")
	case "unix":
		return strconv.FormatInt(when.Time, 10)
	case "raw":
		return fmt.Sprintf("%d %+05d", when.Time, ZoneOf(t))
	case "relative":
		return relative(c.Now().Unix() - when.Time)
	case "human":
		return human(t, c.Now())
	case "format":
		return strftime.Format(style.layout, t)
	}
	return t.Format(layouts[style.Name])
}

func rounded(n, unit int64) int64 { return (n + unit/2) / unit }

func relative(seconds int64) string {
	const daysInYear, daysInMonth, daysInWeek, monthsInYear = 365, 30, 7, 12
	// From these amounts on, git uses the next larger unit.
	const manySeconds, manyMinutes, manyHours, manyWeeks, manyYears = 90, 90, 36, 10, 5
	minutes := rounded(seconds, minute)
	hours := rounded(minutes, hour/minute)
	days := rounded(hours, day/hour)
	months := rounded(days*monthsInYear*2, daysInYear*2)
	switch {
	case seconds < 0:
		return "in the future"
	case seconds < manySeconds:
		return plural.Of(seconds, "second") + " ago"
	case minutes < manyMinutes:
		return plural.Of(minutes, "minute") + " ago"
	case hours < manyHours:
		return plural.Of(hours, "hour") + " ago"
	case days < 2*daysInWeek:
		return plural.Of(days, "day") + " ago"
	case days < manyWeeks*daysInWeek:
		return plural.Of(rounded(days, daysInWeek), "week") + " ago"
	case days < daysInYear:
		return plural.Of(rounded(days, daysInMonth), "month") + " ago"
	case days >= manyYears*daysInYear:
		return plural.Of(rounded(days, daysInYear+1), "year") + " ago"
	case months%monthsInYear == 0:
		return plural.Of(months/monthsInYear, "year") + " ago"
	}
	return plural.Of(months/monthsInYear, "year") + ", " + plural.Of(months%monthsInYear, "month") + " ago"
}

// human leaves out what a reader can tell from the present.
func human(t, now time.Time) string {
	const recentDays = 5
	sameMonth := t.Year() == now.Year() && t.Month() == now.Month()
	switch {
	case t.Year() != now.Year():
		return t.Format("Jan 2 2006")
	case sameMonth && t.Day() == now.Day():
		return relative(now.Unix() - t.Unix())
	case !sameMonth || t.Day() > now.Day() || t.Day()+recentDays <= now.Day():
		return t.Format("Mon Jan 2 15:04")
	case ZoneOf(t) == ZoneOf(now):
		return t.Format("Mon 15:04")
	}
	return t.Format("Mon 15:04 -0700")
}
