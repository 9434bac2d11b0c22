package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/tools/internal/cli"
)

// layout holds the options that only affect how lines look.
type layout struct {
	expandTabs, initialTab, bareEmpty, color bool
	leftColumn, hideCommon                   bool
	columns                                  int
}

const (
	plain = ""
	bold  = "\x1b[1m"
	red   = "\x1b[31m"
	green = "\x1b[32m"
	cyan  = "\x1b[36m"
	reset = "\x1b[0m"
)

func (d *differ) print(p *pair, changes []change) {
	if p.parent != nil {
		d.Out.Printf("diff%s %s %s\n", d.switches, d.label(0, quoteName(p.old.name)), d.label(1, quoteName(p.new.name)))
	}
	if d.style == unified || d.style == copiedContext {
		d.printHunks(p, changes)
		return
	}
	changes = slices.DeleteFunc(changes, func(c change) bool { return c.trivial })
	switch d.style {
	case sideBySide:
		d.printColumns(p, changes)
	case merged:
		d.printMerged(p, changes)
	case edScript:
		slices.Reverse(changes)
		fallthrough
	case forwardEd, rcs:
		for _, c := range changes {
			d.printCommand(c, p.new.lines[c.New:c.NewEnd])
		}
	default:
		for _, c := range changes {
			d.paint(cyan, span(c.Old, c.OldEnd, ",")+c.letter()+span(c.New, c.NewEnd, ","))
			d.Out.Byte('\n')
			d.printLines(red, "<", p.old.lines[c.Old:c.OldEnd])
			if c.deletes() && c.inserts() {
				d.Out.String("---\n")
			}
			d.printLines(green, ">", p.new.lines[c.New:c.NewEnd])
		}
	}
}

func quoteName(name string) string {
	escaped := cli.Backslashed(name, `"`)
	if escaped == name && !strings.ContainsFunc(name, func(r rune) bool { return r == ' ' || r >= utf8.RuneSelf }) {
		return name
	}
	quoted := []byte{'"'}
	for _, b := range []byte(escaped) {
		if b < utf8.RuneSelf {
			quoted = append(quoted, b)
		} else {
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		}
	}
	return string(quoted) + `"`
}

func (c change) letter() string {
	switch {
	case !c.deletes():
		return "a"
	case !c.inserts():
		return "d"
	}
	return "c"
}

// span names the lines [from:to], or the line before them if there are none.
func span(from, to int, separator string) string {
	if to-from > 1 {
		return strconv.Itoa(from+1) + separator + strconv.Itoa(to)
	}
	return strconv.Itoa(to)
}

func (d *differ) paint(color, text string) {
	if d.color && color != plain {
		text = color + text + reset
	}
	d.Out.String(text)
}

func (d *differ) printLines(color, mark string, text []string) {
	lead := mark + " "
	if d.initialTab {
		lead = mark + "\t"
	} else if d.style == unified {
		lead = mark
	}
	if d.initialTab && d.style == unified {
		lead = strings.TrimPrefix(lead, " ")
	}
	for _, line := range text {
		body, ended := strings.CutSuffix(d.shown(line), "\n")
		if body == "" && d.bareEmpty {
			d.paint(color, strings.TrimSpace(mark))
		} else {
			d.paint(color, lead+body)
		}
		d.Out.Byte('\n')
		if !ended {
			d.Out.String("\\ No newline at end of file\n")
		}
	}
}

func (d *differ) shown(line string) string {
	if d.expandTabs {
		return expandTabs(line, d.tabSize)
	}
	return line
}

func expandTabs(line string, tabSize int) string {
	out, column := make([]byte, 0, len(line)), 0
	for _, b := range []byte(line) {
		switch {
		case b == '\t':
			for n := tabSize - column%tabSize; n > 0; n-- {
				out, column = append(out, ' '), column+1
			}
			continue
		case b == '\r':
			column = 0
		case b == '\b':
			column = max(0, column-1)
		case b >= ' ' && b < 0x7f:
			column++
		}
		out = append(out, b)
	}
	return string(out)
}

// printCommand prints a change for ed or RCS.
func (d *differ) printCommand(c change, added []string) {
	switch d.style {
	case edScript:
		d.Out.String(span(c.Old, c.OldEnd, ",") + c.letter() + "\n")
	case forwardEd:
		d.Out.String(c.letter() + span(c.Old, c.OldEnd, " ") + "\n")
	default:
		if c.deletes() {
			d.Out.Printf("d%d %d\n", c.Old+1, c.OldEnd-c.Old)
		}
		if c.inserts() {
			d.Out.Printf("a%d %d\n", c.OldEnd, len(added))
		}
	}
	inserting := true
	for _, line := range added {
		if !inserting {
			d.Out.String("a\n")
		}
		inserting = line != ".\n" || d.style != edScript
		if !inserting {
			line = "..\n.\ns/.//\n" // a lone dot would end ed's input
		}
		d.Out.String(d.shown(line))
	}
	if c.inserts() && inserting && d.style != rcs {
		d.Out.String(".\n")
	}
}
