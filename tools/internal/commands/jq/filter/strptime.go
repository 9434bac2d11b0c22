package filter

import (
	"strconv"
	"strings"
	"time"
)

// timeParser is C's strptime in the C locale. As in jq, a zone is read but not applied.
type timeParser struct {
	rest string
	time brokenTime
	seen [len(brokenTime{})]bool

	century            int
	week, firstWeekday int // week is -1 unless %U or %W gave it
	twelveHour, isPM   bool
}

func isSpace(c byte) bool { return c == ' ' || (c >= '\t' && c <= '\r') }

func (p *timeParser) skipWhile(skip func(byte) bool) (skipped string) {
	i := 0
	for i < len(p.rest) && skip(p.rest[i]) {
		i++
	}
	skipped, p.rest = p.rest[:i], p.rest[i:]
	return skipped
}

func (p *timeParser) literal(text string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, text)
	return found
}

func (p *timeParser) parse(layout string) bool {
	for layout != "" {
		c := layout[:1]
		switch layout = layout[1:]; {
		case isSpace(c[0]):
			p.skipWhile(isSpace)
		case c != "%":
			if !p.literal(c) {
				return false
			}
		default:
			layout = strings.TrimLeft(layout, "_-^#0123456789EO")
			if layout == "" || !p.conversion(layout[0]) {
				return false
			}
			layout = layout[1:]
		}
	}
	return true
}

var timeShorthands = map[byte]string{
	'c': "%a %b %e %H:%M:%S %Y", 'D': "%m/%d/%y", 'x': "%m/%d/%y", 'F': "%Y-%m-%d",
	'r': "%I:%M:%S %p", 'R': "%H:%M", 'T': "%H:%M:%S", 'X': "%H:%M:%S", 'n': " ", 't': " ",
}

// numericFields gives each conversion's field, its range, and what to add to the number.
var numericFields = map[byte]struct{ field, least, most, offset int }{
	'Y': {year, 0, 9999, 0}, 'y': {year, 0, 99, 1900}, 'm': {month, 1, 12, -1}, 'd': {day, 1, 31, 0}, 'e': {day, 1, 31, 0},
	'H': {hour, 0, 23, 0}, 'k': {hour, 0, 23, 0}, 'I': {hour, 1, 12, 0}, 'l': {hour, 1, 12, 0},
	'M': {minute, 0, 59, 0}, 'S': {second, 0, 61, 0}, 'j': {yearDay, 1, 366, -1}, 'w': {weekday, 0, 6, 0}, 'u': {weekday, 1, 7, 0},
}

func (p *timeParser) conversion(letter byte) (ok bool) {
	if layout, ok := timeShorthands[letter]; ok {
		return p.parse(layout)
	}
	switch letter {
	case '%':
		return p.literal("%")
	case 'a', 'A':
		return p.name(weekday, 7, func(i int) string { return time.Weekday(i).String() })
	case 'b', 'B', 'h':
		return p.name(month, 12, func(i int) string { return time.Month(i + 1).String() })
	case 'p':
		p.isPM = p.word("PM")
		return p.isPM || p.word("AM")
	case 'C':
		p.century, ok = p.number(0, 99)
		return ok
	case 'U', 'W':
		p.firstWeekday = strings.IndexByte("UW", letter)
		p.week, ok = p.number(0, 53)
		return ok
	case 'G':
		_, ok = p.number(0, 9999)
		return ok
	case 'g', 'V':
		_, ok = p.number(0, 99)
		return ok
	case 's':
		seconds, err := strconv.ParseInt(p.skipWhile(isDigit), 10, 56)
		p.time = brokenDown(time.Unix(seconds, 0).UTC())
		return err == nil
	case 'z':
		return p.zoneOffset()
	case 'Z':
		p.skipWhile(isSpace)
		p.skipWhile(func(c byte) bool { return !isSpace(c) })
		return true
	}
	return p.numericField(letter)
}

func (p *timeParser) numericField(letter byte) bool {
	f, known := numericFields[letter]
	n, ok := p.number(f.least, f.most)
	switch {
	case !known:
		return false
	case letter == 'y' && n < 69:
		n += 100
	case f.field == weekday:
		n %= 7
	case f.field == hour:
		p.twelveHour = f.most == 12
	}
	p.time[f.field], p.seen[f.field] = n+f.offset, true
	return ok
}

func isDigit(c byte) bool { return c-'0' < 10 }

// number takes digits for as long as they might be in range.
func (p *timeParser) number(least, most int) (n int, ok bool) {
	p.skipWhile(isSpace)
	for room := most; room > 0 && n*10 <= most && p.rest != "" && isDigit(p.rest[0]); room /= 10 {
		n, p.rest, ok = n*10+int(p.rest[0]-'0'), p.rest[1:], true
	}
	return n, ok && n >= least && n <= most
}

func (p *timeParser) word(word string) bool {
	return len(p.rest) >= len(word) && strings.EqualFold(p.rest[:len(word)], word) && p.literal(p.rest[:len(word)])
}

func (p *timeParser) name(field, count int, nameOf func(int) string) bool {
	for i := range count {
		if name := nameOf(i); p.word(name) || p.word(name[:3]) {
			p.time[field], p.seen[field] = i, true
			return true
		}
	}
	return false
}

func (p *timeParser) zoneOffset() bool {
	p.skipWhile(isSpace)
	if p.literal("Z") {
		return true
	}
	if !p.literal("+") && !p.literal("-") {
		return false
	}
	digits := p.skipWhile(isDigit)
	if len(digits) == 2 && p.literal(":") {
		digits += p.skipWhile(isDigit)
	}
	return len(digits) == 2 || (len(digits) == 4 && digits[2] < '6')
}

// finish works out the fields that follow from the others.
func (p *timeParser) finish() brokenTime {
	t := p.time
	if p.twelveHour {
		t[hour] %= 12
		if p.isPM {
			t[hour] += 12
		}
	}
	if p.century >= 0 {
		t[year] = p.century*100 + t[year]%100
	}
	if !p.seen[year] && !p.seen[month] && !p.seen[day] && p.century < 0 {
		return t
	}
	if p.week >= 0 && p.seen[weekday] && !p.seen[yearDay] {
		newYear := int(brokenTime{year: t[year], day: 1}.in(time.UTC).Weekday())
		t[yearDay] = (7+p.firstWeekday-newYear)%7 + (p.week-1)*7 + (7+t[weekday]-p.firstWeekday)%7
		p.seen[yearDay] = true
	}
	if p.seen[yearDay] && !p.seen[day] {
		date := brokenDown(brokenTime{year: t[year], day: t[yearDay] + 1}.in(time.UTC))
		t[month], t[day] = date[month], date[day]
	}
	date := brokenTime{year: t[year], month: t[month], day: t[day]}.in(time.UTC)
	if !p.seen[weekday] {
		t[weekday] = int(date.Weekday())
	}
	if !p.seen[yearDay] {
		t[yearDay] = brokenTime{year: t[year], month: t[month], day: 1}.in(time.UTC).YearDay() + t[day] - 2
	}
	return t
}
