// Answers calls each function that has a kernel on texts of many lengths and alignments, and prints checksums of the results.
package main

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"unsafe"

	"github.com/leash/leash/internal/lines"
)

const (
	longest  = 300
	margin   = 80
	alphabet = "\x00\x01\n\x7f\x80\xffaAbB`@"
)

var random = rand.New(rand.NewPCG(1, 2))

func pick() byte { return alphabet[random.IntN(len(alphabet))] }

// fill makes a run of one byte with a few others in it, or many.
func fill(p []byte) {
	common, rarity := pick(), 1<<random.IntN(9)
	for i := range p {
		p[i] = common
		if random.IntN(rarity) == 0 {
			p[i] = pick()
		}
	}
}

func asString(p []byte) string { return unsafe.String(unsafe.SliceData(p), len(p)) }

func checksum(p []byte) (sum int) {
	for _, b := range p {
		sum = sum*31 + int(b)
	}
	return sum
}

// similar returns a copy of text that may differ in one byte, also from what follows text.
func similar(text []byte, length int) []byte {
	other := make([]byte, length+margin)
	fill(other)
	other = other[random.IntN(margin):][:length]
	for i := range min(len(text), length) {
		other[i] = text[i]
	}
	if length > 0 && random.IntN(2) == 0 {
		other[random.IntN(length)] = pick()
	}
	return other
}

// literalsNear returns literals cut from the text and from what surrounds it.
func literalsNear(around []byte) (literals []lines.Literal) {
	for range 1 + random.IntN(3) {
		size := 1 + random.IntN(lines.MaxLiteral)
		text, folded := similar(around[random.IntN(len(around)-size):], size), make([]bool, size)
		for i := range folded {
			folded[i] = (text[i]|0x20 == 'a') && random.IntN(2) == 0
		}
		literals = append(literals, lines.NewLiteral(text, folded))
	}
	return literals
}

var trials = []struct {
	name string
	try  func(text, around []byte) int
}{
	{"IndexByte", func(text, _ []byte) int { return bytes.IndexByte(text, pick()) }},
	{"IndexByteString", func(text, _ []byte) int { return strings.IndexByte(asString(text), pick()) }},
	{"LastIndex", func(text, _ []byte) int { return lines.LastIndex(text, pick()) }},
	{"Count", func(text, _ []byte) int { return lines.Count(text, pick()) }},
	{"Marks", func(text, _ []byte) int { return int(lines.Marks(text, pick())) }},
	{"PlainPrefix", func(text, _ []byte) int { return lines.PlainPrefix(text) }},
	{"Mismatch", func(text, _ []byte) int { return lines.Mismatch(text, similar(text, len(text)+1), 0) }},
	{"IndexLiterals", func(text, around []byte) int { return lines.IndexLiterals(text, literalsNear(around)) }},
	{"Compare", func(text, _ []byte) int {
		return bytes.Compare(text, similar(text, max(len(text)+random.IntN(3)-1, 0)))
	}},
	{"cmpstring", func(text, _ []byte) int {
		return strings.Compare(asString(text), asString(similar(text, max(len(text)+random.IntN(3)-1, 0))))
	}},
	{"memequal", func(text, _ []byte) int {
		if bytes.Equal(text, similar(text, len(text))) {
			return 1
		}
		return 0
	}},
	{"Span", func(text, _ []byte) int {
		outside := [...]byte{pick(), pick()}
		set := lines.NewSet(func(b byte) bool { return b != outside[0] && b != outside[1] })
		return lines.Span(text, &set)
	}},
	{"memmove", func(text, around []byte) int {
		for i := range around {
			around[i] = byte(i)
		}
		copy(text, around[random.IntN(len(around)-len(text)+1):])
		return checksum(around)
	}},
	{"ReplaceNULs", func(text, around []byte) int {
		lines.ReplaceNULs(text, pick())
		return checksum(around)
	}},
	{"memclr", func(text, around []byte) int {
		clear(text)
		return checksum(around)
	}},
}

// topOfMemory returns the last bytes that Go has, since it grows memory by just what a large allocation needs.
func topOfMemory() []byte {
	const size = 16 << 20
	return make([]byte, size)[size-longest-margin:]
}

func main() {
	top := topOfMemory()
	for _, trial := range trials {
		sum := trial.try(nil, top)
		for length := range longest {
			around := top[len(top)-length-margin:]
			for after := 0; after < margin; after += 1 + after/8 {
				fill(around)
				sum = sum*31 + trial.try(around[margin-after:][:length], around)
			}
			if length%50 == 49 {
				println(trial.name, "up to", length, sum)
			}
		}
	}
}
