// Core is the everyday module. Every first call waits for it to compile, so it stays small.
package main

import (
	"github.com/leash/leash/tools/commands/cat"
	"github.com/leash/leash/tools/commands/grep"
	"github.com/leash/leash/tools/commands/sed"
	"github.com/leash/leash/tools/internal/reactor"
)

func init() {
	reactor.Serve(reactor.Commands{
		"cat":   cat.Main,
		"egrep": grep.Extended,
		"fgrep": grep.Fixed,
		"grep":  grep.Main,
		"sed":   sed.Main,
	})
}

func main() { reactor.Run() }
