package shell

import (
	"fmt"
	"io"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
)

// A source is a text that the shell runs: a script, or the argument of eval or trap.
type source struct {
	text  string
	file  string // what BASH_SOURCE says in the functions that it defines
	label string // for syntax errors
	line  int    // the number of its first line
	saved bool   // it comes from an editor, so a line may end in CRLF
}

func (sh *shell) parseConfig(src *source) parse.Config {
	config := parse.Config{Extglob: sh.opts[option.ExtGlob], CRLF: src.saved, Spend: sh.memory.Hold}
	if sh.aliasesActive() {
		config.Alias = func(name string) (string, bool) {
			value, ok := sh.aliases.entries[name]
			return value, ok
		}
	}
	return config
}

func (sh *shell) aliasesActive() bool {
	return sh.opts[option.ExpandAliases] && len(sh.aliases.entries) > 0
}

func (sh *shell) admit(text string, counts parse.Counts) int {
	return sh.proc.Gate().Admit(sh.proc, proc.ScriptSize{
		Bytes: len(text), Commands: counts.Commands, Subshells: counts.Subshells,
		SubshellDepth: counts.Depth, BackgroundJobs: counts.Background,
	})
}

// survey parses as much of src as it can, so that the gate sees all of it before
// any runs. A line that does not parse ends the list, with no commands.
func (sh *shell) survey(src *source) (lines []*parse.Line, status int) {
	status = sh.admit(src.text, parse.Counts{})
	if status != 0 {
		return nil, status
	}
	parser := parse.NewParser(src.text, src.line, parse.Config{Extglob: true, CRLF: src.saved})
	// A text far past the limits is refused before its tree fills the memory.
	const checkEvery = 8 << 20
	checked := sh.memory.Mark()
	parser.Spend = func(bytes int) {
		sh.memory.Hold(bytes)
		if status == 0 && sh.memory.Mark() > checked+checkEvery {
			checked, status = sh.memory.Mark(), sh.admit(src.text, parser.Counts)
		}
		if status != 0 {
			panic(&parse.Error{})
		}
	}
	for {
		line, err := parser.Next()
		if status != 0 {
			return nil, status
		}
		if line != nil {
			lines = append(lines, line)
		}
		if err != nil && err.TooDeep {
			sh.exceeded(err.Error())
		}
		if line == nil || err != nil {
			return lines, sh.admit(src.text, parser.Counts)
		}
	}
}

// runSource runs a text and sets the status. It reports whether the text was sound.
func (sh *shell) runSource(src *source, last bool) bool {
	mark, outer, outerLine := sh.memory.Mark(), sh.source, sh.line
	sh.descend()
	sh.source = src
	defer func() { sh.source, sh.line = outer, outerLine }()
	if strings.Contains(src.text, "\x00") {
		src.text = strings.ReplaceAll(src.text, "\x00", "")
	}
	lines, status := sh.survey(src)
	if len(lines) == 0 || status != 0 {
		lines, sh.status = nil, status
	}
	sound := status == 0
	for i := 0; i < len(lines) && sh.flow == proceed; i++ {
		line := lines[i]
		if line.List == nil || sh.aliasesActive() || (line.UsesExtglob && !sh.opts[option.ExtGlob]) {
			sound = sh.runReparsed(src, line)
			break
		}
		sh.runLine(line, last && i == len(lines)-1)
	}
	sh.ascend()
	sh.memory.Release(mark)
	return sound
}

// runReparsed runs the rest of src, reading each line only when those before it
// have run, since they may define aliases or change how it parses.
func (sh *shell) runReparsed(src *source, from *parse.Line) bool {
	parser := parse.NewParser(from.Rest, from.Number, parse.Config{})
	for mark := sh.memory.Mark(); sh.flow == proceed; sh.memory.Release(mark) {
		parser.Config = sh.parseConfig(src)
		line, err := parser.Next()
		if err != nil {
			sh.syntaxError(src, err)
			if !sh.survives(err) {
				return false
			}
			parser.SkipLine()
			continue
		}
		if line == nil {
			break
		}
		if status := sh.admit(src.text, parser.Counts); status != 0 {
			sh.status = status
			return false
		}
		sh.runLine(line, false)
	}
	return true
}

