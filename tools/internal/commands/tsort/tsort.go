// Package tsort is the tsort command.
package tsort

import (
	"slices"
	"sort"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
)

type vertex struct {
	name       string
	waiting    int // predecessors not yet printed
	successors []*vertex
	printed    bool
}

// Main is the tsort command.
func Main(c *cli.Call) {
	name := cli.OrStdin(c.Options("[FILE]", "Read pairs of words, and print the words so that the first of each pair comes before the second.").ParseBetween(0, 1))[0]
	words := strings.FieldsFunc(string(c.MustRead(name)), func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' })
	if len(words)%2 != 0 {
		c.Fatalf("%s: input contains an odd number of tokens", cli.QuoteIfNeeded(name))
	}
	byName := map[string]*vertex{}
	var all []*vertex
	for _, word := range words {
		if byName[word] == nil {
			byName[word] = &vertex{name: word}
			all = append(all, byName[word])
		}
	}
	for i := len(words) - 2; i >= 0; i -= 2 {
		if from, to := byName[words[i]], byName[words[i+1]]; from != to {
			from.successors = append(from.successors, to)
			to.waiting++
		}
	}
	sort.Slice(all, func(i, j int) bool { return all[i].name < all[j].name })
	for all = printReady(c.Out, all); len(all) > 0; all = printReady(c.Out, all) {
		c.Errorf("%s: input contains a loop:", cli.QuoteIfNeeded(name))
		for _, v := range breakLoop(all) {
			c.Warnf("%s", v.name)
		}
	}
}

// printReady prints all that no loop holds up, and returns the rest.
func printReady(out *cli.Writer, all []*vertex) []*vertex {
	var queue []*vertex
	for _, v := range all {
		if v.waiting == 0 {
			queue = append(queue, v)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		out.String(queue[0].name + "\n")
		queue[0].printed = true
		for _, next := range queue[0].successors {
			next.waiting--
			if next.waiting == 0 {
				queue = append(queue, next)
			}
		}
	}
	return slices.DeleteFunc(all, func(v *vertex) bool { return v.printed })
}

// breakLoop walks back from the first vertex until it has gone round, and drops the edge that closes the loop.
func breakLoop(all []*vertex) []*vertex {
	predecessor := map[*vertex]*vertex{}
	for _, v := range slices.Backward(all) {
		for _, next := range v.successors {
			predecessor[next] = v
		}
	}
	v, seen := all[0], map[*vertex]bool{}
	for ; !seen[v]; v = predecessor[v] {
		seen[v] = true
	}
	var loop []*vertex
	for u := predecessor[v]; len(loop) == 0 || loop[len(loop)-1] != v; u = predecessor[u] {
		loop = append(loop, u)
	}
	slices.Reverse(loop)
	last := loop[len(loop)-1]
	i := slices.Index(last.successors, v)
	last.successors = slices.Delete(last.successors, i, i+1)
	v.waiting--
	return loop
}
