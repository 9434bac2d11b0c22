package regex

import "slices"

// maxLiterals is how many literals a prefilter looks for at once.
const maxLiterals = 3

// literal is a string to look for. Where mask has 0x20, case is ignored.
type literal struct {
	text, mask []byte
}

// requirement says that every match of an expression holds one of the literals.
type requirement struct {
	literals []literal
	prefix   bool // at its start
	exact    bool // and nothing else, wherever it stands
}

// worth grows with the length of the shortest literal; 0 is no requirement.
func (r requirement) worth() int {
	if len(r.literals) == 0 {
		return 0
	}
	shortest := slices.MinFunc(r.literals, func(a, b literal) int { return len(a.text) - len(b.text) })
	return maxLiterals*min(len(shortest.text), 8) + 1 - len(r.literals)
}

func required(n *node) requirement {
	switch n.kind {
	case nodeChar, nodeConcat:
		return requiredOfSequence(flatten(nil, n))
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

func requiredOfSequence(items []*node) (best requirement) {
	leading := true // only assertions have come so far
	for i := 0; i < len(items); {
		start := i
		var run literal
		for ; i < len(items) && items[i].kind == nodeChar && items[i].set.literal != ""; i++ {
			set := items[i].set
			run.text = append(run.text, set.literal...)
			for range len(set.literal) {
				run.mask = append(run.mask, byte(bit(set.folded))<<5)
			}
		}
		r := requirement{literals: []literal{run}, prefix: true, exact: true}
		if i == start {
			if r = (requirement{}); items[i].kind != nodeChar {
				r = required(items[i])
			}
			i++
		}
		r.prefix = r.prefix && leading
		r.exact = r.exact && start == 0 && i == len(items)
		if r.worth() > best.worth() {
			best = r
		}
		leading = leading && (items[start].kind == nodeAssert || items[start].kind == nodeLook)
	}
	return best
}
