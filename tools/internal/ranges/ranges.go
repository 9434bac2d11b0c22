// Package ranges reads lists such as 1,3-5,8- of fields or positions.
package ranges

import (
	"errors"
	"math"
	"sort"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
)

// Range is the items from First to Last, counted from 1.
type Range struct{ First, Last int }

// End is the Last of a range that has no end.
const End = math.MaxInt - 1

// Parse returns the ranges in order, with those that overlap joined, or ends the command.
func Parse(c *cli.Call, list string, fields bool) []Range {
	wording := [...]string{"byte/character positions", "byte or character range", "byte/character position", "byte/character offset"}
	if fields {
		wording = [...]string{"fields", "field range", "field value", "field number"}
	}
	number := func(text string, absent int) int {
		n, err := strconv.ParseUint(text, 10, 62)
		switch {
		case text == "" && absent > 0:
			return absent
		case errors.Is(err, strconv.ErrRange):
			c.Usagef("%s %s is too large", wording[3], cli.QuoteValue(text))
		case err != nil && text != "":
			c.Usagef("invalid %s %s", wording[2], cli.QuoteValue(strings.TrimLeft(text, "0123456789")))
		case n == 0:
			c.Usagef("%s are numbered from 1", wording[0])
		}
		return int(n)
	}
	var all []Range
	for item := range strings.SplitSeq(strings.ReplaceAll(strings.ReplaceAll(list, " ", ","), "\t", ","), ",") {
		first, last, dash := strings.Cut(item, "-")
		switch {
		case !dash:
			all = append(all, Range{number(item, 0), number(item, 0)})
		case item == "-":
			c.Usagef("invalid range with no endpoint: -")
		case strings.Contains(last, "-"):
			c.Usagef("invalid %s", wording[1])
		case number(first, 1) > number(last, End):
			c.Usagef("invalid decreasing range")
		default:
			all = append(all, Range{number(first, 1), number(last, End)})
		}
	}
	sort.SliceStable(all, func(i, j int) bool { return all[i].First < all[j].First })
	joined := all[:1]
	for _, r := range all[1:] {
		if last := &joined[len(joined)-1]; r.First <= last.Last {
			last.Last = max(last.Last, r.Last)
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

// Complement returns the ranges between those that [Parse] returned.
func Complement(list []Range) []Range {
	var gaps []Range
	next := 1
	for _, r := range append(list, Range{End + 1, End}) {
		if r.First > next {
			gaps = append(gaps, Range{next, r.First - 1})
		}
		next = r.Last + 1
	}
	return gaps
}
