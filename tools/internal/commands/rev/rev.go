// Package rev is the rev command.
package rev

import (
	"unicode/utf8"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the rev command.
func Main(c *cli.Call) {
	asUTF8 := sys.UTF8()
	for _, name := range cli.OrStdin(c.Options("[FILE]...", "Reverse the characters of each line.").Parse()) {
		if _, err := sys.Stat(name); name != "-" && err != nil {
			c.Errorf("cannot open %s: %v", name, err)
			continue
		}
		c.EachLine([]string{name}, '\n', func(line, end []byte) {
			out := c.Out.Buf
			for i := len(line); i > 0; {
				if line[i-1] < utf8.RuneSelf || !asUTF8 {
					out, i = append(out, line[i-1]), i-1
				} else {
					_, size := utf8.DecodeLastRune(line[:i])
					out, i = append(out, line[i-size:i]...), i-size
				}
			}
			c.Out.Buf = out
			c.Out.Bytes(end)
		})
	}
}
