package mcpserver_test

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/engine/mcpserver"
	"github.com/leash/leash/policies"
)

// BenchmarkWarmCall is for profiling a call over stdio, with a state file and an audit log.
func BenchmarkWarmCall(b *testing.B) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	policy, policyErr := policies.Parse([]byte("{extends: default, mounts: [], rate_limits: {global: none}}"))
	log, logErr := os.Create(filepath.Join(b.TempDir(), "audit"))
	in, requests, inErr := os.Pipe()
	responses, out, outErr := os.Pipe()
	check(errors.Join(policyErr, logErr, inErr, outErr))
	e, err := engine.New(engine.Config{Policy: policy, AuditLog: mcpserver.GuardStderr(log)})
	check(err)
	sandbox, err := e.NewSandbox(engine.SandboxConfig{StateFile: filepath.Join(b.TempDir(), "state"), Mounts: []engine.Mount{{Source: b.TempDir()}}})
	check(err)
	served := make(chan error)
	go func() { served <- mcpserver.ServeStdio(b.Context(), sandbox, in, out) }()
	answers := bufio.NewReader(responses)
	call := func(script string) {
		_, err := io.WriteString(requests, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"execute_shell","arguments":{"script":"`+script+`"}}}`+"\n")
		answer, _ := answers.ReadString('\n')
		if err != nil || !strings.Contains(answer, "HELLO") {
			b.Fatal(err, answer)
		}
	}
	call("echo HELLO | tee pending")
	for b.Loop() {
		call("echo hello | tr a-z A-Z")
	}
	check(errors.Join(requests.Close(), <-served, sandbox.Close(), e.Close(), log.Close()))
}
