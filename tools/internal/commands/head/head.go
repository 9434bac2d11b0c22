// Package head is the head command.
package head

import (
	"io"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/excerpt"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the head command.
func Main(c *cli.Call) {
	s := excerpt.Selection{C: c}
	o := c.Options("[OPTION]... [FILE]...", "Print the first 10 lines of each FILE, or of standard input.")
	s.Declare(o, "-", "print the first N lines, or with -N all but the last N")
	o.Number = func(digits string) { c.Usagef("invalid trailing option -- %c", digits[0]) }
	if len(c.Args) > 0 {
		c.Args = append(modernHead(c, c.Args[0]), c.Args[1:]...)
	}
	r := lines.NewReader(nil, 0)
	s.Each(cli.OrStdin(o.Parse()), func(f sys.File, _ string) error {
		defer f.Release()
		if s.Inverted {
			unread, err := s.Last(f, c.Out.Bytes)
			_, _ = f.Seek(-int64(len(unread)), io.SeekCurrent) // for the next reader, unless it is a pipe
			return err
		}
		if s.Bytes {
			// Reading no more than is needed leaves the rest of a pipe for the next command.
			return cli.EachBlock(io.LimitReader(f, s.Count), c.Out.Bytes)
		}
		r.Reset(f)
		s.First(r, s.Count, c.Out.Bytes)
		r.Rewind()
		return r.Err()
	})
}

// modernHead rewrites the old form -NUMBER[bcklmqvz].
func modernHead(c *cli.Call, arg string) []string {
	if len(arg) < 2 || arg[0] != '-' || arg[1]-'0' > 9 {
		return []string{arg}
	}
	letters := strings.TrimLeft(arg[1:], "0123456789")
	args, suffix := []string{"-n", arg[1 : len(arg)-len(letters)]}, ""
	for _, letter := range letters {
		switch letter {
		case 'c':
			args[0], suffix = "-c", ""
		case 'b', 'k', 'm':
			args[0], suffix = "-c", string(letter)
		case 'l':
			args[0] = "-n"
		case 'q', 'v', 'z':
			args = append(args, "-"+string(letter))
		default:
			c.Usagef("invalid trailing option -- %c", letter)
		}
	}
	args[1] += suffix
	return args
}
