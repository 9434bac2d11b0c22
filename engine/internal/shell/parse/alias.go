package parse

import (
	"slices"
	"strings"
)

// An activeAlias is one whose value, up to the offset end, is being read.
type activeAlias struct {
	name string
	end  int
}

// expandAlias replaces the word just read, which began at start, by its alias.
// With chained, the first word of the value may be an alias too, wherever it stands.
func (p *Parser) expandAlias(name string, start int, chained bool) bool {
	if p.Alias == nil {
		return false
	}
	p.aliases = slices.DeleteFunc(p.aliases, func(a activeAlias) bool { return a.end <= start })
	if slices.ContainsFunc(p.aliases, func(a activeAlias) bool { return a.name == name }) {
		return false
	}
	value, ok := p.Alias(name)
	if !ok {
		return false
	}
	if len(p.aliases) > maxNesting {
		p.tooDeep()
	}
	p.spend(len(p.src) + len(value))
	if c := p.at(0); c == '<' || c == '>' {
		value += " " // or a digit at its end would become a descriptor
	}
	growth := len(value) - (p.pos - start)
	for i := range p.aliases {
		p.aliases[i].end += growth
	}
	for i := range p.aliasNext {
		p.aliasNext[i] += growth
	}
	if strings.HasSuffix(value, " ") || strings.HasSuffix(value, "\t") {
		p.aliasNext = append(p.aliasNext, start+len(value))
	}
	if chained && value != "" {
		p.aliasNext = append(p.aliasNext, start)
	}
	p.aliases = append(p.aliases, activeAlias{name, start + len(value)})
	p.lineAt(start)
	p.src, p.pos, p.notArith = p.src[:start]+value+p.src[p.pos:], start, nil
	return true
}

// followsBlankAlias reports, once, whether the word at start is the first after
// an alias that ends in a blank.
func (p *Parser) followsBlankAlias(start int) bool {
	before := len(p.aliasNext)
	p.aliasNext = slices.DeleteFunc(p.aliasNext, func(end int) bool { return end <= start })
	return len(p.aliasNext) < before
}
