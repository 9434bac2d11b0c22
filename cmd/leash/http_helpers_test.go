package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	firstKey  = "secret-of-the-first"
	secondKey = "secret-of-the-second"
	// withSessions is a revision that has them.
	withSessions = "2025-06-18"
)

// site is a project with two keys, a policy that mounts nothing, and a folder for workspaces.
type site struct {
	*project
	workspaces, audit string
}

func newSite(t *testing.T, policy string) *site {
	s := &site{project: newProject(t, "policy.yaml", "extends: default\nmounts: []\n"+policy), workspaces: t.TempDir(), audit: filepath.Join(t.TempDir(), "audit")}
	s.env = []string{"LEASH_POLICY=policy.yaml", "LEASH_AUDIT_LOG=" + s.audit, "LEASH_APIKEY_FIRST=" + firstKey, "LEASH_APIKEY_SECOND=" + secondKey + "\r"}
	return s
}

// webServer is a running `leash mcp http`.
type webServer struct {
	*site
	cmd       *exec.Cmd
	url       string
	transport *http.Transport
}

func (s *site) start(flags ...string) *webServer {
	s.Helper()
	cmd := s.command(append([]string{"mcp", "http", "--listen", ":0", "--workspaces", s.workspaces}, flags...)...)
	pipe, err := cmd.StderrPipe()
	must(s, err)
	must(s, cmd.Start())
	w := &webServer{site: s, cmd: cmd, transport: &http.Transport{}}
	s.Cleanup(w.kill)
	stderr, said := bufio.NewReader(pipe), ""
	for w.url == "" {
		line, err := stderr.ReadString('\n')
		said += line
		if err != nil {
			s.Fatalf("the server did not start: %s", said)
		}
		if address, found := strings.CutPrefix(line, "leash: listening on "); found {
			w.url = strings.TrimSuffix(address, "/mcp\n")
		}
	}
	go func() { _, _ = io.Copy(os.Stderr, stderr) }()
	return w
}

func (w *webServer) kill() {
	_, _ = w.cmd.Process.Kill(), w.cmd.Wait() // it may have ended
}

// caller adds a key and a workspace's name to each request.
type caller struct {
	*webServer
	key, workspace string
}

func (c caller) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	if c.key != "" {
		r.Header.Set("Authorization", "Bearer "+c.key)
	}
	if c.workspace != "" {
		r.Header.Set("X-Workspace", c.workspace)
	}
	return c.transport.RoundTrip(r)
}

// try sends a request with pairs of further headers. The status is 0 if no answer came.
func (c caller) try(method, path string, body io.Reader, headers ...string) (status int, text string) {
	request, err := http.NewRequestWithContext(c.Context(), method, c.url+path, body)
	must(c, err)
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := c.RoundTrip(request)
	if err != nil {
		return 0, err.Error()
	}
	data, _ := io.ReadAll(response.Body)
	must(c, response.Body.Close())
	return response.StatusCode, string(data)
}

// want checks a response's status, and that its body holds a text.
func (c caller) want(status int, text, method, path, body string, headers ...string) {
	c.Helper()
	gotStatus, got := c.try(method, path, strings.NewReader(body), headers...)
	if gotStatus != status || !strings.Contains(got, text) {
		c.Errorf("%s %s: got %d %.300q, want %d %q", method, path, gotStatus, got, status, text)
	}
}

// session connects with the official SDK. If answer is set, the client supports elicitation.
func (c caller) session(revision, answer string) session {
	c.Helper()
	options := &mcp.ClientOptions{}
	if answer != "" {
		options.ElicitationHandler = func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: answer}, nil
		}
	}
	transport := &mcp.StreamableClientTransport{Endpoint: c.url + "/mcp", HTTPClient: &http.Client{Transport: c}, MaxRetries: -1}
	s, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options).
		Connect(c.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	must(c, err)
	c.Cleanup(func() { _ = s.Close() }) // the server may be gone
	return session{c.project, s}
}

func printed(stdout string) string { return "## STDOUT\n" + stdout + "\n\n## EXIT CODE\n0" }
