// Package bzip2 has bzip2, bunzip2 and bzcat.
package bzip2

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/codec"
	"github.com/leash/leash/tools/internal/compressor"
)

// Main is bzip2, bunzip2 and bzcat.
func Main(c *cli.Call) {
	z, o := compressor.New(c, compressor.Dialect{
		Format: codec.Bzip2, Stdin: "(stdin)",
		Suffixes: [][2]string{{".bz2"}, {".bz"}, {".tbz2", ".tar"}, {".tbz", ".tar"}},
		Complaints: map[compressor.Problem]compressor.Complaint{
			compressor.CannotOpen:   {Text: "{self}: Can't open input file {name}: {detail}.", Status: 1},
			compressor.IsDirectory:  {Text: "{self}: Input file {name} is a directory.", Status: 1},
			compressor.NotRegular:   {Text: "{self}: Input file {name} is not a normal file.", Status: 1},
			compressor.HasLinks:     {Text: "{self}: Input file {name} has {detail}.", Status: 1},
			compressor.HasSuffix:    {Text: "{self}: Input file {name} already has {detail} suffix.", Status: 1},
			compressor.OutputExists: {Text: "{self}: Output file {name} already exists.", Status: 1},
			compressor.WrongFormat:  {Text: "{self}: {name} is not a bzip2 file.", Status: 2},
			compressor.Corrupt:      {Text: "{self}: {name}: {detail}", Status: 2},
		},
	})
	cli.Assign(o, &z.Decompress, false, "z,compress", "")
	o.Unsupported("s,small", "L,license")
	z.Run(o.Parse())
}
