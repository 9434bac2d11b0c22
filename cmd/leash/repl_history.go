package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/leash/leash/internal/hostpath"
	"github.com/leash/leash/internal/printable"
)

const linesRemembered = 1000

// lineHistory is what the arrow keys bring back. It lasts between runs if it can, and a failure to keep it stops nothing.
type lineHistory struct {
	file  string
	lines []string // the oldest first
}

// historyFile lies in the state folder, which no script can see.
func historyFile() string {
	folders := hostpath.StateFolders()
	if len(folders) == 0 {
		return ""
	}
	return filepath.Join(folders[0], "repl-history")
}

func loadHistory(file string) *lineHistory {
	content, _ := os.ReadFile(file)
	lines := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' })
	h := &lineHistory{file, slices.DeleteFunc(lines, func(line string) bool { return printable.Output(line) != line })}
	if len(h.lines) > 2*linesRemembered {
		h.lines = h.lines[len(h.lines)-linesRemembered:]
		_ = os.WriteFile(file, []byte(strings.Join(h.lines, "\n")+"\n"), 0o600)
	}
	return h
}

// Add does nothing, since the editor also offers a line that Ctrl-C has ended. See keep.
func (h *lineHistory) Add(string)        {}
func (h *lineHistory) Len() int          { return len(h.lines) }
func (h *lineHistory) At(age int) string { return h.lines[len(h.lines)-1-age] }

// keep adds a line. One that starts with a space stays out of the file, as for a secret.
func (h *lineHistory) keep(line string) {
	if strings.TrimSpace(line) == "" || (h.Len() > 0 && h.At(0) == line) {
		return
	}
	h.lines = append(h.lines, line)
	if line[0] == ' ' || h.file == "" || os.MkdirAll(filepath.Dir(h.file), 0o700) != nil {
		return
	}
	if file, err := os.OpenFile(h.file, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_, _ = file.WriteString(line + "\n")
		_ = file.Close()
	}
}
