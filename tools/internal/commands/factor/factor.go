// Package factor finds the prime factors of numbers.
package factor

import (
	"bufio"
	"math/big"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the factor command.
func Main(c *cli.Call) {
	numbers := c.Options("[NUMBER]...", "Print the prime factors of each NUMBER, or of those on standard input.").Parse()
	for _, text := range numbers {
		show(c, text)
	}
	if len(numbers) > 0 {
		return
	}
	words := bufio.NewScanner(sys.Stdin)
	for words.Split(bufio.ScanWords); words.Scan(); {
		show(c, words.Text())
	}
	c.Check("standard input", words.Err())
}

func show(c *cli.Call, text string) {
	n, ok := new(big.Int).SetString(strings.TrimLeft(text, " "), 10)
	if !ok || strings.Contains(text, "-") {
		c.Errorf("%s is not a valid positive integer", cli.QuoteValue(text))
		return
	}
	c.Out.String(n.String() + ":")
	primes := factors(n)
	slices.SortFunc(primes, (*big.Int).Cmp)
	for _, p := range primes {
		c.Out.String(" " + p.String())
	}
	c.Out.Byte('\n')
}

func factors(n *big.Int) []*big.Int {
	if n.BitLen() <= 32 {
		return byTrial(n.Int64())
	} else if n.ProbablyPrime(1) {
		return []*big.Int{n}
	}
	d := divisor(n)
	return append(factors(new(big.Int).Quo(n, d)), factors(d)...)
}

func byTrial(n int64) (primes []*big.Int) {
	for p := int64(2); p*p <= n; p += 1 + p&1 {
		for ; n%p == 0; n /= p {
			primes = append(primes, big.NewInt(p))
		}
	}
	if n > 1 {
		primes = append(primes, big.NewInt(n))
	}
	return primes
}

// divisor returns a proper divisor of a composite, by Pollard's rho method with Brent's search for the cycle.
func divisor(n *big.Int) *big.Int {
	if root := new(big.Int).Sqrt(n); new(big.Int).Mul(root, root).Cmp(n) == 0 {
		return root
	}
	for offset := int64(1); ; offset++ {
		x, step, mark, d := big.NewInt(2), big.NewInt(offset), big.NewInt(2), big.NewInt(1)
		for i := 1; d.BitLen() == 1; i++ {
			x.Mul(x, x).Add(x, step).Mod(x, n)
			d.GCD(nil, nil, d.Sub(x, mark), n)
			if i&(i-1) == 0 {
				mark.Set(x)
			}
		}
		if d.Cmp(n) != 0 {
			return d
		}
	}
}
