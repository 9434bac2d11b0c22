package patch

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/leash/leash/tools/internal/cli"
)

// reject adds a hunk to the text of the .rej file.
func (j *job) reject(k *hunk) {
	out := &j.rejects
	unified := j.rejectForm == "unified" || (j.rejectForm == "" && j.form == unifiedForm)
	j.failed++
	if j.failed == 1 {
		marks := [2]string{"***", "---"}
		if unified {
			marks = [2]string{"---", "+++"}
		}
		for i, s := range []side{j.old, j.new} {
			fmt.Fprintf(out, "%s %s%s\n", marks[i], cmp.Or(s.name, "/dev/null"), s.stamp)
		}
	}
	oldStart, newStart := k.oldStart+j.editor.growth, k.newStart+j.editor.growth
	write := func(mark, text string) { out.WriteString(mark + text) }
	if unified {
		fmt.Fprintf(out, "@@ -%s +%s @@%s\n", unifiedRange(oldStart, len(k.old)), unifiedRange(newStart, len(k.new)), k.heading)
		k.walk(func(mark byte, text string) { write(string(rune(mark)), text) })
		return
	}
	half := func(title string, start int, side []line, changed string) {
		fmt.Fprintf(out, title, contextRange(start, len(side)))
		for _, l := range side {
			mark := changed
			if l.mark == ' ' || l.mark == '!' {
				mark = string(rune(l.mark))
			}
			write(mark+" ", l.text)
		}
	}
	oldTitle, newTitle := "*** %s ****\n", "--- %s ----\n"
	if j.form == normalForm {
		oldTitle, newTitle = "*** %s\n", "--- %s -----\n"
	}
	out.WriteString("***************" + k.heading + "\n")
	half(oldTitle, oldStart, k.old, "-")
	half(newTitle, newStart, k.new, "+")
}

func unifiedRange(start, count int) string {
	if count == 1 {
		return strconv.Itoa(start)
	}
	return fmt.Sprintf("%d,%d", start+min(count, 1)-1, count)
}

func contextRange(start, count int) string {
	if count <= 1 {
		return strconv.Itoa(start * count)
	}
	return fmt.Sprintf("%d,%d", start, start+count-1)
}

func (j *job) saveRejects() {
	outcome := "FAILED"
	if j.skipping {
		outcome = "ignored"
	}
	j.sayf("%d out of %d hunk%s %s", j.failed, j.hunks, plural(j.hunks), outcome)
	if j.to == "" || j.rejectFile == "-" || j.dryRun {
		j.sayf("\n")
		return
	}
	name := cmp.Or(j.rejectFile, cmp.Or(j.output, j.to)+".rej")
	j.sayf(" -- saving rejects to file %s\n", cli.QuoteForShell(name))
	j.accumulate(name, []byte(j.rejects.String()))
}
