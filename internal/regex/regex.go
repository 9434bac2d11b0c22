// Package regex matches the regular expressions of the shell's =~, grep, sed, awk, find and rg.
//
// A search passes through up to three engines, each slower and rarer than the
// last: a scan for a literal that every match contains, a lazy DFA that finds
// the match's bounds, and a backtracker for groups, backreferences and
// look-around. Without the last two features, time is linear in the text.
// A choice among many literals has a dictionary in place of the DFA.
//
// A Regexp keeps its scratch memory, so it is not safe for concurrent use.
package regex

import (
	"errors"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/leash/leash/internal/lines"
)

// Syntax is a dialect. The POSIX ones prefer the longest of the leftmost
// matches; Perl and Rust prefer the first in the pattern's order.
type Syntax uint8

// The dialects.
const (
	Basic    Syntax = iota // POSIX BRE with GNU's extensions
	Extended               // POSIX ERE with GNU's extensions
	Awk                    // gawk's ERE: C escapes, \y, no backreferences
	Emacs                  // find's default
	Fixed                  // no operators
	Perl                   // PCRE2
	Rust                   // ripgrep
	Bash                   // the C library's ERE, with [QuoteMark]
)

// QuoteMark, in the Bash dialect, goes before each character of BashSpecial that was
// quoted in the script. Unlike a backslash, it is no member of a bracket expression.
const (
	QuoteMark   = '\x00'
	BashSpecial = `\.[]()*+?{}|^$`
)

// Options says how to read a pattern. The zero value is a BRE on UTF-8 text.
type Options struct {
	Syntax     Syntax
	IgnoreCase bool
	SmartCase  bool // ignore case unless the pattern has a capital letter
	Bytes      bool // a character is a byte, as in the C locale
	Lenient    bool // accept misplaced repetition operators, as grep does

	Anchored bool // a match starts at the start of the text
	Whole    bool // a match is the whole text (or line)
	Words    bool // a match has no word character on either side

	Multiline bool // ^ and $ also match at line ends, which . and [^x] do not match
	Lines     bool // the text is a run of lines, each matched on its own
	NulLines  bool // lines end in NUL

	CRLF         bool // Rust: $ also matches before a carriage return
	DotAll       bool // Perl and Rust: . matches a line end
	UnicodeWords bool // Perl: \w, \d, \s and \b cover Unicode, as they always do in Rust

	Properties map[string]*unicode.RangeTable // for \p, besides the common ones

	// Spend, if set, is told of memory as the Regexp takes it, which it keeps from then on.
	// It is also called often during long work. It may panic, after which the Regexp is unusable.
	Spend func(bytes int)
}

func (o *Options) spend(bytes int) {
	if o.Spend != nil {
		o.Spend(bytes)
	}
}

// A meter spends for something whose memory is reused, and so is paid for at its largest.
type meter struct {
	opt  *Options
	paid int
}

func (m *meter) holds(bytes int) {
	more := max(bytes-m.paid, 0)
	m.paid += more
	m.opt.spend(more)
}

func (o *Options) lineEnd() byte {
	if o.NulLines {
		return 0
	}
	return '\n'
}

func (o *Options) perlLike() bool { return o.Syntax == Perl || o.Syntax == Rust }

// ErrTooHard reports a search that was given up, so its answer is unknown.
var ErrTooHard = errors.New("regular expression exceeded the backtracking limit")

// ErrTooBig reports a pattern whose repetitions would make too long a program.
var ErrTooBig error = syntaxError(tooBig)

// Regexp is a compiled pattern.
type Regexp struct {
	opt      Options
	tree     *node
	groups   int
	names    map[string]int
	warnings []string

	irregular  bool // the DFAs accept too much, and the backtracker decides
	keeps      bool // it has a \K, which the backtracker finds like a group
	oneChar    bool // every match is one character
	startsText bool // a match can only start at offset 0

	alphabet *alphabet
	filter   *prefilter // nil when the pattern has no useful literal
	trial    trial
	program  *program // forward, for the DFAs
	// dictionary, if set, takes the place of the DFAs.
	dictionary *dictionary

	// Built on first use.
	detector, anchored, forward, backward *dfa
	backtracker                           *backtracker
}

