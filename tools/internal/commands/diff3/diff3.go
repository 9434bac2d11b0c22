// Package diff3 is the diff3 command.
package diff3

import (
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
)

const (
	statusConflicts = 1
	statusTrouble   = 2
)

type job struct {
	*cli.Call
	// mode is the letter of the option that picks the changes, or 0.
	mode                                       byte
	merge, asText, stripCR, initialTab, finish bool
	labels                                     []string
	files                                      [3][]string
}

// Main is the diff3 command.
func Main(c *cli.Call) {
	c.FailStatus = statusTrouble
	j := &job{Call: c}
	names := j.parse()
	j.labels = append(j.labels, names[len(j.labels):]...)
	j.read(names)
	switch {
	case j.merge:
		j.printMerged(compare(j.files, older))
	case j.mode != 0:
		j.printScript(compare(j.files, older))
	default:
		j.printBlocks(compare(j.files, yours))
	}
}

func (j *job) parse() []string {
	o := j.Options("[OPTION]... MINE OLDER YOURS", "Compare three files, or bring into MINE what changed from OLDER to YOURS.")
	mode := func(names, help string) {
		o.Flag(names, help, func() {
			if j.mode != 0 && j.mode != names[0] {
				j.Usagef("incompatible options")
			}
			j.mode = names[0]
		})
	}
	o.Bool(&j.merge, "m,merge", "print the merged file, by default as -A makes it")
	mode("A,show-all", "an ed script for all changes, with conflicts marked")
	mode("E,show-overlap", "the same, marking only where all three differ, and without OLDER's lines")
	mode("e,ed", "the same, where YOURS wins a conflict")
	mode("3,easy-only", "the same, where MINE wins")
	mode("x,overlap-only", "like -e, for the conflicts alone")
	mode("X", "the same as -x")
	o.Bool(&j.finish, "i", "end the script with w and q")
	o.Value("L,label", "LABEL", "call the next file LABEL in the marks", func(label string) { j.labels = append(j.labels, label) })
	o.Bool(&j.asText, "a,text", "take binary files as text")
	o.Bool(&j.stripCR, "strip-trailing-cr", "drop a carriage return at the end of a line")
	o.Bool(&j.initialTab, "T,initial-tab", "start lines with a tab")
	o.Flag("v", "", o.Version)
	o.Unsupported("diff-program")
	names := o.ParseBetween(len(j.files), len(j.files))
	if j.merge && j.mode == 0 {
		j.mode = 'A'
	}
	if len(j.labels) > len(names) || (len(j.labels) > 0 && !j.marksConflicts()) || (j.finish && j.merge) {
		j.Usagef("incompatible options")
	}
	return names
}

func (j *job) marksConflicts() bool { return j.mode == 'A' || j.mode == 'E' }

func (j *job) read(names []string) {
	var texts [3]string
	for i, name := range names {
		if name == "-" && slices.Contains(names[:i], "-") {
			j.Fatalf("'-' specified for more than one input file")
		}
		texts[i] = string(j.MustRead(name))
		if j.stripCR {
			texts[i] = strings.ReplaceAll(texts[i], "\r\n", "\n")
		}
		j.files[i] = slices.Collect(strings.Lines(texts[i]))
	}
	allEqual := texts[mine] == texts[older] && texts[older] == texts[yours]
	for i, text := range texts {
		if !j.asText && !allEqual && strings.Contains(text, "\x00") {
			j.Fatalf("%s is binary, and the files differ", names[i])
		}
	}
}

// treatment says whether a block's change is brought in, and whether it is marked as a conflict.
func (j *job) treatment(b block) (wanted, marked bool) {
	switch b.odd {
	case older:
		return j.mode == 'A', true
	case yours:
		return j.mode != 'x' && j.mode != 'X', false
	case allDiffer:
		return j.mode != '3', j.marksConflicts()
	}
	return false, false
}
