// Package condition evaluates the arguments of test, for the shell's builtin
// and for the program. Its operators serve [[ ]] too.
package condition

import (
	"slices"
	"strings"
)

// Shell is what the builtin has and the program lacks.
type Shell interface {
	// Holds answers -o, -v and -R, which ask about options and variables.
	Holds(operator byte, name string) bool
	// Descend and Ascend count the depth of an expression. Descend may panic to stop it.
	Descend()
	Ascend()
}

// Files is the filesystem that a condition asks about.
type Files interface {
	Stat(name string, follow bool) (file File, exists bool)
}

// Tester evaluates conditions.
type Tester struct {
	Files Files
	// Shell selects bash's dialect. Without it the dialect is GNU's, which has
	// fewer operators, reserves every -x for one, and compares integers of any size.
	Shell Shell
}

// Fault is a kind of mistake in an expression. Each dialect has its own words for them.
type Fault int

const (
	NoFault Fault = iota
	MissingArgument
	ExtraArgument
	UnclosedParenthesis
	NotUnary
	NotBinary
	NotInteger
)

// Result is the value of an expression, or its first fault and the word that has it.
type Result struct {
	Holds bool
	Fault Fault
	Word  string
}

// Evaluate evaluates the arguments of test.
func (t Tester) Evaluate(args []string) Result {
	e := evaluation{Tester: t}
	holds := e.byCount(args)
	e.result.Holds = holds && e.result.Fault == NoFault
	return e.result
}

type evaluation struct {
	Tester
	args   []string // those that are left, in a long expression
	result Result
}

func (e *evaluation) fail(fault Fault, word string) bool {
	if e.result.Fault == NoFault {
		e.result.Fault, e.result.Word = fault, word
	}
	e.args = nil
	return false
}

func (e *evaluation) isBinary(word string) bool {
	return IsBinary(word) && (e.Shell != nil || (word != "<" && word != ">"))
}

func (e *evaluation) isUnary(word string) bool {
	return IsUnary(word) && (e.Shell != nil || strings.IndexByte(shellOperators, word[1]) < 0)
}

func looksUnary(word string) bool { return len(word) == 2 && word[0] == '-' }

// byCount applies POSIX's rules, which go by the number of arguments up to four.
func (e *evaluation) byCount(args []string) bool {
	switch n := len(args); {
	case n <= 1:
		return n == 1 && args[0] != ""
	case n == 3 && e.isBinary(args[1]):
		return e.binary(args[0], args[1], args[2])
	case n == 3 && e.Shell != nil && args[1] == "-a":
		return args[0] != "" && args[2] != ""
	case n == 3 && e.Shell != nil && args[1] == "-o":
		return args[0] != "" || args[2] != ""
	case n <= 4 && args[0] == "!":
		return !e.byCount(args[1:])
	case n == 2 && e.isUnary(args[0]):
		return e.unary(args[0], args[1])
	case n == 2 && e.Shell == nil && !looksUnary(args[0]):
		return e.fail(MissingArgument, "")
	case n == 2:
		return e.fail(NotUnary, args[0])
	case n <= 4 && args[0] == "(" && args[n-1] == ")":
		return e.byCount(args[1 : n-1])
	case n == 3 && args[1] != "-a" && args[1] != "-o":
		return e.fail(NotBinary, args[1])
	}
	e.args = args
	holds := e.or()
	if len(e.args) > 0 {
		return e.fail(ExtraArgument, e.args[0])
	}
	return holds
}

func (e *evaluation) accept(word string) bool {
	found := len(e.args) > 0 && e.args[0] == word
	if found {
		e.args = e.args[1:]
	}
	return found
}

func (e *evaluation) or() bool {
	holds := e.and()
	for e.accept("-o") {
		holds = e.and() || holds
	}
	return holds
}

func (e *evaluation) and() bool {
	holds := e.term()
	for e.accept("-a") {
		holds = e.term() && holds
	}
	return holds
}

func (e *evaluation) term() bool {
	if e.Shell != nil {
		e.Shell.Descend()
		defer e.Shell.Ascend()
	}
	switch args := e.args; {
	case len(args) == 0:
		return e.fail(MissingArgument, "")
	case e.accept("!"):
		return !e.term()
	case e.accept("("):
		holds := e.parenthesised()
		if !e.accept(")") {
			return e.fail(UnclosedParenthesis, "")
		}
		return holds
	case len(args) >= 3 && e.isBinary(args[1]):
		e.args = args[3:]
		return e.binary(args[0], args[1], args[2])
	case len(args) >= 2 && e.isUnary(args[0]):
		e.args = args[2:]
		return e.unary(args[0], args[1])
	case e.Shell == nil && e.isUnary(args[0]):
		return e.fail(MissingArgument, "")
	case e.Shell == nil && looksUnary(args[0]):
		return e.fail(NotUnary, args[0])
	default:
		e.args = args[1:]
		return args[0] != ""
	}
}

// parenthesised evaluates what follows a parenthesis. GNU goes by the count there too, if it is small.
func (e *evaluation) parenthesised() bool {
	const mostCounted = 4
	args := e.args
	count := slices.Index(args[:min(len(args), mostCounted+1)], ")")
	if e.Shell != nil || count < 1 || slices.Contains(args[1:count], "(") {
		return e.or()
	}
	holds := e.byCount(args[:count])
	e.args = args[count:]
	return holds
}

func (e *evaluation) unary(operator, operand string) bool {
	if operator == "-t" && e.Shell == nil {
		e.integer(operand)
	}
	return e.Unary(operator[1], operand)
}

func (e *evaluation) binary(left, operator, right string) bool {
	if !IsComparison(operator) {
		return e.Binary(left, operator, right)
	}
	return InOrder(operator, e.integer(left).compare(e.integer(right)))
}
