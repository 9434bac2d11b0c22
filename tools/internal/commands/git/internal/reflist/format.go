package reflist

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
)

// block is an %(align) or an %(if) that has not ended, or the whole format.
type block struct {
	kind, option string
	// parts has the text so far. For an %(if) they are the condition, and the two branches.
	parts []string
}

func (b *block) add(text string) { b.parts[len(b.parts)-1] += text }

// Expand fills in the lister's format for a ref.
func (l *Lister) Expand(ref gitstore.Ref) string {
	open := []*block{{parts: []string{""}}}
	add := func(value string) {
		if len(open) == 1 && l.Quote != nil {
			value = l.Quote(value)
		}
		open[len(open)-1].add(value)
	}
	for rest := l.Format; rest != ""; {
		top := open[len(open)-1]
		inside, isField := strings.CutPrefix(rest, "%(")
		if !isField {
			var text string
			text, rest = cutLiteral(rest)
			top.add(text)
			continue
		}
		field, after, closed := strings.Cut(inside, ")")
		if !closed {
			fail.Usagef("malformed format string %s", rest)
		}
		rest = after
		name, option, _ := strings.Cut(field, ":")
		switch {
		case name == "align" || name == "if":
			open = append(open, &block{name, option, []string{""}})
		case top.kind == "if" && ((name == "then" && len(top.parts) == 1) || (name == "else" && len(top.parts) == 2)):
			top.parts = append(top.parts, "")
		case name == "end" && len(open) > 1:
			open = open[:len(open)-1]
			add(top.result())
		case name == "then" || name == "else" || name == "end":
			fail.Fatalf("format: %%(%s) atom used without the atom that goes before it", name)
		default:
			add(l.Field(ref, field))
		}
	}
	if len(open) > 1 {
		fail.Fatalf("format: %%(end) atom missing")
	}
	return open[0].parts[0]
}

// cutLiteral reads a byte of a format, which may be written as %% or in hexadecimal.
func cutLiteral(format string) (text, rest string) {
	const escapeLength = len("%00")
	if strings.HasPrefix(format, "%%") {
		return "%", format[2:]
	}
	if format[0] == '%' && len(format) >= escapeLength {
		if code, err := strconv.ParseUint(format[1:escapeLength], 16, 8); err == nil {
			return string([]byte{byte(code)}), format[escapeLength:]
		}
	}
	return format[:1], format[1:]
}

func (b *block) result() string {
	if b.kind == "align" {
		return align(b.parts[0], b.option)
	}
	if len(b.parts) == 1 {
		fail.Fatalf("format: %%(if) atom used without a %%(then) atom")
	}
	holds := strings.TrimSpace(b.parts[0]) != ""
	if test, value, compares := strings.Cut(b.option, "="); compares {
		holds = (b.parts[0] == value) == (opts.Choice("%(if)", test, "equals notequals") == "equals")
	}
	if holds {
		return b.parts[1]
	}
	return strings.Join(b.parts[2:], "")
}

func align(text, options string) string {
	width, position := 0, "left"
	for option := range strings.SplitSeq(options, ",") {
		value := strings.TrimPrefix(strings.TrimPrefix(option, "width="), "position=")
		if n, err := strconv.ParseUint(value, 10, 16); err == nil {
			width = int(n)
		} else {
			position = opts.Choice("%(align)", value, "left middle right")
		}
	}
	room := max(width-utf8.RuneCountInString(text), 0)
	before := map[string]int{"middle": room / 2, "right": room}[position]
	return strings.Repeat(" ", before) + text + strings.Repeat(" ", room-before)
}
