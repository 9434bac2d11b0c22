// Extra holds the less common text, file and system commands, and the time zone data.
package main

import (
	_ "time/tzdata"

	"github.com/leash/leash/tools/internal/commands/basen"
	"github.com/leash/leash/tools/internal/commands/bc"
	"github.com/leash/leash/tools/internal/commands/checksum"
	"github.com/leash/leash/tools/internal/commands/chown"
	"github.com/leash/leash/tools/internal/commands/column"
	"github.com/leash/leash/tools/internal/commands/combine"
	"github.com/leash/leash/tools/internal/commands/create"
	"github.com/leash/leash/tools/internal/commands/date"
	"github.com/leash/leash/tools/internal/commands/dd"
	"github.com/leash/leash/tools/internal/commands/dump"
	"github.com/leash/leash/tools/internal/commands/echo"
	"github.com/leash/leash/tools/internal/commands/expr"
	"github.com/leash/leash/tools/internal/commands/factor"
	"github.com/leash/leash/tools/internal/commands/filetype"
	"github.com/leash/leash/tools/internal/commands/find"
	"github.com/leash/leash/tools/internal/commands/getopt"
	"github.com/leash/leash/tools/internal/commands/iconv"
	"github.com/leash/leash/tools/internal/commands/layout"
	"github.com/leash/leash/tools/internal/commands/ls"
	"github.com/leash/leash/tools/internal/commands/nl"
	"github.com/leash/leash/tools/internal/commands/numfmt"
	"github.com/leash/leash/tools/internal/commands/place"
	"github.com/leash/leash/tools/internal/commands/process"
	"github.com/leash/leash/tools/internal/commands/reorder"
	"github.com/leash/leash/tools/internal/commands/seq"
	"github.com/leash/leash/tools/internal/commands/split"
	"github.com/leash/leash/tools/internal/commands/stat"
	"github.com/leash/leash/tools/internal/commands/system"
	"github.com/leash/leash/tools/internal/commands/tree"
	"github.com/leash/leash/tools/internal/commands/usage"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/reactor"
)

func init() {
	datetime.UseZoneData()
	// find, ls, printf, seq and touch belong to core, which sends them here for a time zone or a long double.
	reactor.Serve(reactor.Commands{
		"arch":      system.Arch,
		"base32":    basen.Main,
		"base64":    basen.Main,
		"basenc":    basen.Main,
		"bc":        bc.Main,
		"chgrp":     chown.Main,
		"chown":     chown.Main,
		"cksum":     checksum.Cksum,
		"column":    column.Main,
		"comm":      combine.Comm,
		"csplit":    split.Csplit,
		"date":      date.Main,
		"dd":        dd.Main,
		"df":        usage.Df,
		"du":        usage.Du,
		"envsubst":  system.Envsubst,
		"expand":    layout.Expand,
		"expr":      expr.Main,
		"factor":    factor.Main,
		"file":      filetype.Main,
		"find":      find.Main,
		"fmt":       layout.Fmt,
		"fold":      layout.Fold,
		"getopt":    getopt.Main,
		"groups":    system.Groups,
		"hd":        dump.Hd,
		"hexdump":   dump.Hexdump,
		"hostname":  system.Hostname,
		"iconv":     iconv.Main,
		"id":        system.ID,
		"install":   place.Install,
		"join":      combine.Join,
		"kill":      process.Kill,
		"link":      system.Link,
		"logname":   system.Whoami,
		"ls":        ls.Main,
		"md5sum":    checksum.Main,
		"mkfifo":    create.Mkfifo,
		"nice":      process.Nice,
		"nl":        nl.Main,
		"nohup":     process.Nohup,
		"nproc":     system.Nproc,
		"numfmt":    numfmt.Main,
		"od":        dump.Od,
		"paste":     combine.Paste,
		"printenv":  system.Printenv,
		"printf":    echo.FullPrintf,
		"rev":       reorder.Rev,
		"seq":       seq.Full,
		"sha1sum":   checksum.Main,
		"sha224sum": checksum.Main,
		"sha256sum": checksum.Main,
		"sha384sum": checksum.Main,
		"sha512sum": checksum.Main,
		"shasum":    checksum.Shasum,
		"shuf":      reorder.Shuf,
		"split":     split.Split,
		"stat":      stat.Main,
		"stdbuf":    process.Stdbuf,
		"strings":   dump.Strings,
		"sum":       checksum.Sum,
		"sync":      system.Sync,
		"tac":       reorder.Tac,
		"timeout":   process.Timeout,
		"touch":     create.Touch,
		"tree":      tree.Main,
		"truncate":  create.Truncate,
		"tsort":     reorder.Tsort,
		"tty":       system.Tty,
		"uname":     system.Uname,
		"unexpand":  layout.Unexpand,
		"unlink":    system.Unlink,
		"which":     system.Which,
		"whoami":    system.Whoami,
		"xxd":       dump.Xxd,
	})
}

func main() { reactor.Run() }
