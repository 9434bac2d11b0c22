package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/leash/leash/internal/printable"
)

// printPatch prints a patch as it is, or for a terminal with its control characters escaped, in colour.
func printPatch(text string) error {
	if isTerminal(os.Stdout) {
		text = printable.Text(text)
		if os.Getenv("NO_COLOR") == "" {
			text = colour(text)
		}
	}
	_, err := fmt.Print(text)
	return err
}

func colour(patch string) string {
	const bold, red, green, cyan = "1", "31", "32", "36"
	var out strings.Builder
	inHunk := false
	for line := range strings.Lines(patch) {
		inHunk = line[0] == '@' || (inHunk && strings.ContainsAny(line[:1], ` +-\`))
		code := bold
		if inHunk {
			code = map[byte]string{'@': cyan, '-': red, '+': green}[line[0]]
		}
		if code != "" {
			line = "\x1b[" + code + "m" + strings.TrimSuffix(line, "\n") + "\x1b[0m\n"
		}
		out.WriteString(line)
	}
	return out.String()
}
