package main

import (
	"fmt"
	"regexp"
)

// manifestTemplate is that of an MCP bundle, which a desktop host installs with a click. The add-ons lie beside the program.
const manifestTemplate = `{
  "manifest_version": "0.3",
  "name": "leash",
  "version": %[1]q,
  "description": "A sandboxed bash with git and Python, on a folder of yours. Edits reach the folder only when you approve them.",
  "author": {"name": "The leash authors"},
  "license": "MIT",
  "server": {
    "type": "binary",
    "entry_point": %[2]q,
    "mcp_config": {"command": "${__dirname}/%[2]s", "args": ["--mount", "${user_config.folder}", "mcp", "stdio"]}
  },
  "tools": [{"name": "execute_shell", "description": "Run a bash script in the sandbox."}],
  "user_config": {
    "folder": {"type": "directory", "title": "Project folder", "description": "The folder that the agent sees as /work.", "required": true}
  },
  "compatibility": {"platforms": [%[3]q]}
}`

func bundleManifest(release, goos string) []byte {
	program, platform := "leash", goos
	if goos == "windows" {
		program, platform = "leash.exe", "win32"
	}
	// Hosts compare versions, so a build that has no tag counts as the earliest.
	version := "0.0.0"
	if match := regexp.MustCompile(`^v?(\d+\.\d+\.\d+(-[\w.-]+)?)$`).FindStringSubmatch(release); match != nil {
		version = match[1]
	}
	return fmt.Appendf(nil, manifestTemplate, version, program, platform)
}
