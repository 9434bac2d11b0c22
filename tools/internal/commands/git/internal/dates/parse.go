package dates

import (
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/datetime"
)

// Exact reads a date that has a time of day, as GIT_AUTHOR_DATE must.
func (c *Clock) Exact(text string) (time.Time, bool) {
	const fewestDigits = 9 // a smaller number is a day, such as 20240131
	text = strings.TrimSpace(text)
	number, zone, _ := strings.Cut(text, " ")
	digits, marked := strings.CutPrefix(number, "@")
	if seconds, err := strconv.ParseInt(digits, 10, 64); err == nil && (marked || len(digits) >= fewestDigits) {
		return time.Unix(seconds, 0).In(c.zoneIn(zone)), true
	}
	if !strings.Contains(text, ":") {
		return time.Time{}, false
	}
	// git's own style has the zone after the year, where date's grammar wants none.
	if t, err := time.Parse("Mon Jan 2 15:04:05 2006 -0700", text); err == nil {
		return t, true
	}
	t, ok := datetime.Parse(c.call, text, c.Now())
	return t.In(c.zoneIn(text)), ok
}

// zoneIn returns the zone that a text ends with, or else the local one.
func (c *Clock) zoneIn(text string) *time.Location {
	if strings.HasSuffix(text, "Z") || strings.HasSuffix(text, "UTC") || strings.HasSuffix(text, "GMT") {
		return time.UTC
	}
	if sign := strings.LastIndexAny(text, "+-"); sign == 0 || (sign > 0 && strings.Contains(text[:sign], ":")) {
		for _, layout := range [...]string{"-0700", "-07:00", "-07"} {
			if t, err := time.Parse(layout, text[sign:]); err == nil {
				return t.Location()
			}
		}
	}
	return c.Now().Location()
}

var numberWords = strings.Fields("zero one two three four five six seven eight nine ten")

// Approximate reads any date, "2.weeks.ago" too. One without a time of day takes the present one.
func (c *Clock) Approximate(text string) time.Time {
	if t, ok := c.Exact(text); ok {
		return t
	}
	if t, ok := c.ago(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" ._,", r) })); ok {
		return t
	}
	now := c.Now()
	for _, layout := range [...]string{"2006", "2006-01", "2006.01.02", "Jan 2006", "January 2006"} {
		t, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		month, dayOfMonth := t.Month(), t.Day()
		if layout == "2006" {
			month = now.Month()
		}
		if layout != "2006.01.02" {
			dayOfMonth = now.Day()
		}
		return time.Date(t.Year(), month, dayOfMonth, now.Hour(), now.Minute(), now.Second(), 0, now.Location())
	}
	t, ok := datetime.Parse(c.call, text, now)
	if !ok {
		fail.Fatalf("invalid date format: %s", text)
	}
	return time.Date(t.Year(), t.Month(), t.Day(), now.Hour(), now.Minute(), now.Second(), 0, now.Location())
}

var unitSeconds = map[string]int{"second": 1, "minute": minute, "hour": hour, "day": day, "week": 7 * day}

// ago reads words that count back from the present.
func (c *Clock) ago(words []string) (time.Time, bool) {
	const noon = 12
	t, n := c.Now(), 0
	for i := 0; i < len(words); i++ {
		word := strings.TrimLeft(words[i], "0123456789")
		if digits := words[i][:len(words[i])-len(word)]; digits != "" {
			n, _ = strconv.Atoi(digits) // one too large counts as the largest
		}
		unit := strings.TrimSuffix(word, "s")
		switch {
		case word == "" || word == "ago" || word == "now" || word == "today":
		case word == "last":
			n = 1
		case word == "yesterday":
			t = t.AddDate(0, 0, -1)
		case word == "midnight":
			t = time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location())
		case word == "noon":
			if t.Hour() < noon {
				t = t.AddDate(0, 0, -1)
			}
			t = time.Date(t.Year(), t.Month(), t.Day(), noon, 0, 0, 0, t.Location())
		case unit == "month":
			t, n = t.AddDate(0, -n, 0), 0
		case unit == "year":
			t, n = t.AddDate(-n, 0, 0), 0
		case unitSeconds[unit] != 0:
			t, n = time.Unix(t.Unix()-int64(n*unitSeconds[unit]), 0).In(t.Location()), 0
		default:
			n = numberOf(word)
			if n < 0 {
				return t, false
			}
		}
	}
	return t, n == 0
}

func numberOf(word string) int {
	for n, known := range numberWords {
		if known == word {
			return n
		}
	}
	return -1
}
