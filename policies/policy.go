// Package policies defines what a sandbox may do, loads policy files, and
// holds the shipped policies. docs/policies.md describes every key.
package policies

// Policy is a loaded policy. Get one from [Load] or [Parse], and change its fields as needed.
type Policy struct {
	Execution       Execution   `yaml:"execution" doc:"Limits on each script."`
	RateLimits      RateLimits  `yaml:"rate_limits" doc:"How often scripts and commands may start."`
	AllowedBinaries []string    `yaml:"allowed_binaries" doc:"Names of the commands that may run; * matches any text, !name takes away, and ... is the base's list. Absent means none."`
	BlockedPatterns []string    `yaml:"blocked_patterns" doc:"Commands and redirections to refuse, matched after expansion."`
	ConfirmPatterns []string    `yaml:"confirm_patterns" doc:"Commands and redirections that need a person's approval."`
	Environment     Environment `yaml:"environment" doc:"Variables that scripts start with."`
	Mounts          []Mount     `yaml:"mounts" doc:"Host folders that scripts can see."`
	HiddenPaths     []string    `yaml:"hidden_paths" doc:"Globs of host files that do not exist for scripts, added to the built-in ones; !glob takes away."`
	ProtectedPaths  []string    `yaml:"protected_paths" doc:"Globs of paths applied only when a person names them, added to the built-in ones; !glob takes away."`
	Apply           Apply       `yaml:"apply" doc:"Whether a script may apply its changes to the host."`
	Network         Network     `yaml:"network,omitempty" doc:"The HTTP requests that scripts may make. Absent means none."`
	Modules         []Module    `yaml:"modules" doc:"WASI programs to offer as commands."`
	Scripts         []Script    `yaml:"scripts,omitempty" doc:"Shell scripts to offer as commands."`
	MCPServers      []MCPServer `yaml:"mcp_servers" doc:"MCP servers whose tools to offer as commands."`
	Custom          Custom      `yaml:"builtins,omitempty" alias:"skills" doc:"Which custom commands of an embedding program may run."`
	Sandbox         Sandbox     `yaml:"sandbox,omitempty" doc:"The sandbox's own layout."`

	// Name is the shipped policy's name or the file's path.
	Name string `yaml:"-"`
	// Files holds the absolute paths of the policy's file and its bases.
	Files []string `yaml:"-"`
	// Notices lists what the files say that has no effect.
	Notices []string `yaml:"-"`
	// Secrets holds the values that came from the host's environment, to be kept out of logs.
	Secrets []string `yaml:"-"`
}

// Execution holds the limits on one script.
type Execution struct {
	MaxDuration          Duration `yaml:"max_duration" doc:"How long a script may run, such as 30s."`
	MaxRequestedDuration Duration `yaml:"max_requested_duration" doc:"How long a call may ask to run. It equals max_duration where a file sets only that."`
	MaxOutputBytes       Size     `yaml:"max_output_bytes" doc:"How much of each stream a captured result holds."`
	MaxScriptBytes       Size     `yaml:"max_script_bytes" doc:"The longest script."`
	MaxCommandsPerScript int      `yaml:"max_commands_per_script" doc:"Simple commands in a script's text; 0 is no limit."`
	MaxSubshells         int      `yaml:"max_subshells" doc:"( ) in a script's text; 0 is no limit."`
	MaxSubshellDepth     int      `yaml:"max_subshell_depth" doc:"How deeply subshells and substitutions may nest in the text."`
	MaxBackgroundJobs    int      `yaml:"max_background_jobs" doc:"Background jobs at once; 0 forbids &."`
	MaxProcesses         int      `yaml:"max_processes" doc:"Subshells, pipeline stages and commands at once."`
	MaxMemoryBytes       Size     `yaml:"max_memory_bytes" doc:"Memory of the shell and its commands together."`
	MaxDiskBytes         Size     `yaml:"max_disk_bytes" doc:"What the overlay may hold."`

	loaded durations `yaml:"-"`
}

// RateLimits are shared by all sandboxes of an engine.
type RateLimits struct {
	Global     Rate            `yaml:"global,omitempty" doc:"Scripts and custom commands, such as 600/minute."`
	PerCommand map[string]Rate `yaml:"per_command" alias:"per_builtin,per_skill" doc:"A rate for each named command."`
}

// Environment adds to the variables that every sandbox has.
type Environment struct {
	Static      map[string]string `yaml:"static" doc:"Names and values."`
	Passthrough []string          `yaml:"passthrough" doc:"Names whose values come from the host."`
}

