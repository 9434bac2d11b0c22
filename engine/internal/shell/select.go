package shell

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/engine/internal/shell/parse"
)

func (sh *shell) runSelect(cmd *parse.Command, c *parse.For, items []string) {
	sh.traceHead(cmd)
	sh.announce(cmd)
	for mark, reply := sh.memory.Mark(), ""; ; sh.memory.Release(mark) {
		if reply == "" {
			sh.printMenu(items)
		}
		prompt, ok := sh.lookup("PS3").Scalar()
		if !ok {
			prompt = "#? "
		}
		// The menu is a courtesy, so the choice is read even if it cannot be shown.
		_ = sh.proc.WriteString(2, prompt)
		if sh.callBuiltin(builtins["read"], []string{"read"}) != 0 {
			sh.status = sh.callBuiltin(builtins["echo"], []string{"echo"}) | 1
			return
		}
		reply = sh.value("REPLY")
		if reply == "" {
			continue
		}
		choice := ""
		if n, ok := parseInteger(reply); ok && 1 <= n && n <= int64(len(items)) {
			choice = items[n-1]
		}
		if !sh.setLoopVariable(c.Name, choice) {
			return
		}
		sh.list(c.Body, false)
		if sh.loopEnds() {
			return
		}
		reply = sh.value("REPLY")
	}
}

// printMenu numbers items in columns, filled downwards.
func (sh *shell) printMenu(items []string) {
	screen, err := strconv.Atoi(sh.value("COLUMNS"))
	if err != nil || screen <= 0 {
		screen = 80
	}
	digits, width := len(strconv.Itoa(len(items))), 0
	for _, item := range items {
		width = max(width, utf8.RuneCountInString(item)+digits+len(")   "))
	}
	columns := max(screen/width, 1)
	rows := (len(items) + columns - 1) / columns
	if rows == 1 {
		rows = len(items)
	}
	for row := range rows {
		line := sh.memory.NewText()
		for i, start, pad := row, 0, len(strconv.Itoa(rows)); i < len(items); i, start, pad = i+rows, start+width, digits {
			entry := fmt.Sprintf("%*d) %s", pad, i+1, items[i])
			line.Add(entry)
			if i+rows < len(items) {
				line.Add(gap(start+utf8.RuneCountInString(entry), start+width))
			}
		}
		sh.proc.Warn(line.String())
	}
}

// gap returns the tabs and spaces that lead from one column to another.
func gap(from, to int) string {
	const tab = 8
	tabs := to/tab - from/tab
	if tabs > 0 {
		from = to / tab * tab
	}
	return strings.Repeat("\t", tabs) + strings.Repeat(" ", to-from)
}
