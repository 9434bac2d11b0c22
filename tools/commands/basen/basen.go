// Package basen has base64 and base32.
package basen

import (
	"encoding/base32"
	"encoding/base64"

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

// Base64 is the base64 command.
func Base64(c *cli.Call) {
	codec{base64.StdEncoding.AppendEncode, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 6, 3, 4}.run(c)
}

// Base32 is the base32 command.
func Base32(c *cli.Call) {
	codec{base32.StdEncoding.AppendEncode, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 5, 5, 8}.run(c)
}

func (k codec) run(c *cli.Call) {
	decode, lenient, wrap := false, false, 76
	o := c.Options("[OPTION]... [FILE]", "Encode or decode FILE, or standard input, as RFC 4648 says.")
	o.Bool(&decode, "d,decode", "decode")
	o.Bool(&lenient, "i,ignore-garbage", "skip what is not in the alphabet")
	o.Value("w,wrap", "N", "break lines at N characters, not 76; 0 is never", func(v string) { wrap = units.MustCount(c, v, "invalid wrap size", 0) })
	f := c.MustOpen(cli.OrStdin(o.ParseBetween(0, 1))[0])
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
	if write(len(held)); wrap > 0 && column > 0 {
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
				if pending, bitCount = pending<<k.bits|uint(value-1), bitCount+k.bits; bitCount >= 8 {
					bitCount -= 8
					c.Out.Buf = append(c.Out.Buf, byte(pending>>bitCount))
				}
			case b == '=' && place > 1 && bitCount < k.bits:
				padding, bitCount = true, 0
			case b == '\n' || lenient && value == 0 && b != '=':
				continue
			default:
				c.Fatalf("invalid input")
			}
			if place++; place == k.encoded {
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
