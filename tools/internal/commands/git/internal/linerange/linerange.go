// Package linerange reads the values of -L, which name lines of a file.
package linerange

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/plural"
	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/search"
)

// Range is the lines from Start up to End, counted from 0.
type Range struct{ Start, End int }

// Joined puts ranges in order, joins those that touch, and drops the empty ones.
func Joined(ranges []Range) (joined []Range) {
	slices.SortFunc(ranges, func(a, b Range) int { return a.Start - b.Start })
	for _, r := range ranges {
		if last := len(joined) - 1; last >= 0 && r.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, r.End)
		} else if r.End > r.Start {
			joined = append(joined, r)
		}
	}
	return joined
}

// Cut sets a range apart from what follows it, such as ":path".
func Cut(text string) (spec, rest string) {
	rest = strings.TrimPrefix(text, "^")
	if name, isFunction := strings.CutPrefix(rest, ":"); isFunction {
		rest = name[unescaped(name, ':'):]
	} else {
		_, rest = cutBound(rest)
		if strings.HasPrefix(rest, ",") {
			_, rest = cutBound(rest[1:])
		}
	}
	return text[:len(text)-len(rest)], rest
}

// unescaped returns where a character first comes without a backslash before it, or the text's length.
func unescaped(text string, c byte) (at int) {
	for ; at < len(text) && text[at] != c; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return min(at, len(text))
}

func cutBound(text string) (bound, rest string) {
	rest = strings.TrimLeft(strings.TrimLeft(text, " +-"), "0123456789")
	if strings.HasPrefix(text, "/") {
		if end := unescaped(text[1:], '/') + len("//"); end <= len(text) {
			rest = text[end:]
		}
	}
	return strings.TrimSpace(text[:len(text)-len(rest)]), rest
}

// File is a text in which ranges are found.
type File struct {
	Repo  *repo.Repo
	Path  string
	Lines []string
	// searchFrom is the end of the previous range.
	searchFrom int
}

// Find returns the lines that a spec names, and false if it is malformed.
func (f *File) Find(spec string) (r Range, valid bool) {
	if _, rest := Cut(spec); rest != "" || spec == "" {
		return r, false
	}
	spec, fromTop := strings.CutPrefix(spec, "^")
	if fromTop {
		f.searchFrom = 0
	}
	if name, isFunction := strings.CutPrefix(spec, ":"); isFunction {
		r = f.function(name)
	} else {
		r = f.between(spec)
	}
	if r.Start >= len(f.Lines) {
		fail.Fatalf("file %s has only %s", f.Path, plural.Of(len(f.Lines), "line"))
	}
	r.End = min(r.End, len(f.Lines))
	f.searchFrom = r.End
	return r, true
}

func (f *File) between(spec string) Range {
	from, rest := cutBound(spec)
	to := strings.TrimSpace(strings.TrimPrefix(rest, ","))
	first := f.line(cmp.Or(from, "1"), f.searchFrom)
	last := max(len(f.Lines)-1, first)
	switch count, _ := strconv.Atoi(to); { // a pattern is no count
	case to == "":
	case to[0] != '+' && to[0] != '-':
		last = f.line(to, first+1)
	case count == 0:
		fail.Fatalf("-L invalid empty range")
	case count > 0:
		last = first + min(count-1, len(f.Lines))
	default:
		last = max(first+count+1, 0)
	}
	return Range{min(first, last), max(first, last) + 1}
}

func (f *File) line(bound string, searchFrom int) int {
	if strings.HasPrefix(bound, "/") {
		return f.search(bound[1:len(bound)-1], searchFrom, func(string) bool { return true })
	}
	number, err := strconv.Atoi(bound)
	if err != nil || number < 1 {
		fail.Fatalf("-L invalid line number: %s", bound)
	}
	return number - 1
}

func (f *File) search(source string, from int, fits func(line string) bool) int {
	wanted := search.Compile(regex.Options{Multiline: true}, source)
	for i := from; i < len(f.Lines); i++ {
		if wanted.Matches(strings.TrimSuffix(f.Lines[i], "\n")) && fits(f.Lines[i]) {
			return i
		}
	}
	fail.Fatalf("-L parameter '%s' starting at line %d: no match", source, from+1)
	return 0
}

func (f *File) function(name string) (r Range) {
	heading := search.HeadingFor(f.Repo, f.Path)
	isFunction := func(line string) bool {
		_, is := heading(line)
		return is
	}
	r.Start = f.search(name, f.searchFrom, isFunction)
	for r.End = r.Start + 1; r.End < len(f.Lines) && !isFunction(f.Lines[r.End]); {
		r.End++
	}
	return r
}
