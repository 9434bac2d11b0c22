package dd

import (
	"math"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/units"
)

// settings are what the KEY=VALUE operands ask for.
type settings struct {
	*cli.Call
	input, output, report string
	inSize, outSize       int64
	oneSize               int64 // bs, which overrides both
	count, skip, seek     amount
	conv, iflag, oflag    []string
}

// amount is a number of blocks, or of bytes.
type amount struct {
	n            int64
	bytes, given bool
}

func (s *settings) set(operand string) {
	key, value, found := strings.Cut(operand, "=")
	if !found {
		key = ""
	}
	switch key {
	case "if":
		s.input = value
	case "of":
		s.output = value
	case "bs":
		s.oneSize = s.number(value, 1)
	case "ibs":
		s.inSize = s.number(value, 1)
	case "obs":
		s.outSize = s.number(value, 1)
	case "count":
		s.count = s.amount(value)
	case "skip", "iseek":
		s.skip = s.amount(value)
	case "seek", "oseek":
		s.seek = s.amount(value)
	case "status":
		s.report = s.words(value, "status level", "none noxfer progress", "")[0]
	case "conv":
		s.conv = append(s.conv, s.words(value, "conversion",
			"lcase ucase swab sync notrunc nocreat excl sparse fsync fdatasync", "ascii ebcdic ibm block unblock noerror")...)
	case "iflag":
		s.iflag = append(s.iflag, s.words(value, "input flag", "fullblock count_bytes skip_bytes "+cacheFlags, lackedFlags)...)
	case "oflag":
		s.oflag = append(s.oflag, s.words(value, "output flag", "append seek_bytes "+cacheFlags, lackedFlags)...)
	case "cbs":
		s.Unsupported("cbs")
	default:
		s.Usagef("unrecognized operand %s", cli.QuoteValue(operand))
	}
}

const (
	cacheFlags  = "direct dsync sync nocache noctty binary text" // these hold already for files in memory
	lackedFlags = "directory nonblock noatime nofollow nolinks"
)

func (s *settings) words(list, kind, known, lacked string) []string {
	words := strings.Split(list, ",")
	for _, word := range words {
		if slices.Contains(strings.Fields(lacked), word) {
			s.Unsupported("the " + kind + " " + word)
		} else if !slices.Contains(strings.Fields(known), word) {
			s.Usagef("invalid %s: %s", kind, cli.QuoteValue(word))
		}
	}
	return words
}

// number reads a product such as 2x4K.
func (s *settings) number(text string, least int64) int64 {
	product := int64(1)
	for factor := range strings.SplitSeq(text, "x") {
		n, err := units.Parse(factor)
		if last := len(factor) - 1; err != nil && last > 0 && strings.Contains("cwB", factor[last:]) {
			n, err = units.Parse(factor[:last])
			if factor[last] == 'w' {
				n *= 2
			}
		}
		if err != nil || n < least || (n > 0 && product > math.MaxInt64/n) {
			s.Fatalf("invalid number: %s", cli.QuoteValue(text))
		}
		product *= n
	}
	return product
}

func (s *settings) amount(text string) amount {
	return amount{s.number(text, 0), strings.HasSuffix(text, "B"), true}
}

// offset returns an amount in bytes.
func (s *settings) offset(a amount, blockSize int64) int64 {
	if a.bytes {
		return a.n
	} else if a.n > math.MaxInt64/blockSize {
		s.Fatalf("offset too large: %v", units.ErrTooLarge)
	}
	return a.n * blockSize
}

func (s *settings) converts(name string) bool { return slices.Contains(s.conv, name) }

func (s *settings) settle() {
	if s.oneSize > 0 {
		s.inSize, s.outSize = s.oneSize, s.oneSize
	}
	s.count.bytes = s.count.bytes || slices.Contains(s.iflag, "count_bytes")
	s.skip.bytes = s.skip.bytes || slices.Contains(s.iflag, "skip_bytes")
	s.seek.bytes = s.seek.bytes || slices.Contains(s.oflag, "seek_bytes")
	for _, pair := range [...][2]string{{"lcase", "ucase"}, {"excl", "nocreat"}} {
		if s.converts(pair[0]) && s.converts(pair[1]) {
			s.Fatalf("cannot combine %s and %s", pair[0], pair[1])
		}
	}
}
