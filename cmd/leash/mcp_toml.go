package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// codexEntry writes a server's entry in TOML, which reads JSON's strings and lists as they are.
func codexEntry(entry serverEntry) string {
	command, _ := json.Marshal(entry.Command) // strings cannot fail
	args, _ := json.Marshal(entry.Args)
	// Codex gives up on a call after a minute unless it is told otherwise, and a person may take five to answer.
	patience := entry.longestCall + 5*time.Minute
	var text strings.Builder
	fmt.Fprintf(&text, "[mcp_servers.leash]\ncommand = %s\nargs = %s\ntool_timeout_sec = %.0f\n", command, args, patience.Seconds())
	if len(entry.Env) > 0 {
		text.WriteString("\n[mcp_servers.leash.env]\n")
	}
	for _, name := range slices.Sorted(maps.Keys(entry.Env)) {
		value, _ := json.Marshal(entry.Env[name])
		fmt.Fprintf(&text, "%s = %s\n", name, value)
	}
	return text.String()
}
