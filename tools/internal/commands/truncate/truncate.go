// Package truncate is the truncate command.
package truncate

import (
	"cmp"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

// Main is the truncate command.
func Main(c *cli.Call) {
	var operator, reference string
	amount, unit, flag := int64(-1), int64(1), sys.WriteOnly|sys.Creat
	o := c.Options("OPTION... FILE...", "Set the size of each FILE, and create it if it is missing.")
	cli.Assign(o, &flag, sys.WriteOnly, "c,no-create", "create no file")
	cli.Assign(o, &unit, units.DiskBlock, "o,io-blocks", "count in blocks of 4096 bytes")
	o.String(&reference, "r,reference", "FILE", "start from the size of FILE")
	o.Value("s,size", "SIZE", "set SIZE, or add +, take -, cap <, raise >, round down / or up %", func(v string) {
		v = strings.TrimSpace(v)
		if v != "" && strings.Contains("+-<>/%", v[:1]) {
			operator, v = v[:1], v[1:]
		}
		amount = units.MustParse(c, v, "Invalid number", 0)
		if amount == 0 && (operator == "/" || operator == "%") {
			c.Fatalf("division by zero")
		}
	})
	names := o.Parse()
	switch {
	case amount < 0 && reference == "":
		c.Usagef("you must specify either %s or %s", cli.QuoteValue("--size"), cli.QuoteValue("--reference"))
	case amount >= 0 && reference != "" && operator == "":
		c.Usagef("you must specify a relative %s with %s", cli.QuoteValue("--size"), cli.QuoteValue("--reference"))
	case len(names) == 0:
		c.Usagef("missing file operand")
	case amount < 0:
		operator, amount = "+", 0
	}
	if _, err := sys.Stat(reference); reference != "" && err != nil {
		c.Fatalf("cannot stat %s: %v", cli.Quote(reference), err)
	}
	for _, name := range names {
		info, _ := sys.Stat(cmp.Or(reference, name)) // a missing file has size 0
		size, mode := resize(info.Size, operator, amount*unit), flag
		if size == 0 {
			mode |= sys.Trunc
		}
		f, err := sys.OpenFile(name, mode, 0o666)
		if err != nil && (err != sys.ENOENT || flag&sys.Creat != 0) {
			c.Errorf("cannot open %s for writing: %v", cli.Quote(name), err)
		} else if err == nil {
			if err := f.Truncate(size); err != nil {
				c.Errorf("failed to truncate %s at %d bytes: %v", cli.Quote(name), size, err)
			}
			f.Release()
		}
	}
}

func resize(size int64, operator string, amount int64) int64 {
	switch operator {
	case "+":
		return size + amount
	case "-":
		return max(size-amount, 0)
	case "<":
		return min(size, amount)
	case ">":
		return max(size, amount)
	case "/":
		return size / amount * amount
	case "%":
		return units.CeilDiv(size, amount) * amount
	}
	return amount
}
