package awk

import (
	"fmt"
	"time"

	"github.com/leash/leash/internal/strftime"
	"github.com/leash/leash/tools/internal/commands/awk/internal/syntax"
	"github.com/leash/leash/tools/internal/datetime"
)

func (c *compiler) timeFunction(e *syntax.Expr) code {
	in, now := c.in, func() float64 { return float64(time.Now().Unix()) }
	switch e.Text {
	case "systime":
		return code{num: now}
	case "mktime":
		date, utc := c.str(e.Args[0]), c.test(argumentOr(e, 1, constant(0)))
		return code{num: func() float64 { return mktime(date(), in.zone(utc())) }}
	}
	layout := func() string { return in.procinfo.at(textKey("strftime")).s }
	if len(e.Args) > 0 {
		layout = c.str(e.Args[0])
	}
	if len(e.Args) > 1 {
		now = c.num(e.Args[1])
	}
	utc := c.test(argumentOr(e, 2, constant(0)))
	return code{str: func() string {
		return strftime.Format(layout(), time.Unix(int64(toInt(now())), 0).In(in.zone(utc())))
	}}
}

// zone returns the one that ENVIRON["TZ"] names.
func (in *interp) zone(utc bool) *time.Location {
	if utc {
		return time.FixedZone("GMT", 0)
	}
	name := ""
	if e := in.environ.find(textKey("TZ")); e != nil {
		name = e.s
	}
	if in.zones[name] == nil {
		in.zones[name] = datetime.Zone(in.call, name)
	}
	return in.zones[name]
}

func mktime(date string, zone *time.Location) float64 {
	var year, month, day, hour, minute, second int
	if _, err := fmt.Sscanf(date, "%d %d %d %d %d %d", &year, &month, &day, &hour, &minute, &second); err != nil {
		return -1
	}
	return float64(time.Date(year, time.Month(month), day, hour, minute, second, 0, zone).Unix())
}
