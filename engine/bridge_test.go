package engine_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/leash/leash/engine"
)

const asServer = "LEASH_TEST_AS_SERVER"

func TestMain(m *testing.M) {
	if os.Getenv(asServer) == "awkward" {
		serveAwkwardly()
		return
	}
	if os.Getenv(asServer) != "" {
		_ = tracker().Run(context.Background(), &mcp.StdioTransport{})
		return
	}
	os.Exit(m.Run())
}

// tracker is a server on the official SDK, which lists its tools two to a page.
func tracker() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "tracker", Version: "1"}, &mcp.ServerOptions{PageSize: 2})
	text := func(s string) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: s}}}
	}
	add := func(name, properties string, run func(ctx context.Context, arguments json.RawMessage) *mcp.CallToolResult) {
		server.AddTool(&mcp.Tool{
			Name: name, Description: "About " + name + ".\nMore.", InputSchema: json.RawMessage(`{"type":"object"` + properties + `}`),
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
		}, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return run(ctx, request.Params.Arguments), nil
		})
	}
	echo := func(_ context.Context, arguments json.RawMessage) *mcp.CallToolResult {
		result := text("see the structured result")
		result.StructuredContent = arguments
		return result
	}
	add("issues.search", `,"required":["query","limit"],"properties":{"query":{"type":"string","description":"What to find."},"limit":{"type":"integer"},
		"open":{"type":"boolean"},"min_score":{"anyOf":[{"type":"number"},{"type":"null"}]},"labels":{"type":"array"},"filter":{"type":"object"}}`, echo)
	add("add-note", `,"required":["input"],"properties":{"input":{"type":"string"}}`, echo)
	add("titles", "", func(context.Context, json.RawMessage) *mcp.CallToolResult { return text("a bug\nan idea") })
	add("env", "", func(context.Context, json.RawMessage) *mcp.CallToolResult {
		return text(os.Getenv("GIVEN") + "," + os.Getenv("HOST_ONLY"))
	})
	add("fail", "", func(context.Context, json.RawMessage) *mcp.CallToolResult {
		result := &mcp.CallToolResult{}
		result.SetError(errors.New("no such issue"))
		return result
	})
	add("die", "", func(context.Context, json.RawMessage) *mcp.CallToolResult { os.Exit(1); return nil })
	add("hang", "", func(ctx context.Context, _ json.RawMessage) *mcp.CallToolResult { <-ctx.Done(); return text("") })
	return server
}

func childServer(t *testing.T, name, more string) string {
	self, err := os.Executable()
	must(t, err)
	return fmt.Sprintf("{name: %s, command: ['%s'], env: {%s: 1, GIVEN: given}, %s}", name, self, asServer, more)
}

func TestBridgedToolsOverEachTransport(t *testing.T) {
	t.Setenv("TRACKER_TOKEN", "hunter2")
	serve := func(handler http.Handler) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer hunter2" {
				http.Error(w, "no", http.StatusForbidden)
				return
			}
			handler.ServeHTTP(w, r)
		}))
		t.Cleanup(server.Close)
		return fmt.Sprintf("url: '%s', headers: {Authorization: 'Bearer ${TRACKER_TOKEN}'}, auto_approve: '*'", server.URL)
	}
	each := func(*http.Request) *mcp.Server { return tracker() }
	for transport, entry := range map[string]string{
		"stdio": childServer(t, "my-tracker", "auto_approve: '*'"),
		"http":  "{name: my-tracker, " + serve(mcp.NewStreamableHTTPHandler(each, nil)) + "}",
		"sse":   "{name: my-tracker, transport: sse, " + serve(mcp.NewSSEHandler(each, nil)) + "}",
	} {
		t.Run(transport, func(t *testing.T) {
			e := newEngine(t, "allowed_binaries: [env, grep]\nmcp_servers: ["+entry+"]", engine.Config{})
			if len(e.Notices()) > 0 {
				t.Fatal(e.Notices())
			}
			s := newSandbox(t, e, engine.SandboxConfig{})
			expect(t, s, `my_tracker_issues_search 007 12345678901234567890 --open --min-score=1.5 --labels '["a"]' --filter '{"b":1}'`, 0,
				`{"filter":{"b":1},"labels":["a"],"limit":12345678901234567890,"min_score":1.5,"open":true,"query":"007"}`+"\n")
			expect(t, s, "my_tracker_issues_search --query bug -3 --open false", 0, `{"limit":-3,"open":false,"query":"bug"}`+"\n")
			expect(t, s, "my_tracker_titles | my_tracker_add_note", 0, `{"input":"a bug\nan idea\n"}`+"\n")
			expect(t, s, "my_tracker_fail", 1, "", "no such issue")
			expect(t, s, "my_tracker_issues_search bug 1.5", 2, "", "--limit needs integer")
			expect(t, s, "my_tracker_issues_search bug", 2, "", "--limit is missing")
			expect(t, s, "my_tracker_titles --nope", 2, "", "unrecognized option")
			expect(t, s, "leash-help | grep titles; my_tracker_issues_search --help | grep -c -e 'QUERY LIMIT' -e 'What to find'; { env; leash-help; } | grep hunter2", 1,
				"- my_tracker_titles: About titles.\n2\n")
		})
	}
}

func TestAFailingServerCostsOnlyItsOwnCommands(t *testing.T) {
	t.Setenv("HOST_ONLY", "hunter2")
	closed := httptest.NewServer(nil)
	closed.Close()
	e := newEngine(t, open+"mcp_servers: ["+childServer(t, "a", "auto_approve: [die, env, hang], timeout: 2s")+", "+childServer(t, "b", "tools: [titles]")+
		", {name: down, url: '"+closed.URL+"'}, {name: absent, command: ./no-such-program}]", engine.Config{})
	if notices := strings.Join(e.Notices(), "\n"); strings.Count(notices, "is not available") != 2 {
		t.Errorf("the notices are %s", notices)
	}
	s := newSandbox(t, e, engine.SandboxConfig{})
	expect(t, s, "a_die; echo $?; a_env", 0, "1\ngiven,\n", `connection to the MCP server "a" failed`)
	expect(t, s, "a_hang; echo $?; a_env", 0, "1\ngiven,\n", "mcp_servers.timeout")
	expect(t, s, "down_search", 127, "", "was not available")
	expect(t, s, "b_env", 127, "", "command not found")
	expect(t, s, "b_titles", 126, "", "auto_approve")
}

func TestBridgedToolThroughAUsersModuleIntoJq(t *testing.T) {
	s := sandboxUnder(t, open+pinned(t, "number", goModule(t))+"mcp_servers: ["+childServer(t, "tracker", "auto_approve: titles")+"]")
	expect(t, s, `tracker_titles | number | jq -r 'select(.line | test("idea")) | .n'`, 0, "2\n")
}