// Compile parses a pattern. For the POSIX dialects an error's text is GNU's.
func Compile(pattern string, opt Options) (*Regexp, error) {
	return CompileAny([]string{pattern}, opt)
}

// CompileAny returns a Regexp that matches what any of the patterns does.
// With no patterns it matches nothing.
func CompileAny(patterns []string, opt Options) (*Regexp, error) {
	p := newParser(opt)
	tree, err := p.parseAll(patterns)
	if err != nil {
		return nil, err
	}
	if opt.SmartCase && !opt.IgnoreCase && p.sawLiteral && !p.sawCapital {
		opt.IgnoreCase = true
		return CompileAny(patterns, opt)
	}
	re := &Regexp{
		opt: opt, tree: constrain(tree, &opt), groups: p.groups, names: p.names,
		warnings: p.warnings, irregular: p.irregular, keeps: p.keeps,
	}
	re.alphabet = newAlphabet(p.sets, &re.opt, p.asserts || opt.Words)
	if words := listWords(re.tree, &opt); words != nil {
		re.dictionary = newDictionary(words, re.alphabet, re.preference())
	} else {
		re.program, err = compile(re, forDFA)
		if err != nil {
			return nil, err
		}
	}
	if re.irregular || re.keeps {
		if err := re.needBacktracker(); err != nil {
			return nil, err
		}
	}
	re.oneChar = re.tree.width() == 1
	re.startsText = !opt.Lines && re.tree.startsText()
	for _, r := range requirements(re.tree) {
		re.trial.filters = append(re.trial.filters, newPrefilter(r, &re.opt, re.irregular))
		re.filter = re.trial.filters[0]
	}
	return re, nil
}

// constrain wraps a tree in the assertions that the options ask for.
func constrain(tree *node, opt *Options) *node {
	switch {
	case opt.Whole && opt.perlLike() && (opt.Multiline || opt.CRLF):
		return concat(assertion(atLineStart), tree, assertion(lineEndAssertion(opt.CRLF)))
	case opt.Whole:
		return concat(assertion(atTextStart), tree, assertion(atTextEnd))
	case opt.Words:
		tree = concat(assertion(noWordBefore), tree, assertion(noWordAfter))
	}
	if opt.Anchored {
		return concat(assertion(atTextStart), tree)
	}
	return tree
}

// Groups returns the number of capturing groups.
func (re *Regexp) Groups() int { return re.groups }

// GroupIndex returns the number of the named group, or 0.
func (re *Regexp) GroupIndex(name string) int { return re.names[name] }

// Backtracks reports whether a search may take more than linear time.
func (re *Regexp) Backtracks() bool { return re.irregular }

// Warnings returns what a Lenient pattern got away with.
func (re *Regexp) Warnings() []string { return re.warnings }

// SpansLines reports whether a match might hold a line end.
func (re *Regexp) SpansLines() bool {
	return slices.ContainsFunc(re.alphabet.sets, func(set *charSet) bool { return set.narrow[re.opt.lineEnd()] })
}

// Match reports whether text contains a match.
func (re *Regexp) Match(text []byte) (bool, error) {
	from := 0
	if f := re.filter; f != nil && !re.startsText {
		at := f.find(text, 0)
		if at < 0 || f.exact {
			return at >= 0, nil
		}
		if f.prefix {
			from = at
		}
	}
	if re.detect(text, from) < 0 {
		return false, nil
	}
	if !re.irregular {
		return true, nil
	}
	return re.backtracker.search(text, from, false)
}

