// Package tput is the tput command, for the terminals and capabilities that scripts colour their output with.
package tput

import (
	"fmt"
	"strconv"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

const (
	statusLacking         = 1
	statusUsage           = 2
	statusUnknownTerminal = 3

	noColors    = -1
	basicColors = 8
)

var colorsOf = map[string]int{"dumb": noColors, "xterm": basicColors, "xterm-256color": 256}

// sequences are xterm's. A dumb terminal has only those of one character.
var sequences = map[string]string{
	"bel": "\a", "cr": "\r",
	"bold": "\x1b[1m", "dim": "\x1b[2m", "blink": "\x1b[5m", "rev": "\x1b[7m", "sgr0": "\x1b(B\x1b[m",
	"smul": "\x1b[4m", "rmul": "\x1b[24m", "smso": "\x1b[7m", "rmso": "\x1b[27m", "sitm": "\x1b[3m", "ritm": "\x1b[23m",
	"el": "\x1b[K", "ed": "\x1b[J", "home": "\x1b[H", "cuu1": "\x1b[A", "sc": "\x1b7", "rc": "\x1b8",
	"civis": "\x1b[?25l", "cnorm": "\x1b[?12l\x1b[?25h",
}

type terminal struct {
	*cli.Call
	colors int
	// named is set by -T, which makes COLUMNS and LINES not count.
	named bool
}

// Main is the tput command.
func Main(c *cli.Call) {
	c.FailStatus = statusUsage
	t, name := terminal{Call: c}, sys.Getenv("TERM")
	o := c.Options("[-T TERM] CAPABILITY [NUMBER]...", "Print a size, or a sequence for a colour or style, of the terminal dumb, xterm or xterm-256color.")
	o.Value("T", "TERM", "use this terminal in place of $TERM", func(value string) { name, t.named = value, true })
	o.Unsupported("S")
	words := o.Parse()
	if len(words) == 0 {
		c.Usagef("missing operand")
	}
	if name == "" {
		c.Fatalf("No value for $TERM and no -T specified")
	}
	var known bool
	t.colors, known = colorsOf[name]
	if !known {
		c.Warnf("unknown terminal %q: there are only dumb, xterm and xterm-256color", name)
		c.Exit(statusUnknownTerminal)
	}
	for len(words) > 0 {
		words = t.print(words[0], words[1:])
	}
}

// print prints one capability, and returns the words that it has not taken.
func (t terminal) print(capability string, rest []string) []string {
	sequence, isSequence := sequences[capability]
	switch capability {
	case "cols":
		t.printSize("COLUMNS", 80)
	case "lines":
		t.printSize("LINES", 24)
	case "colors":
		t.Out.String(fmt.Sprintln(t.colors))
	case "setaf":
		return t.printColor('3', "9", rest)
	case "setab":
		return t.printColor('4', "10", rest)
	default:
		if !isSequence {
			t.Unsupported("the capability '" + capability + "'")
		}
		if t.colors == noColors && len(sequence) > 1 {
			t.Exit(statusLacking)
		}
		t.Out.String(sequence)
	}
	return rest
}

func (t terminal) printSize(variable string, usual int) {
	size, err := strconv.Atoi(sys.Getenv(variable))
	if err != nil || size <= 0 || t.named {
		size = usual
	}
	t.Out.String(fmt.Sprintln(size))
}

// printColor takes the digits that start the code of a basic colour and of a bright one.
func (t terminal) printColor(basic rune, bright string, words []string) []string {
	if t.colors == noColors {
		t.Exit(statusLacking)
	}
	color, err := strconv.Atoi(append(words, "")[0])
	switch {
	case err != nil:
		t.Usagef("a colour needs its number")
	case color < basicColors || t.colors == basicColors:
		t.Out.String(fmt.Sprintf("\x1b[%c%dm", basic, color))
	case color < 2*basicColors:
		t.Out.String(fmt.Sprintf("\x1b[%s%dm", bright, color-basicColors))
	default:
		t.Out.String(fmt.Sprintf("\x1b[%c8;5;%dm", basic, color))
	}
	return words[1:]
}
