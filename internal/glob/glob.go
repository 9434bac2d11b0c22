// Package glob matches names against wildcards, as fnmatch does without flags.
package glob

import (
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/internal/regex"
)

// Match reports whether pattern matches all of name. Wildcards match slashes
// and leading dots too.
func Match(pattern, name string) bool {
	starred := false
	var afterStar, retry string
	for pattern != "" || name != "" {
		if rest, ok := strings.CutPrefix(pattern, "*"); ok {
			starred, afterStar, retry, pattern = true, rest, name, rest
			continue
		}
		if pattern != "" && name != "" {
			if used, size := matchOne(pattern, name); used > 0 {
				pattern, name = pattern[used:], name[size:]
				continue
			}
		}
		if !starred || retry == "" {
			return false
		}
		retry = retry[charSize(retry):]
		pattern, name = afterStar, retry
	}
	return true
}

func charSize(text string) int {
	_, size := utf8.DecodeRuneInString(text)
	return size
}

// matchOne returns how much of each its first element takes, or 0 for a mismatch.
func matchOne(pattern, name string) (used, size int) {
	switch pattern[0] {
	case '?':
		return 1, charSize(name)
	case '[':
		if b := bracketAt(pattern); b.length > 0 {
			size = charSize(name)
			if found, _ := b.members.Match([]byte(name[:size])); found { // a bracket needs no backtracking
				return b.length, size
			}
			return 0, 0
		}
	case '\\':
		used = min(len(pattern)-1, 1)
	}
	if pattern[used] != name[0] {
		return 0, 0
	}
	return used + 1, 1
}

type bracket struct {
	members *regex.Regexp
	length  int // 0 if the [ is an ordinary character
}

var brackets map[string]bracket

// bracketAt reads the bracket expression that starts a pattern. awk's dialect
// has the same syntax, but for ! and the meaning of an escaped letter.
func bracketAt(pattern string) bracket {
	b, known := brackets[pattern]
	for end := 2; !known && b.length == 0 && end < len(pattern); end++ {
		if pattern[end] != ']' {
			continue
		}
		text := pattern[:end+1]
		if text[1] == '!' {
			text = "[^" + text[2:]
		}
		if re, err := regex.Compile(text, regex.Options{Syntax: regex.Awk}); err == nil {
			b = bracket{re, end + 1}
		}
	}
	if brackets == nil {
		brackets = map[string]bracket{}
	}
	brackets[pattern] = b
	return b
}
