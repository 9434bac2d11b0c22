package engine_test

import (
	"context"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
)

func TestInstructionsNameOnlyWhatIsAbsent(t *testing.T) {
	nothing := func(context.Context, *engine.Invocation) error { return nil }
	for want, names := range map[string][]string{
		"(no python, node, git or compilers).": nil,
		"(no python, node or compilers).":      {"git"},
		"(no node).":                           {"git", "python3", "cc"},
		"none of the host's programs. ":        {"git", "python3", "cc", "node"},
	} {
		var config engine.Config
		for _, name := range names {
			config.Commands = append(config.Commands, engine.Command{Name: name, Run: nothing})
		}
		s := newSandbox(t, newEngine(t, "allowed_binaries: [ls]", config), engine.SandboxConfig{})
		if got, _, _ := strings.Cut(s.Instructions(), "\n"); !strings.Contains(got, want) {
			t.Errorf("with %q: got %q, want %q", names, got, want)
		}
	}
}

func TestTheShellsOwnPathDecides(t *testing.T) {
	s := sandboxUnder(t, open)
	expect(t, s, "(export -n PATH; PATH=/nowhere; ls /dev/null)", 127, "", "command not found")
	expect(t, s, "(export -n PATH; ls /dev/null)", 0, "/dev/null\n")
}
