// Jq is the module of the JSON processor.
package main

import (
	_ "time/tzdata" // for localtime

	"github.com/leash/leash/tools/internal/commands/jq"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/reactor"
)

func init() {
	datetime.UseZoneData()
	reactor.Serve(reactor.Commands{
		"jq": jq.Main,
	})
}

func main() { reactor.Run() }
