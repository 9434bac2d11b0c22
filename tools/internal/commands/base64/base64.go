// Package base64 has base64, base32 and basenc.
package base64

import (
	"encoding/base32"
	"encoding/base64"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

type codec struct {
	appendEncoded  func(dst, src []byte) []byte
	alphabet       string
	bits           int // in each digit
	plain, encoded int // the sizes of a group
}

const (
	letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
)

func base64With(lastTwo string) codec {
	alphabet := letters + strings.ToLower(letters) + digits + lastTwo
	return codec{base64.NewEncoding(alphabet).AppendEncode, alphabet, 6, 3, 4}
}

func base32With(alphabet string) codec {
	return codec{base32.NewEncoding(alphabet).AppendEncode, alphabet, 5, 5, 8}
}

// unpadded returns a codec whose digits divide a byte.
func unpadded(alphabet string, bits int) codec {
	return codec{func(dst, src []byte) []byte {
		for _, b := range src {
			for shift := 8 - bits; shift >= 0; shift -= bits {
				dst = append(dst, alphabet[int(b>>shift)%len(alphabet)])
			}
		}
		return dst
	}, alphabet, bits, 1, 8 / bits}
}

func named(encoding string) codec {
	switch encoding {
	case "base64":
		return base64With("+/")
	case "base64url":
		return base64With("-_")
	case "base32":
		return base32With(letters + "234567")
	case "base32hex":
		return base32With(digits + letters[:22])
	case "base16":
		return unpadded(digits+letters[:6], 4)
	}
	return unpadded("01", 1)
}

// Main is base64, base32 or basenc. Its name says which.
func Main(c *cli.Call) {
	decode, lenient, wrap := false, false, 76
	o := c.Options("[OPTION]... [FILE]", "Encode or decode FILE, or standard input, as RFC 4648 says.")
	o.Bool(&decode, "d,decode", "decode")
	o.Bool(&lenient, "i,ignore-garbage", "skip what is not in the alphabet")
	o.Value("w,wrap", "N", "break lines at N characters, not 76; 0 is never", func(v string) { wrap = units.MustCount(c, v, "invalid wrap size", 0) })
	encoding := c.Name
	if c.Name == "basenc" {
		for _, name := range [...]string{"base64", "base64url", "base32", "base32hex", "base16", "base2msbf"} {
			cli.Assign(o, &encoding, name, name, "use this encoding")
		}
		o.Unsupported("base2lsbf", "z85")
	}
	names := o.ParseBetween(0, 1)
	if encoding == "basenc" {
		c.Usagef("missing encoding type")
	}
	k, f := named(encoding), c.MustOpen(cli.OrStdin(names)[0])
	var err error
	if decode {
		err = k.decode(c, f, lenient)
	} else {
		err = k.encode(c.Out, f, wrap)
	}
	if err != nil {
		c.Fatalf("read error: %v", err)
	}
}

func (k codec) encode(out *cli.Writer, f sys.File, wrap int) error {
	var held, text []byte
	column := 0
	write := func(n int) {
		text = k.appendEncoded(text[:0], held[:n])
		rest := text
		for wrap > 0 && column+len(rest) >= wrap {
			out.Line(rest[:wrap-column], '\n')
			rest, column = rest[wrap-column:], 0
		}
		out.Bytes(rest)
		held, column = append(held[:0], held[n:]...), column+len(rest)
	}
	err := cli.EachBlock(f, func(block []byte) {
		held = append(held, block...)
		write(len(held) - len(held)%k.plain)
	})
	write(len(held))
	if wrap > 0 && column > 0 {
		out.Byte('\n')
	}
	return err
}

// decode writes each byte as soon as it is known, so that output precedes an error as in GNU's.
func (k codec) decode(c *cli.Call, f sys.File, lenient bool) error {
	var values [256]int8 // each digit's value plus one
	for i := range k.alphabet {
		values[k.alphabet[i]] = int8(i + 1)
	}
	var pending uint
	bitCount, place, padding := 0, 0, false
	err := cli.EachBlock(f, func(block []byte) {
		for _, b := range block {
			switch value := values[b]; {
			case value > 0 && !padding:
				pending, bitCount = pending<<k.bits|uint(value-1), bitCount+k.bits
				if bitCount >= 8 {
					bitCount -= 8
					c.Out.Buf = append(c.Out.Buf, byte(pending>>bitCount))
				}
			case b == '=' && place > 1 && bitCount < k.bits:
				padding, bitCount = true, 0
			case b == '\n' || (lenient && value == 0 && b != '='):
				continue
			default:
				c.Fatalf("invalid input")
			}
			place++
			if place == k.encoded {
				place, padding = 0, false
			}
		}
		c.Out.FlushIfFull()
	})
	if err == nil && place > 0 {
		c.Fatalf("invalid input")
	}
	return err
}
