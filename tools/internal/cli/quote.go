package cli

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/tools/internal/sys"
)

// QuoteValue quotes a bad value in a diagnostic, in the locale's quotation marks.
func QuoteValue(s string) string {
	var b strings.Builder
	for s != "" {
		size, printable := nextCharacter(s)
		if printable && s[0] != '\\' {
			b.WriteString(s[:size])
		} else {
			b.WriteString(escapeByte(s[0]))
		}
		s = s[size:]
	}
	if sys.UTF8() {
		return "‘" + b.String() + "’"
	}
	return "'" + b.String() + "'"
}

// QuoteIfNeeded is [Quote] for names that a shell would not read as they are.
func QuoteIfNeeded(name string) string {
	plain := name != "" && name[0] != '~' && name[0] != '#' && !strings.ContainsAny(name, " :="+shellSpecial+"'")
	if plain && allPrintable(name) {
		return name
	}
	return Quote(name)
}

const shellSpecial = "!\"$&()*;<>?[\\^`|"

// Quote quotes a file name so that a shell would read it back.
func Quote(name string) string {
	if strings.Contains(name, "'") && !strings.ContainsAny(name, shellSpecial) && allPrintable(name) {
		return `"` + name + `"`
	}
	quoted, escaping := []byte{'\''}, false
	for name != "" {
		size, printable := nextCharacter(name)
		switch {
		case !printable && !escaping:
			quoted = append(quoted, "'$'"+escapeByte(name[0])...)
		case !printable:
			quoted = append(quoted, escapeByte(name[0])...)
		case name[0] == '\'':
			quoted = append(quoted, `'\''`...)
		case escaping:
			quoted = append(quoted, "''"+name[:size]...)
		default:
			quoted = append(quoted, name[:size]...)
		}
		name, escaping = name[size:], !printable
	}
	return string(quoted) + "'"
}

func allPrintable(s string) bool {
	for s != "" {
		size, printable := nextCharacter(s)
		if !printable {
			return false
		}
		s = s[size:]
	}
	return true
}

// nextCharacter measures the start of s. What is not printable is taken a byte at a time.
func nextCharacter(s string) (size int, printable bool) {
	if s[0] < utf8.RuneSelf {
		return 1, s[0] >= ' ' && s[0] != 0x7f
	}
	if r, size := utf8.DecodeRuneInString(s); size > 1 && r >= 0xa0 && sys.UTF8() {
		return size, true
	}
	return 1, false
}

func escapeByte(b byte) string {
	if i := strings.IndexByte("\a\b\t\n\v\f\r\\", b); i >= 0 {
		return `\` + `abtnvfr\`[i:i+1]
	}
	return `\` + strconv.FormatInt(0o1000+int64(b), 8)[1:]
}

// QuoteForShell is [QuoteIfNeeded] outside a diagnostic, where a colon needs no quotes.
func QuoteForShell(name string) string {
	if plain := strings.ReplaceAll(name, ":", "_"); QuoteIfNeeded(plain) == plain && name != "{" && name != "}" {
		return name
	}
	return Quote(name)
}
