package arith

func truth[N int | int64](b bool) N {
	if b {
		return 1
	}
	return 0
}

func step(op token) int64 {
	if op == increment {
		return 1
	}
	return -1
}

func applyUnary(op token, x int64) int64 {
	switch op {
	case not:
		return truth[int64](x == 0)
	case complement:
		return ^x
	case minus:
		return -x
	}
	return x
}

func applyBinary(op token, x, y int64) int64 {
	switch op {
	case plus:
		return x + y
	case minus:
		return x - y
	case times:
		return x * y
	case divide:
		return x / y
	case modulo:
		return x % y
	case power:
		return raise(x, y)
	case left:
		return x << (y & 63)
	case right:
		return x >> (y & 63)
	case bitAnd:
		return x & y
	case bitOr:
		return x | y
	case xor:
		return x ^ y
	}
	return truth[int64](compare(op, x, y))
}

func compare(op token, x, y int64) bool {
	switch op {
	case and:
		return x != 0 && y != 0
	case or:
		return x != 0 || y != 0
	case equal:
		return x == y
	case notEqual:
		return x != y
	case less:
		return x < y
	case lessEqual:
		return x <= y
	case greater:
		return x > y
	}
	return x >= y
}

func raise(base, exponent int64) int64 {
	result := int64(1)
	for ; exponent > 0; exponent >>= 1 {
		if exponent&1 == 1 {
			result *= base
		}
		base *= base
	}
	return result
}
