// Package md5sum has md5sum, shasum, and sha1sum to sha512sum.
package md5sum

import (
	"strings"

	"github.com/leash/leash/tools/internal/checksum"
	"github.com/leash/leash/tools/internal/cli"
)

// Main is md5sum, sha256sum and the like. Its name says which.
func Main(c *cli.Call) {
	s := checksum.Summer{Call: c, Algorithm: strings.ToUpper(strings.TrimSuffix(c.Name, "sum"))}
	o := c.Options("[OPTION]... [FILE]...", "Print or check the "+s.Algorithm+" checksum of each FILE.")
	s.RunWithModes(o)
}

// Shasum is the shasum command.
func Shasum(c *cli.Call) {
	s := checksum.Summer{Call: c, Algorithm: "SHA1"}
	o := c.Options("[OPTION]... [FILE]...", "Print or check the SHA checksum of each FILE.")
	o.Value("a,algorithm", "N", "1 (the default), 224, 256, 384 or 512", func(v string) {
		s.Algorithm = "SHA" + v
		if checksum.NewHash(s.Algorithm) == nil {
			c.Unsupported("the algorithm " + v)
		}
	})
	o.Unsupported("U,UNIVERSAL", "0,01")
	s.RunWithModes(o)
}
