package regex

import "slices"

const (
	maxLiterals   = 8 // that a prefilter looks for at once
	maxPrefilters = 3 // to choose from
)

// literal is a string to look for. Where a byte is folded, case is ignored.
type literal struct {
	text   []byte
	folded []bool
}

// requirement says that every match of an expression holds one of the literals.
type requirement struct {
	literals []literal
	prefix   bool // at its start
	exact    bool // and nothing else, wherever it stands
}

// worth grows with the length of the shortest literal.
func (r requirement) worth() int {
	shortest := slices.MinFunc(r.literals, func(a, b literal) int { return len(a.text) - len(b.text) })
	const perByte, longEnough = 3, 8
	return perByte*min(len(shortest.text), longEnough) - len(r.literals)
}

func required(n *node) requirement {
	switch n.kind {
	case nodeChar, nodeConcat:
		if all := requirements(n); len(all) > 0 {
			return all[0]
		}
	case nodeGroup, nodeAtomic:
		return required(n.subs[0])
	case nodeRepeat:
		if n.min > 0 {
			r := required(n.subs[0])
			r.exact = false
			return r
		}
	case nodeAlternate:
		all := requirement{prefix: true, exact: true}
		for _, sub := range n.subs {
			r := required(sub)
			if len(r.literals) == 0 || len(all.literals)+len(r.literals) > maxLiterals {
				return requirement{}
			}
			all = requirement{append(all.literals, r.literals...), all.prefix && r.prefix, all.exact && r.exact}
		}
		return all
	}
	return requirement{}
}

// flatten appends the items that n matches one after another.
func flatten(items []*node, n *node) []*node {
	if n.kind != nodeConcat && n.kind != nodeGroup {
		return append(items, n)
	}
	for _, sub := range n.subs {
		items = flatten(items, sub)
	}
	return items
}

// requirements returns those of each part of a sequence, the worthiest first.
func requirements(n *node) (all []requirement) {
	items := flatten(nil, n)
	leading := true // only assertions have come so far
	for i := 0; i < len(items); {
		start := i
		var run literal
		for ; i < len(items) && items[i].kind == nodeChar && items[i].set.literal != ""; i++ {
			set := items[i].set
			run.text = append(run.text, set.literal...)
			for range len(set.literal) {
				run.folded = append(run.folded, set.folded)
			}
		}
		r := requirement{literals: []literal{run}, prefix: true, exact: true}
		if i == start {
			r = requirement{}
			if items[i].kind != nodeChar {
				r = required(items[i])
			}
			i++
		}
		r.prefix = r.prefix && leading
		r.exact = r.exact && start == 0 && i == len(items)
		if len(r.literals) > 0 {
			place := slices.IndexFunc(all, func(other requirement) bool { return other.worth() < r.worth() })
			if place < 0 {
				place = len(all)
			}
			all = slices.Insert(all, place, r)
			all = all[:min(len(all), maxPrefilters)]
		}
		leading = leading && (items[start].kind == nodeAssert || items[start].kind == nodeLook)
	}
	return all
}
