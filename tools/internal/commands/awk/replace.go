package awk

import (
	"strconv"
	"strings"
)

// everyMatch, as the match to replace, is gsub's.
const everyMatch = 0

// replace substitutes the nth match. With groups, the template is gensub's, and otherwise sub's.
func (p *pattern) replace(s, template string, nth int, groups bool) (result string, replaced int) {
	var out []byte
	plain := !strings.ContainsAny(template, `&\`)
	copied, count, previousEnd := 0, 0, -1
	for from := 0; from <= len(s); {
		start, end := p.find(s, from)
		if start < 0 {
			break
		}
		from = end
		if start == end {
			from += p.in.charSize(s[end:])
			if start == previousEnd {
				continue
			}
		}
		previousEnd = end
		count++
		if count < nth {
			continue
		}
		if out == nil {
			out = make([]byte, 0, len(s)+len(template))
		}
		switch out = append(out, s[copied:start]...); {
		case plain:
			out = append(out, template...)
		case groups:
			out = expandGroups(out, template, s, p.findGroups(s, start))
		default:
			out = expandMatch(out, template, s[start:end])
		}
		copied, replaced = end, replaced+1
		if nth != everyMatch {
			break
		}
	}
	if replaced == 0 {
		return s, 0
	}
	return stringOf(append(out, s[copied:]...)), replaced
}

// expandMatch follows gawk's rules, by which a backslash is special only in the runs named here.
func expandMatch(out []byte, template, match string) []byte {
	for i := 0; i < len(template); i++ {
		switch rest := template[i:]; {
		case rest[0] == '&':
			out = append(out, match...)
		case strings.HasPrefix(rest, `\\\&`), strings.HasPrefix(rest, `\\\\`):
			out = append(out, rest[2:4]...)
			i += 3
		case strings.HasPrefix(rest, `\\&`), strings.HasPrefix(rest, `\&`):
			out = append(out, rest[1])
			i++
		default:
			out = append(out, rest[0])
		}
	}
	return out
}

func expandGroups(out []byte, template, s string, m []int) []byte {
	for i := 0; i < len(template); i++ {
		group := -1
		if template[i] == '&' {
			group = 0
		} else if template[i] == '\\' && i+1 < len(template) {
			i++
			if template[i]-'0' < 10 {
				group = int(template[i] - '0')
			}
		}
		if group < 0 {
			out = append(out, template[i])
		} else if 2*group < len(m) && m[2*group] >= 0 {
			out = append(out, s[m[2*group]:m[2*group+1]]...)
		}
	}
	return out
}

// whichMatch reads gensub's third argument.
func (in *interp) whichMatch(how value) int {
	if how.s != "" && how.s[0]|0x20 == 'g' {
		return everyMatch
	}
	nth := toInt(how.number())
	if nth < 1 {
		in.warnf("gensub: third argument `%s' treated as 1", in.text(&how))
	}
	return max(nth, 1)
}

// match sets RSTART and RLENGTH, and fills groups unless it is nil.
func (in *interp) match(s string, p *pattern, groups *array) float64 {
	start, end := p.find(s, 0)
	in.rstart.value, in.rlength.value = number(0), number(-1)
	if groups != nil {
		groups.clear()
	}
	if start < 0 {
		return 0
	}
	in.rstart.n, in.rlength.n = float64(in.countChars(s[:start])+1), float64(in.countChars(s[start:end]))
	if groups != nil {
		m := p.findGroups(s, start)
		groups.reserve(len(m) / 2 * 3)
		for i := range len(m) / 2 {
			if from, to := m[2*i], m[2*i+1]; from >= 0 {
				prefix := strconv.Itoa(i) + in.subsep
				groups.add(intKey(i)).value = input(in.detach(s[from:to]))
				groups.set(prefix+"start", number(float64(in.countChars(s[:from])+1)))
				groups.set(prefix+"length", number(float64(in.countChars(s[from:to]))))
			}
		}
	}
	return in.rstart.n
}
