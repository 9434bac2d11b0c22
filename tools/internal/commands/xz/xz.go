// Package xz has xz, unxz and xzcat.
package xz

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/codec"
	"github.com/leash/leash/tools/internal/compressor"
)

// Main is xz, unxz and xzcat.
func Main(c *cli.Call) {
	z, o := compressor.New(c, compressor.Dialect{
		Format: codec.Xz, Stdin: "(stdin)", Warning: 2,
		Suffixes: [][2]string{{".xz"}, {".txz", ".tar"}},
		Complaints: map[compressor.Problem]compressor.Complaint{
			compressor.CannotOpen:    {Text: "{self}: {name}: {detail}", Status: 1},
			compressor.IsDirectory:   {Text: "{self}: {name}: Is a directory, skipping", Status: 2},
			compressor.NotRegular:    {Text: "{self}: {name}: Not a regular file, skipping", Status: 2},
			compressor.HasLinks:      {Text: "{self}: {name}: Input file has more than one hard link, skipping", Status: 2},
			compressor.HasSuffix:     {Text: "{self}: {name}: File already has `{detail}' suffix, skipping", Status: 2},
			compressor.UnknownSuffix: {Text: "{self}: {name}: Filename has an unknown suffix, skipping", Status: 2},
			compressor.OutputExists:  {Text: "{self}: {name}: File exists", Status: 1},
			compressor.WrongFormat:   {Text: "{self}: {name}: File format not recognized", Status: 1},
			compressor.Corrupt:       {Text: "{self}: {name}: {detail}", Status: 1},
		},
	})
	z.DeclareSuffix(o)
	z.DeclareEffort(o)
	o.NoEffect("e,extreme", "accepted, but there is only one level")
	o.Unsupported("l,list", "F,format", "C,check")
	z.Run(o.Parse())
}
