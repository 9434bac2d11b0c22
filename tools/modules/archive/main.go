// Archive holds the commands that pack, unpack and compress files.
package main

import (
	_ "time/tzdata"

	"github.com/leash/leash/tools/internal/commands/compress"
	"github.com/leash/leash/tools/internal/commands/tar"
	"github.com/leash/leash/tools/internal/commands/zip"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/reactor"
)

func init() {
	datetime.UseZoneData()
	reactor.Serve(reactor.Commands{
		"bunzip2": compress.Bzip2,
		"bzcat":   compress.Bzip2,
		"bzip2":   compress.Bzip2,
		"gunzip":  compress.Gzip,
		"gzip":    compress.Gzip,
		"tar":     tar.Main,
		"unxz":    compress.Xz,
		"unzip":   zip.Unzip,
		"unzstd":  compress.Zstd,
		"xz":      compress.Xz,
		"xzcat":   compress.Xz,
		"zcat":    compress.Gzip,
		"zgrep":   compress.Zgrep,
		"zip":     zip.Zip,
		"zipinfo": zip.Zipinfo,
		"zstd":    compress.Zstd,
		"zstdcat": compress.Zstd,
	})
}

func main() { reactor.Run() }
