package shell

import (
	"cmp"
	"strings"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
	"github.com/leash/leash/internal/condition"
	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/internal/regex"
)

// test evaluates [[ ]]. Negated is for the trace alone.
func (sh *shell) test(t *parse.Test, negated bool) (status int) {
	sh.descend()
	switch t.Op {
	case "(":
		status = sh.test(t.Terms[0], false)
	case "!":
		status = statusOf(sh.test(t.Terms[0], !negated) != 0)
	case "&&", "||":
		for _, term := range t.Terms {
			status = sh.test(term, false)
			if (status == 0) == (t.Op == "||") {
				break
			}
		}
	default:
		status = sh.testOperands(t, negated)
	}
	sh.ascend()
	return status
}

func (sh *shell) traceTest(negated bool, words ...string) {
	if !sh.opts[option.XTrace] {
		return
	}
	text := "[[ "
	if negated {
		text += "! "
	}
	for _, word := range words {
		text += cmp.Or(word, "''") + " "
	}
	sh.traceText(text + "]]")
}

// traceEscaped are the other characters that the trace shows as quoted in a pattern.
const traceEscaped = " \"#$%&',./0123456789:;<=>ABCDEFGHIJKLMNOPQRSTUVWXYZ_`abcdefghijklmnopqrstuvwxyz{}~"

func (sh *shell) testOperands(t *parse.Test, negated bool) int {
	if t.Op == "-v" || condition.IsComparison(t.Op) {
		return sh.testReferences(t, negated)
	}
	x := sh.text(t.X)
	switch t.Op {
	case "=", "==", "!=":
		special := glob.Special
		if sh.opts[option.XTrace] {
			special += traceEscaped
		}
		source := sh.escapedText(t.Y, special)
		sh.traceTest(negated, x, t.Op, source)
		return statusOf(sh.matchesPattern(x, source, true) == (t.Op != "!="))
	case "=~":
		source := sh.regexText(t.Y)
		sh.traceTest(negated, x, t.Op, strings.ReplaceAll(source, string(regex.QuoteMark), `\`))
		return sh.matchRegex(x, source)
	}
	if t.Y == nil {
		sh.traceTest(negated, t.Op, x)
		return statusOf(sh.tester().Unary(t.Op[1], x))
	}
	y := sh.text(t.Y)
	sh.traceTest(negated, x, t.Op, y)
	return statusOf(sh.tester().Binary(x, t.Op, y))
}

// testReferences handles the operators whose operands may hold subscripts.
func (sh *shell) testReferences(t *parse.Test, negated bool) int {
	x := sh.arithmeticText(t.X)
	if t.Op == "-v" {
		sh.traceTest(negated, t.Op, x)
		return statusOf(sh.isSet(x))
	}
	y := sh.arithmeticText(t.Y)
	sh.traceTest(negated, x, t.Op, y)
	a, err := sh.evaluate(x)
	var b int64
	if err == nil {
		b, err = sh.evaluate(y)
	}
	if err != nil {
		sh.arithmeticFailed("[[", err)
		return 1
	}
	return statusOf(condition.InOrder(t.Op, cmp.Compare(a, b)))
}

func (sh *shell) isSet(name string) bool {
	if isNumber(name) {
		return sh.subject(ref{name: name, special: true}, false).set
	}
	if !isReference(name) {
		return false
	}
	r, err := sh.reference(name)
	if err != nil && !r.outOfRange {
		sh.abort(err)
	} else if err != nil && sh.variableOf(r).Has(vars.Indexed) {
		sh.errorf("%s: bad array subscript", r.name)
	}
	if r.all != 0 && sh.variableOf(r).Has(vars.Assoc) {
		r.key, r.all = vars.Key{Name: string(r.all)}, 0
	}
	return sh.subject(r, false).set
}
