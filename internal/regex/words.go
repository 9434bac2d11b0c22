package regex

import "unicode/utf8"

// fewestWords is how many alternatives it takes for a dictionary to beat the DFA, whose states cost more to build.
const fewestWords = 32

// maxWordSize bounds the recursion that builds a dictionary's states.
const maxWordSize = 4096

// wordList is a pattern that is a choice among literals, with assertions on either side at most.
type wordList struct {
	words         []word
	before, after condition
	// Whether there are letters that match in either case, and letters that do not.
	folds, keepsCase bool
	bytes            bool
}

// word is a literal, in small letters if case is ignored, and its place in the pattern's order.
type word struct {
	text string
	rank int
}

// listWords returns nil if a tree is of any other kind, or has too few words.
func listWords(tree *node, opt *Options) *wordList {
	l := &wordList{before: always, after: always, bytes: opt.Bytes}
	items := flatten(nil, tree)
	for ; len(items) > 0 && items[0].kind == nodeAssert; items = items[1:] {
		l.before &= items[0].when
	}
	for ; len(items) > 0 && items[len(items)-1].kind == nodeAssert; items = items[:len(items)-1] {
		l.after &= items[len(items)-1].when
	}
	if !l.add(nil, items) || len(l.words) < fewestWords || (l.folds && l.keepsCase) {
		return nil
	}
	return l
}

// add lists what a sequence matches after a prefix. Only its last item may be a choice.
func (l *wordList) add(prefix []byte, items []*node) bool {
	for i, item := range items {
		switch {
		case item.kind == nodeChar && item.set.literal != "":
			prefix = append(prefix, item.set.literal...)
			l.folds = l.folds || item.set.folded
			l.keepsCase = l.keepsCase || (!item.set.folded && isLetter(rune(item.set.literal[0])))
		case i < len(items)-1:
			return false
		case item.kind == nodeConcat, item.kind == nodeGroup:
			return l.add(prefix, item.subs)
		case item.kind == nodeAlternate:
			return l.addEach(prefix, item.subs)
		default:
			return false
		}
	}
	l.words = append(l.words, word{string(prefix), len(l.words)})
	// A stray byte must not match a part of a character.
	return len(prefix) > 0 && len(prefix) <= maxWordSize && (l.bytes || utf8.Valid(prefix))
}

func (l *wordList) addEach(prefix []byte, branches []*node) bool {
	for i := range branches {
		if !l.add(prefix, branches[i:i+1]) {
			return false
		}
	}
	return true
}
