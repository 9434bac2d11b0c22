// Rg is the module of the rg command.
package main

import (
	"github.com/leash/leash/tools/internal/commands/rg"
	"github.com/leash/leash/tools/internal/reactor"
)

func init() {
	reactor.Serve(reactor.Commands{
		"rg": rg.Main,
	})
}

func main() { reactor.Run() }
