// Net is the module of the commands that ask the host for HTTP requests.
package main

import (
	"github.com/leash/leash/tools/internal/commands/curl"
	"github.com/leash/leash/tools/internal/commands/wget"
	"github.com/leash/leash/tools/internal/reactor"
)

func init() {
	reactor.Serve(reactor.Commands{
		"curl": curl.Main,
		"wget": wget.Main,
	})
}

func main() { reactor.Run() }
