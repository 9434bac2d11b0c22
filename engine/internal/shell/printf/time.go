package printf

import (
	"encoding/binary"
	"strings"
	"time"
	_ "time/tzdata" // the same zones on every host

	"github.com/itchyny/timefmt-go"
)

// maxTimeBytes is the size of bash's buffer for %(...)T; a longer result is empty.
const maxTimeBytes = 128

// time handles %(layout)T, where rest starts at the parenthesis.
func (f *formatter) time(s spec, format, rest string) string {
	layout, after, ok := strings.Cut(rest[1:], ")T")
	if !ok {
		f.env.Complain("warning: `" + rest + "': invalid time format specification")
		f.out = append(f.out, '%')
		return format[1:]
	}
	when := time.Now()
	if len(f.args) > 0 {
		if seconds := f.signed(); seconds == -2 {
			when = f.env.Started()
		} else if seconds != -1 {
			when = time.Unix(seconds, 0)
		}
	}
	f.text(s, Time(when, f.env.Zone(), layout))
	return after
}

// Time formats when by a layout of strftime, in the zone that TZ would name.
func Time(when time.Time, zone, layout string) string {
	if layout == "" {
		layout = "%X"
	}
	if len(layout) > 4*maxTimeBytes {
		return ""
	}
	if text := timefmt.Format(when.In(location(zone)), layout); len(text) < maxTimeBytes {
		return text
	}
	return ""
}

func location(zone string) *time.Location {
	zone = strings.TrimPrefix(zone, ":")
	// Local and localtime would tell the host's zone.
	if zone == "" || len(zone) > maxTimeBytes || strings.Contains(strings.ToLower(zone), "local") {
		return time.UTC
	}
	if loc, err := time.LoadLocation(zone); err == nil {
		return loc
	}
	if loc, err := time.LoadLocationFromTZData(zone, ruleOnlyZone(zone)); err == nil {
		return loc
	}
	return time.UTC
}

// ruleOnlyZone makes a zone file with no transitions and a POSIX rule such as
// EST5EDT, which package time reads only in that form.
func ruleOnlyZone(rule string) (file []byte) {
	for range 2 {
		file = append(append(file, "TZif2"...), make([]byte, 15+4*4)...)
		file = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(file, 1), 4)
		file = append(file, "\x00\x00\x00\x00\x00\x00UTC\x00"...)
	}
	return append(file, "\n"+rule+"\n"...)
}
