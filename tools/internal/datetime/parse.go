package datetime

import (
	"math"
	"strings"
	"time"

	"github.com/leash/leash/tools/internal/cli"
)

// parser gathers the items of a date, which may come in any order.
type parser struct {
	tokens []token
	kinds  string  // the kind of each token left
	got    []token // what the last rule matched
	bad    bool

	year                             token
	month, day                       int
	hour, minute, second, nanosecond int
	zoneMinutes, weekday, nth        int
	shift                            [nanos + 1]int
	dates, times, zones, weekdays    int
	shifted                          bool
}

// Parse reads a date in the grammar of date -d. now gives what it leaves out, and the result's zone.
func Parse(c *cli.Call, text string, now time.Time) (time.Time, bool) {
	local := now.Location()
	if rest, ok := strings.CutPrefix(strings.TrimLeft(text, spaces), `TZ="`); ok {
		name, rest, closed := strings.Cut(rest, `"`)
		if !closed {
			return now, false
		}
		text, now = rest, now.In(Zone(c, name))
	}
	p := parser{tokens: tokenize(text)}
	for _, t := range p.tokens {
		p.kinds += string(rune(t.kind))
	}
	if p.kinds == "@n" || p.kinds == "@s" || p.kinds == "@f" {
		return time.Unix(int64(p.tokens[1].value), int64(p.tokens[1].nanos)).In(local), true
	}
	for p.kinds != "" {
		if !p.relative() && !p.date() && !p.clock() && !p.zone() && !p.dayOfWeek() && !p.number() {
			return now, false
		}
	}
	t, ok := p.resolve(now)
	return t.In(local), ok && !p.bad && max(p.dates, p.times, p.zones, p.weekdays) <= 1 && t.Year() < math.MaxInt32
}

// accept consumes the tokens if their kinds are those of one of the rules.
func (p *parser) accept(rules ...string) bool {
	for _, rule := range rules {
		if rest, ok := strings.CutPrefix(p.kinds, rule); ok {
			p.got, p.tokens, p.kinds = p.tokens[:len(rule)], p.tokens[len(rule):], rest
			return true
		}
	}
	return false
}

func (p *parser) relative() bool {
	count := token{value: 1}
	switch {
	case p.accept("y"):
		p.shift[days] += p.got[0].value
		p.shifted = true
		return true
	case p.accept("nu", "su", "ou", "fu"):
		count = p.got[0]
	case !p.accept("u"):
		return false
	}
	unit, sign := p.got[len(p.got)-1], 1
	if p.accept("a") {
		sign = p.got[0].value
	}
	p.bad = p.bad || (count.kind == decimal && (unit.unit != seconds || unit.value != 1)) || (unit.value > 1 && count.digits > 12)
	p.shift[unit.unit] += sign * count.value * unit.value
	p.shift[nanos] += sign * count.nanos
	p.shifted = true
	return true
}

func (p *parser) date() bool {
	set := func(year token, month, day int) {
		p.year, p.month, p.day = year, month, day
		p.year.value = max(year.value, -year.value)
	}
	switch {
	case p.accept("nss"):
		set(p.got[0], -p.got[1].value, -p.got[2].value)
		if p.accept("T") {
			p.bad = !p.clock() || p.bad
		}
	case p.accept("n/n/n"):
		set(p.got[4], p.got[0].value, p.got[2].value)
		if p.got[0].digits >= 4 {
			set(p.got[0], p.got[2].value, p.got[4].value)
		}
	case p.accept("n/n"):
		set(p.year, p.got[0].value, p.got[2].value)
	case !strings.HasPrefix(p.kinds, "nMn:") && p.accept("nMs", "nMn"):
		set(p.got[2], p.got[1].value, p.got[0].value)
	case p.accept("nM"):
		set(p.year, p.got[1].value, p.got[0].value)
	case p.accept("Mss"):
		set(p.got[2], p.got[0].value, -p.got[1].value)
	case p.accept("Mn,n"):
		set(p.got[3], p.got[0].value, p.got[1].value)
	case p.accept("Mn"):
		set(p.year, p.got[0].value, p.got[1].value)
	default:
		return false
	}
	p.dates++
	return true
}

