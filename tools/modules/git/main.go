// Git holds the git command.
package main

import (
	_ "time/tzdata"

	"github.com/leash/leash/tools/internal/commands/git"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/reactor"
)

func init() {
	datetime.UseZoneData()
	reactor.Serve(reactor.Commands{
		"git": git.Main,
	})
}

func main() { reactor.Run() }
