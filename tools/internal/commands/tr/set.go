package tr

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
)

// maxRepeat bounds [c*N], which is expanded in memory.
const maxRepeat = 1 << 20

// set is an operand, expanded.
type set struct {
	bytes        []byte
	classes      []class
	fillAt       int // where [c*] stands, or -1
	fill         byte
	equivalence  bool
	complemented bool
}

type class struct {
	name       string
	start, end int
}

func (k class) isCase() bool { return k.name == "upper" || k.name == "lower" }

// unescape resolves backslashes. In syntax, a copy of the text, escaped bytes are blanked out.
func unescape(c *cli.Call, arg string) (text, syntax string) {
	var resolved, blanked []byte
	for i := 0; i < len(arg); i++ {
		b, mark := arg[i], arg[i]
		if b == '\\' && i+1 == len(arg) {
			c.Warnf("warning: an unescaped backslash at end of string is not portable")
		} else if b == '\\' {
			digits := arg[i+1:]
			if digits[0] > '3' {
				digits = digits[:min(2, len(digits))]
			}
			n := 0
			b, n = cformat.Unescape(digits, "abfnrtv0")
			if n == 0 {
				b, n = arg[i+1], 1
			}
			i, mark = i+n, 0
		}
		resolved, blanked = append(resolved, b), append(blanked, mark)
	}
	return string(resolved), string(blanked)
}

func parseSet(c *cli.Call, arg string) *set {
	s := &set{fillAt: -1}
	for text, syntax := unescape(c, arg); text != ""; {
		n := 0
		if syntax[0] == '[' && len(text) > 2 {
			n = s.bracket(c, text, syntax)
		}
		switch {
		case n > 0:
		case len(text) < 3 || syntax[1] != '-':
			s.bytes, n = append(s.bytes, text[0]), 1
		case text[0] > text[2]:
			c.Fatalf("range-endpoints of '%s' are in reverse collating sequence order", text[:3])
		default:
			s.addRange(text[0], text[2])
			n = 3
		}
		text, syntax = text[n:], syntax[n:]
	}
	return s
}

// bracket adds a class or a repeat and returns its length, or 0 if the bracket stands for itself.
func (s *set) bracket(c *cli.Call, text, syntax string) int {
	count, _, closed := strings.Cut(syntax[3:], "]")
	isRepeat := syntax[2] == '*' && closed && !strings.Contains(count, "\x00")
	end := strings.Index(syntax[2:], syntax[1:2]+"]")
	switch named := end >= 0 && (!isRepeat || strings.Trim(count, "0123456789") != ""); {
	case named && syntax[1] == ':':
		s.addClass(c, text[2:2+end])
		return end + 4
	case named && syntax[1] == '=':
		if end != 1 {
			c.Fatalf("%s: equivalence class operand must be a single character", text[2:2+end])
		}
		s.bytes, s.equivalence = append(s.bytes, text[2]), true
		return end + 4
	case !isRepeat:
		return 0
	}
	base := 10
	if strings.HasPrefix(count, "0") {
		base = 8
	}
	switch n, err := strconv.ParseUint(cmp.Or(count, "0"), base, 64); {
	case err != nil:
		c.Fatalf("invalid repeat count %s in [c*n] construct", cli.QuoteValue(count))
	case n > 0:
		s.bytes = append(s.bytes, strings.Repeat(text[1:2], int(min(n, maxRepeat)))...)
	case s.fillAt >= 0:
		c.Fatalf("only one [c*] repeat construct may appear in string2")
	default:
		s.fillAt, s.fill = len(s.bytes), text[1]
	}
	return len(count) + 4
}

// classBounds returns the first and last byte of each range in a class.
func classBounds(name string) string {
	for _, k := range [...][2]string{
		{"alnum", "09AZaz"}, {"alpha", "AZaz"}, {"blank", "\t\t  "}, {"cntrl", "\x00\x1f\x7f\x7f"},
		{"digit", "09"}, {"graph", "!~"}, {"lower", "az"}, {"print", " ~"},
		{"punct", "!/:@[`{~"}, {"space", "\t\r  "}, {"upper", "AZ"}, {"xdigit", "09AFaf"},
	} {
		if k[0] == name {
			return k[1]
		}
	}
	return ""
}

func (s *set) addRange(first, last byte) {
	for b := int(first); b <= int(last); b++ {
		s.bytes = append(s.bytes, byte(b))
	}
}

func (s *set) addClass(c *cli.Call, name string) {
	bounds, start := classBounds(name), len(s.bytes)
	if name == "" {
		c.Fatalf("missing character class name '[::]'")
	} else if bounds == "" {
		c.Fatalf("invalid character class %s", cli.QuoteValue(name))
	}
	for ; bounds != ""; bounds = bounds[2:] {
		s.addRange(bounds[0], bounds[1])
	}
	s.classes = append(s.classes, class{name, start, len(s.bytes)})
}

// members has 1 for each byte of the set.
func (s *set) members() *[256]byte {
	var in [256]byte
	for _, b := range s.bytes {
		in[b] = 1
	}
	return &in
}

func (s *set) complement() {
	in := s.members()
	s.bytes, s.complemented = nil, true
	for b, member := range in {
		if member == 0 {
			s.bytes = append(s.bytes, byte(b))
		}
	}
}

// stretch expands [c*] so that the set has the given length.
func (s *set) stretch(length int) {
	if s.fillAt < 0 {
		return
	}
	fill := bytes.Repeat([]byte{s.fill}, max(length-len(s.bytes), 0))
	s.bytes = append(s.bytes[:s.fillAt:s.fillAt], append(fill, s.bytes[s.fillAt:]...)...)
	for i := range s.classes {
		if k := &s.classes[i]; k.start >= s.fillAt {
			k.start, k.end = k.start+len(fill), k.end+len(fill)
		}
	}
}

func mapping(c *cli.Call, from, to *set, truncate bool) *[256]byte {
	to.stretch(len(from.bytes))
	short := len(to.bytes) < len(from.bytes) && !truncate
	for _, k := range to.classes {
		aligned := func(other class) bool { return other.isCase() && other.start == k.start }
		switch {
		case !k.isCase():
			c.Fatalf("when translating, the only character classes that may appear in\nstring2 are 'upper' and 'lower'")
		case !from.complemented && k.start <= len(from.bytes) && !slices.ContainsFunc(from.classes, aligned):
			c.Fatalf("misaligned [:upper:] and/or [:lower:] construct")
		case short && k.end == len(to.bytes):
			c.Fatalf("when translating with string1 longer than string2,\nthe latter string must not end with a character class")
		}
	}
	switch {
	case to.equivalence:
		c.Fatalf("[=c=] expressions may not appear in string2 when translating")
	case short && len(to.bytes) == 0:
		c.Fatalf("when not truncating set1, string2 must be non-empty")
	case from.complemented && len(from.classes) > 0 && len(to.bytes) > 0 &&
		(lines.Count(to.bytes, to.bytes[0]) < len(to.bytes) || (truncate && len(to.bytes) < len(from.bytes))):
		c.Fatalf("when translating with complemented character classes,\nstring2 must map all characters in the domain to one")
	}
	var table [256]byte
	for b := range table {
		table[b] = byte(b)
	}
	for i, b := range from.bytes {
		if i < len(to.bytes) || short {
			table[b] = to.bytes[min(i, len(to.bytes)-1)]
		}
	}
	return &table
}
