// Package yes is the yes command.
package yes

import (
	"bytes"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
)

// Main is the yes command.
func Main(c *cli.Call) {
	words := c.Options("[WORD]...", "Print the WORDs, or y, again and again.").Parse()
	if len(words) == 0 {
		words = []string{"y"}
	}
	line := []byte(strings.Join(words, " ") + "\n")
	for block := bytes.Repeat(line, cli.BlockSize/2/len(line)+1); ; {
		c.Out.Bytes(block)
	}
}
