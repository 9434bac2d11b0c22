package filter

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/commands/jq/value"
)

type patternKey struct{ text, flags string }

// pattern is a compiled regular expression with its flags.
type pattern struct {
	re       *regex.Regexp
	names    []value.Value // by group number; nil for a group without one
	global   bool
	nonEmpty bool
}

const maxCachedPatterns = 64

func (m *machine) pattern(key patternKey) (*pattern, error) {
	if p := m.patterns[key]; p != nil {
		return p, nil
	}
	p, err := compilePattern(key.text, key.flags)
	if len(m.patterns) == maxCachedPatterns {
		clear(m.patterns)
	}
	m.patterns[key] = p
	return p, err
}

func compilePattern(text, flags string) (*pattern, error) {
	has := func(letters string) bool { return strings.ContainsAny(flags, letters) }
	switch {
	case strings.Trim(flags, "gixnmspl") != "":
		return nil, value.Errorf("%s is not a valid modifier string", flags)
	case has("l"):
		return nil, value.Errorf("the regex flag l (longest match) is not supported")
	case has("x"):
		text = "(?x)" + text
	}
	re, err := regex.Compile(text, regex.Options{
		Syntax: regex.Perl, UnicodeWords: true, IgnoreCase: has("i"), DotAll: has("mp"),
		Properties: map[string]*unicode.RangeTable{"Digit": unicode.Nd, "Space": unicode.White_Space, "Punct": unicode.P},
	})
	if err != nil {
		return nil, regexFailure(err)
	}
	p := &pattern{re: re, names: make([]value.Value, re.Groups()+1), global: has("g"), nonEmpty: has("n")}
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return r == '<' || r == '>' || r == '\'' }) {
		if group := re.GroupIndex(word); group > 0 {
			p.names[group] = value.String(word)
		}
	}
	return p, nil
}

// onigurumaWording has jq's words for the common faults in a pattern.
var onigurumaWording = map[string]string{
	"missing closing parenthesis":                  "end pattern with unmatched parenthesis",
	"unmatched closing parenthesis":                "unmatched close parenthesis",
	"missing terminating ] for character class":    "premature end of char-class",
	"quantifier does not follow a repeatable item": "target of repeat operator is not specified",
	"range out of order in character class":        "empty range in char class",
	`\ at end of pattern`:                          "end pattern at escape",
}

func regexFailure(err error) error {
	return value.Errorf("Regex failure: %s", cmp.Or(onigurumaWording[err.Error()], err.Error()))
}

// search steps through the matches in a text.
type search struct {
	pattern
	runeCounter
	data   []byte
	from   int
	bounds []int // of the current match and its groups
	err    error
}

func (m *machine) search(in, regex, flags value.Value) (*search, error) {
	switch {
	case in.Kind() != value.StringKind:
		return nil, value.TypeError(in, "cannot be matched, as it is not a string")
	case regex.Kind() != value.StringKind:
		return nil, value.TypeError(regex, "is not a string")
	case flags.Kind() != value.StringKind && !value.IsNull(flags):
		return nil, value.TypeError(flags, "is not a string")
	}
	letters, _ := flags.(value.String)
	p, err := m.pattern(patternKey{value.ToString(regex), string(letters)})
	if err != nil {
		return nil, err
	}
	text := value.ToString(in)
	return &search{pattern: *p, runeCounter: runeCounter{text: text}, data: []byte(text)}, nil
}

func (s *search) any() bool {
	if s.nonEmpty {
		return s.next()
	}
	found, err := s.re.Match(s.data)
	if err != nil {
		s.err = regexFailure(err)
	}
	return found
}

func (s *search) next() bool {
	for s.from <= len(s.text) {
		bounds, err := s.re.FindGroups(s.data, s.from)
		if err != nil {
			s.err = regexFailure(err)
		}
		if bounds == nil {
			break
		}
		s.bounds, s.from = append(s.bounds[:0], bounds...), bounds[1]
		if bounds[0] == bounds[1] {
			for i, offset := range s.bounds {
				if offset >= 0 { // in jq, the groups of an empty match are empty too
					s.bounds[i] = s.from
				}
			}
			_, size := utf8.DecodeRuneInString(s.text[s.from:])
			s.from += max(size, 1)
			if s.nonEmpty {
				continue
			}
		}
		if !s.global {
			s.from = len(s.text) + 1
		}
		return true
	}
	return false
}

func (s *search) group(n int) value.Value {
	if s.bounds[2*n] < 0 {
		return value.Null{}
	}
	return value.String(s.text[s.bounds[2*n]:s.bounds[2*n+1]])
}
