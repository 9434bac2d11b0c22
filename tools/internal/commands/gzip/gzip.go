// Package gzip has gzip, gunzip and zcat.
package gzip

import (
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/codec"
	"github.com/leash/leash/tools/internal/compressor"
)

// Main is gzip, gunzip and zcat.
func Main(c *cli.Call) {
	z, o := compressor.New(c, compressor.Dialect{
		Format: codec.Gzip, Stdin: "stdin", Warning: 2,
		Suffixes: [][2]string{{".gz"}, {".z"}, {".tgz", ".tar"}, {".taz", ".tar"}, {"-gz"}, {"-z"}, {"_z"}},
		Complaints: map[compressor.Problem]compressor.Complaint{
			compressor.CannotOpen:    {Text: "{self}: {name}: {detail}", Status: 1},
			compressor.IsDirectory:   {Text: "{self}: {name} is a directory -- ignored", Status: 2},
			compressor.NotRegular:    {Text: "{self}: {name} is not a directory or a regular file - ignored", Status: 2},
			compressor.HasLinks:      {Text: "{self}: {name} has {detail} -- file ignored", Status: 2},
			compressor.HasSuffix:     {Text: "{self}: {name} already has {detail} suffix -- unchanged", Status: 0},
			compressor.UnknownSuffix: {Text: "{self}: {name}: unknown suffix -- ignored", Status: 2},
			compressor.OutputExists:  {Text: "{self}: {name} already exists;\tnot overwritten", Status: 2},
			compressor.WrongFormat:   {Text: "\n{self}: {name}: not in gzip format", Status: 1},
			compressor.Corrupt:       {Text: "\n{self}: {name}: {detail}", Status: 1},
		},
	})
	o.Flag("l,list", "show the sizes of compressed files", func() { z.List, z.Decompress = true, true })
	o.Flag("n,no-name", "neither store nor restore the name and time", func() { z.SaveName, z.RestoreName = false, false })
	o.Flag("N,name", "store and restore them", func() { z.SaveName, z.RestoreName = true, true })
	o.Bool(&z.Recursive, "r,recursive", "do the files under directories")
	z.DeclareSuffix(o)
	o.NoEffect("synchronous", "")
	o.Unsupported("rsyncable", "a,ascii", "L,license")
	z.Run(o.Parse())
	if z.Totals.Files > 1 && !z.Quiet {
		z.ListRow(z.Totals, "", "(totals)")
	}
}
