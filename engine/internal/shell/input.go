package shell

import (
	"io"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
)

// runInput runs a script that was read from standard input. The gate has to see
// all of it first, so it is then put back for its commands to read.
func (sh *shell) runInput(src *source) {
	if sh.interactive {
		sh.loadHistory()
	}
	for mark := sh.memory.Mark(); src.text != ""; {
		sh.source, src.text = src, strings.ReplaceAll(src.text, "\x00", "")
		if _, status := sh.survey(src); status != 0 {
			sh.status = status
			return
		}
		sh.memory.Release(mark)
		if !sh.runPiped(src) {
			return
		}
		text, err := sh.readAll(sh.proc.File(0))
		if err != nil {
			return
		}
		src = &source{text: parse.Normalize(text), file: src.file, line: sh.line + 1, saved: true}
		mark = sh.memory.Mark()
	}
}

// runPiped runs src line by line, and reports whether a line replaced standard input.
func (sh *shell) runPiped(src *source) (replaced bool) {
	input := sh.putBack(src.text)
	parser := parse.NewParser(src.text, src.line, parse.Config{})
	for mark := sh.memory.Mark(); sh.proc.File(0) == input.File; sh.memory.Release(mark) {
		sh.showPrompt()
		parser.Config = sh.parseConfig(src)
		line, err := parser.Next()
		if err != nil {
			sh.syntaxError(src, err)
			if !sh.survives(err) {
				return false
			}
			parser.SkipLine()
			if !err.InArray { // the parser may have read far past the fault
				parser = parse.NewParser(afterLines(line.Rest, err.Line-line.Number+1), err.Line+1, parse.Config{})
			}
			continue
		}
		if line == nil {
			return false
		}
		if status := sh.admit(src.text, parser.Counts); status != 0 {
			sh.status = status
			return false
		}
		left := input.skip(sh.proc, parser.Left())
		sh.linesRead++
		sh.runLine(line, false)
		if sh.proc.File(0) == input.File {
			parser.Drop(max(left-input.left(), 0))
		}
	}
	return true
}

func afterLines(text string, n int) string {
	for range max(n, 1) {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

// A scriptInput is standard input while it holds the rest of the script.
type scriptInput struct {
	*proc.File
	end int64 // where the script ends in a regular file, or 0 for a pipe
}

// putBack undoes the reading of text from standard input. A file is rewound,
// unless its line endings were changed; anything else gives way to a pipe.
func (sh *shell) putBack(text string) scriptInput {
	if f := sh.proc.File(0); f != nil && f.Disk() != nil {
		if end, err := f.Seek(0, io.SeekCurrent); err == nil && end == int64(len(text)) {
			if _, err := f.Seek(0, io.SeekStart); err == nil {
				return scriptInput{f, end}
			}
		}
	}
	f, err := sh.proc.Input(text)
	if err != nil {
		sh.memory.Stop(err)
	}
	sh.proc.SetFile(0, f)
	return scriptInput{File: f}
}

// left returns how much of the script has not been read.
func (in scriptInput) left() int {
	if offset, err := in.Seek(0, io.SeekCurrent); err == nil && in.end > 0 {
		return int(max(in.end-offset, 0))
	}
	return in.Unread()
}

// skip reads until at most left bytes remain, and returns how many do.
func (in scriptInput) skip(p *proc.Process, left int) int {
	var buf [512]byte
	for in.left() > left {
		if _, err := p.Read(in.File, buf[:min(in.left()-left, len(buf))]); err != nil {
			break
		}
	}
	return in.left()
}

// becomeInteractive applies bash -i. There is still no terminal.
func (sh *shell) becomeInteractive() {
	sh.proc.Warn(sh.name + ": no job control in this shell")
	sh.interactive = true
	for _, o := range []option.ID{option.ExpandAliases, option.History, option.HistExpand, option.Find(option.OfSet, "emacs").ID} {
		sh.opts[o] = true
	}
	defaults := map[string]string{"PS1": `\s-\v\$ `, "PS2": "> ", "HISTFILE": sh.value("HOME") + "/.bash_history", "HISTSIZE": "500"}
	for name, value := range defaults {
		if !sh.lookup(name).IsSet() {
			sh.set(name, value)
		}
	}
}

func (sh *shell) showPrompt() {
	if !sh.interactive {
		return
	}
	status, lastArg := sh.status, sh.lastArg
	if sh.contain(func() {
		for _, command := range slices.Clone(sh.lookup("PROMPT_COMMAND").Values()) {
			sh.eval(command, "PROMPT_COMMAND", sh.line)
			sh.status = status
		}
		// Nothing depends on the prompt being seen.
		_ = sh.proc.WriteString(2, sh.prompt(sh.value("PS1")))
	}) == exitShell {
		panic(exitShell)
	}
	sh.status, sh.lastArg = status, lastArg
}
