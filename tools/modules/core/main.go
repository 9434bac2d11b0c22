// Core is the everyday module. Every first call waits for it to compile, so it stays small.
package main

import (
	"github.com/leash/leash/tools/internal/commands/cat"
	"github.com/leash/leash/tools/internal/commands/chmod"
	"github.com/leash/leash/tools/internal/commands/condition"
	"github.com/leash/leash/tools/internal/commands/create"
	"github.com/leash/leash/tools/internal/commands/cut"
	"github.com/leash/leash/tools/internal/commands/echo"
	"github.com/leash/leash/tools/internal/commands/find"
	"github.com/leash/leash/tools/internal/commands/grep"
	"github.com/leash/leash/tools/internal/commands/headtail"
	"github.com/leash/leash/tools/internal/commands/ls"
	"github.com/leash/leash/tools/internal/commands/pathname"
	"github.com/leash/leash/tools/internal/commands/place"
	"github.com/leash/leash/tools/internal/commands/process"
	"github.com/leash/leash/tools/internal/commands/remove"
	"github.com/leash/leash/tools/internal/commands/sed"
	"github.com/leash/leash/tools/internal/commands/seq"
	"github.com/leash/leash/tools/internal/commands/sortlines"
	"github.com/leash/leash/tools/internal/commands/stream"
	"github.com/leash/leash/tools/internal/commands/tr"
	"github.com/leash/leash/tools/internal/commands/uniq"
	"github.com/leash/leash/tools/internal/commands/wc"
	"github.com/leash/leash/tools/internal/commands/xargs"
	"github.com/leash/leash/tools/internal/reactor"
)

func init() {
	reactor.Serve(reactor.Commands{
		"[":        condition.Test,
		"basename": pathname.Basename,
		"cat":      cat.Main,
		"chmod":    chmod.Main,
		"cp":       place.Cp,
		"cut":      cut.Main,
		"dirname":  pathname.Dirname,
		"echo":     echo.Echo,
		"egrep":    grep.Extended,
		"env":      process.Env,
		"false":    condition.False,
		"fgrep":    grep.Fixed,
		"find":     find.Main,
		"grep":     grep.Main,
		"head":     headtail.Head,
		"ln":       place.Ln,
		"ls":       ls.Main,
		"mkdir":    create.Mkdir,
		"mktemp":   create.Mktemp,
		"mv":       place.Mv,
		"printf":   echo.Printf,
		"pwd":      pathname.Pwd,
		"readlink": pathname.Readlink,
		"realpath": pathname.Realpath,
		"rm":       remove.Rm,
		"rmdir":    remove.Rmdir,
		"sed":      sed.Main,
		"seq":      seq.Main,
		"sleep":    process.Sleep,
		"sort":     sortlines.Main,
		"tail":     headtail.Tail,
		"tee":      stream.Tee,
		"test":     condition.Test,
		"touch":    create.Touch,
		"tr":       tr.Main,
		"true":     condition.True,
		"uniq":     uniq.Main,
		"wc":       wc.Main,
		"xargs":    xargs.Main,
		"yes":      stream.Yes,
	})
}

func main() { reactor.Run() }
