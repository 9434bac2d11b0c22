// Package checksum has cksum, sum, md5sum and the SHA commands.
package checksum

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"math/bits"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/units"
)

func newHash(algorithm string) hash.Hash {
	switch algorithm {
	case "MD5":
		return md5.New()
	case "SHA1":
		return sha1.New()
	case "SHA224":
		return sha256.New224()
	case "SHA256":
		return sha256.New()
	case "SHA384":
		return sha512.New384()
	case "SHA512":
		return sha512.New()
	}
	return nil
}

type summer struct {
	*cli.Call
	algorithm                                    string
	check, tagged, binary, ignoreMissing, strict bool
	chatter                                      byte // q for --quiet, s for --status or w for --warn
	end                                          byte
}

// Main is md5sum, sha256sum and the like. Its name says which.
func Main(c *cli.Call) {
	s := summer{Call: c, algorithm: strings.ToUpper(strings.TrimSuffix(c.Name, "sum"))}
	o := c.Options("[OPTION]... [FILE]...", "Print or check the "+s.algorithm+" checksum of each FILE.")
	s.runWithModes(o)
}

func (s *summer) runWithModes(o *cli.Options) {
	o.Bool(&s.binary, "b,binary", "put * before the name")
	cli.Assign(o, &s.binary, false, "t,text", "put a space before it (the default)")
	s.run(o)
}

// Shasum is the shasum command.
func Shasum(c *cli.Call) {
	s := summer{Call: c, algorithm: "SHA1"}
	o := c.Options("[OPTION]... [FILE]...", "Print or check the SHA checksum of each FILE.")
	o.Value("a,algorithm", "N", "1 (the default), 224, 256, 384 or 512", func(v string) {
		if s.algorithm = "SHA" + v; newHash(s.algorithm) == nil {
			c.Unsupported("the algorithm " + v)
		}
	})
	o.Unsupported("U,UNIVERSAL", "0,01")
	s.runWithModes(o)
}

// Sum is the sum command.
func Sum(c *cli.Call) {
	s := summer{Call: c, algorithm: "BSD", end: '\n'}
	o := c.Options("[OPTION]... [FILE]...", "Print a 16-bit checksum and a count of blocks for each FILE.")
	cli.Assign(o, &s.algorithm, "BSD", "r", "as BSD does (the default)")
	cli.Assign(o, &s.algorithm, "SYSV", "s,sysv", "as System V does")
	s.printOldSums(o.Parse())
}

// Cksum is the cksum command.
func Cksum(c *cli.Call) {
	s := summer{Call: c, algorithm: "CRC", tagged: true}
	o := c.Options("[OPTION]... [FILE]...", "Print the CRC and size of each FILE, or print or check another checksum.")
	o.Value("a,algorithm", "NAME", "crc, bsd, sysv, md5, sha1, sha224, sha256, sha384 or sha512", func(v string) {
		names := strings.Fields("bsd sysv crc md5 sha1 sha224 sha256 sha384 sha512 blake2b sm3")
		if s.algorithm = strings.ToUpper(names[c.Choice("--algorithm", v, names...)]); s.algorithm == "BLAKE2B" || s.algorithm == "SM3" {
			c.Unsupported("the algorithm " + v)
		}
	})
	cli.Assign(o, &s.tagged, false, "untagged", "print as md5sum does")
	o.Unsupported("l,length", "debug")
	s.run(o)
}

func (s *summer) run(o *cli.Options) {
	o.Bool(&s.check, "c,check", "read checksums from the FILEs and check them")
	o.Bool(&s.tagged, "tag", "print as ALGORITHM (name) = checksum")
	o.LineEnd(&s.end, "zero")
	o.Bool(&s.ignoreMissing, "ignore-missing", "with -c, skip missing files")
	cli.Assign(o, &s.chatter, 'q', "quiet", "with -c, print no OK")
	cli.Assign(o, &s.chatter, 's', "status", "with -c, print nothing")
	cli.Assign(o, &s.chatter, 'w', "w,warn", "with -c, report each malformed line")
	o.Bool(&s.strict, "strict", "with -c, fail on a malformed line")
	names := o.Parse()
	for i, given := range [...]bool{s.ignoreMissing, s.chatter == 's', s.chatter == 'w', s.chatter == 'q', s.strict} {
		if given && !s.check {
			s.Usagef("the --%s option is meaningful only when verifying checksums", [...]string{"ignore-missing", "status", "warn", "quiet", "strict"}[i])
		}
	}
	switch {
	case s.check && s.tagged && s.Name != "cksum":
		s.Usagef("the --tag option is meaningless when verifying checksums")
	case s.check:
		s.EachInput(names, s.verify)
	case newHash(s.algorithm) == nil:
		s.printOldSums(names)
	default:
		s.EachInput(names, s.print)
	}
}

func digest(algorithm string, f sys.File) (string, error) {
	h := newHash(algorithm)
	err := cli.EachBlock(f, func(block []byte) { h.Write(block) })
	return hex.EncodeToString(h.Sum(nil)), err
}

// escape returns a name as one line, and the backslash that then starts that line.
func escape(name string) (escaped, mark string) {
	if escaped = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`).Replace(name); escaped != name {
		mark = `\`
	}
	return escaped, mark
}

func (s *summer) print(f sys.File, name string) error {
	line, err := digest(s.algorithm, f)
	if err != nil {
		return err
	}
	mark := ""
	if s.end != 0 {
		name, mark = escape(name)
	}
	switch {
	case s.tagged:
		line = s.algorithm + " (" + name + ") = " + line
	case s.binary:
		line += " *" + name
	default:
		line += "  " + name
	}
	s.Out.Line([]byte(mark+line), s.end)
	return nil
}

func (s *summer) printOldSums(names []string) {
	s.EachInput(names, func(f sys.File, name string) error {
		line, err := oldSum(s.algorithm, f)
		if len(names) > 0 {
			line += " " + name
		}
		if err == nil {
			s.Out.Line([]byte(line), s.end)
		}
		return err
	})
}

// oldSum returns a checksum and a size, by the algorithm CRC, BSD or SYSV.
func oldSum(algorithm string, f sys.File) (string, error) {
	var table [256]uint32
	for i := range table {
		table[i] = uint32(i) << 24
		for range 8 {
			table[i] = table[i]<<1 ^ table[i]>>31*0x04c11db7
		}
	}
	var crc, total uint32
	var rotated uint16
	size := int64(0)
	err := cli.EachBlock(f, func(block []byte) {
		for _, b := range block {
			crc, total, rotated = crc<<8^table[byte(crc>>24)^b], total+uint32(b), bits.RotateLeft16(rotated, -1)+uint16(b)
		}
		size += int64(len(block))
	})
	switch algorithm {
	case "BSD":
		return fmt.Sprintf("%05d %5d", rotated, units.CeilDiv(size, 1024)), err
	case "SYSV":
		total = total&0xffff + total>>16
		return fmt.Sprint(total&0xffff+total>>16, units.CeilDiv(size, 512)), err
	}
	for n := size; n > 0; n >>= 8 {
		crc = crc<<8 ^ table[byte(crc>>24)^byte(n)]
	}
	return fmt.Sprint(^crc, size), err
}
