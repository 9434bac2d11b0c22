// Package tabstops keeps track of columns and tab stops.
package tabstops

import (
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
)

// TabStops is a list of columns, and what comes after the last.
type TabStops struct {
	list     []int
	every    int
	relative bool // every counts from the last in the list
}

func (t *TabStops) add(c *cli.Call, list string) {
	for _, item := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		digits := strings.TrimLeft(item, "/+")
		switch n, err := strconv.ParseUint(digits, 10, 31); {
		case err != nil:
			c.Fatalf("tab size contains invalid character(s): %s", cli.QuoteValue(strings.TrimLeft(digits, "0123456789")))
		case digits != item:
			t.every, t.relative = int(n), item[0] == '+'
		case n == 0:
			c.Fatalf("tab size cannot be 0")
		case len(t.list) > 0 && int(n) <= t.list[len(t.list)-1]:
			c.Fatalf("tab sizes must be ascending")
		default:
			t.list = append(t.list, int(n))
		}
	}
}

// Parse declares the options that set the stops, and returns the operands.
func (t *TabStops) Parse(c *cli.Call, o *cli.Options, given func()) []string {
	o.Value("t,tabs", "LIST", "a stop every N columns, or at each of a list that may end in /N or +N", func(v string) { t.add(c, v); given() })
	o.Number = func(digits string) { t.add(c, digits) }
	names := o.Parse()
	if t.every == 0 && len(t.list) <= 1 {
		t.list, t.every = nil, append(t.list, 8)[0]
	}
	return names
}

// After returns the first stop after a column, or 0 if there is none.
func (t *TabStops) After(column int) int {
	origin := 0
	for _, stop := range t.list {
		if stop > column {
			return stop
		} else if t.relative {
			origin = stop
		}
	}
	if t.every == 0 {
		return 0
	}
	return column + t.every - (column-origin)%t.every
}

func IsBlank(b byte) bool { return b == ' ' || b == '\t' }

func Advance(column int, b byte) int {
	if b == '\b' {
		return max(column-1, 0)
	}
	return column + 1
}
