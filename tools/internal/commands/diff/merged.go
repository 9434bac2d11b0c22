package diff

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/linediff"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/diffusage"
)

// The kinds of lines, and of groups of lines, that formats are given for.
const (
	oldKind = iota
	newKind
	unchangedKind
	changedKind
)

func (d *differ) declareFormats(o *cli.Options) {
	set := func(target **string, option, format string) {
		d.choose(merged)
		if *target != nil && **target != format {
			diffusage.Usage(d.Call, "conflicting %s option value '%s'", option, format)
		}
		*target = &format
	}
	for kind, word := range []string{"old", "new", "unchanged", "changed"} {
		group, line := word+"-group-format", word+"-line-format"
		o.Value(group, "F", "print groups of "+word+" lines by F, with %<, %> and %=", func(v string) { set(&d.groupFormats[kind], "--"+group, v) })
		if kind != changedKind {
			o.Value(line, "F", "print "+word+" lines by F, with %L, %l and %dn", func(v string) { set(&d.lineFormats[kind], "--"+line, v) })
		}
	}
	o.Value("line-format", "F", "print all lines by F", func(v string) {
		for kind := range d.lineFormats {
			set(&d.lineFormats[kind], "--line-format", v)
		}
	})
	o.Value("D,ifdef", "NAME", "merge the files, with #ifdef NAME around the differences", func(name string) {
		name = strings.ReplaceAll(name, "%", "%%")
		for kind, format := range []string{
			"#ifndef @\n%<#endif /* ! @ */\n", "#ifdef @\n%>#endif /* @ */\n", "%=",
			"#ifndef @\n%<#else /* @ */\n%>#endif /* @ */\n",
		} {
			set(&d.groupFormats[kind], "-D", strings.ReplaceAll(format, "@", name))
		}
	})
}

func firstGiven(fallback string, formats ...*string) string {
	if format := cmp.Or(formats...); format != nil {
		return *format
	}
	return fallback
}

func (d *differ) printMerged(p *pair, changes []change) {
	given := d.groupFormats
	formats := map[string]string{"d": firstGiven("%<", given[oldKind], given[changedKind]), "a": firstGiven("%>", given[newKind], given[changedKind])}
	formats["c"] = firstGiven(formats["d"]+formats["a"], given[changedKind])
	i, j := 0, 0
	common := func(oldEnd, newEnd int) {
		if i < oldEnd || j < newEnd {
			group{d, p, linediff.Edit{Old: i, OldEnd: oldEnd, New: j, NewEnd: newEnd}}.print(firstGiven("%=", given[unchangedKind]), "", true)
		}
	}
	for _, c := range changes {
		common(c.Old, c.New)
		group{d, p, c.Edit}.print(formats[c.letter()], "", true)
		i, j = c.OldEnd, c.NewEnd
	}
	common(len(p.old.lines), len(p.new.lines))
}

// group is the lines that a group format is applied to.
type group struct {
	d *differ
	p *pair
	linediff.Edit
}

// value returns the number that a letter stands for.
func (g group) value(letter string) (int, bool) {
	i := strings.Index("eflmnEFLMN", letter)
	if i < 0 || len(letter) != 1 {
		return 0, false
	}
	return [...]int{g.Old, g.Old + 1, g.OldEnd, g.OldEnd + 1, g.OldEnd - g.Old, g.New, g.New + 1, g.NewEnd, g.NewEnd + 1, g.NewEnd - g.New}[i], true
}

// print follows format up to stop, silently unless live, and returns what comes after.
func (g group) print(format, stop string, live bool) string {
	for format != "" && format[:1] != stop {
		text, rest := directive(format, g.value)
		switch format[:min(2, len(format))] {
		case "%<":
			text, rest = g.text(oldKind, g.p.old.lines, g.Old, g.OldEnd), format[2:]
		case "%=":
			text, rest = g.text(unchangedKind, g.p.old.lines, g.Old, g.OldEnd), format[2:]
		case "%>":
			text, rest = g.text(newKind, g.p.new.lines, g.New, g.NewEnd), format[2:]
		case "%(":
			test, branches, _ := strings.Cut(format[2:], "?")
			if equal, ok := g.condition(test); ok {
				text, rest = "", g.print(g.print(branches, ":", live && equal), ")", live && !equal)
			}
		}
		format = rest
		if live {
			g.d.Out.String(text)
		}
	}
	return strings.TrimPrefix(format, stop)
}

func (g group) condition(test string) (equal, ok bool) {
	operand := func(text string) (int, bool) {
		if n, err := strconv.Atoi(text); err == nil {
			return n, true
		}
		return g.value(text)
	}
	left, right, _ := strings.Cut(test, "=")
	a, okA := operand(left)
	b, okB := operand(right)
	return a == b, okA && okB
}

func (g group) text(kind int, all []string, from, to int) string {
	var out strings.Builder
	for i := from; i < to; i++ {
		for format := firstGiven("%l\n", g.d.lineFormats[kind]); format != ""; {
			text, rest := directive(format, func(letter string) (int, bool) { return i + 1, letter == "n" })
			switch format[:min(2, len(format))] {
			case "%L":
				text, rest = g.d.shown(all[i]), format[2:]
			case "%l":
				text, rest = strings.TrimSuffix(g.d.shown(all[i]), "\n"), format[2:]
			}
			out.WriteString(text)
			format = rest
		}
	}
	return out.String()
}

// directive expands the start of a format: %%, %c'X', a number such as %3dn, or else one plain byte.
func directive(format string, value func(letter string) (int, bool)) (text, rest string) {
	if format[0] != '%' {
		return format[:1], format[1:]
	}
	if rest, ok := strings.CutPrefix(format, "%%"); ok {
		return "%", rest
	}
	if quoted, ok := strings.CutPrefix(format, "%c'"); ok {
		char, rest, closed := strings.Cut(quoted, "'")
		if code, err := strconv.ParseUint(strings.TrimPrefix(char, `\`), 8, 8); closed && err == nil && char[0] == '\\' {
			return string([]byte{byte(code)}), rest
		} else if closed && len(char) == 1 {
			return char, rest
		}
	}
	if verb := strings.TrimLeft(format[1:], "-'.0123456789"); len(verb) >= 2 && strings.Contains("doxX", verb[:1]) {
		if n, ok := value(verb[1:2]); ok {
			return fmt.Sprintf(strings.ReplaceAll(format[:len(format)-len(verb)+1], "'", ""), n), verb[2:]
		}
	}
	return "%", format[1:]
}
