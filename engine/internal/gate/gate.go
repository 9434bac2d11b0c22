package gate

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/leash/leash/engine/internal/audit"
	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/printable"
)

const (
	maxRefusals  = 50
	maxNameShown = 200
	notFound     = "command not found"
)

// Refusal is a command that did not run, and why.
type Refusal struct{ Command, Reason string }

// Gate checks the commands of one script.
type Gate struct {
	Rules *Rules
	Log   *audit.Log
	// Approve asks a person about a command that a policy key singles out. It returns why not, or "".
	Approve func(p *proc.Process, args []string, key string) (refusal string)

	mu       sync.Mutex
	refusals []Refusal
}

// Refusals returns the first distinct refusals so far.
func (g *Gate) Refusals() []Refusal {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.refusals)
}

// Refuse reports a command that does not run, on stderr, in the result and in the log, and returns status.
func (g *Gate) Refuse(p *proc.Process, args []string, status int, reason string) int {
	p.Warn("leash: " + g.record(p, args, status, reason).Command + ": " + reason)
	return status
}

func (g *Gate) record(p *proc.Process, args []string, status int, reason string) Refusal {
	refusal := g.remember(args[0], reason)
	g.logged(p, g.Log.Command(args, status, 0, reason))
	return refusal
}

// remember keeps a refusal for the script's result.
func (g *Gate) remember(command, reason string) Refusal {
	refusal := Refusal{printable.Line(command[:min(len(command), maxNameShown)]), reason}
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.refusals) < maxRefusals && !slices.Contains(g.refusals, refusal) {
		g.refusals = append(g.refusals, refusal)
	}
	return refusal
}

// logged stops the script if a record could not be written.
func (g *Gate) logged(p *proc.Process, err error) {
	if err != nil {
		p.Abort(err)
	}
}

var wholeScript = []string{"script"}

// Begin checks the global rate limit before a script starts.
func (g *Gate) Begin(p *proc.Process) int {
	if refusal := g.Rules.global.take(); refusal != "" {
		return g.Refuse(p, wholeScript, proc.StatusRefused, refusal)
	}
	return 0
}

// Admit checks the AST limits.
func (g *Gate) Admit(p *proc.Process, size proc.ScriptSize) int {
	limits := g.Rules.execution
	if size.BackgroundJobs > 0 && limits.MaxBackgroundJobs == 0 {
		return g.Refuse(p, wholeScript, proc.StatusRefused,
			"background jobs are not allowed (execution.max_background_jobs); run the commands one after another")
	}
	for _, check := range [...]struct {
		found, limit int
		what, key    string
	}{
		{size.Bytes, int(limits.MaxScriptBytes), "bytes", "max_script_bytes"},
		{size.Commands, limits.MaxCommandsPerScript, "commands", "max_commands_per_script"},
		{size.Subshells, limits.MaxSubshells, "subshells", "max_subshells"},
		{size.SubshellDepth, limits.MaxSubshellDepth, "levels of subshells", "max_subshell_depth"},
	} {
		if check.limit > 0 && check.found > check.limit {
			return g.Refuse(p, wholeScript, proc.StatusRefused,
				fmt.Sprintf("it has more than %d %s (execution.%s); split it up or simplify it", check.limit, check.what, check.key))
		}
	}
	return 0
}

// Screen checks a command's words against the patterns.
func (g *Gate) Screen(p *proc.Process, args []string) int {
	resolve := resolverOf(p)
	return g.screen(p, args, func(candidate pattern) bool { return candidate.matches(args, resolve) })
}

// ScreenRedirect checks the target of an output redirection against the patterns.
func (g *Gate) ScreenRedirect(p *proc.Process, target string) int {
	resolve := resolverOf(p)
	return g.screen(p, []string{">", target}, func(candidate pattern) bool { return candidate.matchesRedirect(target, resolve) })
}

func (g *Gate) screen(p *proc.Process, args []string, matches func(pattern) bool) int {
	if i := slices.IndexFunc(g.Rules.blocked, matches); i >= 0 {
		return g.Refuse(p, args, proc.StatusNotFound,
			fmt.Sprintf("blocked by the pattern %q (blocked_patterns); do not try to get around it", g.Rules.blocked[i].text))
	}
	if slices.ContainsFunc(g.Rules.confirm, matches) {
		return g.confirm(p, args, "confirm_patterns")
	}
	return 0
}

func (g *Gate) confirm(p *proc.Process, args []string, key string) int {
	if refusal := g.Approve(p, args, key); refusal != "" {
		return g.Refuse(p, args, proc.StatusRefused, refusal)
	}
	return 0
}

// missing explains a command that is nowhere on the path.
func (g *Gate) missing(p *proc.Process, args []string, origin string) int {
	name, reason := path.Base(args[0]), ""
	program := g.Rules.programs[name]
	if program == nil && g.Rules.Unavailable != nil {
		reason = g.Rules.Unavailable(name)
	}
	switch {
	case reason != "":
	case program == nil:
		advice := "`leash-help` lists what it has"
		if substitute := g.Rules.substituteFor(name); substitute != "" {
			advice = "use " + substitute
		}
		reason = notFound + ": this sandbox does not have it, and nothing can be installed; " + advice
	case program.Forbidden != "":
		reason = "not allowed by the policy (" + program.Forbidden + "); `leash-help` lists the commands that are"
	default:
		reason = notFound + ": PATH does not include /usr/bin"
	}
	if origin == "" || !strings.HasPrefix(reason, notFound) {
		return g.Refuse(p, args, proc.StatusNotFound, reason)
	}
	refusal := g.record(p, args, proc.StatusNotFound, reason)
	if !p.WarnsCaller() {
		reason = notFound // the advice is for the agent; a script expects bash's words
	}
	p.Warn(origin + ": " + refusal.Command + ": " + reason)
	return proc.StatusNotFound
}
