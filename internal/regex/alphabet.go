package regex

import (
	"unicode/utf8"
	"unsafe"
)

// The columns of a DFA's row. The classes of one-byte characters follow these,
// and after them the first few classes of longer characters.
const (
	columnWide  = 0 // any byte of a longer character: never filled in
	columnEnd   = 1 // the end of the text
	wideColumns = 8
)

// alphabet groups the characters that a pattern cannot tell apart into classes.
// Those of characters beyond ASCII are found as the text brings them up.
type alphabet struct {
	column  [256]uint16
	members []rune    // one character of each class
	context []context // of each class
	stride  int       // columns in a row
	bytes   bool
	opt     *Options

	sets    []*charSet
	isWord  predicate
	classOf map[string]int32 // by signature
	recent  []recentChar
}

type recentChar struct {
	char  rune
	class int32
}

func newAlphabet(sets []*charSet, opt *Options, asserts bool) *alphabet {
	a := &alphabet{
		bytes: opt.Bytes, opt: opt, sets: sets, isWord: wordPredicate(opt, asserts),
		members: []rune{0, 0}, context: []context{contextOther, contextEdge},
		classOf: map[string]int32{},
	}
	signature := make([]byte, len(sets)+1)
	for b := range narrowLimit(opt.Bytes) {
		ctx := a.contextOf(rune(b))
		switch {
		case byte(b) == opt.lineEnd() && opt.Lines:
			ctx = contextEdge
		case byte(b) == opt.lineEnd() && !opt.perlLike(), b == '\n' && opt.perlLike():
			ctx = contextLineEnd
		case b == '\r' && opt.CRLF:
			ctx = contextReturn
		}
		for i, set := range sets {
			signature[i] = byte(bit(set.narrow[b]))
		}
		a.column[b] = uint16(a.intern(signature, rune(b), ctx))
	}
	a.stride = len(a.members) + wideColumns
	return a
}

func wordPredicate(opt *Options, asserts bool) predicate {
	switch {
	case !asserts:
		return union(nil)
	case opt.Bytes, opt.Syntax == Perl && !opt.UnicodeWords:
		return asciiOnly(isWord)
	case opt.perlLike():
		return isUnicodeWord
	}
	return isWord
}

func (a *alphabet) contextOf(char rune) context {
	if a.isWord(char) {
		return contextWord
	}
	return contextOther
}

func (a *alphabet) intern(signature []byte, char rune, ctx context) int32 {
	signature[len(a.sets)] = byte(ctx)
	class, known := a.classOf[string(signature)]
	if !known {
		a.opt.spend(len(signature) + entryBytes)
		class = int32(len(a.members))
		a.classOf[string(signature)] = class
		a.members = append(a.members, char)
		a.context = append(a.context, ctx)
	}
	return class
}

// wideClass returns the class of a character beyond ASCII.
func (a *alphabet) wideClass(char rune) int32 {
	const remembered = 4096
	if a.recent == nil {
		a.opt.spend(remembered * int(unsafe.Sizeof(recentChar{})))
		a.recent = make([]recentChar, remembered)
	}
	entry := &a.recent[char%remembered]
	if entry.char != char {
		a.opt.spend(0)
		signature := make([]byte, len(a.sets)+1)
		for i, set := range a.sets {
			signature[i] = byte(bit(set.wide(char)))
		}
		*entry = recentChar{char, a.intern(signature, char, a.contextOf(char))}
	}
	return entry.class
}

// classAt returns the class and length of the character at text[at].
func (a *alphabet) classAt(text []byte, at int) (class int32, size int) {
	if at == len(text) {
		return columnEnd, 0
	}
	if column := a.column[text[at]]; column != columnWide {
		return int32(column), 1
	}
	char, size := decode(text[at:])
	return a.wideClass(char), size
}

// classBefore returns the class and length of the character that ends at text[at].
func (a *alphabet) classBefore(text []byte, at int) (class int32, size int) {
	if at == 0 {
		return columnEnd, 0
	}
	if column := a.column[text[at-1]]; column != columnWide {
		return int32(column), 1
	}
	char, size := decodeLast(text[:at])
	return a.wideClass(char), size
}

func (a *alphabet) accepts(set *charSet, class int32) bool {
	char := a.members[class]
	if a.bytes || char < utf8.RuneSelf {
		return class != columnEnd && set.narrow[char]
	}
	return set.wide(char)
}
