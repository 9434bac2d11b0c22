package shell

import (
	"errors"
	"fmt"

	"github.com/leash/leash/engine/internal/shell/parse"
)

func builtinBracket(sh *shell, args []string) int {
	if len(args) == 0 || args[len(args)-1] != "]" {
		return sh.failf(2, "missing `]'")
	}
	return builtinTest(sh, args[:len(args)-1])
}

func builtinTest(sh *shell, args []string) int {
	t := tester{sh: sh}
	result := t.byCount(args)
	if t.err != nil {
		return sh.failf(2, "%v", t.err)
	}
	return statusOf(result)
}

// A tester evaluates the arguments of test.
type tester struct {
	sh   *shell
	args []string // those that are left, in a long expression
	err  error
}

func (t *tester) fail(format string, args ...any) bool {
	if t.args = nil; t.err == nil {
		t.err = fmt.Errorf(format, args...)
	}
	return false
}

// byCount applies POSIX's rules, which go by the number of arguments.
func (t *tester) byCount(args []string) bool {
	switch n := len(args); {
	case n <= 1:
		return n == 1 && args[0] != ""
	case n == 3 && parse.IsBinaryTest(args[1]):
		return t.binary(args[0], args[1], args[2])
	case n == 3 && args[1] == "-a":
		return args[0] != "" && args[2] != ""
	case n == 3 && args[1] == "-o":
		return args[0] != "" || args[2] != ""
	case n <= 4 && args[0] == "!":
		return !t.byCount(args[1:])
	case n == 2 && parse.IsUnaryTest(args[0]):
		return t.sh.unaryTest(args[0][1], args[1])
	case n == 2:
		return t.fail("%s: unary operator expected", args[0])
	case n <= 4 && args[0] == "(" && args[n-1] == ")":
		return t.byCount(args[1 : n-1])
	case n == 3:
		return t.fail("%s: binary operator expected", args[1])
	}
	t.args = args
	result := t.or()
	if len(t.args) > 0 && len(t.args[0]) > 0 && t.args[0][0] == '-' {
		return t.fail("syntax error: `%s' unexpected", t.args[0])
	} else if len(t.args) > 0 {
		t.err = errors.New("too many arguments")
	}
	return result
}

func (t *tester) accept(arg string) bool {
	found := len(t.args) > 0 && t.args[0] == arg
	if found {
		t.args = t.args[1:]
	}
	return found
}

func (t *tester) or() bool {
	result := t.and()
	for t.accept("-o") {
		result = t.and() || result
	}
	return result
}

func (t *tester) and() bool {
	result := t.term()
	for t.accept("-a") {
		result = t.term() && result
	}
	return result
}

func (t *tester) term() bool {
	t.sh.descend()
	defer t.sh.ascend()
	switch args := t.args; {
	case len(args) == 0:
		return t.fail("argument expected")
	case t.accept("!"):
		return !t.term()
	case t.accept("("):
		result := t.or()
		if !t.accept(")") {
			return t.fail("`)' expected")
		}
		return result
	case len(args) >= 3 && parse.IsBinaryTest(args[1]):
		t.args = args[3:]
		return t.binary(args[0], args[1], args[2])
	case len(args) >= 2 && parse.IsUnaryTest(args[0]):
		t.args = args[2:]
		return t.sh.unaryTest(args[0][1], args[1])
	default:
		t.args = args[1:]
		return args[0] != ""
	}
}

func (t *tester) binary(x, op, y string) bool {
	if !isComparison(op) {
		return t.sh.binaryTest(x, op, y)
	}
	return compareNumbers(t.integer(x), op, t.integer(y))
}

func (t *tester) integer(text string) int64 {
	n, ok := parseInteger(text)
	if !ok {
		t.fail("%s: integer expression expected", text)
	}
	return n
}
