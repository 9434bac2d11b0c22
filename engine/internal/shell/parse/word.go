package parse

import (
	"strings"

	"github.com/leash/leash/engine/internal/shell/quote"
)

const metacharacters = " \t\n;&|<>()"

// A context says where a word ends and what quotes mean inside it.
type context struct {
	stop       string // ends the word, outside the brackets below
	open, shut byte   // brackets that nest
	quoted     bool   // as between double quotes
	requoted   bool   // and those are inside others, so a backslash quotes anything
	document   bool   // a double quote is plain text
	operand    bool   // the word of ${name-word}
	ternary    bool   // a ? hides the next :
	command    bool   // a word of a command: extglob groups and process substitutions
	extglob    bool   // groups are read whatever the option says
	subscript  bool   // name[ starts a subscript, which may hold blanks
	element    bool   // so does a leading [
}

var commandWord = context{stop: metacharacters, command: true}

// wordBuilder collects parts, joining adjacent text.
type wordBuilder struct {
	parts  []Part
	text   []byte
	quoted bool
	open   bool
	braces []int

	unspent, spentParts int
}

// spend accounts for what has been added since it was last called.
func (b *wordBuilder) spend(p *Parser) {
	p.spend(partBytes*(len(b.parts)-b.spentParts) + b.unspent*min(len(b.braces), 8))
	b.unspent, b.spentParts = 0, len(b.parts)
}

func (b *wordBuilder) literal(s string, quoted bool) {
	if b.open && b.quoted != quoted {
		b.flush()
	}
	b.text, b.quoted, b.open = append(b.text, s...), quoted, true
}

func (b *wordBuilder) flush() {
	if b.open {
		b.parts = append(b.parts, &Literal{string(b.text), b.quoted})
		b.text, b.open = b.text[:0], false
	}
}

func (b *wordBuilder) add(part Part) {
	b.flush()
	b.parts = append(b.parts, part)
}

// word reads up to the end that ctx describes, which it leaves unread.
func (p *Parser) word(ctx context) *Word {
	p.enter()
	start := p.pos
	var b wordBuilder
	p.wordParts(&b, ctx, start)
	b.flush()
	p.leave()
	b.spend(p)
	p.spend(nodeBytes + p.pos - start)
	w := &Word{Text: p.src[start:p.pos], Parts: b.parts}
	if len(b.braces) > 1 {
		w.Braces = b.braces
	}
	if text, ok := w.unquoted(); ok && text == w.Text && w.Braces == nil {
		w.Plain = text == "[" || !strings.ContainsAny(text, "*?[~(")
	}
	return w
}

// unquoted returns the text of a word that has no quotes or expansions.
func (w *Word) unquoted() (string, bool) {
	if len(w.Parts) == 1 {
		if lit, ok := w.Parts[0].(*Literal); ok && !lit.Quoted {
			return lit.Text, true
		}
	}
	return "", false
}

func (p *Parser) wordParts(b *wordBuilder, ctx context, start int) {
	depth, questions := 0, 0
	for p.pos < len(p.src) {
		c := p.src[p.pos]
		b.unspent++
		if b.unspent == 256 {
			b.spend(p)
		}
		if p.quoteOrExpansion(b, ctx) {
			continue
		}
		switch {
		case depth > 0 && c == ctx.shut:
			depth--
			if depth == 0 && ctx.command {
				ctx.open, ctx.shut = 0, 0
			}
		case ctx.open != 0 && c == ctx.open:
			depth++
		case depth > 0:
		case ctx.command && c == '(' && p.opensGroup(b, ctx):
			ctx.open, ctx.shut, depth = '(', ')', 1
		case c == '[' && len(b.parts) == 0 && !b.quoted &&
			((ctx.subscript && IsName(string(b.text))) || (ctx.element && p.pos == start)):
			ctx.open, ctx.shut, depth = '[', ']', 1
		case ctx.ternary && c == '?':
			questions++
		case c == ':' && questions > 0:
			questions--
		case strings.IndexByte(ctx.stop, c) >= 0, c == '\r' && ctx.command && p.seesCRLF():
			return
		}
		ctx.subscript = ctx.subscript && c != '['
		if ctx.command && (c == '{' || (len(b.braces) > 0 && (c == ',' || c == '}'))) {
			b.braces = append(b.braces, p.pos-start)
		}
		b.literal(p.src[p.pos:p.pos+1], ctx.quoted)
		p.pos++
	}
	if depth > 0 {
		p.unclosed(start, string(ctx.shut))
	}
}

// opensGroup reports whether the ( ahead belongs to a pattern such as @(a|b).
func (p *Parser) opensGroup(b *wordBuilder, ctx context) bool {
	if !b.open || b.quoted || strings.IndexByte("?*+@!", b.text[len(b.text)-1]) < 0 {
		return false
	}
	p.usesExtglob = p.usesExtglob || !ctx.extglob
	return ctx.extglob || p.Extglob
}

