package regex

import "slices"

type nodeKind uint8

const (
	nodeChar      nodeKind = iota // one character of set
	nodeConcat                    // subs in turn; none matches the empty string
	nodeAlternate                 // one of subs; none matches nothing
	nodeRepeat                    // subs[0], min to max times
	nodeGroup                     // subs[0], captured as group
	nodeAssert                    // a position that satisfies when

	// The rest need the backtracker.
	nodeBackref   // the text of group
	nodeLook      // subs[0] matches here (or does not, if negated), consuming nothing
	nodeAtomic    // subs[0], never retried
	nodeStepBack  // moves min characters back, inside a look-behind
	nodeKeep      // \K
	nodeResume    // \G
	nodeSkip      // (*SKIP): on failure, the search resumes here
	nodeCall      // the pattern of group, as a subroutine
	nodeCondition // subs[0] if group has matched, or else subs[1]
)

const unbounded = -1

// node is a parsed expression.
type node struct {
	kind     nodeKind
	lazy     bool
	negated  bool
	fold     bool
	when     condition
	min, max int
	group    int
	set      *charSet
	subs     []*node
}

func concat(subs ...*node) *node {
	if len(subs) == 1 {
		return subs[0]
	}
	return &node{kind: nodeConcat, subs: subs}
}

func alternate(subs ...*node) *node {
	if len(subs) == 1 {
		return subs[0]
	}
	return &node{kind: nodeAlternate, subs: subs}
}

func repeat(sub *node, least, most int) *node {
	return &node{kind: nodeRepeat, min: least, max: most, subs: []*node{sub}}
}

func wrap(kind nodeKind, sub *node) *node { return &node{kind: kind, subs: []*node{sub}} }

func assertion(when condition) *node { return &node{kind: nodeAssert, when: when} }

// startsText reports whether every match starts at the start of the text.
func (n *node) startsText() bool {
	switch n.kind {
	case nodeAssert:
		return n.when == atTextStart
	case nodeConcat, nodeGroup, nodeAtomic:
		return len(n.subs) > 0 && n.subs[0].startsText()
	case nodeAlternate:
		return !slices.ContainsFunc(n.subs, func(sub *node) bool { return !sub.startsText() })
	}
	return false
}

// nullable reports whether n might match the empty string.
func (n *node) nullable() bool {
	switch n.kind {
	case nodeChar:
		return false
	case nodeConcat, nodeGroup, nodeAtomic:
		return !slices.ContainsFunc(n.subs, func(sub *node) bool { return !sub.nullable() })
	case nodeAlternate:
		return slices.ContainsFunc(n.subs, (*node).nullable)
	case nodeRepeat:
		return n.min == 0 || n.subs[0].nullable()
	}
	return true
}

// width returns the number of characters that n matches, or -1 if that varies.
func (n *node) width() int {
	switch n.kind {
	case nodeChar:
		return 1
	case nodeAssert, nodeLook, nodeKeep:
		return 0
	case nodeRepeat:
		if w := n.subs[0].width(); w >= 0 && n.min == n.max && w*n.min <= maxInstructions {
			return w * n.min
		}
	case nodeConcat, nodeGroup, nodeAtomic, nodeAlternate:
		total := 0
		for i, sub := range n.subs {
			w := sub.width()
			if w < 0 || (n.kind == nodeAlternate && i > 0 && w != total) {
				return -1
			}
			if n.kind == nodeAlternate {
				total = 0
			}
			total += w
		}
		return total
	}
	return -1
}

// findGroup returns the node of a numbered group, or nil.
func (n *node) findGroup(group int) *node {
	if n.kind == nodeGroup && n.group == group {
		return n
	}
	for _, sub := range n.subs {
		if found := sub.findGroup(group); found != nil {
			return found
		}
	}
	return nil
}

// context is what lies on one side of a position.
type context uint8

const (
	contextEdge context = iota // the start or end of the text
	contextLineEnd
	contextReturn
	contextWord
	contextOther
	contexts
)

// condition is a set of pairs of contexts, before and after a position.
type condition uint32

const (
	always       condition = 1<<(contexts*contexts) - 1
	beforeIsEdge condition = 1<<contexts - 1 // shift by contexts*c for another context c
	afterIsEdge  condition = always / beforeIsEdge

	wordBefore   = beforeIsEdge << (contexts * contextWord)
	wordAfter    = afterIsEdge << contextWord
	noWordBefore = always &^ wordBefore
	noWordAfter  = always &^ wordAfter

	atTextStart = beforeIsEdge
	atTextEnd   = afterIsEdge
	atLineStart = atTextStart | beforeIsEdge<<(contexts*contextLineEnd)
	atLineEnd   = atTextEnd | afterIsEdge<<contextLineEnd
	atWordStart = noWordBefore & wordAfter
	atWordEnd   = wordBefore & noWordAfter
	atWordEdge  = atWordStart | atWordEnd
	offWordEdge = always &^ atWordEdge
)

func lineEndAssertion(crlf bool) condition {
	if crlf {
		return atLineEnd&^(beforeIsEdge<<(contexts*contextReturn)) | afterIsEdge<<contextReturn
	}
	return atLineEnd
}

func (c condition) holds(before, after context) bool {
	return c>>(before*contexts+after)&1 != 0
}

// mirrored returns the condition for text that is read backwards.
func (c condition) mirrored() (m condition) {
	for before := range contexts {
		for after := range contexts {
			if c.holds(before, after) {
				m |= 1 << (after*contexts + before)
			}
		}
	}
	return m
}