// Mount is a host folder in the sandbox.
type Mount struct {
	Source string `yaml:"source" required:"true" doc:"The host folder, relative to where leash starts."`
	Target string `yaml:"target" doc:"Its absolute path in the sandbox; /work by default."`
	Mode   Mode   `yaml:"mode" doc:"What happens to writes; overlay by default."`
}

// Mode says what happens to a script's writes to a mount.
type Mode string

// The modes, from strictest to loosest.
const (
	ReadOnly  Mode = "ro"      // they fail
	Overlay   Mode = "overlay" // they stay in the sandbox until applied
	ReadWrite Mode = "rw"      // they are applied when the script ends by itself
)

// Apply says whether changes may reach the host.
type Apply string

// The choices, from strictest to loosest.
const (
	ApplyNever  Apply = "never"
	ApplyAsk    Apply = "ask"
	ApplyAlways Apply = "always"
)

// Module is a WASI preview 1 command of the user's.
type Module struct {
	Name         string       `yaml:"name" required:"true" doc:"The command's name."`
	Path         string       `yaml:"path" required:"true" doc:"The .wasm file, relative to the policy file."`
	SHA256       string       `yaml:"sha256" required:"true" doc:"The file's SHA-256, in hexadecimal."`
	Capabilities Capabilities `yaml:"capabilities,omitempty" doc:"What it may do besides WASI preview 1."`
	Description  string       `yaml:"description,omitempty" doc:"One line for the agent."`
}

// Script is a shell script of the user's. It runs inside the sandbox, like any other.
type Script struct {
	Name        string `yaml:"name" required:"true" doc:"The command's name."`
	Path        string `yaml:"path" required:"true" doc:"The file, relative to the policy file."`
	Description string `yaml:"description,omitempty" doc:"One line for the agent."`
}

// Capabilities are the host calls that a module gets besides WASI's. None reaches outside the sandbox.
type Capabilities struct {
	Files      bool `yaml:"files,omitempty" doc:"Modes, named pipes, the directory and the limits."`
	Commands   bool `yaml:"commands,omitempty" doc:"Starting commands, which pass the gate as a script's do."`
	ExactPaths bool `yaml:"exact_paths,omitempty" doc:"The module knows its directory, so leash does not guess which paths are absolute."`
	POSIX      bool `yaml:"posix,omitempty" doc:"All of the above, with the process's own descriptors, locks and signals."`
}

// Transport is how an MCP server is reached.
type Transport string

// The transports.
const (
	Stdio Transport = "stdio"
	HTTP  Transport = "http"
	SSE   Transport = "sse"
)

// MCPServer is a server whose tools become commands.
type MCPServer struct {
	Name        string            `yaml:"name" required:"true" doc:"The prefix of its commands."`
	Transport   Transport         `yaml:"transport" doc:"By default stdio with command, and http with url."`
	Command     Words             `yaml:"command,omitempty" doc:"The program and its arguments."`
	Args        []string          `yaml:"args,omitempty" doc:"Further arguments."`
	Env         map[string]string `yaml:"env,omitempty" doc:"The program's variables, besides PATH, HOME and a few more of the host's."`
	URL         string            `yaml:"url,omitempty" doc:"The server's address."`
	Headers     map[string]string `yaml:"headers,omitempty" doc:"HTTP headers to send."`
	Timeout     Duration          `yaml:"timeout,omitempty" doc:"The limit on connecting and on each call; 30s by default."`
	Tools       Words             `yaml:"tools,omitempty" doc:"The tools to offer; all by default."`
	AutoApprove Words             `yaml:"auto_approve,omitempty" doc:"The tools that need no approval, or *."`
}

// Words is a list that a file may also give as a single word.
type Words []string

// Custom governs the commands that a Go program registers.
type Custom struct {
	Enabled             []string `yaml:"enabled,omitempty" doc:"If not empty, the only ones that may run."`
	Disabled            []string `yaml:"disabled,omitempty" doc:"Those that may not run."`
	RequireConfirmation []string `yaml:"require_confirmation,omitempty" doc:"Those that need a person's approval."`
}

// Sandbox shapes the sandbox's own files.
type Sandbox struct {
	Workdir  string    `yaml:"workdir,omitempty" doc:"Where scripts start; /work by default."`
	Symlinks []Symlink `yaml:"symlinks,omitempty" doc:"Symbolic links to make."`
	Tmpfs    []string  `yaml:"tmpfs,omitempty" doc:"Empty folders to make, which a state file does not keep."`
}

// Symlink is a link in the sandbox.
type Symlink struct {
	Source string `yaml:"source" required:"true" doc:"The link's text."`
	Target string `yaml:"target" required:"true" doc:"The link's path."`
}
