// Extra holds the less common text, file and system commands, and the time zone data.
package main

import (
	_ "time/tzdata"

	"github.com/leash/leash/tools/internal/commands/base64"
	"github.com/leash/leash/tools/internal/commands/bc"
	"github.com/leash/leash/tools/internal/commands/chown"
	"github.com/leash/leash/tools/internal/commands/cksum"
	"github.com/leash/leash/tools/internal/commands/column"
	"github.com/leash/leash/tools/internal/commands/comm"
	"github.com/leash/leash/tools/internal/commands/csplit"
	"github.com/leash/leash/tools/internal/commands/date"
	"github.com/leash/leash/tools/internal/commands/dd"
	"github.com/leash/leash/tools/internal/commands/df"
	"github.com/leash/leash/tools/internal/commands/dos2unix"
	"github.com/leash/leash/tools/internal/commands/du"
	"github.com/leash/leash/tools/internal/commands/envsubst"
	"github.com/leash/leash/tools/internal/commands/expand"
	"github.com/leash/leash/tools/internal/commands/expr"
	"github.com/leash/leash/tools/internal/commands/factor"
	"github.com/leash/leash/tools/internal/commands/file"
	"github.com/leash/leash/tools/internal/commands/find"
	"github.com/leash/leash/tools/internal/commands/fmt"
	"github.com/leash/leash/tools/internal/commands/fold"
	"github.com/leash/leash/tools/internal/commands/getopt"
	"github.com/leash/leash/tools/internal/commands/groups"
	"github.com/leash/leash/tools/internal/commands/hexdump"
	"github.com/leash/leash/tools/internal/commands/hostname"
	"github.com/leash/leash/tools/internal/commands/id"
	"github.com/leash/leash/tools/internal/commands/install"
	"github.com/leash/leash/tools/internal/commands/join"
	"github.com/leash/leash/tools/internal/commands/kill"
	"github.com/leash/leash/tools/internal/commands/less"
	"github.com/leash/leash/tools/internal/commands/link"
	"github.com/leash/leash/tools/internal/commands/ls"
	"github.com/leash/leash/tools/internal/commands/md5sum"
	"github.com/leash/leash/tools/internal/commands/mkfifo"
	"github.com/leash/leash/tools/internal/commands/nice"
	"github.com/leash/leash/tools/internal/commands/nl"
	"github.com/leash/leash/tools/internal/commands/nohup"
	"github.com/leash/leash/tools/internal/commands/nproc"
	"github.com/leash/leash/tools/internal/commands/numfmt"
	"github.com/leash/leash/tools/internal/commands/od"
	"github.com/leash/leash/tools/internal/commands/paste"
	"github.com/leash/leash/tools/internal/commands/pgrep"
	"github.com/leash/leash/tools/internal/commands/printenv"
	"github.com/leash/leash/tools/internal/commands/printf"
	"github.com/leash/leash/tools/internal/commands/ps"
	"github.com/leash/leash/tools/internal/commands/rev"
	"github.com/leash/leash/tools/internal/commands/seq"
	"github.com/leash/leash/tools/internal/commands/shuf"
	"github.com/leash/leash/tools/internal/commands/split"
	"github.com/leash/leash/tools/internal/commands/sponge"
	"github.com/leash/leash/tools/internal/commands/stat"
	"github.com/leash/leash/tools/internal/commands/stdbuf"
	"github.com/leash/leash/tools/internal/commands/strings"
	"github.com/leash/leash/tools/internal/commands/sum"
	"github.com/leash/leash/tools/internal/commands/sync"
	"github.com/leash/leash/tools/internal/commands/tac"
	"github.com/leash/leash/tools/internal/commands/test"
	"github.com/leash/leash/tools/internal/commands/timeout"
	"github.com/leash/leash/tools/internal/commands/touch"
	"github.com/leash/leash/tools/internal/commands/tput"
	"github.com/leash/leash/tools/internal/commands/tree"
	"github.com/leash/leash/tools/internal/commands/truncate"
	"github.com/leash/leash/tools/internal/commands/tsort"
	"github.com/leash/leash/tools/internal/commands/tty"
	"github.com/leash/leash/tools/internal/commands/uname"
	"github.com/leash/leash/tools/internal/commands/unexpand"
	"github.com/leash/leash/tools/internal/commands/unlink"
	"github.com/leash/leash/tools/internal/commands/uuidgen"
	"github.com/leash/leash/tools/internal/commands/which"
	"github.com/leash/leash/tools/internal/commands/whoami"
	"github.com/leash/leash/tools/internal/commands/xxd"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/reactor"
)

