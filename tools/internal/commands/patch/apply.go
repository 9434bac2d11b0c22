package patch

import (
	"cmp"
	"strings"
)

// editor applies hunks in order to one file's lines.
type editor struct {
	input  []string
	output []byte
	copied int // how many lines of input are dealt with
	drift  int // how far from its stated place the last hunk was found
	growth int // how many lines the output has gained
	loose  bool
}

// locate returns the line where the hunk's old side starts, or 0. The outer
// fuzz lines of context need not match.
func (e *editor) locate(k *hunk, fuzz int) int {
	guess := k.oldStart + e.drift
	if len(k.old) == 0 {
		return max(guess, 1)
	}
	lead, trail := k.context()
	skipLead, skipTrail := fuzz+lead-max(lead, trail), fuzz+trail-max(lead, trail)
	lowest, highest := max(1, e.copied+1-lead+max(skipLead, 0)), len(e.input)-len(k.old)+max(skipTrail, 0)+1
	// Short context on one side means that the hunk touches that end of the file.
	pinned := skipTrail < 0
	if skipLead < 0 && k.oldStart <= 1 {
		highest = min(highest, 1)
	} else if pinned {
		lowest = max(lowest, highest)
	}
	skipLead, skipTrail = max(skipLead, 0), max(skipTrail, 0)
	fits := func(at int) bool {
		return (at >= lowest || (at == guess && at > 0 && !pinned)) && at <= highest && e.matches(k.old[skipLead:len(k.old)-skipTrail], at-1+skipLead)
	}
	if fits(guess) {
		return guess
	}
	for distance := max(0, guess-highest, lowest-guess); guess+distance <= highest || guess-distance >= lowest; distance++ {
		for _, at := range [...]int{guess + distance, guess - distance} {
			if fits(at) {
				return at
			}
		}
	}
	return 0
}

func (e *editor) matches(want []line, at int) bool {
	for i, l := range want {
		if have := e.input[at+i]; have != l.text && (!e.loose || squeezed(have) != squeezed(l.text)) {
			return false
		}
	}
	return true
}

func squeezed(text string) string {
	// The dot keeps leading space significant.
	return strings.Join(strings.FieldsFunc("."+text, func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' }), " ")
}

func (e *editor) add(text string) {
	if n := len(e.output); n > 0 && e.output[n-1] != '\n' {
		e.output = append(e.output, '\n')
	}
	e.output = append(e.output, text...)
}

func (e *editor) copyUpTo(count int) {
	for ; e.copied < min(count, len(e.input)); e.copied++ {
		e.add(e.input[e.copied])
	}
}

// apply makes the hunk's changes at a line.
func (e *editor) apply(k *hunk, at int) {
	next := at - 1
	k.walk(func(mark byte, text string) {
		if mark != ' ' {
			e.copyUpTo(next)
		}
		if mark == '+' {
			e.add(text)
			return
		}
		next++
		if mark == '-' {
			e.copied++
		}
	})
	e.growth += len(k.new) - len(k.old)
}

// place finds where a hunk fits with the least fuzz, and whether the first one fits only backwards.
func (j *job) place(k *hunk) (at, fuzz int) {
	mayTurn := j.hunks == 1 && !j.force && j.reversed == j.reverse
	lead, trail := k.context()
	for fuzz = range min(j.maxFuzz, max(lead, trail)) + 1 {
		at = j.editor.locate(k, fuzz)
		if at == 0 && mayTurn {
			k.swap()
			at = j.editor.locate(k, fuzz)
			if at != 0 && j.offerReversal(j.detection()) {
				j.mismatch = true
			} else {
				k.swap()
				at = 0
			}
		}
		if at != 0 || j.skipping {
			break
		}
	}
	return at, fuzz
}

func (j *job) detection() string {
	if j.reversed {
		return "Unreversed patch detected!"
	}
	return "Reversed (or previously applied) patch detected!"
}

// offerReversal turns the patch round or skips it, as the options say. There is
// no terminal, so a question gets its default answer.
func (j *job) offerReversal(reason string) bool {
	verb, participle := "Assume", "Assuming"
	if j.reversed {
		verb, participle = "Ignore", "Ignoring"
	}
	switch {
	case j.forwardOnly:
		j.sayf("%s  Skipping patch.\n", reason)
		j.skipping = true
	case j.force:
		j.notef("%s  Applying it anyway.\n", reason)
	case j.batch:
		j.sayf("%s  %s -R.\n", reason, participle)
		j.turn()
		return true
	default:
		j.sayf("%s  %s -R? [n] \nApply anyway? [n] \n", reason, verb)
		j.notef("Skipping patch.\n")
		j.skipping = true
	}
	return false
}

func (j *job) applyHunk(k *hunk) {
	e := &j.editor
	j.hunks++
	if j.reversed {
		k.swap()
	}
	at, fuzz := 0, 0
	if !j.skipping {
		at, fuzz = j.place(k)
	}
	if at != 0 && len(k.old) > 0 {
		e.drift = at - k.oldStart
	}
	j.mismatch = j.mismatch || at == 0 || fuzz > 0 || e.drift != 0
	shown := cmp.Or(at, k.oldStart) + e.growth
	lead, _ := k.context()
	misordered := at != 0 && at-1+lead < e.copied
	if misordered {
		j.sayf("misordered hunks! output would be garbled\n")
	}
	switch {
	case j.skipping:
		j.reject(k)
		if j.verbose {
			j.sayf("Hunk #%d ignored at %d.\n", j.hunks, shown)
		}
	case at == 0 || misordered || (at == 1 && j.old.presence == absent && len(e.input) > 0):
		j.reject(k)
		j.notef("Hunk #%d FAILED at %d%s.\n", j.hunks, shown, e.lineEndHint(k))
	default:
		e.apply(k, at)
		if !j.verbose && fuzz == 0 && e.drift == 0 {
			return
		}
		j.notef("Hunk #%d succeeded at %d", j.hunks, shown)
		if fuzz > 0 {
			j.notef(" with fuzz %d", fuzz)
		}
		if e.drift != 0 {
			j.notef(" (offset %d line%s)", e.drift, plural(e.drift))
		}
		j.notef(".\n")
	}
}

func (e *editor) lineEndHint(k *hunk) string {
	if len(k.old) == 0 || len(e.input) == 0 {
		return ""
	}
	have := e.input[max(1, min(k.oldStart, len(e.input)))-1]
	if strings.HasSuffix(have, "\r\n") == strings.HasSuffix(k.old[0].text, "\r\n") {
		return ""
	}
	return " (different line endings)"
}
