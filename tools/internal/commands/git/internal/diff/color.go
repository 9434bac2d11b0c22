package diff

import (
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/color"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// DeclareColor declares --color for a command that has no colours.
func DeclareColor(p *opts.Parser) { declareColor(p, new(color.Brush), false) }

// declareColor takes auto for never, since output never goes to a terminal.
func declareColor(p *opts.Parser, brush *color.Brush, possible bool) {
	opts.Assign(p, brush, false, "no-color")
	p.Optional("color", "always", func(when string) {
		*brush = opts.Choice("--color", when, "never auto always") == "always"
		if bool(*brush) && !possible {
			fail.Unsupported("colour")
		}
	})
}

// RefuseColor ends the command if it was asked for colours, which a kind of output lacks.
func (o *Options) RefuseColor(output string) {
	if o.Color {
		fail.Unsupported("colour in " + output)
	}
}

func (o *Options) printColoredHunks(p *Pair, c comparison) {
	if o.colorsMore {
		o.RefuseColor("moved lines or chosen white space")
	}
	rules := SpaceRulesFor(o.Repo, p.New.Path)
	blanks := blanksAtEnd(c.current)
	marksEnd := rules["blank-at-eof"] && blanks > blanksAtEnd(c.old)
	oldEnd, newEnd := len(c.old)-blanksAtEnd(c.old), len(c.current)-blanks
	for _, h := range c.hunks {
		o.Out.String(o.paintHunkHeader(hunkHeader(h)))
		oldDone, newDone := h.Old, h.New
		if h.Old == h.OldEnd {
			oldDone-- // git counts from the header, which then names the line before
		}
		h.Each(c.old, c.current, func(sign byte, line string) {
			text, ended := strings.CutSuffix(line, "\n")
			mark := o.signs[strings.IndexByte(" -+", sign)]
			switch {
			case sign == ' ':
				text, oldDone, newDone = o.Color.Lines(color.Plain, mark+text), oldDone+1, newDone+1
			case sign == '-':
				text, oldDone = o.Color.Lines(color.Red, mark+text), oldDone+1
			case marksEnd && oldDone >= oldEnd && newDone+1 >= newEnd && textdiff.IsBlank(text):
				text, newDone = o.Color.Lines(color.OnRed, mark+text), newDone+1
			default:
				text, newDone = o.Color.Paint(color.Green, mark)+o.paintAdded(text, rules), newDone+1
			}
			o.Out.String(text + "\n")
			if !ended {
				o.Out.String(o.Color.Lines(color.Plain, noNewline[1:]))
			}
		})
	}
}

func (o *Options) paintHunkHeader(header string) string {
	ranges, heading, hasHeading := strings.Cut(strings.TrimSuffix(header, "\n"), " @@ ")
	if !hasHeading {
		return o.Color.Lines(color.Cyan, header)
	}
	words := strings.TrimLeft(heading, " \t")
	gap := " " + heading[:len(heading)-len(words)]
	return o.Color.Paint(color.Cyan, ranges+" @@") + o.Color.Paint(color.Plain, gap) + o.Color.Paint(color.Plain, words) + "\n"
}

// paintAdded colours a new line, and marks its faults of white space.
func (o *Options) paintAdded(line string, rules SpaceRules) (painted string) {
	if rules["indent-with-non-tab"] || rules["tab-in-indent"] || rules["cr-at-eol"] {
		o.RefuseColor("files with these rules for white space")
	}
	text := line
	if rules["blank-at-eol"] {
		text = strings.TrimRight(line, textdiff.Space)
	}
	trailing := line[len(text):]
	for {
		spaces, rest, hasTab := strings.Cut(text, "\t")
		if !hasTab || strings.Trim(spaces, " ") != "" {
			return painted + o.Color.Paint(color.Green, text) + o.Color.Paint(color.OnRed, trailing)
		}
		if rules["space-before-tab"] {
			spaces = o.Color.Paint(color.OnRed, spaces)
		}
		painted, text = painted+spaces+"\t", rest
	}
}
