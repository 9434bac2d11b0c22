package gate

import (
	"path"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
)

// standIn returns the add-on's command for a path that leads to a program of the host, or "". The links
// and #! lines of a virtual environment name the host's Python, often with its version, as in python3.11.
func (g *Gate) standIn(p *proc.Process, file string, isInterpreter bool) string {
	if _, err := p.Lstat(file); err != nil && !isInterpreter {
		return "" // it is not even a broken link
	}
	name, _, _ := strings.Cut(path.Base(file), ".")
	if program := g.Rules.programs[name]; program == nil || program.Kind != AddOn || program.Forbidden != "" {
		return ""
	}
	return "/usr/bin/" + name
}
