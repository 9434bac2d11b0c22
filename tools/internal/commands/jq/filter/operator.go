package filter

import (
	"math"

	"github.com/leash/leash/tools/internal/commands/jq/value"
)

type binaryFunc func(a, b value.Value) (value.Value, error)

func operator(symbol string, left, right *code) *code {
	yes, no := constant(value.Bool(true)), constant(value.Bool(false))
	switch symbol {
	case "//":
		return alternative(left, right)
	case "and":
		return conditional(left, conditional(right, yes, no), no)
	case "or":
		return conditional(left, yes, conditional(right, yes, no))
	}
	c := binary(left, right, operators[symbol])
	if symbol == "+" && left == identity() && right.one != nil {
		c.edit = func(e *frame, in value.Value, ed value.Editor) (value.Value, error) {
			v, err := right.operand(e, in, ed)
			if v == nil || err != nil {
				return nil, err
			}
			return ed.Add(in, v)
		}
	}
	return c
}

var operators = map[string]binaryFunc{
	"+": value.Add, "-": value.Subtract, "*": value.Multiply, "/": value.Divide, "%": value.Modulo,
	"==": equality(true), "!=": equality(false),
	"<": comparison(math.MinInt, -1), "<=": comparison(math.MinInt, 0),
	">": comparison(1, math.MaxInt), ">=": comparison(0, math.MaxInt),
}

func equality(wanted bool) binaryFunc {
	return func(a, b value.Value) (value.Value, error) {
		same, err := value.Same(a, b)
		return value.Bool(same == wanted), err
	}
}

// comparison is true if the operands' order is in a range.
func comparison(least, most int) binaryFunc {
	return func(a, b value.Value) (value.Value, error) {
		order, err := value.Order(a, b)
		return value.Bool(order >= least && order <= most), err
	}
}

// binary evaluates right first, so that left varies faster.
func binary(left, right *code, compute binaryFunc) *code {
	if !allSingle(left, right) {
		return &code{each: func(e *frame, in value.Value, at *place, out sink) error {
			return right.run(e, in, nil, func(b value.Value, _ *place) error {
				return left.run(e, in, nil, func(a value.Value, _ *place) error {
					v, err := compute(a, b)
					if v == nil || err != nil {
						return err
					}
					return out(v, at)
				})
			})
		}}
	}
	return &code{closed: allClosed(left, right), one: func(e *frame, in value.Value) (a value.Value, err error) {
		b := right.constant
		if b == nil {
			b, err = right.one(e, in)
			if b == nil || err != nil {
				return nil, err
			}
		}
		a, err = left.one(e, in)
		if a == nil || err != nil {
			return nil, err
		}
		return compute(a, b)
	}}
}
