package engine

import (
	"slices"

	"github.com/leash/leash/engine/internal/shell"
)

// Names is what a prompt needs to complete a word. The lists are sorted.
type Names struct {
	// Dir is where the next script starts.
	Dir, Home string
	// Commands holds the allowed programs, the builtins, and the functions and aliases that scripts have defined.
	Commands  []string
	Variables []string
}

// Names returns what the next script could name. It waits for a running one.
func (s *Sandbox) Names() Names {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	commands, variables := s.session.Defined()
	commands = slices.Concat(commands, shell.Builtins(), s.engine.Commands())
	slices.Sort(commands)
	slices.Sort(variables)
	return Names{Dir: s.session.Dir(), Home: s.session.Home(), Commands: slices.Compact(commands), Variables: variables}
}
