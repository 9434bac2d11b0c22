package sort

import (
	"math"
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/units"
	"github.com/leash/leash/tools/internal/version"
)

// appendKeys appends bytes that order as the line's keys do. No key's encoding
// is a prefix of another's, so they can follow each other and be inverted.
func (s *sorter) appendKeys(record, line []byte) []byte {
	for i := range s.keys {
		k, start := &s.keys[i], len(record)
		text := s.extract(k, line)
		if k.fold || k.only != 0 {
			s.scratch = k.filter(s.scratch[:0], text)
			text = s.scratch
		}
		switch k.kind {
		case 'n', 'h':
			record = appendDecimal(record, text[skipBlanks(text, 0):], k.kind == 'h')
		case 'g':
			record = appendFloat(record, text)
		case 'M':
			record = append(record, month(text[skipBlanks(text, 0):]))
		case 'V':
			record = version.AppendKey(record, text)
		case 'R':
			record = appendText(appendUint64(record, scramble(s.salt, text)), text)
		default:
			record = appendText(record, text)
		}
		if k.invert {
			invert(record[start:])
		}
	}
	return record
}

func invert(p []byte) {
	for i := range p {
		p[i] = ^p[i]
	}
}

func (k *key) filter(kept, text []byte) []byte {
	for _, b := range text {
		if (k.only == 'i' && (b < ' ' || b > '~')) || (k.only == 'd' && !isBlank(b) && !isDigit(b) && b|0x20-'a' >= 26) {
			continue
		}
		if k.fold && b-'a' < 26 {
			b -= 'a' - 'A'
		}
		kept = append(kept, b)
	}
	return kept
}

func appendText(record, text []byte) []byte {
	for i := lines.Index(text, 0); i >= 0; i = lines.Index(text, 0) {
		record, text = append(append(record, text[:i]...), 0, 0xff), text[i+1:]
	}
	return append(append(record, text...), 0, 0)
}

// appendDecimal encodes a number of any length as its sign and unit, its count of whole digits, and its digits.
func appendDecimal(record, text []byte, withUnit bool) []byte {
	const zero = 0x80
	i := 0
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		i++
	}
	for i < len(text) && text[i] == '0' {
		i++
	}
	start := i
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	whole, significant := i-start, i
	if i < len(text) && text[i] == '.' {
		for i++; i < len(text) && isDigit(text[i]); i++ {
			if text[i] != '0' {
				significant = i + 1
			}
		}
	}
	if significant == start {
		return append(record, zero)
	}
	rank, mark := byte(zero+1), len(record)
	if withUnit && i < len(text) && text[i] == 'k' {
		rank++
	} else if withUnit && i < len(text) {
		rank += byte(strings.IndexByte(units.Letters, text[i]) + 1)
	}
	record = append(append(version.AppendLength(append(record, rank), whole), text[start:significant]...), 0)
	if negative {
		invert(record[mark:])
	}
	return record
}

// appendFloat puts what is not a number first, then NaN.
func appendFloat(record, text []byte) []byte {
	number, _ := cformat.FloatPrefix(string(text))
	if number == "" {
		return append(record, 0)
	}
	f := cformat.Float64(number)
	ordered := math.Float64bits(math.Abs(f)) | 1<<63
	if math.IsNaN(f) {
		return append(record, 1)
	} else if f < 0 {
		ordered = ^ordered
	}
	return appendUint64(append(record, 2), ordered)
}

func appendUint64(record []byte, n uint64) []byte {
	return append(record, byte(n>>56), byte(n>>48), byte(n>>40), byte(n>>32), byte(n>>24), byte(n>>16), byte(n>>8), byte(n))
}

func month(text []byte) byte {
	const names = "janfebmaraprmayjunjulaugsepoctnovdec"
	for i := 0; i < len(names) && len(text) >= 3; i += 3 {
		if text[0]|0x20 == names[i] && text[1]|0x20 == names[i+1] && text[2]|0x20 == names[i+2] {
			return byte(i/3 + 1)
		}
	}
	return 0
}

// scramble is a salted hash, good enough to shuffle by.
func scramble(salt, text []byte) uint64 {
	const odd = 0x9e3779b97f4a7c15
	h := lines.Word(salt, 0)
	for _, b := range text {
		h = (h ^ uint64(b)) * odd
		h ^= h >> 29
	}
	return (h ^ lines.Word(salt, 8)) * odd
}