// Find returns the bounds of the first match that starts at or after from, or
// -1, -1. The text before from still counts for ^ and word boundaries.
func (re *Regexp) Find(text []byte, from int) (start, end int, err error) {
	likelyHere := re.startsText
	if re.startsText {
		if from > 0 {
			return -1, -1, nil
		}
	} else if f := re.filter; f != nil {
		at := f.find(text, from)
		if at < 0 {
			return -1, -1, nil
		}
		if f.exact && len(f.wanted) == 1 {
			return at, at + f.wanted[0].Len(), nil
		}
		likelyHere = f.prefix
		if likelyHere {
			from = at
		} else if re.opt.Lines && !re.irregular {
			from += lines.LastIndex(text[from:at], re.opt.lineEnd()) + 1
		}
	}
	if re.irregular {
		return re.findIrregular(text, from)
	}
	if re.dictionary != nil {
		start, end = re.dictionary.find(text, from, re.preference())
		return start, end, nil
	}
	start, end = from, -1
	if likelyHere {
		if re.anchored == nil {
			re.anchored = newDFA(re.program, re.alphabet, re.preference(), false)
		}
		end = re.anchored.scan(text, from)
	}
	if end < 0 && !re.startsText {
		start, end, err = re.findAnywhere(text, from)
	}
	if end < 0 {
		return -1, -1, err
	} else if re.keeps {
		return re.findKept(text, start, end)
	}
	return start, end, nil
}

// findKept moves the start of a match to its \K.
func (re *Regexp) findKept(text []byte, start, end int) (int, int, error) {
	if err := re.backtracker.dissect(text, start, end); err != nil {
		return -1, -1, err
	}
	return re.backtracker.best[0], end, nil
}

// findAnywhere scans forwards for the end of a match, and then back for its start.
func (re *Regexp) findAnywhere(text []byte, from int) (start, end int, err error) {
	if re.forward == nil {
		re.forward = newDFA(re.program, re.alphabet, re.preference(), true)
	}
	end = re.forward.scan(text, from)
	if end < 0 {
		return -1, -1, nil
	} else if re.oneChar && text[end-1] < utf8.RuneSelf {
		return end - 1, end, nil
	}
	if re.backward == nil {
		reversed, err := compile(re, forReverseDFA)
		if err != nil {
			return -1, -1, err
		}
		re.backward = newDFA(reversed, re.alphabet, preferLongest, false)
	}
	return re.backward.scanBack(text, from, end), end, nil
}

// FindGroups is Find with groups: group n is text[m[2*n]:m[2*n+1]], or -1, -1
// if it took no part. The result is nil for no match, and is overwritten by
// the next search.
func (re *Regexp) FindGroups(text []byte, from int) (m []int, err error) {
	start, end, err := re.Find(text, from)
	if start < 0 {
		return nil, err
	}
	if err := re.needBacktracker(); err != nil {
		return nil, err
	}
	if !re.irregular && !re.keeps {
		if err := re.backtracker.dissect(text, start, end); err != nil {
			return nil, err
		}
	}
	return re.backtracker.best, nil
}

func (re *Regexp) findIrregular(text []byte, from int) (start, end int, err error) {
	if re.detect(text, from) < 0 {
		return -1, -1, nil
	}
	if ok, err := re.backtracker.search(text, from, !re.opt.perlLike()); !ok {
		return -1, -1, err
	}
	return re.backtracker.best[0], re.backtracker.best[1], nil
}

// detect returns an offset at which a match ends, on the first line that has one, or -1.
func (re *Regexp) detect(text []byte, from int) int {
	if re.dictionary != nil {
		_, end := re.dictionary.find(text, from, preferAny)
		return end
	}
	if re.detector == nil {
		re.detector = newDFA(re.program, re.alphabet, preferAny, !re.startsText)
	}
	return re.detector.scan(text, from)
}

func (re *Regexp) preference() preference {
	if re.opt.perlLike() {
		return preferFirst
	}
	return preferLongest
}

func (re *Regexp) needBacktracker() error {
	if re.backtracker != nil {
		return nil
	}
	prog, err := compile(re, forBacktracker)
	if err == nil {
		re.backtracker = newBacktracker(re, prog)
	}
	return err
}
