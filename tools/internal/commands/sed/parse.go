package sed

import (
	"fmt"
	"strings"

	"github.com/leash/leash/internal/regex"
)

const whiteSpace = " \t\n\v\f\r"

type openBlock struct{ command, pos int }

type parser struct {
	scanner
	*settings
	commands []command
	blocks   []openBlock
	labels   map[string]int
}

// parse compiles a script. It touches no file.
func parse(pieces []piece, s *settings) (commands []command, err *scriptError) {
	defer func() {
		if r := recover(); r != nil {
			err, _ = r.(*scriptError)
			if err == nil {
				panic(r)
			}
		}
	}()
	p := &parser{scanner: newScanner(pieces), settings: s, labels: map[string]int{}}
	for p.skip(whiteSpace + ";"); p.peek() != endOfScript; p.skip(whiteSpace + ";") {
		p.command()
	}
	if len(p.blocks) > 0 {
		p.failAt(p.blocks[len(p.blocks)-1].pos, false, "unmatched `{'")
	}
	return p.commands, p.resolveBranches()
}

func (p *parser) resolveBranches() *scriptError {
	p.labels[""] = len(p.commands)
	for i := range p.commands {
		if cmd := &p.commands[i]; cmd.name == 'b' || cmd.name == 't' || cmd.name == 'T' {
			var found bool
			cmd.target, found = p.labels[cmd.text]
			if !found {
				return &scriptError{fmt.Sprintf("can't find label for jump to `%s'", cmd.text), statusIOError}
			}
		}
	}
	return nil
}

func (p *parser) command() {
	cmd := command{number: -1}
	p.addresses(&cmd)
	cmd.negated = p.eat('!')
	if cmd.negated {
		p.skipBlanks()
	}
	if p.atPieceEnd() {
		p.failf("missing command")
	}
	cmd.name = byte(p.next())
	if from := cmd.from; from.kind == atLine && from.line == 0 &&
		(p.posix || (cmd.to.kind != atMatch && (cmd.name != 'r' || cmd.to.kind != noAddress))) {
		p.failf("invalid usage of line address 0")
	}
	if p.posix && strings.IndexByte("eFQRTvWz", cmd.name) >= 0 {
		p.failf("unknown command: `%c'", cmd.name)
	}
	if !p.marker(&cmd) {
		p.operands(&cmd)
		p.commands = append(p.commands, cmd)
	}
}

// marker reads the commands that do nothing when the script runs.
func (p *parser) marker(cmd *command) bool {
	refuseAddress := func(message string) {
		if cmd.from.kind != noAddress {
			p.failf("%s", message)
		}
	}
	switch cmd.name {
	case '#':
		refuseAddress("comments don't accept any addresses")
		p.restOfLine()
	case ':':
		refuseAddress(": doesn't want any addresses")
		label := p.label()
		if label == "" {
			p.failf(`":" lacks a label`)
		}
		p.labels[label] = len(p.commands)
	case '}':
		if len(p.blocks) == 0 {
			p.failf("unexpected `}'")
		}
		refuseAddress("`}' doesn't want any addresses")
		p.commands[p.blocks[len(p.blocks)-1].command].target = len(p.commands)
		p.blocks = p.blocks[:len(p.blocks)-1]
		p.endOfCommand()
	case 'v':
		if version := p.label(); version > "4.9" {
			p.failf("expected newer version of sed")
		}
	default:
		return false
	}
	return true
}

func (p *parser) operands(cmd *command) {
	switch cmd.name {
	case '{':
		p.blocks = append(p.blocks, openBlock{len(p.commands), p.pos})
	case 'a', 'i', 'c':
		cmd.text = p.textOperand()
	case 'e':
		p.refuseInSandbox()
		p.skipBlanks()
		if p.peek() != '\n' && p.peek() != endOfScript {
			cmd.text = p.textOperand()
		}
	case 'b', 't', 'T':
		cmd.text = p.label()
	case 'r', 'R', 'w', 'W':
		cmd.text = p.fileName()
	case 'q', 'Q', 'l':
		if cmd.name != 'l' && cmd.to.kind != noAddress {
			p.failf("command only uses one address")
		}
		p.skipBlanks()
		if isDigit(p.peek()) && !p.posix {
			cmd.number = p.number()
		}
		p.endOfCommand()
	case '=', 'd', 'D', 'F', 'g', 'G', 'h', 'H', 'n', 'N', 'p', 'P', 'x', 'z':
		p.endOfCommand()
	case 's':
		p.substitution(cmd)
	case 'y':
		cmd.transliteration = p.transliteration()
		p.endOfCommand()
	case '!':
		p.failf("multiple `!'s")
	default:
		p.failf("unknown command: `%s'", []byte{cmd.name})
	}
}

