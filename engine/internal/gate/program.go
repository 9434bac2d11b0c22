package gate

import (
	"github.com/leash/leash/engine/internal/capability"
	"github.com/leash/leash/engine/internal/proc"
)

// Kind says where a program comes from.
type Kind int

const (
	Standard Kind = iota // a command that any agent knows, such as grep
	Shell                // bash and sh
	Control              // leash's own view of the sandbox, such as changes
	Function             // a Go function of the program that embeds leash
	Module               // a policy's WASI module
	Script               // a policy's shell script
	AddOn                // a command of an add-on, such as python3
	Bridged              // a tool of an MCP server
)

// Replaceable reports whether a user's program may take the name.
func (k Kind) Replaceable() bool { return k == Standard || k == AddOn }

// Familiar reports whether an agent knows the program by its name alone.
func (k Kind) Familiar() bool { return k == Standard || k == Shell || k == AddOn }

// counted reports whether it works outside the sandbox, and so draws on the global rate limit as a script does.
func (k Kind) counted() bool { return k == Function || k == Bridged }

// Program is a command that the engine has.
type Program struct {
	Name string
	Kind Kind
	Can  capability.Set
	Run  func(p *proc.Process, cmd proc.Command) int
	// Description is one line for the agent, which a familiar program may do without.
	Description string
	// Help, if set, answers --help without running the program or asking anyone.
	Help string
	// Forbidden is the policy key that forbids it, or "".
	Forbidden string
	// Confirm is the policy key that makes it need approval, or "".
	Confirm string
}
