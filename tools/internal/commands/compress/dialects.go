package compress

import (
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/codec"
	"github.com/leash/leash/tools/internal/units"
)

// Gzip is gzip, gunzip and zcat.
func Gzip(c *cli.Call) {
	z, o := newCompressor(c, dialect{
		format: codec.Gzip, stdin: "stdin", warning: 2,
		suffixes: [][2]string{{".gz"}, {".z"}, {".tgz", ".tar"}, {".taz", ".tar"}, {"-gz"}, {"-z"}, {"_z"}},
		complaints: map[problem]complaint{
			cannotOpen:    {"{self}: {name}: {detail}", 1},
			isDirectory:   {"{self}: {name} is a directory -- ignored", 2},
			notRegular:    {"{self}: {name} is not a directory or a regular file - ignored", 2},
			hasLinks:      {"{self}: {name} has {detail} -- file ignored", 2},
			hasSuffix:     {"{self}: {name} already has {detail} suffix -- unchanged", 0},
			unknownSuffix: {"{self}: {name}: unknown suffix -- ignored", 2},
			outputExists:  {"{self}: {name} already exists;\tnot overwritten", 2},
			wrongFormat:   {"\n{self}: {name}: not in gzip format", 1},
			corrupt:       {"\n{self}: {name}: {detail}", 1},
		},
	})
	o.Flag("l,list", "show the sizes of compressed files", func() { z.list, z.decompress = true, true })
	o.Flag("n,no-name", "neither store nor restore the name and time", func() { z.saveName, z.restoreName = false, false })
	o.Flag("N,name", "store and restore them", func() { z.saveName, z.restoreName = true, true })
	o.Bool(&z.recursive, "r,recursive", "do the files under directories")
	z.declareSuffix(o)
	o.NoEffect("synchronous", "")
	o.Unsupported("rsyncable", "a,ascii", "L,license")
	z.run(o.Parse())
	if z.totals.files > 1 && !z.quiet {
		z.listRow(z.totals, "", "(totals)")
	}
}

func (z *compressor) declareSuffix(o *cli.Options) {
	o.Value("S,suffix", "TEXT", "end compressed files' names with TEXT", func(v string) {
		if z.suffix = v; v == "" || strings.Contains(v, "/") {
			z.Fatalf("invalid suffix '%s'", v)
		}
	})
}

// Bzip2 is bzip2, bunzip2 and bzcat.
func Bzip2(c *cli.Call) {
	z, o := newCompressor(c, dialect{
		format: codec.Bzip2, stdin: "(stdin)",
		suffixes: [][2]string{{".bz2"}, {".bz"}, {".tbz2", ".tar"}, {".tbz", ".tar"}},
		complaints: map[problem]complaint{
			cannotOpen:   {"{self}: Can't open input file {name}: {detail}.", 1},
			isDirectory:  {"{self}: Input file {name} is a directory.", 1},
			notRegular:   {"{self}: Input file {name} is not a normal file.", 1},
			hasLinks:     {"{self}: Input file {name} has {detail}.", 1},
			hasSuffix:    {"{self}: Input file {name} already has {detail} suffix.", 1},
			outputExists: {"{self}: Output file {name} already exists.", 1},
			wrongFormat:  {"{self}: {name} is not a bzip2 file.", 2},
			corrupt:      {"{self}: {name}: {detail}", 2},
		},
	})
	cli.Assign(o, &z.decompress, false, "z,compress", "")
	o.Unsupported("s,small", "L,license")
	z.run(o.Parse())
}

// Xz is xz, unxz and xzcat.
func Xz(c *cli.Call) {
	z, o := newCompressor(c, dialect{
		format: codec.Xz, stdin: "(stdin)", warning: 2,
		suffixes: [][2]string{{".xz"}, {".txz", ".tar"}},
		complaints: map[problem]complaint{
			cannotOpen:    {"{self}: {name}: {detail}", 1},
			isDirectory:   {"{self}: {name}: Is a directory, skipping", 2},
			notRegular:    {"{self}: {name}: Not a regular file, skipping", 2},
			hasLinks:      {"{self}: {name}: Input file has more than one hard link, skipping", 2},
			hasSuffix:     {"{self}: {name}: File already has `{detail}' suffix, skipping", 2},
			unknownSuffix: {"{self}: {name}: Filename has an unknown suffix, skipping", 2},
			outputExists:  {"{self}: {name}: File exists", 1},
			wrongFormat:   {"{self}: {name}: File format not recognized", 1},
			corrupt:       {"{self}: {name}: {detail}", 1},
		},
	})
	z.declareSuffix(o)
	z.declareEffort(o)
	o.NoEffect("e,extreme", "accepted, but there is only one level")
	o.Unsupported("l,list", "F,format", "C,check")
	z.run(o.Parse())
}

func (z *compressor) declareEffort(o *cli.Options) {
	cli.Assign(o, &z.decompress, false, "z,compress", "compress")
	o.Value("T,threads", "N", "use at most N threads, which one always is", func(v string) { units.MustCount(z.Call, v, "invalid number of threads", 0) })
}

// Zstd is zstd, unzstd and zstdcat.
func Zstd(c *cli.Call) {
	z, o := newCompressor(c, dialect{
		format: codec.Zstd, stdin: `/*stdin*\`,
		suffixes: [][2]string{{".zst"}, {".tzst", ".tar"}, {".gz"}, {".tgz", ".tar"}, {".xz"}, {".txz", ".tar"}},
		complaints: map[problem]complaint{
			cannotOpen:    {"{self}: can't stat {name} : {detail} -- ignored ", 1},
			isDirectory:   {"{self}: {name} is a directory -- ignored ", 1},
			notRegular:    {"{self}: {name} is not a regular file -- ignored ", 1},
			unknownSuffix: {"{self}: {name}: unknown suffix; name the output with -o", 1},
			outputExists:  {"{self}: {name} already exists; not overwritten  ", 1},
			wrongFormat:   {"{self}: {name}: unsupported format ", 1},
			corrupt:       {"{self}: {name}: {detail}", 1},
		},
	})
	z.keep, z.force = true, z.toStdout
	z.declareEffort(o)
	cli.Assign(o, &z.keep, false, "rm", "remove the files afterwards")
	o.String(&z.output, "o", "FILE", "write to FILE")
	o.Bool(&z.recursive, "r", "do the files under directories")
	o.NoEffect("no-progress", "")
	o.NoEffect("ultra", "")
	o.Unsupported("l,list", "D", "train", "long", "format")
	names := o.Parse()
	z.verbose = z.verbose || !z.quiet && !z.toStdout && len(names) > 0
	z.run(names)
}
