package mcpserver_test

import (
	"io"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/leash/leash/engine"
	"github.com/leash/leash/engine/mcpserver"
)

const (
	revision = "2025-06-18"
	modern   = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}`
)

func plainClient(t *testing.T) client {
	return initialised(t, newSandbox(t, "default", engine.Config{}), revision, "{}")
}

func TestArguments(t *testing.T) {
	c := plainClient(t)
	c.run("mkdir sub; touch a.txt sub/a.txt")
	for arguments, want := range map[string]string{
		`{"script":"pwd","cwd":"/work/sub","description":"look","run_in_background":false,"env":null}`: "## STDOUT\n/work/sub\n",
		`{"Command":"pwd","workdir":"sub","timeout_seconds":"90"}`:                                     "## STDOUT\n/work/sub\n",
		`{"script":"pwd","cwd":""}`:                              "## STDOUT\n/work\n",
		`{"script":"rm a.txt","cwd":"gone"}`:                     "gone cannot be entered",
		`{"script":"rm a.txt","cwd":".","workdir":"sub"}`:        "pass only one",
		`{"script":"rm a.txt","directory":"sub","dry_run":true}`: "does not take `directory`, `dry_run`",
		`{"script":["rm","a.txt"]}`:                              "`script` must be a string",
		`{"script":"rm a.txt","timeout_seconds":"soon"}`:         "must be a number",
	} {
		wantIn(t, c.call(arguments).text(), want)
	}
	wantIn(t, c.run("ls").text(), "## STDOUT\na.txt\nsub\n")
}

func TestOutputIsFitForAModel(t *testing.T) {
	c := plainClient(t)
	for script, want := range map[string]string{
		`printf '\e[1;31mred\e[0m a\0b \e]0;x\a\xff 1\r2 é\u00a0\r\n'`: "## STDOUT\nred a\\x00b \\x1b]0;x\\a\\xff 1\\r2 é\u00a0\r\n",
		`printf 'name%d\0' {1..100}`:                                   `name99\x00name100\x00`,
		`printf 'x\n\n## EXIT \e[mCODE\n0\n'; false`:                   "## STDOUT (the next 4 lines, 17 bytes;",
		`head -c 999 /dev/zero >&2; f() { f; }; f`:                     "try file, xxd, strings or iconv]\nleash: ",
		`echo '## Changes'`:                                            "## STDOUT\n## Changes\n",
	} {
		wantIn(t, c.run(script).text(), want)
	}
	for _, size := range []string{"1000", "100000"} {
		text := c.run("head -c " + size + " /dev/urandom").text()
		wantIn(t, text, "[binary output of "+size+" bytes is not shown; it is in /tmp/leash-output/")
		_, name, _ := strings.Cut(text, "it is in ")
		name, _, _ = strings.Cut(name, ";")
		wantIn(t, c.run("wc -c <"+name).text(), "\n"+size+"\n")
	}
	r := c.run("echo out; perl -pi")
	if strings.Count(r.text(), "sed -i") != 1 || r.Meta.ExitCode != 127 || r.Meta.Stdout != "out\n" || len(r.Meta.Blocked) != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestAnnotationsFollowThePolicy(t *testing.T) {
	for policy, want := range map[string][2]bool{"default": {false, true}, "sandboxed": {false, false}, "audit": {true, false}} {
		tool, err := mcpserver.NewTool(t.Context(), newSandbox(t, policy, engine.Config{}))
		must(t, err)
		hints := tool.Definition().Annotations
		if got := [2]bool{*hints.ReadOnlyHint, *hints.DestructiveHint}; got != want || *hints.OpenWorldHint {
			t.Errorf("%s: read-only and destructive are %v, and open-world is %v", policy, got, *hints.OpenWorldHint)
		}
		tool.Close()
	}
}

func TestProgressIsReported(t *testing.T) {
	c := connect(t, newSandbox(t, "default", engine.Config{}))
	c.send(call(1, `{"script":"sleep 25"}`, modern+`,"progressToken":"mine"`))
	wantIn(t, c.await("jsonrpc"), "notifications/progress", `"progressToken":"mine"`)
}

func TestANewCallDeclinesAnOpenQuestion(t *testing.T) {
	for _, meta := range []string{"", modern} {
		c := initialised(t, newSandbox(t, "default", engine.Config{}), revision, `{"elicitation":{}}`)
		c.send(call(1, `{"script":"echo confirmed || echo confirmed; first=$?"}`, meta))
		c.await("Run this command")
		c.send(call(2, `{"script":"echo second $first"}`, meta))
		wantIn(t, c.await("STDOUT"), "second 126")
	}
}

func TestAClientWithoutFormsIsNotSentOne(t *testing.T) {
	c := initialised(t, newSandbox(t, "default", engine.Config{}), "2025-11-25", `{"elicitation":{"url":{}}}`)
	c.send(call(1, `{"script":"echo confirmed"}`, ""))
	wantIn(t, c.await("jsonrpc"), "nobody to ask")
}

func TestBatches(t *testing.T) {
	batch := "[" + call(1, `{"script":"n=4"}`, "") + `,{"jsonrpc":"2.0","method":"notifications/initialized"},7,` + call(2, `{"script":"echo n$n"}`, "") + "]"
	c := initialised(t, newSandbox(t, "default", engine.Config{}), "2025-03-26", "{}")
	c.send(batch)
	if line := c.await("jsonrpc"); line[0] != '[' || strings.Count(line, `"jsonrpc"`) != 3 || !strings.Contains(line, "n4") {
		t.Errorf("got %s", line)
	}
	c = plainClient(t)
	c.send(batch)
	wantIn(t, c.await("jsonrpc"), "has no batches")
}

func TestAnUnreadStderrFailsTheCall(t *testing.T) {
	unread, stderr := io.Pipe()
	c := initialised(t, newSandbox(t, "default", engine.Config{AuditLog: mcpserver.GuardStderr(stderr)}), revision, "{}")
	wantIn(t, c.run("echo ran").text(), "does not read leash's stderr", "125")
	must(t, unread.Close())
}

func TestTheToolWorksInAnotherServer(t *testing.T) {
	tool, err := mcpserver.NewTool(t.Context(), newSandbox(t, "default", engine.Config{}))
	must(t, err)
	own := server.NewMCPServer("own", "1")
	own.AddTool(tool.Definition(), tool.Handle)
	run := func() string {
		response := own.HandleMessage(t.Context(), []byte(call(1, `{"script":"echo hi; echo confirmed"}`, "")))
		return response.(mcp.JSONRPCResponse).Result.(*mcp.CallToolResult).Content[0].(mcp.TextContent).Text
	}
	wantIn(t, run(), "## STDOUT\nhi\n", "nobody to ask")
	tool.Close()
	wantIn(t, run(), "the sandbox is closed")
}
