package engine_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/leash/leash/engine"
)

// awkwardTools have schemas as real servers write them.
const awkwardTools = `[
{"name":"freeze","inputSchema":{"type":"object"}}, {"name":"flood","inputSchema":{"type":"object"}}, {"name":"path","inputSchema":{"type":"object"}},
{"name":"picture","inputSchema":{"type":"object"}}, {"name":"complain","inputSchema":{"type":"object"}},
{"name":"note","inputSchema":{"type":"object","properties":{"input":{"type":"string"}}}},
{"name":"typed","inputSchema":{"type":"object","definitions":{"id":{"$ref":"#/definitions/text"},"text":{"type":"string","pattern":"(?=x)"},
	"node":{"type":"object","required":["name"],"properties":{"name":{"enum":["a","b"]},"children":{"type":"array","items":{"$ref":"#/definitions/node"}}}}},
	"properties":{"all":{"allOf":[{"$ref":"#/definitions/id"}]},"same":{"$ref":"#/properties/all"},"choice":{"enum":["1",2]},"fixed":{"const":"true"},
	"due":{"type":["string","null"]},"tree":{"$ref":"#/definitions/node"}}}},
{"name":"rooted","inputSchema":{"$ref":"#/$defs/input","$defs":{"input":{"type":"object","required":["n"],"properties":{"n":{"type":"integer"}}}}}},
{"name":"either","inputSchema":{"type":"object","oneOf":[{"required":["id"],"properties":{"id":{"type":"integer"}}},{"required":["json"],"properties":{"json":{"type":"string"}}}]}},
{"name":"invalid","inputSchema":{"type":"object","properties":{"s":{"type":"string","required":true},"far":{"$ref":"file:///nowhere"}}}}]`

// serveAwkwardly is a server that takes one message at a time, and misbehaves on request.
func serveAwkwardly() {
	if os.Getenv("FAIL") != "" {
		fmt.Fprintln(os.Stderr, strings.Repeat("noise\n", 1000)+"cannot log in with "+os.Getenv("FAIL"))
		os.Exit(3)
	}
	requests := json.NewDecoder(bufio.NewReader(os.Stdin))
	for {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct {
				Name      string
				Arguments json.RawMessage
			}
		}
		if requests.Decode(&request) != nil {
			return
		}
		answer := `"result":{"content":[],"structuredContent":` + string(request.Params.Arguments) + "}"
		switch request.Method + " " + request.Params.Name {
		case "initialize ":
			answer = `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"awkward","version":"1"}}`
		case "server/discover ":
			answer = `"error":{"code":-32601,"message":"no such method"}`
		case "tools/list ":
			answer = `"result":{"tools":` + strings.ReplaceAll(awkwardTools, "\n", "") + "}"
		case "tools/call freeze":
			time.Sleep(time.Hour)
		case "tools/call flood":
			for {
				fmt.Print(strings.Repeat("x", 1<<20))
			}
		case "tools/call path":
			answer = fmt.Sprintf(`"result":{"content":[{"type":"text","text":%q}]}`, os.Getenv("PATH"))
		case "tools/call picture":
			answer = `"result":{"content":[{"type":"text","text":"Here:"},{"type":"image","mimeType":"image/png","data":"Zmlyc3Q="},{"type":"image","mimeType":"image/png","data":"c2Vjb25k"}]}`
		case "tools/call complain":
			answer = `"result":{"isError":true,"content":[],"structuredContent":{"code":7}}`
		}
		if request.ID != nil {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", request.ID, answer)
		}
	}
}

func awkwardServer(t *testing.T, env string, config engine.Config) *engine.Engine {
	self, err := os.Executable()
	must(t, err)
	return newEngine(t, open+fmt.Sprintf("mcp_servers: [{name: s, command: ['%s'], env: {%s: awkward, %s}, auto_approve: '*'}]", self, asServer, env), config)
}

