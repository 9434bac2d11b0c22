package regex

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

const (
	maxNesting = 1000 // of groups and stacked operators; bounds every walk of the tree
	maxRepeat  = 32767
	tooBig     = "Regular expression too big"
)

// syntaxError is a bad pattern. Parsers panic with it and parseAll recovers.
type syntaxError string

func (e syntaxError) Error() string { return string(e) }

func recoverSyntaxError(err *error) {
	switch e := recover().(type) {
	case nil:
	case syntaxError:
		*err = e
	default:
		panic(e)
	}
}

type literalKey struct {
	char rune
	fold bool
}

// parser holds what the dialects share. Its small methods are kept from being
// inlined, since their many copies would bloat the everyday module.
type parser struct {
	opt   Options
	rest  string // the unread part of the pattern
	depth int
	fold  bool

	groups     int
	firstGroup int // how many groups the earlier patterns had
	names      map[string]int
	sets       []*charSet
	literals   map[literalKey]*node
	ascii      [2][utf8.RuneSelf]*node // the commonest literals, by whether they fold
	warnings   []string

	irregular, asserts, keeps bool
	sawLiteral, sawCapital    bool
}

func newParser(opt Options) *parser {
	return &parser{opt: opt, literals: map[literalKey]*node{}}
}

func (p *parser) parseAll(patterns []string) (tree *node, err error) {
	defer recoverSyntaxError(&err)
	var words []string
	var branches []*node
	for _, pattern := range patterns {
		p.opt.spend(len(pattern) * int(unsafe.Sizeof(node{})))
		p.rest, p.fold, p.firstGroup = pattern, p.opt.IgnoreCase, p.groups
		switch {
		case p.opt.perlLike():
			branches = append(branches, parsePerl(p))
		case p.opt.Syntax == Fixed || !strings.ContainsAny(pattern, `\.[*^$+?{|()`):
			words = append(words, pattern)
		default:
			branches = append(branches, parsePOSIX(p))
		}
	}
	if len(words) > 0 {
		p.fold = p.opt.IgnoreCase
		slices.Sort(words)
		branches = append(branches, p.trie(slices.Compact(words)))
	}
	return alternate(branches...), nil
}

// trie matches any of the sorted words. Sharing their prefixes keeps the DFA's
// states small when there are thousands of them.
func (p *parser) trie(words []string) *node {
	if len(words) <= maxLiterals || p.depth >= maxNesting {
		branches := make([]*node, len(words))
		for i, word := range words {
			branches[i] = p.word(word)
		}
		return alternate(branches...)
	}
	p.depth++
	var branches []*node
	for len(words) > 0 {
		first := p.firstChar(words[0])
		n := 0
		for ; n < len(words) && p.firstChar(words[n]) == first; n++ {
			words[n] = words[n][len(first):]
		}
		branches = append(branches, concat(p.word(first), p.trie(words[:n])))
		words = words[n:]
	}
	p.depth--
	return alternate(branches...)
}

func (p *parser) firstChar(word string) string {
	if word == "" {
		return ""
	}
	p.rest = word
	p.next()
	return word[:len(word)-len(p.rest)]
}

func (p *parser) word(text string) *node {
	chars := make([]*node, 0, len(text))
	for p.rest = text; p.rest != ""; {
		chars = append(chars, p.literal(p.next()))
	}
	return concat(chars...)
}

//go:noinline
func (p *parser) fail(message string) { panic(syntaxError(message)) }

//go:noinline
func (p *parser) sees(prefix string) bool { return strings.HasPrefix(p.rest, prefix) }

//go:noinline
func (p *parser) eat(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

// next reads one character of a pattern that is not at its end.
func (p *parser) next() rune {
	r, n := rune(p.rest[0]), 1
	if r >= utf8.RuneSelf && !p.opt.Bytes {
		r, n = utf8.DecodeRuneInString(p.rest)
		if n == 1 {
			r = strayByte + rune(p.rest[0])
		}
	}
	p.rest = p.rest[n:]
	return r
}

// number reads up to limit digits, and returns -1 if there are none.
func (p *parser) number(base, limit int) int {
	value := -1
	for ; limit > 0 && p.rest != "" && isHex(rune(p.rest[0])); limit-- {
		digit := strings.IndexByte("0123456789abcdef", p.rest[0]|0x20)
		if digit >= base {
			break
		}
		value = min(max(value, 0)*base+digit, 1<<24)
		p.rest = p.rest[1:]
	}
	return value
}

func (p *parser) decimal() int { return p.number(10, len(p.rest)) }

//go:noinline
func (p *parser) enter() {
	p.depth++
	if p.depth > maxNesting {
		p.fail(tooBig + ": nested too deeply")
	}
}

//go:noinline
func (p *parser) assert(when condition) *node {
	p.asserts = true
	return assertion(when)
}

func (p *parser) backtracked(n *node) *node {
	p.irregular = true
	return n
}

// caseless widens has to every case if case is being ignored.
func (p *parser) caseless(has predicate) predicate {
	if !p.fold {
		return has
	}
	bytes := p.opt.Bytes
	return func(r rune) bool {
		if bytes && r >= utf8.RuneSelf {
			return has(r)
		}
		return foldsTo(r, has)
	}
}

// localized keeps a class to ASCII in the C locale.
func (p *parser) localized(has predicate) predicate {
	if p.opt.Bytes {
		return asciiOnly(has)
	}
	return has
}

func (p *parser) class(has predicate) *node {
	p.opt.spend(int(unsafe.Sizeof(charSet{})))
	set := &charSet{wide: has}
	for b := range narrowLimit(p.opt.Bytes) {
		set.narrow[b] = has(rune(b))
	}
	if p.opt.Lines {
		set.narrow[p.opt.lineEnd()] = false
	}
	p.sets = append(p.sets, set)
	return &node{kind: nodeChar, set: set}
}

func (p *parser) literal(char rune) *node {
	p.noteCase(char)
	if char < utf8.RuneSelf && p.ascii[bit(p.fold)][char] != nil {
		return p.ascii[bit(p.fold)][char]
	}
	key := literalKey{char, p.fold}
	if n := p.literals[key]; n != nil {
		return n
	}
	n := p.class(p.caseless(between(char, char)))
	if char < utf8.RuneSelf {
		p.ascii[bit(p.fold)][char] = n
	} else {
		p.literals[key] = n
	}
	switch {
	case p.opt.Lines && char == rune(p.opt.lineEnd()):
	case p.fold && isLetter(char):
		n.set.literal, n.set.folded = string(char|0x20), true
	case p.opt.Bytes:
		n.set.literal = string([]byte{byte(char)})
	case char >= strayByte:
		n.set.literal = string([]byte{byte(char - strayByte)})
	case !p.fold || unicode.SimpleFold(char) == char:
		n.set.literal = string(char)
	}
	return n
}

func (p *parser) noteCase(char rune) {
	p.sawLiteral = true
	p.sawCapital = p.sawCapital || (p.opt.SmartCase && unicode.IsUpper(char))
}

// narrowLimit is the first byte that is not a character by itself.
func narrowLimit(bytes bool) int {
	if bytes {
		return 256
	}
	return utf8.RuneSelf
}