// survives reports whether the shell goes on with the line after a syntax error.
func (sh *shell) survives(err *parse.Error) bool {
	return (err.InArray || (sh.interactive && sh.invocation == "s" && sh.traceLevel == 0)) && !sh.subshell && !sh.opts[option.ErrExit]
}

func (sh *shell) runLine(line *parse.Line, last bool) {
	sh.line = line.List[0].Pipelines[0].Commands[0].Line
	if sh.opts[option.Verbose] {
		sh.proc.Warn(strings.TrimSuffix(line.Text, "\n"))
	}
	if sh.opts[option.History] && sh.invocation != "c" && sh.traceLevel == 0 && sh.inTrap == 0 {
		sh.recordLine(line.Text)
	}
	for _, warning := range line.Warnings {
		sh.errorf("%s", warning)
	}
	if sh.subshell {
		sh.list(line.List, last)
	} else if sh.catch(func() { sh.list(line.List, last) }) == exitShell {
		panic(exitShell)
	}
	if sh.opts[option.OneCmd] && sh.invocation != "c" && len(sh.frames) <= 1 && sh.traceLevel == 0 {
		sh.exit(sh.status)
	}
}

func (sh *shell) syntaxError(src *source, err *parse.Error) {
	if err.TooDeep {
		sh.exceeded(err.Error())
	}
	where := sh.origin() + ": "
	if src.label != "" {
		where += src.label + ": "
	}
	sh.proc.Warn(where + err.Error())
	n := src.line
	for text := range strings.Lines(src.text) {
		if n == err.Line && !err.Incomplete {
			sh.proc.Warn(fmt.Sprintf("%sline %d: `%.200s'", where, n, strings.TrimRight(text, "\r\n")))
			break
		}
		n++
	}
	sh.status = 2
	if err.InArray {
		sh.status = 1
	}
}

// parseFragment parses text that turned up while the script ran, such as a
// subscript in a variable, and admits any commands in it.
func parseFragment[T any](sh *shell, text string, read func(*parse.Parser) (T, *parse.Error)) (T, error) {
	parser := parse.NewParser(text, sh.line, sh.parseConfig(&source{}))
	result, err := read(parser)
	if err != nil {
		if err.TooDeep {
			sh.exceeded(err.Error())
		}
		return result, fmt.Errorf("%s", err.Message)
	}
	if parser.Counts != (parse.Counts{}) {
		if status := sh.admit(text, parser.Counts); status != 0 {
			sh.status = status
			panic(discardLine)
		}
	}
	return result, nil
}

func (sh *shell) parseWord(text string, read func(*parse.Parser) (*parse.Word, *parse.Error)) *parse.Word {
	w, err := parseFragment(sh, text, read)
	sh.must(err)
	return w
}

// eval runs text in the current shell.
func (sh *shell) eval(text, label string, line int) bool {
	sh.traceLevel++
	defer func() { sh.traceLevel-- }()
	src := &source{text: text, label: label, line: line, file: sh.origin()}
	if sh.source != nil && len(sh.frames) == 0 {
		src.file = sh.source.file
	}
	return sh.runSource(src, false)
}

func (sh *shell) readFile(name string) (string, error) {
	f, err := sh.proc.Open(name, proc.ReadOnly, 0)
	if err != nil {
		return "", err
	}
	defer f.Release()
	return sh.readAll(f)
}

func (sh *shell) readAll(f *proc.File) (string, error) {
	var text []byte
	for buf := make([]byte, 4096); ; {
		n, err := sh.proc.Read(f, buf)
		sh.poll()
		sh.memory.Hold(2 * n)
		text = append(text, buf[:n]...)
		if err == io.EOF {
			return string(text), nil
		}
		if err != nil {
			return "", err
		}
	}
}
