// Awk is the module of the awk interpreter.
package main

import (
	_ "time/tzdata" // for strftime and mktime

	"github.com/leash/leash/tools/internal/commands/awk"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/reactor"
)

func init() {
	datetime.UseZoneData()
	reactor.Serve(reactor.Commands{
		"awk":  awk.Main,
		"gawk": awk.Main,
		"nawk": awk.Main,
	})
}

func main() { reactor.Run() }
