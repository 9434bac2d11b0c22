// Package checksum computes, prints and verifies the sums of cksum, sum, md5sum and the SHA commands.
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

func NewHash(algorithm string) hash.Hash {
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

type Summer struct {
	*cli.Call
	Algorithm                                    string
	check, Tagged, binary, ignoreMissing, strict bool
	chatter                                      byte // q for --quiet, s for --status or w for --warn
	End                                          byte
}

func (s *Summer) RunWithModes(o *cli.Options) {
	o.Bool(&s.binary, "b,binary", "put * before the name")
	cli.Assign(o, &s.binary, false, "t,text", "put a space before it (the default)")
	s.Run(o)
}

func (s *Summer) Run(o *cli.Options) {
	o.Bool(&s.check, "c,check", "read checksums from the FILEs and check them")
	o.Bool(&s.Tagged, "tag", "print as ALGORITHM (name) = checksum")
	o.LineEnd(&s.End, "zero")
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
	case s.check && s.Tagged && s.Name != "cksum":
		s.Usagef("the --tag option is meaningless when verifying checksums")
	case s.check:
		s.EachInput(names, s.verify)
	case NewHash(s.Algorithm) == nil:
		s.PrintOldSums(names)
	default:
		s.EachInput(names, s.print)
	}
}

func digest(algorithm string, f sys.File) (string, error) {
	h := NewHash(algorithm)
	err := cli.EachBlock(f, func(block []byte) { h.Write(block) })
	return hex.EncodeToString(h.Sum(nil)), err
}

// escape returns a name as one line, and the backslash that then starts that line.
func escape(name string) (escaped, mark string) {
	escaped = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`).Replace(name)
	if escaped != name {
		mark = `\`
	}
	return escaped, mark
}

func (s *Summer) print(f sys.File, name string) error {
	line, err := digest(s.Algorithm, f)
	if err != nil {
		return err
	}
	mark := ""
	if s.End != 0 {
		name, mark = escape(name)
	}
	switch {
	case s.Tagged:
		line = s.Algorithm + " (" + name + ") = " + line
	case s.binary:
		line += " *" + name
	default:
		line += "  " + name
	}
	s.Out.Line([]byte(mark+line), s.End)
	return nil
}

func (s *Summer) PrintOldSums(names []string) {
	s.EachInput(names, func(f sys.File, name string) error {
		line, err := oldSum(s.Algorithm, f)
		if len(names) > 0 {
			line += " " + name
		}
		if err == nil {
			s.Out.Line([]byte(line), s.End)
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
