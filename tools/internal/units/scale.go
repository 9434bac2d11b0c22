package units

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// Scale is a way to print sizes, always rounding up.
type Scale struct {
	Unit   int64
	Suffix string
	Human  bool // use whichever power of Unit suits each size
}

// The common scales.
var (
	Bytes   = Scale{Unit: 1}
	Kibi    = Scale{Unit: 1024}
	Human   = Scale{Unit: 1024, Human: true}
	HumanSI = Scale{Unit: 1000, Human: true}
)

// Format prints a size in bytes.
func (s Scale) Format(size int64) string {
	if !s.Human {
		return strconv.FormatInt(CeilDiv(size, s.Unit), 10) + s.Suffix
	}
	if size < s.Unit {
		return strconv.FormatInt(size, 10)
	}
	unit, power := s.Unit, 0
	for ; CeilDiv(size, unit) >= s.Unit; power++ {
		unit *= s.Unit
	}
	letter := Letters[power : power+1]
	if unit == 1000 {
		letter = "k"
	}
	if tenths := size/unit*10 + CeilDiv(size%unit*10, unit); tenths < 100 {
		return fmt.Sprintf("%d.%d%s", tenths/10, tenths%10, letter)
	}
	return strconv.FormatInt(CeilDiv(size, unit), 10) + letter
}

func parseScale(text string) (Scale, bool) {
	text = strings.TrimPrefix(text, "'")
	switch text {
	case "human-readable":
		return Human, true
	case "si":
		return HumanSI, true
	}
	n, err := Parse(text)
	scale := Scale{Unit: n}
	if err == nil && text[0] > '9' {
		scale.Suffix = strings.ToUpper(text[:1]) + text[1:]
		if scale.Suffix == "KB" {
			scale.Suffix = "kB"
		}
	}
	return scale, err == nil && n > 0
}

// MustScale reads the value of a block size option.
func MustScale(c *cli.Call, option, text string) Scale {
	scale, ok := parseScale(text)
	if !ok {
		c.Fatalf("invalid %s argument '%s'", option, text)
	}
	return scale
}

// EnvScale returns the scale that the command's own variable or BLOCK_SIZE sets, or else fallback.
func EnvScale(variable string, fallback Scale) Scale {
	if scale, ok := parseScale(cmp.Or(sys.Getenv(variable), sys.Getenv("BLOCK_SIZE"))); ok {
		return scale
	}
	return fallback
}

// DeclareScale declares the options that choose a scale, as df and du have them.
func DeclareScale(c *cli.Call, o *cli.Options, scale *Scale, siNames string) {
	o.Value("B,block-size", "SIZE", "show sizes in units of SIZE", func(v string) { *scale = MustScale(c, "-B", v) })
	cli.Assign(o, scale, Human, "h,human-readable", "show sizes such as 1.5K and 23M")
	cli.Assign(o, scale, HumanSI, siNames, "the same, in powers of 1000")
	cli.Assign(o, scale, Kibi, "k", "show KiB (the default)")
	cli.Assign(o, scale, Scale{Unit: 1 << 20}, "m", "show MiB")
}
