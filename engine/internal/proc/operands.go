package proc

import (
	"strings"

	"github.com/leash/leash/internal/openflag"
)

// operands tells the files that a program was given from those that it comes upon, as in a recursive search.
type operands struct {
	args  []string        // nil for a shell, which opens only what a script names
	paths map[string]bool // made when the first file is opened
}

// RunsWith records the arguments of the program that the process becomes, or nil for a shell.
func (p *Process) RunsWith(args []string) { p.named = operands{args: args} }

// ActAsGit keeps what the process writes in a mounted repository's own folder from being a change.
func (p *Process) ActAsGit() { p.fs = p.fs.AsGit() }

// namingFlag returns openflag.Unnamed unless an argument spells an absolute name just as it is opened.
func (p *Process) namingFlag(name string) int {
	named := &p.named
	if named.args == nil {
		return 0
	}
	if named.paths == nil {
		named.paths = make(map[string]bool, len(named.args))
		for _, arg := range named.args[1:] {
			named.paths[p.Abs(arg)] = true
			if _, value, isOption := strings.Cut(arg, "="); isOption {
				named.paths[p.Abs(value)] = true
			}
		}
	}
	if named.paths[name] {
		return 0
	}
	return openflag.Unnamed
}
