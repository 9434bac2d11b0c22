// Package graph draws the lines to the left of a log.
package graph

import "slices"

type state uint8

const (
	padding    state = iota // between commits
	skipping                // the last commit's lines were not all drawn
	widening                // making room for a merge of many
	atCommit                // the commit's own line
	afterMerge              // the lines to a merge's parents
	collapsing              // lines move left to their columns
)

const none = -1

// Graph draws commits of any type. A column is a line down to the commit that it is named for.
type Graph[C comparable] struct {
	commit  C
	mark    string
	parents []C
	state   state

	above, below []C // the columns before and after the commit
	// targets has, for each place in a row, the column below that the line there is heading for.
	targets, lastTargets []int
	width                int
	index                int // the commit's column
	widened              int
	// leansRight is 1 if a merge's first parent goes straight down, and 0 if it joins a line to the left.
	leansRight int
	edgesAdded int

	lastState            state
	lastIndex, lastEdges int
}

// Width returns how many characters the graph takes beside the current commit.
func (g *Graph[C]) Width() int { return g.width }

// Finished reports whether all lines of the current commit are drawn.
func (g *Graph[C]) Finished() bool { return g.state == padding }

// Advance moves on to a commit, with the mark that stands for it and those of its parents that will be drawn.
func (g *Graph[C]) Advance(commit C, mark string, parents []C) {
	g.commit, g.mark, g.parents = commit, mark, parents
	g.lastIndex, g.lastEdges = g.index, g.edgesAdded
	g.above, g.below = g.below, nil
	g.targets = slices.Repeat([]int{none}, 2*(len(g.above)+len(parents)))
	g.width, g.edgesAdded, g.widened = 0, 0, 0
	for i, column := range g.columns() {
		if column != commit {
			g.place(column, none)
			continue
		}
		g.index, g.leansRight = i, none
		for _, parent := range parents {
			g.place(parent, i)
		}
		if len(parents) == 0 {
			g.width += 2
		}
	}
	for len(g.targets) > 1 && g.targets[len(g.targets)-1] == none {
		g.targets = g.targets[:len(g.targets)-1]
	}
	if g.state != padding {
		g.state = skipping
	} else {
		g.state = g.firstState()
	}
}

// columns returns those above, and the commit if no line leads to it.
func (g *Graph[C]) columns() []C {
	if slices.Contains(g.above, g.commit) {
		return g.above
	}
	return append(slices.Clip(g.above), g.commit)
}

// place gives a line its column below. from is the commit's column if the line leads to one of its parents.
func (g *Graph[C]) place(commit C, from int) {
	column := slices.Index(g.below, commit)
	if column < 0 {
		column, g.below = len(g.below), append(g.below, commit)
	}
	at := g.width
	switch {
	case len(g.parents) > 1 && from != none && g.leansRight == none:
		g.leansRight = 1
		if distance := from - column; distance > 0 {
			g.leansRight, at = 0, at-max(2*distance-3, 1)
		}
		g.edgesAdded = len(g.parents) + g.leansRight - 2
		g.width += 2 * g.leansRight
	case g.edgesAdded > 0 && g.targets[at-2] == column:
		at, g.edgesAdded = at-2, -1 // it joins the merge's last line at once
	default:
		g.width += 2
	}
	g.targets[at] = column
}

// dashed counts the parents of a merge of many that are drawn with dashes.
func (g *Graph[C]) dashed() int { return len(g.parents) + g.leansRight - 3 }

func (g *Graph[C]) firstState() state {
	if len(g.parents) > 2 && g.index < len(g.above)-1 && g.widened < 2*g.dashed() {
		return widening
	}
	return atCommit
}

func (g *Graph[C]) settledState() state {
	for at, target := range g.targets {
		if target != none && target != at/2 {
			return collapsing
		}
	}
	return padding
}

func (g *Graph[C]) enter(next state) { g.lastState, g.state = g.state, next }