// quoteOrExpansion reads the construct ahead, if there is one.
func (p *Parser) quoteOrExpansion(b *wordBuilder, ctx context) bool {
	switch c := p.src[p.pos]; c {
	case '\\':
		p.backslash(b, ctx)
	case '\'':
		return p.singleQuoted(b, ctx)
	case '"':
		if ctx.document || ctx.stop == `"` {
			return false
		}
		b.add(p.doubleQuoted(ctx))
	case '`':
		b.add(p.backquoted(ctx.quoted && !ctx.document))
	case '$':
		return p.dollar(b, ctx)
	case '<', '>':
		if p.at(1) != '(' || ctx.quoted || (!ctx.command && !ctx.operand) {
			return false
		}
		p.pos += 2
		b.add(&ProcessSub{Body: p.substitution(), Output: c == '>'})
	default:
		return false
	}
	return true
}

func (p *Parser) backslash(b *wordBuilder, ctx context) {
	if p.acceptContinuation() {
		return
	}
	next := p.at(1)
	escapes := !ctx.quoted || ctx.requoted || next == '$' || next == '`' || next == '\\' ||
		(next == '"' && !ctx.document) || (next == '}' && ctx.operand)
	switch {
	case p.pos+1 == len(p.src):
		b.literal(`\`, true)
		p.pos++
		return
	case escapes:
		b.literal(p.src[p.pos+1:p.pos+2], true)
	default:
		b.literal(p.src[p.pos:p.pos+2], true)
	}
	p.pos += 2
}

func (p *Parser) singleQuoted(b *wordBuilder, ctx context) bool {
	if ctx.quoted && !ctx.operand {
		return false
	}
	length := strings.IndexByte(p.src[p.pos+1:], '\'')
	if length < 0 {
		p.unclosed(p.pos, "'")
	}
	text := p.src[p.pos+1 : p.pos+1+length]
	if ctx.quoted {
		// In "${x-'a}$b'}" the quotes hide the brace, yet stay and quote nothing.
		b.literal("'", true)
		b.add(&DoubleQuoted{p.document(strings.ReplaceAll(text, `"`, ""), p.pos).Parts})
		b.literal("'", true)
	} else {
		b.literal(text, true)
	}
	p.pos += length + 2
	return true
}

func (p *Parser) doubleQuoted(outer context) Part {
	start := p.pos
	p.pos++
	w := p.word(context{stop: `"`, quoted: true, requoted: outer.quoted && outer.operand})
	if !p.accept(`"`) {
		p.unclosed(start, `"`)
	}
	return &DoubleQuoted{w.Parts}
}

func (p *Parser) ansiQuoted() string {
	start := p.pos
	for p.pos += 2; p.pos < len(p.src); p.pos++ {
		switch p.src[p.pos] {
		case '\\':
			p.pos++
		case '\'':
			p.pos++
			return quote.DecodeANSI(p.src[start+2 : p.pos-1])
		}
	}
	p.unclosed(start, "'")
	return ""
}

func (p *Parser) backquoted(inDoubleQuotes bool) Part {
	start := p.pos
	var text strings.Builder
	for p.pos++; !p.accept("`"); p.pos++ {
		if p.pos >= len(p.src) {
			p.unclosed(start, "`")
		}
		if p.at(0) == '\\' {
			if next := p.at(1); next == '$' || next == '`' || next == '\\' || (next == '"' && inDoubleQuotes) {
				p.pos++
			}
		}
		text.WriteByte(p.src[p.pos])
	}
	sub := &CommandSub{}
	sub.Err = p.nested(text.String(), start, func(inner *Parser) {
		inner.enterSubshell()
		for inner.pos < len(inner.src) {
			sub.Body = append(sub.Body, inner.list(false)...)
		}
	})
	return sub
}

// substitution reads the commands after $( and the closing parenthesis.
func (p *Parser) substitution() List {
	outer, inDocument := p.heredocs, p.inDocument
	p.heredocs, p.inDocument = nil, false
	p.enterSubshell()
	p.inSubst++
	body := p.list(true)
	p.inSubst--
	p.subshell--
	p.heredocs, p.inDocument = append(outer, p.heredocs...), inDocument
	return body
}

func (p *Parser) enterSubshell() {
	p.subshell++
	p.Counts.Depth = max(p.Counts.Depth, p.subshell)
}

// arithmetic reads ((expression)), or nothing if the parentheses do not close
// together and so hold a subshell.
func (p *Parser) arithmetic() *Word {
	start, src, counts, heredocs := p.pos, p.src, p.Counts, p.heredocs
	if p.notArith[start] || !p.acceptOperator("((") {
		return nil
	}
	w := p.word(context{stop: ")", open: '(', shut: ')', quoted: true})
	if p.acceptOperator("))") {
		return w
	}
	if p.pos == len(p.src) {
		p.unclosed(start, ")")
	}
	if p.notArith == nil {
		p.notArith = map[int]bool{}
	}
	p.notArith[start] = true
	p.lineAt(start)
	p.pos, p.src, p.Counts, p.heredocs = start, src, counts, heredocs
	return nil
}
