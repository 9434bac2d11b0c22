package proc

// Command is a program to run.
type Command struct {
	Args []string // Args[0] is what the program is told its name is
	Env  []string // NAME=value
	// Path names the program, if not Args[0]. Without a slash it is searched for in Env's PATH.
	Path string
	// Lookup is set by a caller that has searched already, as the shell has.
	Lookup *Lookup
	// Origin starts a message about a command that a shell cannot run, as in "bash: line 1".
	Origin string
}

// ScriptSize measures a parsed text for the AST limits.
type ScriptSize struct {
	Bytes          int
	Commands       int // simple commands
	Subshells      int // ( )
	SubshellDepth  int // deepest nesting of ( ), $( ) and <( )
	BackgroundJobs int // & and coproc
}

// Gate is the validator chain. Where it refuses, it has already said why on
// the process's stderr and in the audit log, and it returns the status to use.
// Otherwise it returns 0.
type Gate interface {
	// Admit checks a text before any of it runs. Call it with only Bytes set
	// before parsing, and in full afterwards.
	Admit(p *Process, size ScriptSize) (status int)
	// Screen checks the expanded words of a builtin or a function call.
	Screen(p *Process, args []string) (status int)
	// ScreenRedirect checks the expanded target of an output redirection.
	ScreenRedirect(p *Process, target string) (status int)
	// Exec screens, finds and runs a command as p, and returns its status.
	// It reports a command that is missing or not executable too.
	Exec(p *Process, cmd Command) (status int)
}
