// Package capability names what a program may do besides reading and writing
// the sandbox's files. For a module, that decides which host calls it may import.
package capability

import (
	"fmt"
	"slices"
	"strings"
)

// Set is any number of capabilities. With none, a module gets WASI preview 1 alone.
type Set uint

const (
	// Files adds the file calls that WASI lacks: modes, named pipes, the directory and the limits.
	Files Set = 1 << iota
	// Commands lets a program start others, which pass the gate as a script's do.
	Commands
	// ExactPaths says that a module sends whole paths, so the host does not guess what wasi-libc meant.
	ExactPaths
	// Delegate hands a command to another module without passing the gate again. Only leash's own modules have it.
	Delegate
	// Network lets a program ask the host for HTTP requests, which pass the policy's allowlist.
	Network
	// POSIX adds what a C library for Linux needs besides Files and Commands: the process's own descriptors,
	// a directory that can change, locks and signals.
	POSIX
	// Git lets git learn which paths are hidden and read a repository's harmless settings. What it writes in a
	// mounted repository's own folder is no change. Only leash's own git has it.
	Git
)

// names is in the order of the constants.
var names = []string{"files", "commands", "exact_paths", "delegate", "network", "posix", "git"}

// Has reports whether s includes all of wanted.
func (s Set) Has(wanted Set) bool { return s&wanted == wanted }

func (s Set) String() string {
	var held []string
	for bit, name := range names {
		if s.Has(1 << bit) {
			held = append(held, name)
		}
	}
	return strings.Join(held, ", ")
}

// Linux is POSIX with all that it builds on. That is also the most that a policy's module may ask for.
const Linux = Files | Commands | ExactPaths | POSIX

// Parse reads the capabilities that an add-on asks for.
func Parse(asked []string) (Set, error) {
	const offered = Linux | Network
	var set Set
	for _, name := range asked {
		bit := slices.Index(names, name)
		if bit < 0 || !offered.Has(1<<bit) {
			return 0, fmt.Errorf("there is no capability %q: choose from %v", name, offered)
		}
		set |= 1 << bit
	}
	if set.Has(POSIX) {
		set |= Linux
	}
	return set, nil
}
