package diff

import (
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/git/internal/search"
	"github.com/leash/leash/tools/internal/commands/git/internal/textdiff"
)

// parentSet has a bit for each parent of a merge.
type parentSet uint64

type lostLine struct {
	text    string
	parents parentSet // those that had it
}

// resultLine is a line of a merge's result, with the parents' lines that were lost before it.
type resultLine struct {
	text    string
	lost    []lostLine
	addedTo parentSet
	numbers []int // the line of each parent at which a hunk that starts here starts
	shown   bool
	leading bool // it is only context before a hunk
}

func (l *resultLine) changed() bool { return l.addedTo != 0 || len(l.lost) > 0 }

// combination is a merged file against all its parents. Its last line is empty, and holds what was lost at the end.
type combination struct {
	lines            []resultLine
	parents, context int
}

func newCombination(result []string, parents, context int) *combination {
	c := &combination{make([]resultLine, len(result)+1), parents, context}
	for i, text := range result {
		c.lines[i].text = text
	}
	return c
}

func (c *combination) add(parent int, old []string, edits []textdiff.Edit) {
	bit := parentSet(1) << parent
	lostBefore := map[int]int{}
	for _, e := range edits {
		c.lines[e.New].lost, lostBefore[e.New] = joinLost(c.lines[e.New].lost, old[e.Old:e.OldEnd], bit), e.OldEnd-e.Old
		for i := e.New; i < e.NewEnd; i++ {
			c.lines[i].addedTo |= bit
		}
	}
	number := 1
	for i := range c.lines {
		c.lines[i].numbers = append(c.lines[i].numbers, number)
		number += lostBefore[i]
		if c.lines[i].addedTo&bit == 0 {
			number++
		}
	}
}

// joinLost adds one parent's lost lines to those of others, sharing as many as it can.
func joinLost(known []lostLine, more []string, bit parentSet) (joined []lostLine) {
	shared := make([][]int32, len(known)+1)
	for i := range shared {
		shared[i] = make([]int32, len(more)+1)
		for j := 1; i > 0 && j <= len(more); j++ {
			shared[i][j] = max(shared[i][j-1], shared[i-1][j])
			if known[i-1].text == more[j-1] {
				shared[i][j] = shared[i-1][j-1] + 1
			}
		}
	}
	i, j := len(known), len(more)
	joined = make([]lostLine, i+j-int(shared[i][j]))
	for at := len(joined) - 1; at >= 0; at-- {
		switch {
		case i > 0 && j > 0 && known[i-1].text == more[j-1]:
			joined[at], i, j = lostLine{more[j-1], known[i-1].parents | bit}, i-1, j-1
		case j > 0 && (i == 0 || shared[i][j-1] >= shared[i-1][j]):
			joined[at], j = lostLine{more[j-1], bit}, j-1
		default:
			joined[at], i = known[i-1], i-1
		}
	}
	return joined
}

// next returns the first line from one on that is shown, or is not, or the number of lines.
func (c *combination) next(from int, shown bool) int {
	for from < len(c.lines) && c.lines[from].shown != shown {
		from++
	}
	return from
}

// tail returns where the context after a hunk starts. A last line that is there only for what was lost before it is context.
func (c *combination) tail(start, end int) int {
	if end > start && c.lines[end-1].addedTo == 0 {
		return end - 1
	}
	return end
}

func (c *combination) show(from, to int, shown bool) {
	for i := from; i < min(to, len(c.lines)); i++ {
		c.lines[i].shown = shown
	}
}

// choose marks the lines to show, and reports whether there are any.
func (c *combination) choose(dense bool) bool {
	for i := range c.lines {
		c.lines[i].shown = c.lines[i].changed()
	}
	for start := c.next(0, true); dense && start < len(c.lines); {
		end := c.next(start, false)
		for c.next(end, true) < min(c.tail(start, end)+c.context, len(c.lines)) {
			end = c.next(c.next(end, true), false)
		}
		if c.takenFromOneSide(start, end) {
			c.show(start, end, false)
		}
		start = c.next(end, true)
	}
	found := c.next(0, true) < len(c.lines)
	c.addContext()
	return found
}

// takenFromOneSide reports whether some lines have only two versions, and the result is one of them.
func (c *combination) takenFromOneSide(start, end int) bool {
	sets := map[parentSet]bool{}
	for _, line := range c.lines[start:end] {
		sets[line.addedTo] = true
		for _, lost := range line.lost {
			sets[lost.parents] = true
		}
	}
	delete(sets, 0)
	return len(sets) == 1 && !sets[1<<c.parents-1]
}

func (c *combination) addContext() {
	for start := c.next(0, true); start < len(c.lines); {
		for i := max(start-c.context, 0); i < start; i++ {
			c.lines[i].leading, c.lines[i].shown = !c.lines[i].shown, true
		}
		for {
			end := c.next(start, false)
			following, tail := c.next(end, true), c.tail(start, end)
			start = following
			if following == len(c.lines) || following >= tail+c.context {
				c.show(tail, tail+c.context, true)
				break
			}
			c.show(tail, following, true)
		}
	}
}

func (c *combination) print(out *cli.Writer) {
	last, fence := len(c.lines)-1, strings.Repeat("@", c.parents+1)
	for done, start := 0, c.next(0, true); start <= last; start = c.next(done, true) {
		end := c.next(start, false)
		out.String(fence)
		for parent, number := range c.lines[start].numbers {
			after := c.lines[min(end, last)].numbers[parent]
			if end > last {
				after += c.lostAtEnd(parent)
			}
			out.Printf(" -%d,%d", number, after-number)
		}
		out.Printf(" +%d,%d %s%s\n", start+1, min(end, last)-start, fence, c.heading(done, start))
		for i := start; i < end; i++ {
			for _, lost := range c.lines[i].lost {
				if !c.lines[i].leading {
					c.printLine(out, lost.parents, '-', lost.text)
				}
			}
			if i < last {
				c.printLine(out, c.lines[i].addedTo, '+', c.lines[i].text)
			}
		}
		done = end
	}
}

func (c *combination) lostAtEnd(parent int) (count int) {
	for _, lost := range c.lines[len(c.lines)-1].lost {
		count += int(lost.parents >> parent & 1)
	}
	return count
}

// heading returns the last line in a range that begins with a letter, cut as git cuts it: a character short.
func (c *combination) heading(from, to int) string {
	const longest = 40
	for i := to - 1; i >= from; i-- {
		text := c.lines[i].text
		if search.StartsHeading(text) {
			text = strings.TrimRight(text[:min(len(text), longest)], " \t\r\n")
			if len(text) == 1 {
				break
			}
			return " " + text[:len(text)-1]
		}
	}
	return ""
}

func (c *combination) printLine(out *cli.Writer, parents parentSet, sign byte, text string) {
	for parent := range c.parents {
		if parents>>parent&1 != 0 {
			out.Byte(sign)
		} else {
			out.Byte(' ')
		}
	}
	out.String(strings.TrimSuffix(text, "\n") + "\n")
}
