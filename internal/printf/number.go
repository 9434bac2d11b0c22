package printf

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/internal/cformat"
)

// Problem is what is wrong with a word that should be a number.
type Problem int

const (
	NotANumber     Problem = iota
	TrailingText           // only its start is a number
	OutOfRange             // the nearest number is used
	LoneQuote              // no character follows the quote
	AfterCharacter         // more than one does; the word is what was ignored
)

// numeric takes a word, in which a leading quote stands for the code of the next character.
func (f *Formatter) numeric() string {
	word := f.Next()
	if !strings.HasPrefix(word, "'") && !strings.HasPrefix(word, `"`) {
		return word
	}
	if len(word) == 1 {
		f.Dialect.Complain(LoneQuote, word)
		return ""
	}
	code, size := utf8.DecodeRuneInString(word[1:])
	if size == 1 || !f.UTF8 {
		code, size = rune(word[1]), 1
	}
	if ignored := word[1+size:]; ignored != "" {
		f.Dialect.Complain(AfterCharacter, ignored)
	}
	return strconv.Itoa(int(code))
}

// check complains of a word whose number was followed by rest, or did not fit.
func (f *Formatter) check(word, rest string, fits bool) {
	switch {
	case rest != "" && rest == word:
		f.Dialect.Complain(NotANumber, word)
	case rest != "":
		f.Dialect.Complain(TrailingText, word)
	case !fits:
		f.Dialect.Complain(OutOfRange, word)
	}
}

// integerPrefix reads the start of a word as C's strtoul does, but keeps the sign apart.
func integerPrefix(word string) (magnitude uint64, negative, fits bool, rest string) {
	const octal, decimal, hexadecimal = "01234567", "0123456789", "0123456789abcdefABCDEF"
	text, negative := strings.CutPrefix(strings.TrimLeft(word, " \t\n\v\f\r"), "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	base, digits := 10, decimal
	if len(text) > 2 && strings.EqualFold(text[:2], "0x") && strings.IndexByte(hexadecimal, text[2]) >= 0 {
		text, base, digits = text[2:], 16, hexadecimal
	} else if strings.HasPrefix(text, "0") {
		base, digits = 8, octal
	}
	rest = strings.TrimLeft(text, digits)
	if len(rest) == len(text) {
		return 0, false, true, word
	}
	magnitude, err := strconv.ParseUint(text[:len(text)-len(rest)], base, 64)
	return magnitude, negative, err == nil, rest
}

// Signed takes a word as an integer.
func (f *Formatter) Signed() int64 {
	word := f.numeric()
	magnitude, negative, _, rest := integerPrefix(word)
	limit := uint64(math.MaxInt64)
	if negative {
		limit++
	}
	f.check(word, rest, magnitude <= limit)
	if negative {
		return -int64(min(magnitude, limit))
	}
	return int64(min(magnitude, limit))
}

// unsigned takes a word as an unsigned integer, and returns its bits.
func (f *Formatter) unsigned() int64 {
	word := f.numeric()
	magnitude, negative, fits, rest := integerPrefix(word)
	f.check(word, rest, fits)
	if negative && fits {
		return -int64(magnitude)
	}
	return int64(magnitude)
}

// maxFloatBytes bounds the digits that are read, since their cost is quadratic.
const maxFloatBytes = 16 << 10

// LongDouble takes a word as x86's long double, in which bash and GNU compute, and formats it.
func (f *Formatter) LongDouble(spec cformat.Spec) string {
	word := f.numeric()
	head := word[:min(len(word), maxFloatBytes)]
	number, rest := cformat.FloatPrefix(head)
	x, fits := cformat.LongInRange(cmp.Or(number, "0"))
	f.check(word, word[len(head)-len(rest):], fits)
	if x != nil {
		return spec.Long(x)
	}
	return spec.NotFinite(strings.HasPrefix(number, "-"), math.IsNaN(cformat.Float64(number)))
}
