// Package arith evaluates bash's arithmetic. Like bash it computes while it
// parses, so what precedes a syntax error has taken effect.
package arith

import (
	"fmt"
	"strings"
)

// MaxDepth bounds parentheses, operators and variables inside one another.
const MaxDepth = 1024

// Env gives access to variables, which it refers to by values of type R.
type Env[R any] interface {
	// Resolve turns name or name[subscript] into a reference.
	Resolve(text string, depth int) (R, error)
	Load(ref R) (string, error)
	Store(ref R, value int64) error
}

// An Error is a fault in an expression.
type Error struct {
	Expr, Message, Token string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s: %s (error token is \"%s\")", e.Expr, e.Message, e.Token)
}

// TooDeep reports whether the expression ran into MaxDepth.
func (e *Error) TooDeep() bool { return e.Message == tooDeep }

const tooDeep = "expression recursion level exceeded"

type evaluator[R any] struct {
	lexer
	env   Env[R]
	skip  int // above 0 in a branch that is parsed but not evaluated
	depth int
}

// Eval evaluates expr, which is depth levels inside other expressions.
func Eval[R any](expr string, env Env[R], depth int) (int64, error) {
	if n, ok := Decimal(expr); ok {
		return n, nil
	}
	e := evaluator[R]{lexer: lexer{src: expr}, env: env, depth: depth}
	e.next()
	if e.token == end {
		return 0, e.err
	}
	value := e.sequence()
	if e.token != end {
		e.fail("syntax error in expression")
	}
	return value, e.err
}

// Decimal parses the commonest expression: a short decimal number.
func Decimal(s string) (n int64, ok bool) {
	digits := strings.TrimPrefix(s, "-")
	if digits == "" || len(digits) > 18 || (digits[0] == '0' && len(digits) > 1) {
		return 0, false
	}
	for i := range len(digits) {
		if digits[i]-'0' > 9 {
			return 0, false
		}
		n = n*10 + int64(digits[i]-'0')
	}
	if len(digits) < len(s) {
		n = -n
	}
	return n, true
}

func (e *evaluator[R]) sequence() int64 {
	value := e.assignment()
	for e.token == comma {
		e.next()
		value = e.assignment()
	}
	return value
}

func (e *evaluator[R]) enter() {
	e.depth++
	if e.depth > MaxDepth {
		e.fail(tooDeep)
	}
}

func (e *evaluator[R]) assignment() int64 {
	e.enter()
	var value int64
	if e.token == name && e.assignmentFollows() {
		value = e.assign()
	} else {
		value = e.conditional()
		if e.token == assign {
			e.fail("attempted assignment to non-variable")
		}
	}
	e.depth--
	return value
}

func (e *evaluator[R]) assign() int64 {
	target := e.text
	e.next()
	op := e.compound
	if op == end {
		e.next()
		value := e.assignment()
		e.store(e.resolve(target), value)
		return value
	}
	ref := e.resolve(target)
	old := e.load(ref)
	e.next()
	at := e.start
	value := e.apply(op, old, e.assignment(), at)
	e.store(ref, value)
	return value
}

func (e *evaluator[R]) conditional() int64 {
	condition := e.binary(1)
	if e.token != question {
		return condition
	}
	e.enter()
	e.next()
	if e.token == end || e.token == colon {
		e.fail("expression expected")
	}
	e.skip += truth[int](condition == 0)
	yes := e.sequence()
	e.skip -= truth[int](condition == 0)
	if e.token != colon {
		e.fail("`:' expected for conditional expression")
	}
	e.next()
	if e.token == end {
		e.fail("expression expected")
	}
	e.skip += truth[int](condition != 0)
	no := e.conditional()
	e.skip -= truth[int](condition != 0)
	e.depth--
	if condition != 0 {
		return yes
	}
	return no
}

var precedence = [tokenCount]int{
	or: 1, and: 2, bitOr: 3, xor: 4, bitAnd: 5, equal: 6, notEqual: 6,
	less: 7, lessEqual: 7, greater: 7, greaterEqual: 7, left: 8, right: 8,
	plus: 9, minus: 9, times: 10, divide: 10, modulo: 10, power: 11,
}

func (e *evaluator[R]) binary(lowest int) int64 {
	e.enter()
	x := e.unary()
	for op := e.token; precedence[op] >= lowest; op = e.token {
		e.next()
		at := e.start
		decided := truth[int]((op == and && x == 0) || (op == or && x != 0))
		e.skip += decided
		y := e.binary(precedence[op] + truth[int](op != power))
		e.skip -= decided
		x = e.apply(op, x, y, at)
	}
	e.depth--
	return x
}

func (e *evaluator[R]) unary() int64 {
	op := e.token
	switch op {
	case not, complement, plus, minus:
		e.enter()
		e.next()
		value := e.unary()
		e.depth--
		return applyUnary(op, value)
	case increment, decrement:
		e.next()
		ref := e.resolve(e.text)
		value := e.load(ref) + step(op)
		e.store(ref, value)
		e.next()
		return value
	}
	return e.operand()
}

func (e *evaluator[R]) operand() (value int64) {
	switch e.token {
	case number:
		value = e.number
	case open:
		e.next()
		value = e.sequence()
		if e.token != closing {
			e.fail("missing `)'")
		}
	case name:
		ref := e.resolve(e.text)
		value = e.load(ref)
		e.next()
		if e.token != increment && e.token != decrement {
			return value
		}
		e.store(ref, value+step(e.token))
	default:
		e.fail("syntax error: operand expected")
	}
	e.next()
	return value
}

func (e *evaluator[R]) live() bool { return e.skip == 0 && e.err == nil }

func (e *evaluator[R]) resolve(text string) (ref R) {
	if e.live() {
		var err error
		ref, err = e.env.Resolve(text, e.depth)
		e.stop(err)
	}
	return ref
}

func (e *evaluator[R]) load(ref R) (value int64) {
	if e.live() {
		text, err := e.env.Load(ref)
		if err == nil && text != "" {
			value, err = Eval(text, e.env, e.depth)
		}
		e.stop(err)
	}
	return value
}

func (e *evaluator[R]) store(ref R, value int64) {
	if e.live() {
		e.stop(e.env.Store(ref, value))
	}
}

func (e *evaluator[R]) apply(op token, x, y int64, at int) int64 {
	switch {
	case !e.live():
		return 0
	case y == 0 && (op == divide || op == modulo):
		e.start = at
		e.fail("division by 0")
		return 0
	case y < 0 && op == power:
		e.fail("exponent less than 0")
		return 0
	}
	return applyBinary(op, x, y)
}
