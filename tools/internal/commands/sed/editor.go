package sed

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// buffer is the pattern space or the hold space.
type buffer struct {
	text         []byte
	unterminated bool // its last line had no newline in the input
}

// ending is how a pass over the script ends.
type ending uint8

const (
	printAndRead ending = iota
	readNext
	runAgain // without reading, after D
	printAndQuit
	quitSilently
)

// editor runs a script.
type editor struct {
	*settings
	call   *cli.Call
	script []command
	in     *input
	files  sideFiles

	space, hold buffer
	scratch     []byte
	appended    []appendix
	lastPattern *regex.Regexp
	blockwise   bool // the pattern space holds many lines
	replaced    bool // since the last line was read or t was taken
}

// appendix is text, or a file's content, to output when the cycle ends.
type appendix struct {
	text, file string
}

func newEditor(c *cli.Call, s *settings, script []command, names []string) *editor {
	e := &editor{settings: s, call: c, script: script, files: sideFiles{call: c, eol: s.eol}}
	e.in = newInput(c, s, names, func() {
		e.resetRanges()
		e.files.rewind()
		e.hold.text = e.hold.text[:0]
	})
	for i := range script {
		cmd := &script[i]
		if cmd.name == 'w' || cmd.name == 'W' || (cmd.name == 's' && cmd.text != "") {
			cmd.output = e.files.output(cmd.text)
		}
		if cmd.name == 'r' && cmd.from.kind == atLine && cmd.from.line == 0 && cmd.to.kind == noAddress {
			cmd.from.line, cmd.number = 1, 0 // 0r is r before line 1
		}
	}
	e.resetRanges()
	return e
}

func (e *editor) run() {
	defer e.in.abandonEdit()
	defer e.files.flush()
	e.blockwise = !e.quiet && !e.unbuffered && makeBlockwise(e.script, e.settings)
	if e.blockwise {
		e.runBlockwise()
		return
	}
	for end := readNext; end == runAgain || (end < printAndQuit && e.read(false)); {
		end = e.pass()
		if (end == printAndRead || end == printAndQuit) && !e.quiet {
			e.print(e.in.out)
		}
		if end == printAndQuit {
			e.in.out.finishLine()
		}
		if len(e.appended) > 0 && end != quitSilently && end != runAgain {
			e.flushAppended()
		}
	}
	e.in.close()
}

func (e *editor) failScript(format string, args ...any) {
	e.call.FailStatus = statusBadScript
	e.call.Fatalf("-e expression #1, char 0: "+format, args...)
}

// read puts the next line in the pattern space, or adds it there.
func (e *editor) read(add bool) bool {
	if len(e.appended) > 0 {
		e.flushAppended()
	}
	if e.unbuffered {
		e.files.flush()
		e.in.out.Flush()
	}
	line, ok := e.in.next()
	if !ok {
		return false
	}
	kept := e.space.text[:0]
	if add {
		kept = append(e.space.text, e.eol)
	}
	e.space = buffer{append(kept, line...), e.in.reader.Unterminated}
	e.replaced = false
	return true
}

func (e *editor) print(out *output) { out.line(e.space.text, !e.space.unterminated) }

func (e *editor) printFirstLine(out *output) {
	if n := lines.Index(e.space.text, e.eol); n >= 0 {
		out.line(e.space.text[:n], true)
	} else {
		e.print(out)
	}
}

func (e *editor) flushAppended() {
	for _, a := range e.appended {
		e.in.out.finishLine()
		if a.file != "" {
			e.files.copy(e.in.out, a.file)
		} else {
			e.in.out.String(a.text)
		}
	}
	e.appended = e.appended[:0]
}

// pass runs the script once over the pattern space.
func (e *editor) pass() ending {
	for pc := 0; pc < len(e.script); {
		cmd := &e.script[pc]
		pc++
		if selected := cmd.from.kind == noAddress || e.selects(cmd); selected == cmd.negated {
			if cmd.name == '{' {
				pc = cmd.target
			}
			continue
		}
		switch cmd.name {
		case '{':
		case 's':
			if e.substitute(cmd.substitution) {
				e.afterSubstitution(cmd)
			}
		case 'b':
			pc = cmd.target
		case 't', 'T':
			if e.replaced == (cmd.name == 't') {
				pc = cmd.target
			}
			e.replaced = false
		case 'c':
			if cmd.state != rangeActive {
				e.insert(cmd.text)
			}
			return readNext
		case 'd':
			return readNext
		case 'D':
			return e.deleteFirstLine()
		case 'n', 'N':
			if !e.advance(cmd.name == 'N') {
				return readNext
			}
		case 'q', 'Q':
			return e.quit(cmd)
		default:
			e.perform(cmd)
		}
	}
	return printAndRead
}

