package sort

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
)

// key is a part of the line and a way to order it. Fields and startChar count from 0.
type key struct {
	startField, startChar int
	endField, endChar     int // -1 is the end of the line, and 0 that of the field
	skipStart, skipEnd    bool
	letters               string

	kind         byte // one of ghMnRV, or 0 for text
	only         byte // d or i, or 0 for every character
	fold, invert bool
}

func parseKey(c *cli.Call, spec string) key {
	k, rest := key{endField: -1}, spec
	bad := func(why string) { c.Fatalf("%s: invalid field specification %s", why, cli.QuoteValue(spec)) }
	number := func(where string) int {
		after := strings.TrimLeft(strings.TrimPrefix(rest, "+"), "0123456789")
		if after == rest {
			c.Fatalf("invalid number %s: invalid count at start of %s", where, cli.QuoteValue(rest))
		}
		n, _ := strconv.ParseInt(rest[:len(rest)-len(after)], 10, 32) // too large is the largest
		rest = after
		return int(n)
	}
	position := func(where string, char int) (int, int, bool) {
		field := number(where)
		if field == 0 {
			bad("field number is zero")
		}
		if strings.HasPrefix(rest, ".") {
			rest = rest[1:]
			char = number("after '.'")
		}
		after := strings.TrimLeft(rest, "bdfghiMnRrV")
		letters := rest[:len(rest)-len(after)]
		k.letters, rest = k.letters+letters, after
		return field - 1, char, strings.Contains(letters, "b")
	}
	k.startField, k.startChar, k.skipStart = position("at field start", 1)
	if k.startChar == 0 {
		bad("character offset is zero")
	}
	k.startChar--
	if strings.HasPrefix(rest, ",") {
		rest = rest[1:]
		k.endField, k.endChar, k.skipEnd = position("after ','", 0)
	}
	if rest != "" {
		bad("stray character in field spec")
	}
	return k
}

// modernKeys rewrites each old key +F[.C] [-F[.C]], which counts from 0, as -k.
func modernKeys(args []string) (modern []string) {
	position := func(i int, sign byte) (field, char int, letters string, ok bool) {
		if i == len(args) || len(args[i]) < 2 || args[i][0] != sign || slices.Contains(args[:i], "--") {
			return 0, 0, "", false
		}
		number := strings.TrimRight(args[i][1:], "bdfghiMnRrV")
		before, after, _ := strings.Cut(number, ".")
		field, errField := strconv.Atoi(before)
		char, errChar := strconv.Atoi(cmp.Or(after, "0"))
		return field, char, args[i][1+len(number):], errField == nil && errChar == nil
	}
	for i := 0; i < len(args); i++ {
		field, char, letters, ok := position(i, '+')
		if !ok || (i > 0 && len(args[i-1]) == 2 && strings.Contains("-k-o-t-S-T", args[i-1])) {
			modern = append(modern, args[i])
			continue
		}
		spec := fmt.Sprintf("-k%d.%d%s", field+1, char+1, letters)
		field, char, letters, ok = position(i+1, '-')
		if ok {
			spec += fmt.Sprintf(",%d.%d%s", max(field+min(char, 1), 1), char, letters)
			i++
		}
		modern = append(modern, spec)
	}
	return modern
}

// settle turns the letters into an ordering.
func (k *key) settle(c *cli.Call) {
	given, exclusive := "", 0
	for _, letter := range []byte("dfghiMnVR") {
		if strings.IndexByte(k.letters, letter) < 0 || (letter == 'i' && k.only != 0) {
			continue
		}
		switch given += string(letter); letter {
		case 'd', 'i':
			k.only = letter
		case 'f':
			k.fold = true
		case 'V', 'R':
			k.kind = letter
		default:
			k.kind = letter
			exclusive++
		}
	}
	if exclusive > 1 || (exclusive == 1 && strings.ContainsAny(given, "diRV")) {
		c.Fatalf("options '-%s' are incompatible", given)
	}
	k.invert = strings.Contains(k.letters, "r")
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' || b == '\n' }
func isDigit(b byte) bool { return b-'0' < 10 }

func skipBlanks(line []byte, at int) int {
	for at < len(line) && isBlank(line[at]) {
		at++
	}
	return at
}

// skipFields returns the start of the field n after the one at at. A separator counts as its field's end.
func (s *sorter) skipFields(line []byte, at, n int) int {
	for ; n > 0 && at < len(line); n-- {
		if s.separator < 0 {
			for at = skipBlanks(line, at); at < len(line) && (line[at] > ' ' || !isBlank(line[at])); {
				at++
			}
		} else if i := lines.Index(line[at:], byte(s.separator)); i >= 0 {
			at += i + 1
		} else {
			return len(line) + 1
		}
	}
	if n > 0 {
		return len(line) + 1
	}
	return at
}

func (s *sorter) extract(k *key, line []byte) []byte {
	field := s.skipFields(line, 0, k.startField)
	start, end := field, len(line)
	if k.skipStart {
		start = skipBlanks(line, start)
	}
	if k.endField >= 0 {
		if k.endField >= k.startField {
			end = s.skipFields(line, field, k.endField-k.startField)
		} else {
			end = s.skipFields(line, 0, k.endField)
		}
		switch {
		case k.endChar > 0 && k.skipEnd:
			end = skipBlanks(line, end) + k.endChar
		case k.endChar > 0:
			end += k.endChar
		case s.separator >= 0:
			end = s.skipFields(line, end, 1) - 1
		default:
			end = s.skipFields(line, end, 1)
		}
	}
	end = min(end, len(line))
	return line[min(start+k.startChar, end):end]
}