func init() {
	datetime.UseZoneData()
	// find, ls, printf, seq and touch belong to core, which sends them here for a time zone or a long double.
	reactor.Serve(reactor.Commands{
		"[":         test.Main,
		"arch":      uname.Arch,
		"base32":    base64.Main,
		"base64":    base64.Main,
		"basenc":    base64.Main,
		"bc":        bc.Main,
		"chgrp":     chown.Main,
		"chown":     chown.Main,
		"cksum":     cksum.Main,
		"column":    column.Main,
		"comm":      comm.Main,
		"csplit":    csplit.Main,
		"date":      date.Main,
		"dd":        dd.Main,
		"df":        df.Main,
		"dos2unix":  dos2unix.Main,
		"du":        du.Main,
		"envsubst":  envsubst.Main,
		"expand":    expand.Main,
		"expr":      expr.Main,
		"factor":    factor.Main,
		"file":      file.Main,
		"find":      find.Main,
		"fmt":       fmt.Main,
		"fold":      fold.Main,
		"getopt":    getopt.Main,
		"groups":    groups.Main,
		"hd":        hexdump.Hd,
		"hexdump":   hexdump.Main,
		"hostname":  hostname.Main,
		"id":        id.Main,
		"install":   install.Main,
		"join":      join.Main,
		"kill":      kill.Main,
		"less":      less.Main,
		"link":      link.Main,
		"logname":   whoami.Main,
		"ls":        ls.Main,
		"md5sum":    md5sum.Main,
		"mkfifo":    mkfifo.Main,
		"more":      less.More,
		"nice":      nice.Main,
		"nl":        nl.Main,
		"nohup":     nohup.Main,
		"nproc":     nproc.Main,
		"numfmt":    numfmt.Main,
		"od":        od.Main,
		"paste":     paste.Main,
		"pgrep":     pgrep.Main,
		"pkill":     pgrep.Kill,
		"printenv":  printenv.Main,
		"printf":    printf.Full,
		"ps":        ps.Main,
		"rev":       rev.Main,
		"seq":       seq.Full,
		"sha1sum":   md5sum.Main,
		"sha224sum": md5sum.Main,
		"sha256sum": md5sum.Main,
		"sha384sum": md5sum.Main,
		"sha512sum": md5sum.Main,
		"shasum":    md5sum.Shasum,
		"shuf":      shuf.Main,
		"split":     split.Main,
		"sponge":    sponge.Main,
		"stat":      stat.Main,
		"stdbuf":    stdbuf.Main,
		"strings":   strings.Main,
		"sum":       sum.Main,
		"sync":      sync.Main,
		"tac":       tac.Main,
		"test":      test.Main,
		"timeout":   timeout.Main,
		"touch":     touch.Main,
		"tput":      tput.Main,
		"tree":      tree.Main,
		"truncate":  truncate.Main,
		"tsort":     tsort.Main,
		"tty":       tty.Main,
		"uname":     uname.Main,
		"unexpand":  unexpand.Main,
		"unix2dos":  dos2unix.Main,
		"unlink":    unlink.Main,
		"uuidgen":   uuidgen.Main,
		"which":     which.Main,
		"whoami":    whoami.Main,
		"xxd":       xxd.Main,
	})
}

func main() { reactor.Run() }
