package cli

import "strings"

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
