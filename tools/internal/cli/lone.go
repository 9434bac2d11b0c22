package cli

import (
	"strings"

	"github.com/leash/leash/tools/internal/sys"
)

// ParseLone serves a command that has no options, but answers --help or --version when that is its only argument.
func (o *Options) ParseLone() {
	if args := o.call.Args; len(args) == 1 && (args[0] == "--help" || args[0] == "--version") {
		o.Parse()
	}
}

// QuoteForShell is [QuoteIfNeeded] outside a diagnostic, where a colon needs no quotes.
func QuoteForShell(name string) string {
	if plain := strings.ReplaceAll(name, ":", "_"); QuoteIfNeeded(plain) == plain && name != "{" && name != "}" {
		return name
	}
	return Quote(name)
}

// Delegate runs the command afresh in a larger module, and ends with its status. Call it before any other effect.
func (c *Call) Delegate(module string) {
	status, err := sys.Delegate(module)
	if err != nil {
		c.Fatalf("cannot load module %s: %v", module, err)
	}
	c.Exit(status)
}
