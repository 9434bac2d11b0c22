// Package zstd has zstd, unzstd and zstdcat.
package zstd

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/codec"
	"github.com/leash/leash/tools/internal/compressor"
)

// Main is zstd, unzstd and zstdcat.
func Main(c *cli.Call) {
	z, o := compressor.New(c, compressor.Dialect{
		Format: codec.Zstd, Stdin: `/*stdin*\`,
		Suffixes: [][2]string{{".zst"}, {".tzst", ".tar"}, {".gz"}, {".tgz", ".tar"}, {".xz"}, {".txz", ".tar"}},
		Complaints: map[compressor.Problem]compressor.Complaint{
			compressor.CannotOpen:    {Text: "{self}: can't stat {name} : {detail} -- ignored ", Status: 1},
			compressor.IsDirectory:   {Text: "{self}: {name} is a directory -- ignored ", Status: 1},
			compressor.NotRegular:    {Text: "{self}: {name} is not a regular file -- ignored ", Status: 1},
			compressor.UnknownSuffix: {Text: "{self}: {name}: unknown suffix; name the output with -o", Status: 1},
			compressor.OutputExists:  {Text: "{self}: {name} already exists; not overwritten  ", Status: 1},
			compressor.WrongFormat:   {Text: "{self}: {name}: unsupported format ", Status: 1},
			compressor.Corrupt:       {Text: "{self}: {name}: {detail}", Status: 1},
		},
	})
	z.Keep, z.Force = true, z.ToStdout
	z.DeclareEffort(o)
	cli.Assign(o, &z.Keep, false, "rm", "remove the files afterwards")
	o.String(&z.Output, "o", "FILE", "write to FILE")
	o.Bool(&z.Recursive, "r", "do the files under directories")
	o.NoEffect("no-progress", "")
	o.NoEffect("ultra", "")
	o.Unsupported("l,list", "D", "train", "long", "format")
	names := o.Parse()
	z.Verbose = z.Verbose || (!z.Quiet && !z.ToStdout && len(names) > 0)
	z.Run(names)
}
