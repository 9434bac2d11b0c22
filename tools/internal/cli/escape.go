package cli

import "strings"

// Backslashed writes what is not printable as C does, and puts a backslash before each byte of also.
func Backslashed(name, also string) string {
	var b strings.Builder
	for name != "" {
		size, printable := nextCharacter(name)
		switch {
		case !printable || name[0] == '\\':
			b.WriteString(escapeByte(name[0]))
		case strings.IndexByte(also, name[0]) >= 0:
			b.WriteString(`\` + name[:1])
		default:
			b.WriteString(name[:size])
		}
		name = name[size:]
	}
	return b.String()
}

// Masked replaces what is not printable with question marks.
func Masked(name string) string {
	var b strings.Builder
	for name != "" {
		size, printable := nextCharacter(name)
		if printable {
			b.WriteString(name[:size])
		} else {
			b.WriteByte('?')
		}
		name = name[size:]
	}
	return b.String()
}
