package iconv

import (
	"cmp"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

const (
	invalid       rune = -1
	shift         rune = -2 // bytes that only change how the next are read
	byteOrderMark rune = 0xfeff
)

// charset is an encoding: Unicode in units of some width, one byte a character, or an East Asian one.
type charset struct {
	name      string
	unit      int // 1, 2 or 4 for Unicode
	bigEndian bool
	marked    bool             // it starts with a byte order mark
	table     *charmap.Charmap // nil for a byte that is its own code, below limit
	limit     rune
	multi     *multiByte
}

func charsets() []charset {
	all := []charset{{name: "UTF-8", unit: 1}, {name: "ASCII", limit: 0x80}, {name: "ISO-8859-1", limit: 0x100}}
	for name, unit := range map[string]int{"UTF-16": 2, "UTF-32": 4, "UCS-2": 2} {
		all = append(all, charset{name: name, unit: unit, marked: name != "UCS-2"},
			charset{name: name + "LE", unit: unit}, charset{name: name + "BE", unit: unit, bigEndian: true})
	}
	spelling := strings.NewReplacer("IBM CODE PAGE ", "CP", "WINDOWS CODE PAGE ", "CP", "WINDOWS ", "CP", " ", "-")
	for _, e := range charmap.All {
		if table, ok := e.(*charmap.Charmap); ok && table != charmap.ISO8859_1 {
			all = append(all, charset{name: spelling.Replace(strings.ToUpper(table.String())), table: table})
		}
	}
	all = append(all, eastAsianCharsets()...)
	sort.Slice(all, func(i, j int) bool { return all[i].name < all[j].name })
	return all
}

func lookUp(c *cli.Call, given, direction string) charset {
	bare := strings.NewReplacer("-", "", "_", "")
	name, _, _ := strings.Cut(strings.ToUpper(given), "/")
	if name == "" && sys.UTF8() {
		name = "UTF8"
	}
	name = strings.NewReplacer("WINDOWS31J", "CP932", "WINDOWS", "CP", "IBM", "CP", "USASCII", "ASCII", "LATIN1", "ISO88591", "LATIN2", "ISO88592",
		"LATIN9", "ISO885915", "MACROMAN", "MACINTOSH").Replace(bare.Replace(cmp.Or(name, "ASCII")))
	for _, set := range charsets() {
		if bare.Replace(set.name) == name {
			return set
		}
	}
	c.Usagef("conversion %s `%s' is not supported; -l lists those that are", direction, given)
	return charset{}
}

// takeMark reports whether the first character is a byte order mark, and heeds it.
func (s *charset) takeMark(char rune) bool {
	const swapped = 0xfffe
	s.bigEndian = s.bigEndian || (s.marked && char == swapped)
	return s.marked && (char == byteOrderMark || char == swapped)
}

func (s *charset) unitAt(data []byte) (n rune) {
	for i := range s.unit {
		if s.bigEndian {
			n = n<<8 | rune(data[i])
		} else {
			n |= rune(data[i]) << (8 * i)
		}
	}
	return n
}

// decode returns the first character, or invalid. Its size is 0 if more bytes are needed.
func (s *charset) decode(data []byte) (char rune, size int) {
	switch {
	case s.multi != nil:
		return s.multi.decode(data)
	case s.table != nil && s.table.DecodeByte(data[0]) != utf8.RuneError:
		return s.table.DecodeByte(data[0]), 1
	case s.unit == 0 && rune(data[0]) < s.limit:
		return rune(data[0]), 1
	case s.unit == 0:
		return invalid, 1
	case len(data) < s.unit || (s.unit == 1 && !utf8.FullRune(data)):
		return invalid, 0
	case s.unit == 1:
		char, size = utf8.DecodeRune(data)
		if char == utf8.RuneError && size == 1 {
			char = invalid
		}
		return char, size
	}
	char = s.unitAt(data)
	switch {
	case s.unit == 4 && uint32(char) == 0xfffe0000:
		return 0xfffe, 4
	case utf8.ValidRune(char):
		return char, s.unit
	case s.unit == 2 && len(data) < 4:
		return invalid, 0
	case s.unit == 2 && utf16.DecodeRune(char, s.unitAt(data[2:])) != utf8.RuneError:
		return utf16.DecodeRune(char, s.unitAt(data[2:])), 4
	}
	return invalid, s.unit
}

func (s *charset) encode(out []byte, char rune) ([]byte, bool) {
	switch {
	case s.multi != nil:
		return s.multi.encode(out, char)
	case s.unit == 1:
		return utf8.AppendRune(out, char), true
	case s.table != nil:
		if b, ok := s.table.EncodeRune(char); ok {
			return append(out, b), true
		}
		return out, false
	case s.unit == 0 && char < s.limit:
		return append(out, byte(char)), true
	case s.unit == 0 || (char > 0xffff && strings.HasPrefix(s.name, "UCS")):
		return out, false
	case s.unit == 2 && char > 0xffff:
		high, low := utf16.EncodeRune(char)
		out, _ = s.encode(out, high)
		char = low
	}
	for i := range s.unit {
		if s.bigEndian {
			i = s.unit - 1 - i
		}
		out = append(out, byte(char>>(8*i)))
	}
	return out, true
}