func (e *editor) deleteFirstLine() ending {
	n := lines.Index(e.space.text, e.eol)
	if n < 0 {
		return readNext
	}
	e.space.text = append(e.space.text[:0], e.space.text[n+1:]...)
	return runAgain
}

// advance is n, or N if add is set. It reports whether there was another line.
func (e *editor) advance(add bool) bool {
	atEnd := e.in.atEnd()
	if !e.quiet && (!add || (atEnd && !e.posix)) {
		e.print(e.in.out)
	}
	return !atEnd && e.read(add)
}

func (e *editor) quit(cmd *command) ending {
	if e.call.Status == 0 {
		e.call.Status = max(cmd.number, 0) & 0xff
	}
	if cmd.name == 'Q' {
		return quitSilently
	}
	return printAndQuit
}

func (e *editor) afterSubstitution(cmd *command) {
	s := cmd.substitution
	e.replaced = true
	if s.printFirst {
		e.print(e.in.out)
	}
	if s.evaluate {
		e.evaluate()
	}
	if s.print {
		e.print(e.in.out)
	}
	if cmd.output != nil {
		e.print(cmd.output)
	}
}

// perform runs a command that leaves the flow of control alone.
func (e *editor) perform(cmd *command) {
	out, space, hold := e.in.out, &e.space, &e.hold
	switch cmd.name {
	case 'p':
		e.print(out)
	case 'P':
		e.printFirstLine(out)
	case 'w':
		e.print(cmd.output)
	case 'W':
		e.printFirstLine(cmd.output)
	case 'g':
		*space = buffer{append(space.text[:0], hold.text...), hold.unterminated}
	case 'G':
		*space = buffer{append(append(space.text, e.eol), hold.text...), hold.unterminated}
	case 'h':
		*hold = buffer{append(hold.text[:0], space.text...), space.unterminated}
	case 'H':
		*hold = buffer{append(append(hold.text, e.eol), space.text...), space.unterminated}
	case 'x':
		*space, *hold = *hold, *space
	case 'z':
		space.text = space.text[:0]
	case 'y':
		e.transliterate(cmd.transliteration)
	case '=':
		out.line(strconv.AppendInt(e.scratch[:0], int64(e.in.line), 10), true)
	case 'F':
		out.line([]byte(e.in.name), true)
	case 'l':
		e.list(cmd.number)
	case 'i':
		e.insert(cmd.text)
	case 'a':
		e.appended = append(e.appended, appendix{text: cmd.text})
	case 'r':
		if cmd.number == 0 {
			e.files.copy(out, cmd.text)
		} else {
			e.appended = append(e.appended, appendix{file: cmd.text})
		}
	case 'R':
		if line, ok := e.files.nextLine(cmd.text); ok {
			e.appended = append(e.appended, appendix{text: line})
		}
	case 'e':
		if cmd.text == "" {
			e.evaluate()
		} else {
			out.finishLine()
			out.Bytes(e.shell(cmd.text))
		}
	}
}

func (e *editor) insert(text string) {
	if text != "" {
		e.in.out.line([]byte(text[:len(text)-1]), true)
	}
}

// list prints the pattern space unambiguously, wrapped at width.
func (e *editor) list(width int) {
	if width < 0 {
		width = e.lineLength
	}
	var text []byte
	column := 0
	for _, b := range e.space.text {
		shown := []byte{b}
		if i := strings.IndexByte("\\\a\b\f\n\r\t\v", b); i >= 0 {
			shown = []byte{'\\', `\abfnrtv`[i]}
		} else if b < ' ' || b > '~' {
			shown = fmt.Appendf(nil, `\%03o`, b)
		}
		if width > 0 && column+len(shown) >= width {
			text, column = append(text, '\\', e.eol), 0
		}
		text, column = append(text, shown...), column+len(shown)
	}
	e.in.out.line(append(text, '$'), true)
}

// evaluate replaces the pattern space by the output of running it.
func (e *editor) evaluate() {
	text := e.shell(string(e.space.text))
	if n := len(text); n > 0 && text[n-1] == e.eol {
		text = text[:n-1]
	}
	e.space.text = text
}

func (e *editor) shell(script string) []byte {
	e.files.flush()
	e.call.Out.Flush()
	text, err := sys.NewCommand("sh", "-c", script).Output()
	if err != nil {
		e.call.Fatalf("error in subprocess: %v", err)
	}
	return text
}
