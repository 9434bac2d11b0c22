// Package cksum is the cksum command.
package cksum

import (
	"strings"

	"github.com/leash/leash/tools/internal/checksum"
	"github.com/leash/leash/tools/internal/cli"
)

// Main is the cksum command.
func Main(c *cli.Call) {
	s := checksum.Summer{Call: c, Algorithm: "CRC", Tagged: true}
	o := c.Options("[OPTION]... [FILE]...", "Print the CRC and size of each FILE, or print or check another checksum.")
	o.Value("a,algorithm", "NAME", "crc, bsd, sysv, md5, sha1, sha224, sha256, sha384 or sha512", func(v string) {
		names := strings.Fields("bsd sysv crc md5 sha1 sha224 sha256 sha384 sha512 blake2b sm3")
		s.Algorithm = strings.ToUpper(names[c.Choice("--algorithm", v, names...)])
		if s.Algorithm == "BLAKE2B" || s.Algorithm == "SM3" {
			c.Unsupported("the algorithm " + v)
		}
	})
	cli.Assign(o, &s.Tagged, false, "untagged", "print as md5sum does")
	o.Unsupported("l,length", "debug")
	s.Run(o)
}
