package ps

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// column is a field of the listing.
type column struct {
	header string
	// width is negative for text, which is aligned to the left.
	width int
	value func(p sys.Running) string
}

func fixed(text string) func(sys.Running) string { return func(sys.Running) string { return text } }

func started(layout string) func(sys.Running) string {
	return func(p sys.Running) string { return p.Started.UTC().Format(layout) }
}

func state(p sys.Running) string {
	if p.IsCaller {
		return "R"
	}
	return "S"
}

func name(p sys.Running) string {
	const longest = 15
	return cli.Masked(p.Name[:min(len(p.Name), longest)])
}

func commandLine(p sys.Running) string { return cli.Masked(p.CommandLine) }

func seconds(p sys.Running) int { return int(time.Since(p.Started).Seconds()) }

func elapsed(p sys.Running) string {
	s := seconds(p)
	return strings.TrimPrefix(fmt.Sprintf("%02d:%02d:%02d", s/3600, s/60%60, s%60), "00:")
}

// columns returns every column by its keyword. The sandbox measures no processor time or memory by process, so those are 0.
func columns() map[string]column {
	const id = 7
	all := map[string]column{}
	for keywords, c := range map[string]column{
		"pid":          {"PID", id, func(p sys.Running) string { return strconv.Itoa(p.PID) }},
		"ppid":         {"PPID", id, func(p sys.Running) string { return strconv.Itoa(p.Parent) }},
		"pgid pgrp":    {"PGID", id, func(p sys.Running) string { return strconv.Itoa(p.Group) }},
		"user uname":   {"USER", -8, fixed(sys.UserName)},
		"group":        {"GROUP", -8, fixed(sys.UserName)},
		"uid":          {"UID", 5, fixed(strconv.Itoa(sys.UserID))},
		"gid":          {"GID", 5, fixed(strconv.Itoa(sys.UserID))},
		"comm":         {"COMMAND", -15, name},
		"ucmd":         {"CMD", -15, name},
		"args command": {"COMMAND", -27, commandLine},
		"cmd":          {"CMD", -27, commandLine},
		"s state":      {"S", -1, state},
		"stat":         {"STAT", -4, state},
		"tty tt":       {"TT", -8, fixed("?")},
		"tname":        {"TTY", -8, fixed("?")},
		"etime":        {"ELAPSED", 11, elapsed},
		"etimes":       {"ELAPSED", 7, func(p sys.Running) string { return strconv.Itoa(seconds(p)) }},
		"stime":        {"STIME", -5, started("15:04")},
		"start_time":   {"START", -5, started("15:04")},
		"start":        {"STARTED", 8, started(time.TimeOnly)},
		"lstart":       {"STARTED", 24, started(time.ANSIC)},
		"time cputime": {"TIME", 8, fixed("00:00:00")},
		"bsdtime":      {"TIME", 6, fixed("0:00")},
		"c":            {"C", 2, fixed("0")},
		"%cpu pcpu":    {"%CPU", 4, fixed("0.0")},
		"%mem pmem":    {"%MEM", 4, fixed("0.0")},
		"vsz vsize":    {"VSZ", 6, fixed("0")},
		"rss rssize":   {"RSS", 5, fixed("0")},
		"ni nice":      {"NI", 3, fixed("0")},
	} {
		for keyword := range strings.FieldsSeq(keywords) {
			all[keyword] = c
		}
	}
	return all
}

// parseFormat reads a list such as "pid,comm:20=NAME".
func parseFormat(c *cli.Call, format string) (chosen []column) {
	known := columns()
	for _, item := range splitList(format) {
		item, header, renamed := strings.Cut(item, "=")
		keyword, size, sized := strings.Cut(item, ":")
		col, ok := known[keyword]
		width, err := strconv.ParseUint(size, 10, 12)
		if !ok || (sized && err != nil) {
			c.Usagef("unknown user-defined format specifier %q", item)
		}
		if renamed {
			col.header = header
		}
		if !sized {
			width = uint64(max(col.width, -col.width, len(col.header)))
		}
		if col.width < 0 {
			col.width = -int(width)
		} else {
			col.width = int(width)
		}
		chosen = append(chosen, col)
	}
	return chosen
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}

func printRow(out *cli.Writer, chosen []column, cell func(column) string) {
	for i, col := range chosen {
		text, last := cell(col), i == len(chosen)-1
		switch {
		case col.width > 0:
			out.Printf("%*s", col.width, text)
		case last:
			out.String(text)
		default:
			out.Printf("%*.*s", col.width, max(-col.width, len(col.header)), text)
		}
		if !last {
			out.Byte(' ')
		}
	}
	out.Byte('\n')
}