func (p *parser) clock() bool {
	hourAlone := strings.HasPrefix(p.kinds, "np") || (strings.HasPrefix(p.kinds, "ns") && !strings.HasPrefix(p.kinds, "nsu"))
	matched := p.accept("n:n:n", "n:n:f", "n:n") || (hourAlone && p.accept("n"))
	if !matched {
		return false
	}
	var parts [5]token
	copy(parts[:], p.got)
	p.hour, p.minute, p.second, p.nanosecond = parts[0].value, parts[2].value, parts[4].value, parts[4].nanos
	p.times++
	if p.accept("p") {
		p.bad = p.bad || p.hour < 1 || p.hour > 12
		p.hour = p.hour%12 + p.got[0].value
	} else if p.accept("s:n", "s") {
		p.zoneMinutes = p.offset()
		p.zones++
	}
	return true
}

// offset returns the minutes of the +hh, +hhmm or +hh:mm just accepted.
func (p *parser) offset() int {
	first := p.got[0]
	minutes := first.value * 60
	switch {
	case len(p.got) == 3 && first.negative:
		minutes -= p.got[2].value
	case len(p.got) == 3:
		minutes += p.got[2].value
	case first.digits > 2:
		minutes = first.value/100*60 + first.value%100
	}
	p.bad = p.bad || max(minutes, -minutes) > 24*60
	return minutes
}

func (p *parser) zone() bool {
	if !p.accept("Z", "T") {
		return false
	}
	p.zoneMinutes = p.got[0].value
	p.zones++
	if p.accept("S") {
		p.zoneMinutes += 60
	} else if !strings.HasPrefix(p.kinds, "su") && p.accept("s:n", "s") {
		p.zoneMinutes += p.offset()
	}
	return true
}

func (p *parser) dayOfWeek() bool {
	switch {
	case p.accept("D,", "D"):
		p.weekday = p.got[0].value
	case p.accept("oD", "nD"):
		p.nth, p.weekday = p.got[0].value, p.got[1].value
	default:
		return false
	}
	p.weekdays++
	return true
}

// number takes a bare number as a year, YYYYMMDD, hh or hhmm.
func (p *parser) number() bool {
	if !p.accept("n") {
		return false
	}
	switch n := p.got[0]; {
	case p.dates > 0 && p.year.digits == 0 && !p.shifted && (p.times > 0 || n.digits > 2):
		p.year = n
	case n.digits > 4:
		p.dates++
		p.year, p.month, p.day = token{value: n.value / 10000, digits: n.digits - 4}, n.value/100%100, n.value%100
	case n.digits > 2:
		p.times++
		p.hour, p.minute = n.value/100, n.value%100
	default:
		p.times++
		p.hour = n.value
	}
	return true
}

func (p *parser) resolve(now time.Time) (time.Time, bool) {
	year, in := p.year.value, now.Location()
	switch {
	case p.year.digits == 0:
		year = now.Year()
	case p.year.digits == 2 && year < 69:
		year += 2000
	case p.year.digits == 2:
		year += 1900
	}
	if p.dates == 0 {
		p.month, p.day = int(now.Month()), now.Day()
	}
	if p.zones > 0 {
		in = time.FixedZone("", p.zoneMinutes*60)
	}
	fromNow := p.shifted && p.times+p.dates+p.weekdays == 0
	if fromNow {
		p.hour, p.minute, p.second = now.Clock()
		p.nanosecond = now.Nanosecond()
	}
	t, ok := validDate(year, p.month, p.day, p.hour, p.minute, p.second, in)
	if fromNow && p.zones == 0 {
		t = now.Truncate(time.Second)
	}
	if p.weekdays > 0 && p.dates == 0 {
		ahead := (p.weekday - int(t.Weekday()) + 7) % 7
		if p.nth > 0 && ahead > 0 {
			p.nth--
		}
		t = t.AddDate(0, 0, ahead+7*p.nth)
	}
	if p.shift[months] != 0 || p.shift[days] != 0 {
		t = t.AddDate(0, p.shift[months], p.shift[days])
	}
	return time.Unix(t.Unix()+int64(p.shift[seconds]), int64(p.nanosecond+p.shift[nanos])), ok
}
