package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/capability"
	"github.com/leash/leash/engine/internal/gate"
	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell"
	"github.com/leash/leash/policies"
)

const helpHelp = `Usage: leash-help [NAME]
Describe this sandbox's commands, files and limits, or print the help of one command.`

// Instructions describes the sandbox to an agent: its files, its limits, and last its commands.
func (s *Sandbox) Instructions() string {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	return s.instructions()
}

func (s *Sandbox) instructions() string {
	var b strings.Builder
	policy := s.engine.policy
	programs, reachable := s.engine.rules.Allowed(), s.engine.network.Describe()
	b.WriteString("A bash 5.2 sandbox with GNU-compatible commands. " + describeReach(programs, reachable != "") + " " +
		"Files, the directory, variables and functions last between calls; options, traps and background jobs do not.\n\n")
	fmt.Fprintf(&b, "Files (scripts start in %s; /tmp and %s are scratch space):\n", s.engine.workDir(), homeDir)
	for _, m := range s.mounts {
		fmt.Fprintf(&b, "- %s: %s\n", m.Target, s.describeMode(s.limits.mode(m)))
	}
	if len(s.mounts) == 0 {
		b.WriteString("- no folder of the host is mounted\n")
	}
	for _, notice := range s.notices {
		fmt.Fprintf(&b, "- note: %s\n", notice)
	}
	if reachable != "" {
		b.WriteString("\nNetwork (HTTP only, to these URLs and the paths below them):\n" + reachable)
	}
	limits := policy.Execution
	fmt.Fprintf(&b, "\nLimits: %s, %v of memory, %v of disk; output past %v bytes is cut and saved to a file.",
		describeTime(limits), limits.MaxMemoryBytes, limits.MaxDiskBytes, int64(limits.MaxOutputBytes))
	if limits.MaxBackgroundJobs == 0 {
		b.WriteString(" No background jobs.")
	}
	b.WriteString("\n\nCommands, besides bash's builtins (`NAME --help` or `leash-help NAME` tells more):\n")
	var standard, described []string
	for _, program := range programs {
		if program.Kind.Familiar() {
			standard = append(standard, program.Name)
		}
		if program.Description != "" {
			described = append(described, fmt.Sprintf("- %s: %s\n", program.Name, program.Description))
		}
	}
	return b.String() + strings.Join(standard, " ") + "\n" + strings.Join(described, "")
}

func describeTime(limits policies.Execution) string {
	if longest := limits.LongestDuration(); longest > limits.MaxDuration {
		return fmt.Sprintf("%v a call (up to %v with timeout_seconds)", limits.MaxDuration, longest)
	}
	return fmt.Sprintf("%v a call", limits.MaxDuration)
}

// expected lists what agents reach for first, and the commands that would provide each.
var expected = []struct {
	what     string
	commands []string
}{
	{"python", []string{"python", "python3"}},
	{"node", []string{"node"}},
	{"git", []string{"git"}},
	{"compilers", []string{"cc", "gcc", "clang", "go", "rustc"}},
}

// describeReach says which of the programs have the network, and what an agent would expect among them in vain.
func describeReach(programs []*gate.Program, hasNetwork bool) string {
	var online, absent []string
	for _, program := range programs {
		// An add-on is named by the one command that describes it.
		isAlias := program.Kind == gate.AddOn && program.Description == ""
		if hasNetwork && program.Can.Has(capability.Network) && !isAlias {
			online = append(online, program.Name)
		}
	}
	for _, tool := range expected {
		provides := func(program *gate.Program) bool { return slices.Contains(tool.commands, program.Name) }
		if !slices.ContainsFunc(programs, provides) {
			absent = append(absent, tool.what)
		}
	}
	text := "It has no network and none of the host's programs"
	if len(online) > 0 {
		text = "It reaches the network only through " + alternatives(online) + ", and has none of the host's programs"
	}
	if len(absent) > 0 {
		text += " (no " + alternatives(absent) + ")"
	}
	return text + "."
}

// alternatives joins words as in "a, b or c".
func alternatives(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

func (s *Sandbox) describeMode(mode policies.Mode) string {
	switch {
	case mode == policies.ReadOnly:
		return "host files, read-only"
	case mode == policies.ReadWrite:
		return "host files; edits reach the host when the script ends"
	case s.limits.Apply == policies.ApplyNever:
		return "host files; edits stay in the sandbox and never reach the host (`changes diff` shows them)"
	case s.limits.Apply == policies.ApplyAsk:
		return "host files; edits stay in the sandbox until `changes apply`, which a person approves (`changes diff` shows them)"
	}
	return "host files; edits stay in the sandbox until `changes apply` (`changes diff` shows them)"
}

// runHelp is the leash-help command.
func runHelp(p *proc.Process, cmd proc.Command) int {
	c := callOf(p)
	switch {
	case len(cmd.Args) > 2:
		p.Warn(helpHelp)
		return 2
	case len(cmd.Args) == 1:
		if err := p.WriteString(1, c.sandbox.instructions()); err != nil {
			return 1
		}
		return 0
	case slices.Contains(shell.Builtins(), cmd.Args[1]):
		return c.Exec(p, proc.Command{Args: []string{"/bin/bash", "-c", `help "$0"`, cmd.Args[1]}})
	}
	// A user's module may know no --help, so it gets no input to wait for, and its description comes first.
	p.SetFile(0, proc.FromReader(nil))
	for _, program := range c.Rules.Allowed() {
		if program.Name != cmd.Args[1] || program.Help != "" || program.Kind.Familiar() {
			continue
		}
		if err := p.WriteString(1, program.Name+": "+program.Description+"\n"); err != nil {
			return 1
		}
	}
	return c.Exec(p, proc.Command{Args: []string{cmd.Args[1], "--help"}})
}
