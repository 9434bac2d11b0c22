package curl

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/httpwire"
)

const maxGlobbed = 100_000

// globbed is one of the URLs that a pattern stands for.
type globbed struct {
	url string
	// chosen holds what each {} or [] became, for #1 and so on in the output's name.
	chosen []string
}

func badGlob(cause string) error {
	return httpwire.Failf(httpwire.BadRequest, "%s in URL; use -g to take {} and [] as they are", cause)
}

// expand lists the URLs of a pattern with {a,b}, [1-9] or [a-z:2].
func expand(pattern string) ([]globbed, error) {
	urls := []globbed{{}}
	for pattern != "" {
		choices, isGlob, rest, err := nextChoices(pattern)
		if err != nil {
			return nil, err
		}
		if len(urls)*len(choices) > maxGlobbed {
			return nil, badGlob("too many combinations")
		}
		var longer []globbed
		for _, start := range urls {
			for _, choice := range choices {
				next := globbed{start.url + choice, start.chosen}
				if isGlob {
					next.chosen = append(slices.Clip(start.chosen), choice)
				}
				longer = append(longer, next)
			}
		}
		urls, pattern = longer, rest
	}
	return urls, nil
}

// nextChoices reads the first part of a URL pattern: plain text, a {list} or a [range].
func nextChoices(pattern string) (choices []string, isGlob bool, rest string, err error) {
	switch special := strings.IndexAny(pattern, `{}[]\`); {
	case special < 0:
		return []string{pattern}, false, "", nil
	case special > 0:
		return []string{pattern[:special]}, false, pattern[special:], nil
	}
	switch pattern[0] {
	case '\\':
		if len(pattern) > 1 && strings.Contains("{}[]", pattern[1:2]) {
			pattern = pattern[1:]
		}
		return []string{pattern[:1]}, false, pattern[1:], nil
	case '{':
		list, rest, closed := strings.Cut(pattern[1:], "}")
		if !closed || list == "" || strings.ContainsAny(list, "{[]") {
			return nil, false, "", badGlob("unmatched, empty or nested brace")
		}
		return strings.Split(list, ","), true, rest, nil
	case '[':
		inside, rest, closed := strings.Cut(pattern[1:], "]")
		if _, err := netip.ParseAddr(inside); closed && (inside == "" || err == nil) {
			return []string{"[" + inside + "]"}, false, rest, nil
		}
		choices = rangeOf(inside)
		if !closed || choices == nil {
			return nil, false, "", badGlob("bad range")
		}
		return choices, true, rest, nil
	}
	return nil, false, "", badGlob("unmatched close brace/bracket")
}

// rangeOf lists a range such as 01-10:2 or a-z, or returns nil.
func rangeOf(text string) (choices []string) {
	bounds, stepText, hasStep := strings.Cut(text, ":")
	from, to, _ := strings.Cut(bounds, "-")
	step, badStep := strconv.Atoi(stepText)
	if !hasStep {
		step, badStep = 1, nil
	}
	first, badFirst := strconv.Atoi(from)
	last, badLast := strconv.Atoi(to)
	format := "%0" + strconv.Itoa(len(from)) + "d"
	if badFirst != nil && badLast != nil && len(from) == 1 && len(to) == 1 {
		first, last, format = int(from[0]), int(to[0]), "%c"
	} else if badFirst != nil || badLast != nil {
		return nil
	}
	if badStep != nil || step < 1 || last < first || (last-first)/step >= maxGlobbed {
		return nil
	}
	for i := range (last-first)/step + 1 {
		choices = append(choices, fmt.Sprintf(format, first+i*step))
	}
	return choices
}

// fill puts the choices in place of #1, #2 and so on.
func (g globbed) fill(name string) string {
	var pairs []string
	for i, choice := range slices.Backward(g.chosen) {
		pairs = append(pairs, "#"+strconv.Itoa(i+1), choice)
	}
	return strings.NewReplacer(pairs...).Replace(name)
}
