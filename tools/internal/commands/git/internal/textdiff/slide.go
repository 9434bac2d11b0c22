package textdiff

import "cmp"

// group is a run of changed lines, which may be empty. The groups of the two sides go in step.
type group struct {
	side
	start, end int
}

func (g *group) extendDown() {
	for g.end < len(g.changed) && g.changed[g.end] {
		g.end++
	}
}

func (g *group) extendUp() {
	for g.start > 0 && g.changed[g.start-1] {
		g.start--
	}
}

func (g *group) next() {
	g.start, g.end = g.end+1, g.end+1
	g.extendDown()
}

func (g *group) previous() {
	g.start, g.end = g.start-1, g.start-1
	g.extendUp()
}

// up moves the group a line, if the text stays the same, and joins it with any group that it meets.
func (g *group) up(other *group) bool {
	if g.start == 0 || g.keys[g.start-1] != g.keys[g.end-1] {
		return false
	}
	g.start, g.end = g.start-1, g.end-1
	g.changed[g.start], g.changed[g.end] = true, false
	g.extendUp()
	other.previous()
	return true
}

func (g *group) down(other *group) bool {
	if g.end == len(g.keys) || g.keys[g.start] != g.keys[g.end] {
		return false
	}
	g.changed[g.start], g.changed[g.end] = false, true
	g.start, g.end = g.start+1, g.end+1
	g.extendDown()
	other.next()
	return true
}

// slide moves each group of one side to where it reads best.
func slide(own, opposite side, byIndent bool) {
	g, other := &group{side: own}, &group{side: opposite}
	g.extendDown()
	other.extendDown()
	for {
		if g.end > g.start {
			g.settle(other, byIndent)
		}
		if g.end >= len(g.keys) {
			return
		}
		g.next()
		other.next()
	}
}

// settle puts a group opposite a change of the other side if it can, or else by indentation, or else as low as it goes.
func (g *group) settle(other *group, byIndent bool) {
	highestEnd, facingEnd := 0, -1
	for size := 0; size != g.end-g.start; {
		size, facingEnd = g.end-g.start, -1
		for g.up(other) {
			continue
		}
		highestEnd = g.end
		for moved := true; moved; moved = g.down(other) {
			if other.end > other.start {
				facingEnd = g.end
			}
		}
	}
	wanted := g.end
	switch {
	case g.end == highestEnd:
	case facingEnd >= 0:
		wanted = facingEnd
	case byIndent:
		wanted = g.bestEnd(highestEnd)
	}
	for g.end > wanted && g.up(other) {
		continue
	}
}

// badness rates the two places where a group's edges cut the text.
type badness struct{ indent, penalty int }

func (g *group) bestEnd(highestEnd int) (best int) {
	const maxSlide, indentWeight = 100, 60
	size := g.end - g.start
	var least badness
	for end := max(highestEnd, g.end-size-1, g.end-maxSlide); end <= g.end; end++ {
		var b badness
		b.addCut(g.lines, end)
		b.addCut(g.lines, end-size)
		if best == 0 || indentWeight*cmp.Compare(b.indent, least.indent)+b.penalty <= least.penalty {
			best, least = end, b
		}
	}
	return best
}

const blank = -1

func indentOf(line string) (columns int) {
	const tabStop, deepest = 8, 200
	for i := 0; i < len(line) && columns < deepest; i++ {
		switch line[i] {
		case ' ':
			columns++
		case '\t':
			columns += tabStop - columns%tabStop
		case '\r', '\n':
		default:
			return columns
		}
	}
	if columns >= deepest {
		return deepest
	}
	return blank
}

// nearestText counts blank lines in a direction, and returns the indent of the first that is not.
func nearestText(text []string, from, step int) (blanks, indent int) {
	const mostBlanks = 20
	for i := from; i >= 0 && i < len(text); i += step {
		indent = indentOf(text[i])
		if indent != blank {
			return blanks, indent
		}
		blanks++
		if blanks == mostBlanks {
			return blanks, 0
		}
	}
	return blanks, blank
}

// The penalties of a cut. Those in pairs are for a cut without and with blank lines around it.
const atStart, atEnd, perBlank, perBlankAfter = 1, 21, -30, 6

var beforeDeeper, beforeBlockStart, beforeBlockEnd = [2]int{-4, 10}, [2]int{24, 17}, [2]int{23, 17}

// addCut rates a cut before a line.
func (b *badness) addCut(text []string, at int) {
	blanksBefore, above := nearestText(text, at-1, -1)
	blanksBelow, below := nearestText(text, at+1, 1)
	indent, blanksAfter := blank, 0
	if at < len(text) {
		indent = indentOf(text[at])
	} else {
		b.penalty += atEnd
	}
	if at == 0 {
		b.penalty += atStart
	}
	if indent == blank {
		indent, blanksAfter = below, 1+blanksBelow
	}
	b.indent += indent
	b.penalty += perBlank*(blanksBefore+blanksAfter) + perBlankAfter*blanksAfter
	hasBlanks := min(blanksBefore+blanksAfter, 1)
	switch {
	case indent == blank || above == blank || indent == above:
	case indent > above:
		b.penalty += beforeDeeper[hasBlanks]
	case below > indent:
		b.penalty += beforeBlockStart[hasBlanks]
	default:
		b.penalty += beforeBlockEnd[hasBlanks]
	}
}
