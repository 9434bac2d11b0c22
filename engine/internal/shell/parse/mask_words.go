package parse

import (
	"slices"
)

func (m *masker) scanWord() {
	start := m.pos
	beginsCommand := m.expect == atCommand || m.expect == atPrefix || m.expect == atCoproc
	if m.expect == atCommand && m.sees("!(") && !m.Extglob {
		m.pos++
		m.scanPrefix("!", start)
		return
	}
	ctx := commandWord
	ctx.subscript = beginsCommand
	w := m.word(ctx)
	if text, ok := w.unquoted(); ok {
		afterAlias := m.followsBlankAlias(start)
		if ((afterAlias || beginsCommand) && m.expandAlias(text, start, afterAlias)) || m.scanReserved(text, start) {
			return
		}
	}
	w.Assign = splitAssignment(w, false)
	if w.Assign != nil && len(w.Assign.Value.Parts) == 0 && m.at(0) == '(' && (beginsCommand || m.expect == atDeclaration) {
		m.arrayValue(w)
	}
	if m.expect == atClosed {
		m.unexpected(start, w.Text)
	}
	next := m.afterWord(w, beginsCommand)
	m.emit("w", token{pos: start, text: w.Text, word: w})
	m.expect = next
}

func (m *masker) afterWord(w *Word, beginsCommand bool) position {
	switch {
	case beginsCommand && w.Assign != nil:
		return atPrefix
	case beginsCommand && slices.Contains(declarationCommands, w.Text):
		return atDeclaration
	case m.expect == atCoproc && m.last() == "coproc":
		return atCoproc
	}
	switch m.expect {
	case atLoopName:
		return atLoopIn
	case atFunctionName:
		return atCommand
	case atCaseWord:
		return atCaseIn
	case atPatternStart, atPattern:
		return atPattern
	case atDeclaration:
		return atDeclaration
	}
	return atArgument
}

// scanReserved takes word as a reserved word, if it is one in this position.
func (m *masker) scanReserved(word string, start int) bool {
	switch {
	case m.expect == atLoopIn && word == "in":
		m.expect = atArgument
	case m.expect == atCaseIn && word == "in":
		m.expect = atPatternStart
	case m.expect == atPatternStart && word == "esac":
		m.pop(word, start)
	case m.expect == atLoopIn && (word == "do" || word == "{"),
		m.expect == atCommand || m.expect == atClosed || m.expect == atCoproc:
		return m.scanKeyword(word, start)
	default:
		return false
	}
	m.emit(word, token{pos: start, text: word})
	return true
}

// scanKeyword reports whether word is a reserved one, and if so notes what it opens or closes and what comes next.
func (m *masker) scanKeyword(word string, start int) bool {
	switch word {
	case "!", "time", "-p", "--":
		return m.scanPrefix(word, start)
	case "[[":
		m.emit("[[ w ]]", token{pos: start, text: word, node: m.test()})
		m.expect = atClosed
		return true
	case "if", "while", "until", "{", "do":
		if n := len(m.open); word == "do" && !m.inFor && n > 0 && m.open[n-1] == word {
			m.pop(word, start)
		}
		m.inFor = false
		m.push(word)
		m.expect = atCommand
	case "then", "elif", "else":
		if n := len(m.open); n == 0 || m.open[n-1] != "fi" {
			m.unexpected(start, word)
		}
		m.expect = atCommand
	case "fi", "}", "done", "esac":
		m.pop(word, start)
	case "case":
		m.push(word)
		m.expect = atCaseWord
	case "for", "select":
		m.expect, m.inFor = atLoopName, true
	case "function":
		m.expect = atFunctionName
	case "coproc":
		m.expect = atCoproc
	case "in", "]]":
		m.unexpected(start, word)
	default:
		return false
	}
	m.emit(word, token{pos: start, text: word})
	return true
}

// scanPrefix masks any run of !, time and time's options as a single !.
func (m *masker) scanPrefix(word string, start int) bool {
	last := m.last()
	isOption := word[0] == '-'
	if (isOption && ((last != "time" && last != "-p") || m.tokens[len(m.tokens)-1].prefix == nil)) ||
		(word == "time" && (last == "|" || last == "|&")) {
		return false
	}
	if last == "" || m.tokens[len(m.tokens)-1].prefix == nil {
		m.emit("!", token{pos: start, prefix: &Pipeline{}})
	}
	t := &m.tokens[len(m.tokens)-1]
	t.text = word
	t.prefix.Negated = t.prefix.Negated != (word == "!")
	t.prefix.Timed = t.prefix.Timed || word == "time"
	t.prefix.PosixTime = t.prefix.PosixTime || isOption
	return true
}
