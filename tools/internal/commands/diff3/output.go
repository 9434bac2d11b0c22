package diff3

import (
	"slices"
	"strconv"
	"strings"
)

// address writes a range that is not empty as ed does.
func (s span) address() string {
	if s.end == s.start+1 {
		return strconv.Itoa(s.end)
	}
	return strconv.Itoa(s.start+1) + "," + strconv.Itoa(s.end)
}

// command is the ed command that puts new lines in the range's place.
func (s span) command() string {
	if s.start == s.end {
		return strconv.Itoa(s.start) + "a"
	}
	return s.address() + "c"
}

func (j *job) printBlocks(blocks []block) {
	indent := "  "
	if j.initialTab {
		indent = "\t"
	}
	for _, b := range blocks {
		// Two files that agree stand together, and only the second has the lines.
		order, silent, label := [...]int{mine, older, yours}, mine, strconv.Itoa(b.odd+1)
		switch b.odd {
		case mine:
			silent = older
		case older:
			order = [...]int{mine, yours, older}
		case allDiffer:
			silent, label = allDiffer, ""
		}
		j.Out.String("====" + label + "\n")
		for _, file := range order {
			j.Out.Printf("%d:%s\n", file+1, b.spans[file].command())
			if file == silent {
				continue
			}
			for _, line := range b.lines(j.files, file) {
				j.Out.String(indent + line)
				if !strings.HasSuffix(line, "\n") {
					j.Out.String("\n\\ No newline at end of file\n")
				}
			}
		}
	}
}

// marks returns what goes before and after MINE's lines to mark a conflict.
func (j *job) marks(b block) (before, after []string) {
	j.Status = statusConflicts
	mark := func(sign string, file int) []string { return []string{sign + " " + j.labels[file] + "\n"} }
	divider, closing := []string{"=======\n"}, mark(">>>>>>>", yours)
	if b.odd == older {
		return slices.Concat(mark("<<<<<<<", older), b.lines(j.files, older), divider), closing
	}
	if j.mode == 'A' {
		after = append(mark("|||||||", older), b.lines(j.files, older)...)
	}
	return mark("<<<<<<<", mine), slices.Concat(after, divider, b.lines(j.files, yours), closing)
}

func (j *job) printMerged(blocks []block) {
	write := func(lines []string) { j.Out.String(strings.Join(lines, "")) }
	done := 0
	for _, b := range blocks {
		wanted, marked := j.treatment(b)
		if !wanted {
			continue
		}
		write(j.files[mine][done:b.spans[mine].start])
		done = b.spans[mine].end
		if marked {
			before, after := j.marks(b)
			write(slices.Concat(before, b.lines(j.files, mine), after))
		} else {
			write(b.lines(j.files, yours))
		}
	}
	write(j.files[mine][done:])
}

// printScript goes from the end, so that each command's line numbers still hold.
func (j *job) printScript(blocks []block) {
	for _, b := range slices.Backward(blocks) {
		wanted, marked := j.treatment(b)
		at, lines := b.spans[mine], b.lines(j.files, yours)
		switch {
		case !wanted:
		case marked:
			before, after := j.marks(b)
			j.printInsertion(span{at.end, at.end}, after, 1)
			j.printInsertion(span{at.start, at.start}, before, 1)
		case len(lines) == 0:
			j.Out.String(at.address() + "d\n")
		default:
			j.printInsertion(at, lines, 0)
		}
	}
	if j.finish {
		j.Out.String("w\nq\n")
	}
}

// printInsertion doubles a leading period, which could end the text, and has ed take it off again. marks is how many lines at each end cannot have one.
func (j *job) printInsertion(at span, lines []string, marks int) {
	j.Out.String(at.command() + "\n")
	hasPeriod := false
	for _, line := range lines {
		if strings.HasPrefix(line, ".") {
			line, hasPeriod = "."+line, true
		}
		text, ended := strings.CutSuffix(line, "\n")
		if !ended {
			j.Warnf("No newline at end of file")
		}
		j.Out.String(text + "\n")
	}
	j.Out.String(".\n")
	if hasPeriod {
		j.Out.String(span{at.start + marks, at.start + len(lines) - marks}.address() + `s/^\.//` + "\n")
	}
}
