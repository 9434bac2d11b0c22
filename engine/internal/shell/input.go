package shell

import (
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/parse"
)

// runInput runs a script that was read from standard input. The gate has to see
// all of it first, so its commands get what is left of it from a pipe.
func (sh *shell) runInput(src *source) {
	if sh.interactive {
		sh.loadHistory()
	}
	for mark := sh.scratch; src.text != ""; {
		sh.source, src.text = src, strings.ReplaceAll(src.text, "\x00", "")
		if _, status := sh.survey(src); status != 0 {
			sh.status = status
			return
		}
		sh.release(mark)
		if !sh.runPiped(src) {
			return
		}
		text, err := sh.readAll(sh.proc.File(0))
		if err != nil {
			return
		}
		src = &source{text: parse.Normalize(text), file: src.file, line: sh.line + 1, saved: true}
		mark = sh.scratch
	}
}

// runPiped runs src line by line, and reports whether a line replaced standard input.
func (sh *shell) runPiped(src *source) (replaced bool) {
	input, err := sh.proc.Input(src.text)
	if err != nil {
		sh.stop(err)
	}
	sh.proc.SetFile(0, input)
	parser := parse.NewParser(src.text, src.line, parse.Config{})
	for mark := sh.scratch; sh.proc.File(0) == input; sh.release(mark) {
		sh.showPrompt()
		parser.Config = sh.parseConfig(src)
		line, err := parser.Next()
		if err != nil {
			if sh.syntaxError(src, err); !sh.survives(err) {
				return false
			}
			parser.SkipLine()
			continue
		}
		if line == nil {
			return false
		}
		if status := sh.admit(src.text, parser.Counts); status != 0 {
			sh.status = status
			return false
		}
		left := sh.skipInput(input, parser.Left())
		sh.linesRead++
		sh.runLine(line, false)
		parser.Drop(left - input.Unread())
	}
	return true
}

// skipInput reads until at most left bytes remain, and returns how many do.
func (sh *shell) skipInput(input *proc.File, left int) int {
	var buf [512]byte
	for input.Unread() > left {
		if _, err := sh.proc.Read(input, buf[:min(input.Unread()-left, len(buf))]); err != nil {
			break
		}
	}
	return input.Unread()
}

// becomeInteractive applies bash -i. There is still no terminal.
func (sh *shell) becomeInteractive() {
	sh.proc.Warn(sh.name + ": no job control in this shell")
	sh.interactive = true
	for _, o := range []option{optExpandAliases, optHistory, optHistExpand, findOption(setOptions, "emacs").option} {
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
	if sh.catch(func() {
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
