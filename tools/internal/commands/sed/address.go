package sed

import "github.com/leash/leash/internal/regex"

// selects reports whether a command's addresses take in the current line.
func (e *editor) selects(cmd *command) bool {
	from, to, line := &cmd.from, &cmd.to, e.in.line
	if to.kind == noAddress {
		return e.isAt(from)
	}
	if cmd.state == rangeActive {
		return e.staysInRange(cmd)
	}
	// A range opens late if its first line was read by n or N.
	if (from.kind == atLine && (cmd.state == rangeClosed || line < from.line)) || (from.kind != atLine && !e.isAt(from)) {
		return false
	}
	cmd.state = rangeActive
	switch to.kind {
	case atMatch:
		return true
	case afterLines:
		to.line = line + to.step
	case nextMultiple:
		to.line = line + to.step - line%max(to.step, 1)
	}
	return e.staysInRange(cmd) || from.kind != atLine || line == from.line
}

func (e *editor) staysInRange(cmd *command) bool {
	if e.isAt(&cmd.to) || (cmd.to.kind == atLine && e.in.line > cmd.to.line) {
		cmd.state = rangeClosed
	}
	return cmd.to.kind != atLine || e.in.line <= cmd.to.line
}

func (e *editor) isAt(a *address) bool {
	switch line := e.in.line; a.kind {
	case atLine:
		return line == a.line
	case atStep:
		return line >= a.line && (line-a.line)%a.step == 0
	case atLast:
		return e.in.atEnd()
	case afterLines, nextMultiple:
		return line >= a.line
	}
	found, err := e.use(a.pattern).Match(e.space.text)
	if err != nil {
		e.call.Fatalf("%v", err)
	}
	return found
}

// use notes a pattern as the last one used, which nil stands for.
func (e *editor) use(re *regex.Regexp) *regex.Regexp {
	if re != nil {
		e.lastPattern = re
	} else if e.lastPattern == nil {
		e.failScript("no previous regular expression")
	}
	return e.lastPattern
}

func (e *editor) resetRanges() {
	for i := range e.script {
		cmd := &e.script[i]
		cmd.state = rangeWaiting
		if cmd.from.kind == atLine && cmd.from.line == 0 {
			cmd.state = rangeActive
		}
	}
}
