package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// RegexSpecial holds the characters that mean something in a regular expression.
const RegexSpecial = `\.[]()*+?{}|^$`

// RegexQuote marks the next character as quoted in the script. Unlike a
// backslash, it is no member of a bracket expression.
const RegexQuote = '\x00'

// ErrUnsupported is for what glibc accepts and Go's regexp does not.
var ErrUnsupported = errors.New("not supported in =~; use grep -E")

// maxProgram bounds a regex with its counted repetitions written out.
const maxProgram = 20000

// instructionBytes is what each step of a compiled regex costs, with its matcher's state.
const instructionBytes = 256

var errRegex = errors.New("invalid regular expression")

// Go's own named classes are ASCII only.
var unicodeClasses = map[string]string{
	"alpha": `\pL`, "alnum": `\pL0-9`, "upper": `\p{Lu}`, "lower": `\p{Ll}`,
	"print": `\pL\pM\pN\pP\pS\p{Zs}`, "graph": `\pL\pM\pN\pP\pS`, "punct": `\pP\pS`,
}

var regexEscapes = map[byte]string{
	'w': `[\pL0-9_]`, 'W': `[^\pL0-9_]`, 's': `[[:space:]]`, 'S': `[^[:space:]]`,
	'b': `\b`, 'B': `\B`, '<': `\b`, '>': `\b`, '`': `\A`, '\'': `\z`,
}

// Regex compiles a POSIX extended regular expression, with glibc's escapes.
// It tells spend of the memory needed first.
func Regex(source string, fold bool, spend func(bytes int)) (*regexp.Regexp, error) {
	t := translator{out: []byte("(?s)"), atom: -1}
	if fold {
		t.out = []byte("(?si)")
	}
	for rest := strings.ToValidUTF8(source, "\uFFFD"); rest != ""; {
		n, err := t.next(rest)
		if err != nil {
			return nil, err
		}
		rest = rest[n:]
	}
	tree, err := syntax.Parse(string(t.out), syntax.Perl)
	if e, ok := errors.AsType[*syntax.Error](err); ok && (e.Code == syntax.ErrLarge || e.Code == syntax.ErrNestingDepth || e.Code == syntax.ErrInvalidRepeatSize) ||
		err == nil && programSize(tree) > maxProgram {
		return nil, fmt.Errorf("a repetition or nesting this large is %w", ErrUnsupported)
	}
	if err != nil {
		return nil, errRegex
	}
	// Each thread of the matcher has its own copy of the groups' positions.
	spend(programSize(tree) * (instructionBytes + 32*tree.MaxCap()))
	re, err := regexp.Compile(string(t.out))
	if err != nil {
		return nil, errRegex
	}
	re.Longest()
	return re, nil
}

func programSize(re *syntax.Regexp) int {
	size := 1
	if re.Op == syntax.OpLiteral {
		size = len(re.Rune)
	}
	for _, sub := range re.Sub {
		size += programSize(sub)
	}
	return size * max(re.Min, re.Max, 1)
}

type translator struct {
	out      []byte
	atom     int   // where the last thing that can be repeated starts, or -1
	repeated bool  // it has been repeated already
	groups   []int // where the open groups start
}

func (t *translator) add(text string) {
	t.atom, t.repeated = len(t.out), false
	t.out = append(t.out, text...)
}

// next translates the start of s and returns how much it used.
func (t *translator) next(s string) (int, error) {
	switch c := s[0]; c {
	case '*', '+', '?':
		return 1, t.repeat(s[:1])
	case '{':
		bounds, _, ok := strings.Cut(s[1:], "}")
		if !ok || bounds == "" || strings.Trim(bounds, "0123456789,") != "" {
			return 0, errRegex
		}
		return len(bounds) + 2, t.repeat(strings.Replace("{"+bounds+"}", "{,", "{0,", 1))
	case '(':
		t.groups = append(t.groups, len(t.out))
		fallthrough
	case '|', '^', '$':
		t.out, t.atom = append(t.out, c), -1
	case ')':
		if n := len(t.groups); n > 0 {
			t.add(")")
			t.atom, t.groups = t.groups[n-1], t.groups[:n-1]
		} else {
			t.add(`\)`)
		}
	case '.':
		t.add(".")
	case '[':
		return t.bracket(s)
	case '\\':
		return t.escape(s)
	case RegexQuote:
		return 1 + t.literal(s[1:]), nil
	default:
		return t.literal(s), nil
	}
	return 1, nil
}

func (t *translator) literal(s string) int {
	_, n := utf8.DecodeRuneInString(s)
	t.add(regexp.QuoteMeta(s[:n]))
	return n
}

func (t *translator) escape(s string) (int, error) {
	switch {
	case len(s) == 1:
		return 0, errRegex
	case '1' <= s[1] && s[1] <= '9':
		return 0, fmt.Errorf("a backreference is %w", ErrUnsupported)
	case regexEscapes[s[1]] != "":
		t.add(regexEscapes[s[1]])
		return 2, nil
	}
	return 1 + t.literal(s[1:]), nil
}

func (t *translator) repeat(op string) error {
	if t.atom < 0 {
		return errRegex
	}
	if t.repeated { // a+? repeats a+, where Go would make it lazy
		t.out = append(t.out[:t.atom], "(?:"+string(t.out[t.atom:])+")"...)
	}
	t.out, t.repeated = append(t.out, op...), true
	return nil
}

func (t *translator) bracket(s string) (int, error) {
	i := 1
	if strings.HasPrefix(s, "[^") {
		i++
	}
	t.add(s[:i])
	for first := i; i < len(s); i++ {
		piece := s[i : i+1]
		if s[i] == RegexQuote {
			if piece = ""; i == first {
				first++
			}
		} else if name, n := bracketed(s[i:], ':'); n > 0 {
			if piece = unicodeClasses[name]; piece == "" {
				piece = s[i : i+n]
			}
			i += n - 1
		} else if name, n := bracketed(s[i:], '.'); n > 0 {
			piece, i = strings.ReplaceAll(regexp.QuoteMeta(name), "-", `\-`), i+n-1
		} else if name, n := bracketed(s[i:], '='); n > 0 {
			piece, i = regexp.QuoteMeta(name), i+n-1
		} else if piece == "]" && i > first {
			t.out = append(t.out, ']')
			return i + 1, nil
		} else if strings.Contains(`\[]^`, piece) {
			piece = `\` + piece
		}
		t.out = append(t.out, piece...)
	}
	return 0, errRegex
}
