package bc

import (
	"math/big"
	"math/bits"
)

// guardDigits are computed beyond the scale, so that truncating gives the true digits.
const guardDigits = 20

// mathLibrary defines the functions of -l.
func (m *machine) mathLibrary() {
	for name, compute := range map[string]func(x number, scale int) number{
		"s": sine, "a": arctangent, "e": exponential, "l": logarithm,
		"c": func(x number, scale int) number { return trigonometric(x, scale, 0) },
	} {
		m.functions[name] = &function{params: []variable{{name: "x"}}, native: func(args []number) number {
			if name == "l" && args[0].sign() <= 0 { // as in GNU's, a large negative number
				return integer(1).sub(number{pow10(m.scale), 0}).at(m.scale)
			}
			return compute(args[0], m.scale+guardDigits).at(m.scale)
		}}
	}
	m.functions["j"] = &function{params: []variable{{name: "n"}, {name: "x"}}, native: func(args []number) number {
		return bessel(args[0].toInt(), args[1], m.scale+guardDigits).at(m.scale)
	}}
	m.scale = 20
}

// series adds terms until they vanish. Each is the last times factor, divided by divisor(k) for k from 1.
func series(term, factor number, scale int, divisor func(k int) int) number {
	sum := term
	for k := 1; term.sign() != 0; k++ {
		term = term.mul(factor, scale).div(integer(divisor(k)), scale)
		sum = sum.add(term)
	}
	return sum
}

// oddPowers is x + x·factor/3 + x·factor²/5 and so on.
func oddPowers(x, factor number, scale int) number {
	sum := x
	for k := 3; x.sign() != 0; k += 2 {
		x = x.mul(factor, scale).at(scale)
		sum = sum.add(x.div(integer(k), scale))
	}
	return sum
}

func sine(x number, scale int) number { return trigonometric(x, scale, 1) }

// trigonometric is the cosine if odd is 0, and the sine if it is 1.
func trigonometric(x number, scale, odd int) number {
	scale += x.at(0).length()
	x = x.mod(arctangent(integer(1), scale).mul(integer(8), scale), 0)
	return series(x.pow(odd, scale), x.mul(x, scale).neg(), scale, func(k int) int { return (2*k + odd) * (2*k + odd - 1) })
}

func arctangent(x number, scale int) number {
	const halvings = 4
	for range halvings {
		x = x.div(integer(1).add(x.mul(x, scale).add(integer(1)).sqrt(scale)), scale)
	}
	return oddPowers(x, x.mul(x, scale).neg(), scale).mul(integer(1<<halvings), scale)
}

func exponential(x number, scale int) number {
	if x.sign() < 0 {
		return integer(1).div(exponential(x.neg(), scale), scale)
	}
	scale += x.toInt() / 2
	halvings := bits.Len(uint(x.toInt()))
	y := series(integer(1), x.div(integer(1<<halvings), scale), scale, func(k int) int { return k })
	for range halvings {
		y = y.mul(y, scale)
	}
	return y
}

func logarithm(x number, scale int) number {
	doublings, one := 0, integer(1)
	for ; x.sub(one).abs().compare(number{big.NewInt(1), 1}) > 0; doublings++ {
		x = x.sqrt(scale)
	}
	z := x.sub(one).div(x.add(one), scale)
	return oddPowers(z, z.mul(z, scale), scale).mul(integer(2<<doublings), scale)
}

func bessel(n int, x number, scale int) number {
	if n < 0 {
		n, x = -n, x.neg()
	}
	scale += x.abs().toInt()
	half := x.div(integer(2), scale)
	first := half.pow(n, scale).div(number{new(big.Int).MulRange(1, int64(n)), 0}, scale)
	return series(first, half.mul(half, scale).neg(), scale, func(k int) int { return k * (k + n) })
}