func (p *parser) atCommandEnd() bool {
	p.skipBlanks()
	c := p.peek()
	return c == endOfScript || c == '\n' || c == ';' || c == '}' || c == '#'
}

func (p *parser) endOfCommand() {
	if !p.atCommandEnd() {
		p.next()
		p.failf("extra characters after command")
	}
}

func (p *parser) label() string {
	p.skipBlanks()
	return p.until(whiteSpace + ";}#")
}

func (p *parser) refuseInSandbox() {
	if p.sandbox {
		p.failf("e/r/w commands disabled in sandbox mode")
	}
}

func (p *parser) fileName() string {
	p.refuseInSandbox()
	name := p.restOfLine()
	if name == "" {
		p.failf("missing filename in r/R/w/W commands")
	}
	return name
}

// textOperand reads the text of a, i, c or e, with its final newline.
func (p *parser) textOperand() string {
	p.skipBlanks()
	if p.atPieceEnd() || (p.posix && p.peek() != '\\') {
		p.failf("expected \\ after `a', `c' or `i'")
	}
	start := p.pos
	if p.eat('\\') {
		if p.peek() == endOfScript {
			return ""
		}
		start = p.pos
		if p.next() == '\n' {
			start++
		}
	}
	end := p.pos
	for ; p.peek() != '\n' && p.peek() != endOfScript; end = p.pos {
		if p.next() == '\\' && p.next() == endOfScript {
			break
		}
	}
	return unescape(p.text[start:end], func(byte) bool { return true }) + "\n"
}

func (p *parser) addresses(cmd *command) {
	cmd.from = p.address()
	if cmd.from.kind == afterLines || cmd.from.kind == nextMultiple {
		p.failf("invalid usage of +N or ~N as first address")
	}
	p.skipBlanks()
	if cmd.from.kind != noAddress && p.eat(',') {
		p.skipBlanks()
		cmd.to = p.address()
		if cmd.to.kind == noAddress {
			p.next()
			p.failf("unexpected `,'")
		}
		p.skipBlanks()
	}
}

func (p *parser) address() address {
	switch {
	case p.eat('/'):
		return p.patternAddress('/')
	case p.eat('\\'):
		return p.patternAddress(p.next())
	case p.eat('$'):
		return address{kind: atLast}
	case !p.posix && p.eat('+'):
		return address{kind: afterLines, step: p.number()}
	case !p.posix && p.eat('~'):
		return address{kind: nextMultiple, step: p.number()}
	case !isDigit(p.peek()):
		return address{}
	}
	a := address{kind: atLine, line: p.number()}
	p.skipBlanks()
	if !p.posix && p.eat('~') {
		a.step = p.number()
		if a.step > 0 {
			a.kind = atStep
		}
	}
	return a
}

func (p *parser) patternAddress(delimiter int) address {
	pattern, ok := p.delimited(delimiter, true)
	if !ok {
		p.failf("unterminated address regex")
	}
	var opt regex.Options
	for p.skipBlanks(); !p.posix; p.skipBlanks() {
		if p.eat('I') {
			opt.IgnoreCase = true
		} else if p.eat('M') {
			opt.Multiline = true
		} else {
			break
		}
	}
	return address{kind: atMatch, pattern: p.compile(p.translate(pattern, opt))}
}

// translate turns a pattern and its flags into what the regex package takes.
func (p *parser) translate(pattern string, opt regex.Options) (string, regex.Options) {
	disabled := ""
	if p.posix {
		disabled = "wWsSbB<>`'"
	}
	if p.extended {
		opt.Syntax = regex.Extended
	} else if p.posix {
		disabled += "+?|"
	}
	opt.Bytes, opt.NulLines = p.bytes, p.eol == 0
	return unescape(pattern, func(c byte) bool { return strings.IndexByte(disabled, c) >= 0 }), opt
}

// compile returns nil for the empty pattern.
func (p *parser) compile(pattern string, opt regex.Options) *regex.Regexp {
	if pattern == "" {
		if opt.IgnoreCase || opt.Multiline {
			p.failf("cannot specify modifiers on empty regexp")
		}
		return nil
	}
	re, err := regex.Compile(pattern, opt)
	if err != nil {
		p.failf("%v", err)
	}
	return re
}
