// Package color has git's usual colours, for the commands that are told to use them.
package color

import "strings"

// Code is the escape sequence that starts a colour.
type Code string

// The colours. Plain starts none, but text in it still ends with a reset, as git's does.
const (
	Plain       Code = ""
	Bold        Code = "\x1b[1m"
	Red         Code = "\x1b[31m"
	Green       Code = "\x1b[32m"
	Yellow      Code = "\x1b[33m"
	Cyan        Code = "\x1b[36m"
	BoldRed     Code = "\x1b[1;31m"
	BoldGreen   Code = "\x1b[1;32m"
	BoldYellow  Code = "\x1b[1;33m"
	BoldBlue    Code = "\x1b[1;34m"
	BoldMagenta Code = "\x1b[1;35m"
	BoldCyan    Code = "\x1b[1;36m"
	OnRed       Code = "\x1b[41m"

	reset = "\x1b[m"
)

// Brush colours text if it is true, and otherwise leaves it as it is.
type Brush bool

// Paint colours a text, unless it is empty.
func (b Brush) Paint(code Code, text string) string {
	if !b || text == "" {
		return text
	}
	return string(code) + text + reset
}

// Lines colours each line of a text by itself, without its line end.
func (b Brush) Lines(code Code, text string) string {
	if !b {
		return text
	}
	var painted strings.Builder
	for line := range strings.Lines(text) {
		content := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		painted.WriteString(b.Paint(code, content) + line[len(content):])
	}
	return painted.String()
}
