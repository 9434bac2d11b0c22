package main

import (
	"context"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const withoutSessions = "2026-07-28"

// postAlone sends a message of the revision that has no sessions. The id, if any, ends with a comma.
func (c caller) postAlone(id, method, params string) (status int, text string) {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + withoutSessions + `","io.modelcontextprotocol/clientCapabilities":{}}`
	message := `{"jsonrpc":"2.0",` + id + `"method":"` + method + `","params":{` + params + `,` + meta + `}}`
	return c.try("POST", "/mcp", strings.NewReader(message), "Mcp-Protocol-Version", withoutSessions, "Mcp-Method", method, "Mcp-Name", "execute_shell")
}

func TestHTTPCancellingSparesAnotherWorkspacesCall(t *testing.T) {
	s := newSite(t, "execution: {max_duration: 10m}")
	w := s.start("--mount", s.dir)
	answer := make(chan string, 1)
	go func() {
		const script = "basename begun; until [ -e stop ]; do sleep 0.01; done; echo finished"
		_, text := caller{w, firstKey, "busy"}.postAlone(`"id":1,`, "tools/call", `"name":"execute_shell","arguments":{"script":"`+script+`"}`)
		answer <- text
	}()
	s.waitForAudit(`"args":["begun"]`)
	status, text := caller{w, firstKey, "other"}.postAlone("", "notifications/cancelled", `"requestId":1`)
	if status != 202 {
		t.Errorf("the notification got %d %s", status, text)
	}
	s.write("stop", "")
	if got := <-answer; !strings.Contains(got, `begun\nfinished\n\n## EXIT CODE\n0`) {
		t.Errorf("got %s", got)
	}
}

func TestHTTPAClientCancelsItsOwnCall(t *testing.T) {
	s := newSite(t, "execution: {max_duration: 1h}")
	w := s.start()
	for _, revision := range []string{withSessions, withoutSessions} {
		client := caller{w, firstKey, revision}.session(revision, "")
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() {
			_, err := client.CallTool(ctx, &mcp.CallToolParams{Name: "execute_shell", Arguments: arguments{Script: "basename " + revision + "; sleep 3000"}})
			ended <- err
		}()
		s.waitForAudit(`"args":["` + revision)
		cancel()
		if <-ended == nil {
			t.Errorf("%s: the cancelled call was answered", revision)
		}
		// A workspace runs one call at a time, so this is answered only once the other has stopped.
		client.expect("echo free", printed("free"))
	}
}
