package mcpserver_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/engine/mcpserver"
	"github.com/leash/leash/policies"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newSandbox has an empty folder at /work, and lets `confirmed` stand for a command that needs approval.
func newSandbox(t *testing.T, base string, config engine.Config) *engine.Sandbox {
	var err error
	config.Policy, err = policies.Parse([]byte("extends: " + base + "\nconfirm_patterns: [confirmed]"))
	must(t, err)
	e, err := engine.New(config)
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	sandbox, err := e.NewSandbox(engine.SandboxConfig{Mounts: []engine.Mount{{Source: t.TempDir()}}})
	must(t, err)
	t.Cleanup(func() { must(t, sandbox.Close()) })
	return sandbox
}

// client speaks raw JSON to a server on a pair of pipes.
type client struct {
	*testing.T
	requests  io.Writer
	responses *bufio.Reader
}

func connect(t *testing.T, sandbox *engine.Sandbox) client {
	serverIn, requests := io.Pipe()
	responses, serverOut := io.Pipe()
	ended := make(chan error)
	go func() { ended <- mcpserver.ServeStdio(t.Context(), sandbox, serverIn, serverOut) }()
	t.Cleanup(func() {
		must(t, requests.Close())
		must(t, responses.Close())
		must(t, <-ended)
	})
	return client{t, requests, bufio.NewReader(responses)}
}

func initialised(t *testing.T, sandbox *engine.Sandbox, revision, capabilities string) client {
	c := connect(t, sandbox)
	c.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":%q,"capabilities":%s}}`, revision, capabilities))
	c.await(revision)
	return c
}

func (c client) send(message string) {
	_, err := io.WriteString(c.requests, message+"\n")
	must(c.T, err)
}

// await returns the next line that has a fragment.
func (c client) await(fragment string) string {
	for {
		line, err := c.responses.ReadString('\n')
		must(c.T, err)
		if strings.Contains(line, fragment) {
			return line
		}
	}
}

func call(id int, arguments, meta string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"execute_shell","arguments":%s,"_meta":{%s}}}`, id, arguments, meta)
}

type result struct {
	Content []struct{ Text string }
	IsError bool
	Meta    struct {
		Stdout   string
		ExitCode int `json:"exit_code"`
		Blocked  []engine.Blocked
	} `json:"_meta"`
}

func (r result) text() string { return r.Content[0].Text }

func (c client) call(arguments string) result {
	c.send(call(1, arguments, ""))
	var response struct{ Result result }
	must(c.T, json.Unmarshal([]byte(c.await(`"content"`)), &response))
	return response.Result
}

func (c client) run(script string) result {
	quoted, err := json.Marshal(script)
	must(c.T, err)
	return c.call(`{"script":` + string(quoted) + `}`)
}

func wantIn(t *testing.T, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			t.Errorf("%q is missing from %.1000q", fragment, text)
		}
	}
}
