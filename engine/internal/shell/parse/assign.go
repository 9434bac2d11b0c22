package parse

import (
	"slices"
	"strings"
)

// splitAssignment returns w as an assignment, if it has that form. An element
// of an array has a subscript and no name.
func splitAssignment(w *Word, element bool) *Assign {
	if len(w.Parts) == 0 || !strings.Contains(w.Text, "=") {
		return nil
	}
	first, ok := w.Parts[0].(*Literal)
	if !ok || first.Quoted {
		return nil
	}
	n := NameLength(first.Text)
	if element != (n == 0) {
		return nil
	}
	a := &Assign{Name: first.Text[:n]}
	text, rest := first.Text[n:], w.Parts[1:]
	if inner, ok := strings.CutPrefix(text, "["); ok {
		a.Index, text, rest = splitSubscript(prepend(inner, rest))
		if a.Index == nil {
			return nil
		}
	} else if element {
		return nil
	}
	text, a.Append = strings.CutPrefix(text, "+")
	text, ok = strings.CutPrefix(text, "=")
	if !ok {
		return nil
	}
	a.Value = &Word{Parts: prepend(text, rest)}
	return a
}

func prepend(text string, parts []Part) []Part {
	if text == "" {
		return parts
	}
	return append([]Part{&Literal{Text: text}}, parts...)
}

// splitSubscript cuts parts at the ] that closes a subscript.
func splitSubscript(parts []Part) (index *Word, text string, rest []Part) {
	depth := 0
	for i, part := range parts {
		lit, ok := part.(*Literal)
		if !ok || lit.Quoted {
			continue
		}
		for j := range len(lit.Text) {
			switch lit.Text[j] {
			case '[':
				depth++
			case ']':
				depth--
				if depth >= 0 {
					continue
				}
				index = &Word{Parts: append(slices.Clone(parts[:i]), prepend(lit.Text[:j], nil)...)}
				index.Text, _ = index.unquoted()
				return index, lit.Text[j+1:], parts[i+1:]
			}
		}
	}
	return nil, "", nil
}

// arrayValue reads the (elements) that follow the name= in w.
func (p *Parser) arrayValue(w *Word) {
	a := w.Assign
	a.Value, a.Elements = nil, p.elements()
	texts := make([]string, len(a.Elements))
	// The parts serve a command such as eval, which takes the word as text.
	parts := []Part{&Literal{"(", true}}
	for i, element := range a.Elements {
		if i > 0 {
			parts = append(parts, &Literal{" ", true})
		}
		parts, texts[i] = append(parts, element.Parts...), element.Text
	}
	parts = append(parts, &Literal{")", true})
	suffix := p.word(commandWord)
	parts = append(parts, suffix.Parts...)
	if suffix.Text != "" {
		a.Value, a.Elements = &Word{Parts: parts}, nil
	}
	w.Text += "(" + strings.Join(texts, " ") + ")" + suffix.Text
	w.Parts, w.Plain, w.Braces = append(w.Parts, parts...), false, nil
}

func (p *Parser) elements() []*Word {
	start := p.pos
	p.pos++
	var elements []*Word
	for p.skipLines(); !p.accept(")"); p.skipLines() {
		if p.pos >= len(p.src) {
			p.unclosed(start, ")")
		}
		w := p.word(context{stop: metacharacters, command: true, element: true})
		if w.Text == "" || p.at(0) == '(' {
			err := p.errorAt(p.pos, "syntax error near unexpected token `%c'", p.at(0))
			err.InArray = true
			panic(err)
		}
		w.Assign = splitAssignment(w, true)
		elements = append(elements, w)
	}
	return elements
}
