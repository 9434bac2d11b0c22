package filter

import (
	"math"
	"time"

	"github.com/leash/leash/internal/strftime"
	"github.com/leash/leash/tools/internal/commands/jq/value"
)

func timeBuiltins() map[string]builtin {
	greenwich := func(*machine) *time.Location { return time.FixedZone("GMT", 0) }
	local := func(m *machine) *time.Location { return m.Zone() }
	return map[string]builtin{
		"now/0":           ofInput(func(value.Value) (value.Value, error) { return value.Number(time.Now().UnixMicro()) / 1e6, nil }),
		"mktime/0":        ofInput(makeTime),
		"gmtime/0":        breakDown("gmtime", greenwich),
		"localtime/0":     breakDown("localtime", local),
		"strftime/1":      formatTime("strftime", greenwich),
		"strflocaltime/1": formatTime("strflocaltime", local),
		"strptime/1":      ofArgument(parseTime),
	}
}

// brokenTime is C's struct tm, in the order of jq's arrays.
type brokenTime [8]int

const (
	year  = iota
	month // from 0
	day
	hour
	minute
	second
	weekday
	yearDay // from 0
)

func brokenDown(t time.Time) brokenTime {
	return brokenTime{t.Year(), int(t.Month()) - 1, t.Day(), t.Hour(), t.Minute(), t.Second(), int(t.Weekday()), t.YearDay() - 1}
}

func (b brokenTime) in(zone *time.Location) time.Time {
	return time.Date(b[year], time.Month(b[month]+1), b[day], b[hour], b[minute], b[second], 0, zone)
}

func (b brokenTime) array() *value.Array {
	items := make([]value.Value, len(b))
	for i, n := range b {
		items[i] = value.Number(n)
	}
	return value.NewArray(items...)
}

func readBrokenTime(v value.Value) (b brokenTime, ok bool) {
	fields, ok := v.(*value.Array)
	b[year] = 1900
	for i := 0; ok && i < min(len(b), len(fields.Items)); i++ {
		f, isNumber := value.Float(fields.Items[i])
		b[i], ok = value.Int(f), isNumber && f == f
	}
	return b, ok
}

func fromEpoch(seconds float64) (time.Time, error) {
	const lastYearInRange = 6.7e16
	if math.Abs(seconds) < lastYearInRange {
		return time.Unix(int64(seconds), 0), nil
	}
	return time.Time{}, value.Errorf("error converting number of seconds since epoch to datetime")
}

func makeTime(in value.Value) (value.Value, error) {
	if in.Kind() != value.ArrayKind {
		return nil, value.Errorf("mktime requires array inputs")
	}
	b, ok := readBrokenTime(in)
	if !ok {
		return nil, value.Errorf("mktime requires parsed datetime inputs")
	}
	return value.Number(b.in(time.UTC).Unix()), nil
}

func breakDown(name string, zone func(*machine) *time.Location) builtin {
	return ofMachine(func(m *machine, in value.Value) (value.Value, error) {
		seconds, ok := value.Float(in)
		if !ok {
			return nil, value.Errorf("%s() requires numeric inputs", name)
		}
		t, err := fromEpoch(seconds)
		b := brokenDown(t.In(zone(m)))
		fields := b.array()
		fields.Items[second] = value.Number(float64(b[second]) + (seconds - math.Floor(seconds)))
		return fields, err
	})
}

func formatTime(name string, zone func(*machine) *time.Location) builtin {
	return func(m *machine, args []*code) *code {
		return binary(identity(), args[0], func(in, layout value.Value) (v value.Value, err error) {
			b, ok := readBrokenTime(in)
			t := b.in(zone(m))
			if seconds, isNumber := value.Float(in); isNumber {
				t, err = fromEpoch(seconds)
			} else if !ok {
				return nil, value.Errorf("%s/1 requires parsed datetime inputs", name)
			}
			if layout.Kind() != value.StringKind {
				return nil, value.Errorf("%s/1 requires a string format", name)
			}
			return value.Text(strftime.Format(value.ToString(layout), t.In(zone(m)))), err
		})
	}
}

func parseTime(in, format value.Value) (value.Value, error) {
	text, layout, ok := twoStrings(in, format)
	if !ok {
		return nil, value.Errorf("strptime/1 requires string inputs and arguments")
	}
	// jq shows these impossible days when the text names no date.
	p := timeParser{rest: text, time: brokenTime{year: 1900, weekday: 8, yearDay: 367}, century: -1, week: -1}
	if !p.parse(layout) || (p.rest != "" && !isSpace(p.rest[0])) {
		return nil, value.Errorf(`date "%s" does not match format "%s"`, text, layout)
	}
	fields := p.finish().array()
	if p.rest != "" {
		fields.Items = append(fields.Items, value.String(p.rest))
	}
	return fields, nil
}
