package graph

import (
	"slices"
	"strings"
)

func (g *Graph[C]) pad(row string) string { return row + strings.Repeat(" ", max(g.width-len(row), 0)) }

// Row draws the next row, and reports whether it is the commit's own.
func (g *Graph[C]) Row() (row string, isCommit bool) {
	isCommit = g.state == atCommit
	switch g.state {
	case padding:
		row = strings.Repeat("| ", len(g.below))
	case skipping:
		row = "..."
		g.enter(g.firstState())
	case widening:
		row = g.wideningRow()
	case atCommit:
		row = g.commitRow()
	case afterMerge:
		row = g.mergeRow()
	case collapsing:
		row = g.collapsingRow()
	}
	return g.pad(row), isCommit
}

// Padding draws a row for a line that is not about a commit yet, or any further one.
func (g *Graph[C]) Padding() (row string) {
	if g.state != atCommit {
		row, _ = g.Row()
		return row
	}
	for _, column := range g.above {
		if column == g.commit && len(g.parents) > 2 {
			row += "|" + strings.Repeat("  ", len(g.parents)-2)
		} else {
			row += "| "
		}
	}
	g.lastState = padding
	return g.pad(row)
}

func (g *Graph[C]) wideningRow() (row string) {
	for i := range g.above {
		switch {
		case i == g.index:
			row += "|" + strings.Repeat(" ", g.widened) + " "
		case i > g.index && (g.widened > 0 || (g.lastState == afterMerge && g.lastIndex < i)):
			row += `\ `
		default:
			row += "| "
		}
	}
	g.widened++
	if g.firstState() == atCommit {
		g.enter(atCommit)
	}
	return row
}

func (g *Graph[C]) commitRow() (row string) {
	for i := range g.columns() {
		stillLeaning := g.edgesAdded == 1 && g.lastState == afterMerge && g.lastEdges > 0 && g.lastIndex < i
		switch {
		case i == g.index && len(g.parents) > 2 && g.dashed() > 0:
			row += g.mark + strings.Repeat("-", 2*g.dashed()-1) + "."
		case i == g.index:
			row += g.mark
		case i > g.index && (g.edgesAdded > 1 || stillLeaning):
			row += `\`
		case (i < g.index || g.edgesAdded != 1) && g.lastState == collapsing && placeAt(g.lastTargets, 2*i+1) == i && placeAt(g.targets, 2*i) < i:
			row += "/"
		default:
			row += "|"
		}
		row += " "
	}
	if len(g.parents) > 1 {
		g.enter(afterMerge)
	} else {
		g.enter(g.settledState())
	}
	return row
}

func placeAt(targets []int, at int) int {
	if at >= len(targets) {
		return none
	}
	return targets[at]
}

func (g *Graph[C]) mergeRow() (row string) {
	pastFirstParent := false
	for i, column := range g.columns() {
		switch {
		case i == g.index:
			row += g.parentEdges()
		case i > g.index && g.edgesAdded > 0:
			row += `\ `
		case i > g.index:
			row += "| "
		case g.leansRight == 0 && i == g.index-1:
			row += "|"
		case pastFirstParent:
			row += "|_"
		default:
			row += "| "
		}
		pastFirstParent = pastFirstParent || column == g.parents[0]
	}
	g.enter(g.settledState())
	return row
}

func (g *Graph[C]) parentEdges() (edges string) {
	const shapes = `/|\`
	for i := range g.parents {
		shape := min(g.leansRight+i, len(shapes)-1)
		edges += shapes[shape : shape+1]
		if shapes[shape] == '\\' && (g.edgesAdded > 0 || i < len(g.parents)-1) {
			edges += " "
		}
	}
	if g.edgesAdded == 0 {
		edges += " "
	}
	return edges
}

// moveLeft takes each line a step towards its column. One of them, which it returns, may run sideways.
func (g *Graph[C]) moveLeft() (sideways, itsTarget int) {
	old := g.targets
	g.targets = slices.Repeat([]int{none}, len(old))
	sideways, itsTarget = none, none
	runSideways := func(at, target, until int) {
		if sideways != none {
			return
		}
		sideways, itsTarget = at, target
		for j := 2*target + 3; j < until; j += 2 {
			g.targets[j] = target
		}
	}
	for at, target := range old {
		switch {
		case target == none:
		case 2*target == at:
			g.targets[at] = target
		case g.targets[at-1] == none:
			g.targets[at-1] = target
			runSideways(at, target, at-2)
		case g.targets[at-1] != target:
			g.targets[at-2] = target // it crosses another line
			runSideways(at-1, target, at-2)
		}
	}
	g.lastTargets = slices.Clone(g.targets)
	if last := len(g.targets) - 1; g.targets[last] == none {
		g.targets = g.targets[:last]
	}
	return sideways, itsTarget
}

func (g *Graph[C]) collapsingRow() (row string) {
	sideways, itsTarget := g.moveLeft()
	drewSideways := false
	for at, target := range g.targets {
		switch {
		case target == none:
			row += " "
		case 2*target == at:
			row += "|"
		case target == itsTarget && at != sideways-1:
			if at != 2*target+3 {
				g.targets[at] = none
			}
			row, drewSideways = row+"_", true
		default:
			if drewSideways && at < sideways {
				g.targets[at] = none
			}
			row += "/"
		}
	}
	if g.settledState() == padding {
		g.enter(padding)
	}
	return row
}
