// Diff holds the commands that compare and patch files.
package main

import (
	_ "time/tzdata"

	"github.com/leash/leash/tools/internal/commands/applypatch"
	"github.com/leash/leash/tools/internal/commands/cmp"
	"github.com/leash/leash/tools/internal/commands/diff"
	"github.com/leash/leash/tools/internal/commands/diff3"
	"github.com/leash/leash/tools/internal/commands/patch"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/reactor"
)

func init() {
	datetime.UseZoneData()
	reactor.Serve(reactor.Commands{
		"apply_patch": applypatch.Main,
		"cmp":         cmp.Main,
		"diff":        diff.Main,
		"diff3":       diff3.Main,
		"patch":       patch.Main,
	})
}

func main() { reactor.Run() }
