// Iconv holds the iconv command, whose tables would slow the start of any other.
package main

import (
	"github.com/leash/leash/tools/internal/commands/iconv"
	"github.com/leash/leash/tools/internal/reactor"
)

func init() { reactor.Serve(reactor.Commands{"iconv": iconv.Main}) }

func main() { reactor.Run() }
