// Package printf applies a format to a list of words, for the shell's builtin
// and for the program. A [Dialect] holds what the two do differently.
package printf

import (
	"strings"

	"github.com/leash/leash/internal/cformat"
)

// Dialect is the part of a printf that is its own.
type Dialect interface {
	Write(text string)
	// Reserve is told of memory about to be used. It may panic to stop the formatting.
	Reserve(bytes int)
	// Escape writes the escape that text starts with, and returns what follows it.
	Escape(text string) (rest string)
	// Convert writes a conversion, and returns the format that follows it.
	// It leaves C's own conversions to [Formatter.Standard].
	Convert(c Conversion) (rest string)
	// Complain reports a number that is not as it should be.
	Complain(problem Problem, word string)
}

// Conversion is a percent sign and what belongs to it.
type Conversion struct {
	cformat.Spec        // with any * filled in
	Written      string // as it stands in the format, without the percent sign
	Rest         string // the format after it
}

// Formatter holds the words that are left to format.
type Formatter struct {
	Dialect Dialect
	Words   []string
	// UTF8 makes 'é the code of a character, not of its first byte.
	UTF8 bool
	// Float is [Formatter.LongDouble], or nil to keep math/big out of a module that has no need of it.
	Float func(f *Formatter, spec cformat.Spec) string
	// Stopped ends the formatting, once the dialect sets it.
	Stopped bool
}

const sizeModifiers = "hjlLtz"

// Run applies the format again and again, as long as it uses up words and some are left.
func (f *Formatter) Run(format string) {
	for {
		before := len(f.Words)
		f.once(format)
		if f.Stopped || len(f.Words) == 0 || len(f.Words) == before {
			return
		}
	}
}

func (f *Formatter) once(format string) {
	f.Dialect.Reserve(len(format))
	for format != "" && !f.Stopped {
		switch plain := strings.IndexAny(format, `\%`); {
		case plain < 0:
			f.Dialect.Write(format)
			return
		case plain > 0:
			f.Dialect.Write(format[:plain])
			format = format[plain:]
		case format[0] == '\\':
			format = f.Dialect.Escape(format)
		case strings.HasPrefix(format, "%%"):
			f.Dialect.Write("%")
			format = format[len("%%"):]
		default:
			format = f.Dialect.Convert(f.conversion(format[1:]))
		}
	}
}

func (f *Formatter) conversion(text string) Conversion {
	spec, rest := cformat.ParseSpec(text, sizeModifiers)
	if spec.Width == cformat.FromArgument {
		spec.Width = f.count()
		if spec.Width < 0 {
			spec.Width, spec.Flags = -spec.Width, spec.Flags+"-"
		}
	}
	if spec.Precision == cformat.FromArgument {
		spec.Precision = max(f.count(), -1)
	}
	return Conversion{Spec: spec, Written: text[:len(text)-len(rest)], Rest: rest}
}

func (f *Formatter) count() int {
	return int(max(min(f.Signed(), cformat.MaxWidth), -cformat.MaxWidth))
}

// Next takes a word, or "" if none is left.
func (f *Formatter) Next() (word string) {
	if len(f.Words) > 0 {
		word, f.Words = f.Words[0], f.Words[1:]
	}
	return word
}

// Standard writes one of C's conversions, and reports whether the verb is one.
func (f *Formatter) Standard(spec cformat.Spec) bool {
	switch spec.Verb {
	case 's':
		f.Text(spec, f.Next())
	case 'c':
		spec.Precision = 1
		f.Text(spec, f.Next()+"\x00")
	case 'd', 'i':
		f.reserveNumber(spec)
		f.Dialect.Write(spec.Int(f.Signed()))
	case 'o', 'u', 'x', 'X':
		f.reserveNumber(spec)
		f.Dialect.Write(spec.Int(f.unsigned()))
	case 'a', 'A', 'e', 'E', 'f', 'F', 'g', 'G':
		f.reserveNumber(spec)
		f.Text(cformat.Spec{Precision: -1}, f.Float(f, spec))
	default:
		return false
	}
	return true
}

func (f *Formatter) reserveNumber(spec cformat.Spec) {
	const longestInteger, copies = 24, 4
	f.Dialect.Reserve(longestInteger + copies*max(spec.Width, spec.Precision))
}

// Text writes text as %s does.
func (f *Formatter) Text(spec cformat.Spec, text string) {
	if spec.Precision >= 0 {
		text = text[:min(len(text), spec.Precision)]
	}
	f.Dialect.Reserve(len(text) + 2*spec.Width) // the padding is copied once more than the text
	f.Dialect.Write(spec.Text(text))
}

// HasFloat reports whether a format converts a floating-point number.
func HasFloat(format string) bool {
	for {
		_, after, found := strings.Cut(format, "%")
		if !found {
			return false
		}
		spec, rest := cformat.ParseSpec(after, sizeModifiers)
		if strings.IndexByte(cformat.FloatVerbs, spec.Verb) >= 0 {
			return true
		}
		format = rest
	}
}
