// Core is the everyday module. Every first call waits for it to compile, so it stays small.
package main

import (
	"github.com/leash/leash/tools/internal/commands/basename"
	"github.com/leash/leash/tools/internal/commands/cat"
	"github.com/leash/leash/tools/internal/commands/chmod"
	"github.com/leash/leash/tools/internal/commands/cp"
	"github.com/leash/leash/tools/internal/commands/cut"
	"github.com/leash/leash/tools/internal/commands/dirname"
	"github.com/leash/leash/tools/internal/commands/echo"
	"github.com/leash/leash/tools/internal/commands/env"
	falsecmd "github.com/leash/leash/tools/internal/commands/false"
	"github.com/leash/leash/tools/internal/commands/find"
	"github.com/leash/leash/tools/internal/commands/grep"
	"github.com/leash/leash/tools/internal/commands/head"
	"github.com/leash/leash/tools/internal/commands/ln"
	"github.com/leash/leash/tools/internal/commands/ls"
	"github.com/leash/leash/tools/internal/commands/mkdir"
	"github.com/leash/leash/tools/internal/commands/mktemp"
	"github.com/leash/leash/tools/internal/commands/mv"
	"github.com/leash/leash/tools/internal/commands/printf"
	"github.com/leash/leash/tools/internal/commands/pwd"
	"github.com/leash/leash/tools/internal/commands/readlink"
	"github.com/leash/leash/tools/internal/commands/realpath"
	"github.com/leash/leash/tools/internal/commands/rm"
	"github.com/leash/leash/tools/internal/commands/rmdir"
	"github.com/leash/leash/tools/internal/commands/sed"
	"github.com/leash/leash/tools/internal/commands/seq"
	"github.com/leash/leash/tools/internal/commands/sleep"
	"github.com/leash/leash/tools/internal/commands/sort"
	"github.com/leash/leash/tools/internal/commands/tail"
	"github.com/leash/leash/tools/internal/commands/tee"
	"github.com/leash/leash/tools/internal/commands/touch"
	"github.com/leash/leash/tools/internal/commands/tr"
	truecmd "github.com/leash/leash/tools/internal/commands/true"
	"github.com/leash/leash/tools/internal/commands/uniq"
	"github.com/leash/leash/tools/internal/commands/wc"
	"github.com/leash/leash/tools/internal/commands/xargs"
	"github.com/leash/leash/tools/internal/commands/yes"
	"github.com/leash/leash/tools/internal/reactor"
)

func init() {
	reactor.Serve(reactor.Commands{
		"basename": basename.Main,
		"cat":      cat.Main,
		"chmod":    chmod.Main,
		"cp":       cp.Main,
		"cut":      cut.Main,
		"dirname":  dirname.Main,
		"echo":     echo.Main,
		"egrep":    grep.Extended,
		"env":      env.Main,
		"false":    falsecmd.Main,
		"fgrep":    grep.Fixed,
		"find":     find.Main,
		"grep":     grep.Main,
		"head":     head.Main,
		"ln":       ln.Main,
		"ls":       ls.Main,
		"mkdir":    mkdir.Main,
		"mktemp":   mktemp.Main,
		"mv":       mv.Main,
		"printf":   printf.Main,
		"pwd":      pwd.Main,
		"readlink": readlink.Main,
		"realpath": realpath.Main,
		"rm":       rm.Main,
		"rmdir":    rmdir.Main,
		"sed":      sed.Main,
		"seq":      seq.Main,
		"sleep":    sleep.Main,
		"sort":     sort.Main,
		"tail":     tail.Main,
		"tee":      tee.Main,
		"touch":    touch.Main,
		"tr":       tr.Main,
		"true":     truecmd.Main,
		"uniq":     uniq.Main,
		"wc":       wc.Main,
		"xargs":    xargs.Main,
		"yes":      yes.Main,
	})
}

func main() { reactor.Run() }