func TestBridgedToolsUnderstandRealSchemas(t *testing.T) {
	s := newSandbox(t, awkwardServer(t, "", engine.Config{}), engine.SandboxConfig{})
	for script, want := range map[string]string{
		"s_typed --all 1 --same 2 --choice 1 --fixed true --due null":            `{"all":"1","choice":"1","due":null,"fixed":"true","same":"2"}`,
		`s_typed --choice 2 --json '{"due":"null"}'`:                             `{"choice":2,"due":"null"}`,
		`echo '{"n":1}' | s_rooted --json -`:                                     `{"n":1}`,
		"s_rooted 5":                                                             `{"n":5}`,
		`s_either --json 1 --json-arguments '{"id":2}'`:                          `{"id":2,"json":"1"}`,
		"s_invalid --s 1 --far 1":                                                `{"far":1,"s":"1"}`,
		`s_typed --help | grep -o '^ *{children?: \[{.*name: "a"|"b"}$' | wc -l`: "1",
	} {
		expect(t, s, script, 0, want+"\n")
	}
	expect(t, s, "s_rooted --json '[1]'", 2, "", "one JSON object")
}

func TestBridgedBlocksStayApart(t *testing.T) {
	s := newSandbox(t, awkwardServer(t, "", engine.Config{}), engine.SandboxConfig{})
	expect(t, s, "s_picture > a.png; cat a.png; echo; cat /tmp/s_picture-*", 0, "first\nsecond", "Here:\n", "image/png")
	expect(t, s, "s_complain", 1, "", `{"code":7}`)
}

func TestABridgedServerThatHangsOrFloodsIsStartedAgain(t *testing.T) {
	log := &logBuffer{}
	s := newSandbox(t, awkwardServer(t, "", engine.Config{AuditLog: log}), engine.SandboxConfig{})
	// The second call has filled the pipe when it is given up on.
	expect(t, s, "printf '%1000000s' > big; timeout 1 s_freeze & sleep 0.3; timeout 0.7 s_note < big; wait; s_rooted 1", 0, `{"n":1}`+"\n")
	expect(t, s, "s_flood; s_rooted 2", 0, `{"n":2}`+"\n", "more than 32MiB")
	if !strings.Contains(log.String(), "more than 32MiB") {
		t.Errorf("the audit log has\n%s", log)
	}
}

func TestABridgedServerGetsAPathAndSaysWhyItFailed(t *testing.T) {
	t.Setenv("PATH", "the-hosts")
	expect(t, newSandbox(t, awkwardServer(t, "", engine.Config{}), engine.SandboxConfig{}), "s_path", 0, "the-hosts\n")
	expect(t, newSandbox(t, awkwardServer(t, "PATH: own", engine.Config{}), engine.SandboxConfig{}), "s_path", 0, "own\n")
	log := &logBuffer{}
	e := awkwardServer(t, "FAIL: hunter2", engine.Config{AuditLog: log})
	for _, text := range []string{strings.Join(e.Notices(), ""), log.String()} {
		if !strings.Contains(text, "cannot log in with [REDACTED]") || !strings.Contains(text, "exit status 3") || len(text) > 5000 {
			t.Errorf("got %s", text)
		}
	}
	if r := expect(t, newSandbox(t, e, engine.SandboxConfig{}), "s_path", 127, ""); strings.Contains(r.Stderr, "log in") {
		t.Errorf("the script was told: %s", r.Stderr)
	}
}

func TestAnExpiredSessionIsRenewedWithinTheCall(t *testing.T) {
	for _, status := range []int{http.StatusNotFound, http.StatusBadRequest} {
		var expired atomic.Bool
		var calls atomic.Int32
		counter := mcp.NewServer(&mcp.Implementation{Name: "counter", Version: "1"}, nil)
		counter.AddTool(&mcp.Tool{Name: "count", InputSchema: json.RawMessage(`{"type":"object"}`)}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint(calls.Add(1))}}}, nil
		})
		handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return counter }, nil)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Mcp-Session-Id") != "" && expired.Swap(false) {
				http.Error(w, `{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"no valid session"}}`, status)
				return
			}
			handler.ServeHTTP(w, r)
		}))
		t.Cleanup(server.Close)
		s := sandboxUnder(t, open+"mcp_servers: [{name: s, url: '"+server.URL+"', auto_approve: '*'}]")
		expired.Store(true)
		expect(t, s, "s_count", 0, "1\n")
		if expired.Load() {
			t.Error("the call was made in no session")
		}
	}
}
