// Archive holds the commands that pack, unpack and compress files.
package main

import (
	_ "time/tzdata"

	"github.com/leash/leash/tools/internal/commands/bzip2"
	"github.com/leash/leash/tools/internal/commands/gzip"
	"github.com/leash/leash/tools/internal/commands/tar"
	"github.com/leash/leash/tools/internal/commands/unzip"
	"github.com/leash/leash/tools/internal/commands/xz"
	"github.com/leash/leash/tools/internal/commands/zgrep"
	"github.com/leash/leash/tools/internal/commands/zip"
	"github.com/leash/leash/tools/internal/commands/zstd"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/reactor"
)

func init() {
	datetime.UseZoneData()
	reactor.Serve(reactor.Commands{
		"bunzip2": bzip2.Main,
		"bzcat":   bzip2.Main,
		"bzip2":   bzip2.Main,
		"gunzip":  gzip.Main,
		"gzip":    gzip.Main,
		"tar":     tar.Main,
		"unxz":    xz.Main,
		"unzip":   unzip.Main,
		"unzstd":  zstd.Main,
		"xz":      xz.Main,
		"xzcat":   xz.Main,
		"zcat":    gzip.Main,
		"zgrep":   zgrep.Main,
		"zip":     zip.Main,
		"zipinfo": unzip.Zipinfo,
		"zstd":    zstd.Main,
		"zstdcat": zstd.Main,
	})
}

func main() { reactor.Run() }
