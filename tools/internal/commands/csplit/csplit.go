// Package csplit is the csplit command.
package csplit

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/cformat"
	"github.com/leash/leash/tools/internal/basicre"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// cut is one of csplit's patterns.
type cut struct {
	text    string
	matches func(line []byte) bool // nil for a line number
	number  int                    // that number, or the offset from a match
	skip    bool
	repeats int // -1 for as often as it can
}

type cutter struct {
	*cli.Call
	lines                          [][]byte
	start, searchFrom              int
	before, after                  string
	spec                           cformat.Spec
	keep, quiet, noEmpty, suppress bool
	made                           []string
}

// Main is the csplit command.
func Main(c *cli.Call) {
	k := &cutter{Call: c, spec: cformat.Spec{Flags: "0", Width: 2, Precision: -1, Verb: 'd'}}
	prefix := "xx"
	o := c.Options("[OPTION]... FILE PATTERN...", "Write FILE in pieces xx00, xx01 and so on, and print their sizes. PATTERN is a line number,\n"+
		"/REGEX/[OFFSET] to cut before a match, %REGEX%[OFFSET] to skip to it, or {N} or {*} to repeat the last.")
	o.Value("b,suffix-format", "FORMAT", "number the pieces by FORMAT, not %02d", func(v string) {
		k.before, k.spec, k.after = c.SingleFormat(v)
		if strings.IndexByte("diouxX", k.spec.Verb) < 0 {
			c.Fatalf("invalid conversion specifier in suffix: %c", k.spec.Verb)
		}
	})
	o.String(&prefix, "f,prefix", "PREFIX", "start names with PREFIX, not xx")
	o.Bool(&k.keep, "k,keep-files", "keep the pieces after an error")
	o.Bool(&k.suppress, "suppress-matched", "drop the lines that match")
	o.Value("n,digits", "N", "use N digits", func(v string) { k.spec.Width = min(units.MustCount(c, v, "invalid number", 0), 255) })
	o.Bool(&k.quiet, "s,q,quiet,silent", "print no sizes")
	o.Bool(&k.noEmpty, "z,elide-empty-files", "make no empty piece")
	operands := o.ParseBetween(2, cli.AnyNumber)
	cuts := parseCuts(c, operands[1:])
	if _, err := sys.Stat(operands[0]); operands[0] != "-" && err != nil {
		c.Fatalf("cannot open %s for reading: %v", cli.Quote(operands[0]), err)
	}
	k.lines, k.before = slices.Collect(bytes.Lines(c.MustRead(operands[0]))), prefix+k.before
	for _, p := range cuts {
		for turn := 0; turn <= p.repeats || p.repeats < 0; turn++ {
			k.apply(p, turn)
		}
	}
	k.write(len(k.lines), false)
}

func parseCuts(c *cli.Call, args []string) (cuts []cut) {
	lastNumber := 0
	for _, arg := range args {
		p := cut{text: arg, skip: strings.HasPrefix(arg, "%")}
		var err error
		switch {
		case arg == "{*}" && len(cuts) > 0:
			cuts[len(cuts)-1].repeats = -1
			continue
		case strings.HasPrefix(arg, "{") && len(cuts) > 0:
			cuts[len(cuts)-1].repeats = units.MustCount(c, strings.Trim(arg, "{}"), "integer required between '{' and '}'", 0)
			continue
		case p.skip || strings.HasPrefix(arg, "/"):
			end := strings.LastIndexByte(arg, arg[0])
			if end == 0 {
				c.Fatalf("%s: closing delimiter '%c' missing", arg, arg[0])
			}
			p.number, err = strconv.Atoi(cmp.Or(arg[end+1:], "0"))
			if err != nil {
				c.Fatalf("%s: integer expected after delimiter", cli.QuoteValue(arg))
			}
			p.matches = basicre.MustCompile(c, arg[1:end], false).Matches
		default:
			p.number, err = strconv.Atoi(arg)
			if err != nil {
				c.Fatalf("%s: invalid pattern", cli.QuoteValue(arg))
			} else if p.number < 1 {
				c.Fatalf("%s: line number must be greater than zero", arg)
			} else if p.number < lastNumber {
				c.Fatalf("line number %s is smaller than preceding line number, %d", cli.QuoteValue(arg), lastNumber)
			} else if p.number == lastNumber {
				c.Warnf("warning: line number %s is the same as preceding line number", cli.QuoteValue(arg))
			}
			lastNumber = p.number
		}
		cuts = append(cuts, p)
	}
	return cuts
}

func (k *cutter) apply(p cut, turn int) {
	at := max(p.number*(turn+1)-1, k.start)
	if p.matches != nil {
		rest := k.lines[min(k.searchFrom, len(k.lines)):]
		found := slices.IndexFunc(rest, func(line []byte) bool { return p.matches(bytes.TrimSuffix(line, []byte{'\n'})) })
		if found < 0 && p.repeats < 0 {
			k.write(len(k.lines), p.skip)
			k.Exit(0)
		} else if found < 0 {
			k.fail(p, turn, "match not found", len(k.lines))
		}
		at = k.searchFrom + found + p.number
		k.searchFrom += found + max(p.number, 0) + 1
	}
	if at < k.start || at > len(k.lines) || (at == len(k.lines) && p.matches == nil) {
		k.fail(p, turn, "line number out of range", min(max(at, k.start), len(k.lines)))
	}
	k.write(at, p.skip)
	if k.suppress {
		k.start = min(at+1, len(k.lines))
	}
	k.searchFrom = max(k.searchFrom, k.start)
}

func (k *cutter) fail(p cut, turn int, why string, end int) {
	if turn > 0 {
		why += " on repetition " + strconv.Itoa(turn)
	}
	k.Errorf("%s: %s", cli.QuoteValue(p.text), why)
	k.write(end, p.skip)
	for _, name := range k.made {
		if !k.keep {
			k.Check(name, sys.Unlink(name))
		}
	}
	k.Exit(1)
}

// write makes a piece of the lines up to end, or skips them.
func (k *cutter) write(end int, skip bool) {
	piece := bytes.Join(k.lines[k.start:end], nil)
	k.start = end
	if skip || (len(piece) == 0 && k.noEmpty) {
		return
	}
	name := k.before + k.spec.Int(int64(len(k.made))) + k.after
	f, err := sys.Create(name)
	k.Check(name, err)
	defer f.Release()
	_, err = f.Write(piece)
	k.Check(name, err)
	k.made = append(k.made, name)
	if !k.quiet {
		k.Out.Printf("%d\n", len(piece))
	}
}
