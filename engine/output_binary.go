package engine

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// SavedOutput is a captured stream that was also written to a file of the sandbox, because it is too long or is binary.
type SavedOutput struct {
	// Stream is "stdout" or "stderr".
	Stream string
	// Path is "" if there was no room for the file.
	Path string
	// The file holds the first Kept of the stream's Size bytes.
	Size, Kept int64
	// Binary is set if much of the stream is not text.
	Binary bool
}

// isBinary reports whether output is of no use as text. A few odd bytes do not make it so, nor do the NULs of `find -print0`.
func isBinary(output string) bool {
	const (
		fewestOdd    = 32
		oddShare     = 10 // one byte in so many
		shortestName = 2
	)
	odd, textRun := 0, 0
	for _, r := range output {
		switch {
		case r == 0 && textRun >= shortestName:
			textRun = 0
		case r == utf8.RuneError || (unicode.IsControl(r) && !strings.ContainsRune("\n\t\r\b\x1b", r)):
			odd, textRun = odd+1, 0
		default:
			textRun++
		}
	}
	return odd >= fewestOdd && odd > len(output)/oddShare
}
