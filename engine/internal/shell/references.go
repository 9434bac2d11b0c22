package shell

import (
	"strings"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
)

// splitReference cuts name[subscript] apart.
func splitReference(text string) (name, subscript string, ok bool) {
	n := parse.NameLength(text)
	if n == len(text) || n == 0 {
		return text, "", n > 0
	}
	if text[n] != '[' || len(text) < n+3 || text[len(text)-1] != ']' {
		return text, "", false
	}
	return text[:n], text[n+1 : len(text)-1], true
}

func isReference(text string) bool {
	_, _, ok := splitReference(text)
	return ok
}

type identifierError string

func (e identifierError) Error() string { return "`" + string(e) + "': not a valid identifier" }

type readonlyError string

func (e readonlyError) Error() string { return string(e) + ": readonly variable" }

// reference finds what name or name[subscript] refers to, expanding the subscript.
func (sh *shell) reference(text string) (ref, error) {
	name, subscript, ok := splitReference(text)
	if !ok {
		return ref{}, identifierError(text)
	}
	if subscript == "" {
		return sh.resolve(name), nil
	}
	if sh.opts[option.AssocExpandOnce] && sh.builtin != "" && sh.lookup(name).Has(vars.Assoc) {
		return sh.element(sh.resolve(name), subscript)
	}
	return sh.subscript(sh.resolve(name), sh.subscriptWord(subscript))
}

func (sh *shell) subscriptWord(text string) *parse.Word {
	literal := &parse.Word{Text: text, Plain: true}
	if !strings.ContainsAny(text, "$`\\'\"") {
		return literal
	}
	w, err := parseFragment(sh, text, (*parse.Parser).Word)
	if err != nil {
		return literal
	}
	return w
}

// subscript narrows r to the element that index selects.
func (sh *shell) subscript(r ref, index *parse.Word) (ref, error) {
	if r.element || r.all != 0 { // through a nameref
		r.all, r.outOfRange = 0, true
		return r, identifierError(r.name + "[...][" + index.Text + "]")
	}
	if index.Text == "@" || index.Text == "*" {
		r.all = index.Text[0]
		return r, nil
	}
	sh.descend()
	defer sh.ascend()
	if sh.variableOf(r).Has(vars.Assoc) {
		return sh.element(r, sh.keyText(index))
	}
	return sh.element(r, sh.arithmeticText(index))
}
