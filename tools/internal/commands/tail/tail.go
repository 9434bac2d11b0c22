// Package tail is the tail command.
package tail

import (
	"cmp"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/excerpt"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// Main is the tail command.
func Main(c *cli.Call) {
	s := excerpt.Selection{C: c}
	w := watcher{Selection: &s, interval: 100 * time.Millisecond}
	follow := false
	o := c.Options("[OPTION]... [FILE]...", "Print the last 10 lines of each FILE, or of standard input.")
	s.Declare(o, "+", "print the last N lines, or with +N those from line N on")
	o.Bool(&follow, "f", "go on printing what is added")
	o.Optional("follow", "HOW", "-f, by name or by descriptor", func(v string, given bool) {
		follow, w.byName = true, given && c.Choice("--follow", v, "descriptor", "name") == 1
	})
	o.Flag("F", "same as --follow=name --retry", func() { follow, w.byName, w.retry = true, true, true })
	o.Bool(&w.retry, "retry", "keep trying to open a missing file")
	o.Value("s,sleep-interval", "SECONDS", "how long -f waits between looks", func(v string) {
		seconds, err := strconv.ParseFloat(v, 64)
		w.interval = time.Duration(seconds * 1e9)
		if err != nil || seconds < 0 {
			c.Fatalf("invalid number of seconds: %s", cli.QuoteValue(v))
		}
	})
	o.Value("pid", "PID", "end -f when process PID has ended", func(v string) {
		w.writer = sys.Process(min(units.MustCount(c, v, "invalid PID", 0), math.MaxInt32))
	})
	o.Unsupported("max-unchanged-stats")
	o.Number = func(digits string) { c.Fatalf("option used in invalid context -- %c", digits[0]) }
	c.Args = modernTail(c.Args)
	names := cli.OrStdin(o.Parse())
	if w.writer != 0 && !follow {
		c.Warnf("warning: PID ignored; --pid=PID is useful only when following")
	}
	if s.Count == 0 && !s.Inverted && !follow {
		return
	}
	opened := map[string]sys.File{}
	s.Each(names, func(f sys.File, name string) error {
		if follow {
			opened[name], w.current = f, name
		} else {
			defer f.Release()
		}
		return tail(&s, f)
	})
	if follow {
		w.watch(names, opened)
	}
}

// modernTail rewrites the old form [+-]NUMBER[bcl][f], which takes at most one file.
func modernTail(args []string) []string {
	if len(args) == 0 || len(args[0]) < 2 || (args[0][0] != '-' && args[0][0] != '+') || args[0] == "-c" {
		return args
	}
	if dashes := len(args) > 1 && args[1] == "--"; len(args) > 3 || (!dashes && (len(args) == 3 || (len(args) == 2 && len(args[1]) > 1 && args[1][0] == '-'))) {
		return args
	}
	letters := strings.TrimLeft(args[0][1:], "0123456789")
	count := args[0][:1] + cmp.Or(args[0][1:len(args[0])-len(letters)], "10")
	var modern []string
	letters, follow := strings.CutSuffix(letters, "f")
	switch letters {
	case "", "l":
		modern = []string{"-n", count}
	case "c":
		modern = []string{"-c", count}
	case "b":
		modern = []string{"-c", count + "b"}
	default:
		return args
	}
	if follow {
		modern = append(modern, "-f")
	}
	return append(modern, args[1:]...)
}

func tail(s *excerpt.Selection, f sys.File) error {
	info, err := f.Stat()
	seekable := err == nil && info.Mode.IsRegular()
	switch {
	case s.Inverted && s.Bytes && seekable:
		_, err = f.Seek(min(max(s.Count-1, 0), info.Size), io.SeekCurrent)
	case s.Inverted:
		r := lines.NewReader(f, 0)
		s.First(r, s.Count-1, func([]byte) {})
		s.C.Out.Bytes(r.Pending())
		err = r.Err()
	case seekable:
		err = seekToLast(s, f, info.Size)
	default:
		kept, err := s.Last(f, func([]byte) {})
		s.C.Out.Bytes(kept)
		return err
	}
	if err != nil {
		return err
	}
	return cli.EachBlock(f, s.C.Out.Bytes)
}

// seekToLast moves to the start of the last units, reading backwards from the end.
func seekToLast(s *excerpt.Selection, f sys.File, size int64) error {
	floor, err := f.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	start := size - s.Count
	if !s.Bytes && s.Count > 0 {
		start, err = startOfLastLines(s, f, floor, size)
		if err != nil {
			return err
		}
	}
	_, err = f.Seek(max(start, floor), io.SeekStart)
	return err
}

func startOfLastLines(s *excerpt.Selection, f sys.File, floor, size int64) (int64, error) {
	buf, wanted := make([]byte, cli.BlockSize/4), s.Count
	for at := size - 1; at > floor; { // the last byte cannot start a line's predecessor
		block := buf[:min(at-floor, int64(len(buf)))]
		at -= int64(len(block))
		if _, err := f.ReadAt(block, at); err != nil && err != io.EOF {
			return 0, err
		}
		for i := lines.LastIndex(block, s.End); i >= 0; i = lines.LastIndex(block[:i], s.End) {
			wanted--
			if wanted == 0 {
				return at + int64(i) + 1, nil
			}
		}
	}
	return floor, nil
}
