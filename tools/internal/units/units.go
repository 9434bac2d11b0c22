// Package units reads and writes sizes with suffixes such as K, MB and GiB.
package units

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Letters are the suffixes of the successive powers of 1024 or 1000.
const Letters = "KMGTPEZY"

// The errors of [Parse].
var (
	ErrInvalid  = errors.New("invalid number")
	ErrTooLarge = errors.New("Value too large for defined data type") //nolint:staticcheck // the C library's text
)

// Parse reads an unsigned count with an optional suffix: b is 512, K and KiB
// 1024, KB 1000, and so on. A count that is too large comes back as the largest.
func Parse(text string) (int64, error) {
	text = strings.TrimPrefix(strings.TrimLeft(text, " \t\n"), "+")
	suffix := strings.TrimLeft(text, "0123456789")
	digits := text[:len(text)-len(suffix)]
	base, power := int64(1024), 0
	switch {
	case text == "":
		return 0, ErrInvalid
	case suffix == "b":
		base, power = 512, 1
	case suffix != "":
		power = strings.IndexByte(Letters, suffix[0]&^0x20) + 1
		if tail := suffix[1:]; tail == "B" {
			base = 1000
		} else if tail != "" && tail != "iB" {
			power = 0
		}
		if power == 0 {
			return 0, ErrInvalid
		}
	}
	n, err := strconv.ParseInt(cmp.Or(digits, "1"), 10, 64)
	for ; err == nil && power > 0 && n <= math.MaxInt64/base; power-- {
		n *= base
	}
	if err != nil || power > 0 {
		return math.MaxInt64, ErrTooLarge
	}
	return n, nil
}

// MustParse is [Parse] that ends the command with "complaint: 'text'" unless the count is at least least.
func MustParse(c *cli.Call, text, complaint string, least int64) int64 {
	n, err := Parse(text)
	if _, tooLarge := strconv.ParseUint(text, 10, 64); err == ErrTooLarge && tooLarge == nil {
		err = nil // GNU's counts are unsigned, and no input is that long
	}
	return check(c, n, err, text, complaint, least)
}

// MustCount is [MustParse] for a count that takes no suffix. One that is too large is the largest.
func MustCount(c *cli.Call, text, complaint string, least int) int {
	n, err := strconv.ParseInt(strings.TrimLeft(text, " \t"), 10, 64)
	if n == math.MaxInt64 {
		err = nil
	} else if n < 0 && least >= 0 {
		err = ErrInvalid
	}
	return int(check(c, n, err, text, complaint, int64(least)))
}

func check(c *cli.Call, n int64, err error, text, complaint string, least int64) int64 {
	switch {
	case err == ErrTooLarge:
		c.Fatalf("%s: %s: %v", complaint, cli.QuoteValue(text), err)
	case err != nil:
		c.Fatalf("%s: %s", complaint, cli.QuoteValue(text))
	case n < least:
		c.Fatalf("%s: %s: Numerical result out of range", complaint, cli.QuoteValue(text))
	}
	return n
}

// DiskBlock is the unit in which files take up space.
const DiskBlock = 4096

// DiskUsage returns the bytes that a file occupies.
func DiskUsage(info sys.Info) int64 {
	if !info.Mode.IsRegular() && !info.Mode.IsDir() {
		return 0
	}
	return CeilDiv(info.Size, DiskBlock) * DiskBlock
}

// CeilDiv divides a count, rounding up.
func CeilDiv(n, by int64) int64 { return n/by + min(n%by, 1) }
