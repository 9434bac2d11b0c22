// Package expr evaluates an expression given as arguments.
package expr

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/basicre"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// levels are the binary operators, loosest first.
var levels = [...]string{" | ", " & ", " < <= = == != >= > ", " + - ", " * / % ", " : "}

type evaluator struct {
	*cli.Call
	args []string
	last string
}

// Main is the expr command.
func Main(c *cli.Call) {
	c.FailStatus = 2
	c.Options("EXPRESSION", "Print the value of EXPRESSION, and fail if it is empty or 0. Operators, loosest first:\n"+
		"  |   &   < <= = != >= >   + -   * / %   TEXT : REGEX\n"+
		"and: match TEXT REGEX, substr TEXT POS LENGTH, index TEXT CHARS, length TEXT, + WORD, ( EXPRESSION )").ParseLone()
	e := evaluator{Call: c, args: c.Args}
	if len(e.args) > 0 && e.args[0] == "--" {
		e.take()
	}
	c.CheckOperands(e.args, 1, cli.AnyNumber)
	value := e.binary(0, true)
	if len(e.args) > 0 {
		c.Fatalf("syntax error: unexpected argument %s", cli.QuoteValue(e.args[0]))
	}
	c.Out.String(value + "\n")
	if isNull(value) {
		c.Status = 1
	}
}

func isNull(value string) bool {
	return value != "-" && strings.Trim(strings.TrimPrefix(value, "-"), "0") == ""
}

func integer(value string) (*big.Int, bool) {
	n, ok := new(big.Int).SetString(value, 10)
	return n, ok && value[0] != '+'
}

func (e *evaluator) take() string {
	if len(e.args) == 0 {
		e.Fatalf("syntax error: missing argument after %s", cli.QuoteValue(e.last))
	}
	e.last, e.args = e.args[0], e.args[1:]
	return e.last
}

// binary parses one level. Only if live does it compute, so that the unused side of | or & cannot fail.
func (e *evaluator) binary(level int, live bool) string {
	if level == len(levels) {
		return e.primary(live)
	}
	left := e.binary(level+1, live)
	for len(e.args) > 0 && slices.Contains(strings.Fields(levels[level]), e.args[0]) {
		operator := e.take()
		right := e.binary(level+1, live && (operator != "|" || isNull(left)) && (operator != "&" || !isNull(left)))
		switch {
		case !live || (operator == "|" && !isNull(left)) || (operator == "&" && !isNull(left) && !isNull(right)):
		case operator == "|" && !isNull(right):
			left = right
		case operator == "|" || operator == "&":
			left = "0"
		case operator == ":":
			left = e.match(left, right)
		case strings.Contains("+-*/%", operator):
			left = e.arithmetic(left, operator, right)
		default:
			left = compare(left, operator, right)
		}
	}
	return left
}

func compare(left, operator, right string) string {
	order := strings.Compare(left, right)
	a, okA := integer(left)
	if b, okB := integer(right); okA && okB {
		order = a.Cmp(b)
	}
	if strings.Contains([...]string{" < <= != ", " <= = == >= ", " > >= != "}[order+1], " "+operator+" ") {
		return "1"
	}
	return "0"
}

func (e *evaluator) arithmetic(left, operator, right string) string {
	a, okA := integer(left)
	b, okB := integer(right)
	if !okA || !okB {
		e.Fatalf("non-integer argument")
	} else if b.Sign() == 0 && (operator == "/" || operator == "%") {
		e.Fatalf("division by zero")
	}
	return [...]func(x, y *big.Int) *big.Int{a.Add, a.Sub, a.Mul, a.Quo, a.Rem}[strings.Index("+-*/%", operator)](a, b).String()
}

func characters(text string) []string {
	if sys.UTF8() {
		return strings.Split(text, "")
	}
	all := make([]string, len(text))
	for i := range all {
		all[i] = text[i : i+1]
	}
	return all
}

func (e *evaluator) match(text, pattern string) string {
	re := basicre.MustCompile(e.Call, pattern, true)
	switch m, err := re.FindGroups([]byte(text), 0); {
	case err != nil:
		e.Fatalf("%v", err)
	case re.Groups() == 0 && m == nil:
		return "0"
	case re.Groups() == 0:
		return strconv.Itoa(len(characters(text[:m[1]])))
	case m != nil && m[2] >= 0:
		return text[m[2]:m[3]]
	}
	return ""
}

func (e *evaluator) primary(live bool) string {
	switch word := e.take(); word {
	case "+":
		return e.take()
	case "length":
		return strconv.Itoa(len(characters(e.primary(live))))
	case "match":
		return e.match(e.primary(live), e.primary(live))
	case "index":
		text, set := characters(e.primary(live)), characters(e.primary(live))
		return strconv.Itoa(slices.IndexFunc(text, func(s string) bool { return slices.Contains(set, s) }) + 1)
	case "substr":
		text := characters(e.primary(live))
		start, _ := strconv.Atoi(e.primary(live)) // what is not a number selects nothing
		length, _ := strconv.Atoi(e.primary(live))
		if start < 1 || start > len(text) || length < 1 {
			return ""
		}
		return strings.Join(text[start-1:][:min(length, len(text)-start+1)], "")
	case ")":
		e.Fatalf("syntax error: unexpected ')'")
	case "(":
		value := e.binary(0, live)
		if len(e.args) == 0 {
			e.Fatalf("syntax error: expecting ')' after %s", cli.QuoteValue(e.last))
		} else if e.take() != ")" {
			e.Fatalf("syntax error: expecting ')' instead of %s", cli.QuoteValue(e.last))
		}
		return value
	}
	return e.last
}
