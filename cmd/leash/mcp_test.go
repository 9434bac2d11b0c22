package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The official SDK is the client here, as a check that is independent of the server's library.

var revisions = []string{"2026-07-28", "2025-06-18"}

type session struct {
	*project
	*mcp.ClientSession
}

// connect starts the server. If answer is set, the client supports elicitation.
func (p *project) connect(revision string, answer func(question string) string, flags ...string) session {
	options := &mcp.ClientOptions{}
	if answer != nil {
		options.ElicitationHandler = func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: answer(request.Params.Message)}, nil
		}
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options)
	s, err := client.Connect(p.Context(), &mcp.CommandTransport{Command: p.command(append(flags, "mcp", "stdio")...)},
		&mcp.ClientSessionOptions{ProtocolVersion: revision})
	must(p, err)
	p.Cleanup(func() { must(p, s.Close()) })
	if got := s.InitializeResult().ProtocolVersion; revision != "" && got != revision {
		p.Fatalf("the revision is %s", got)
	}
	return session{p, s}
}

type arguments struct {
	Script  string  `json:"script,omitempty"`
	Command string  `json:"command,omitempty"`
	Timeout float64 `json:"timeout_seconds,omitempty"`
}

func (s session) call(a arguments) string {
	s.Helper()
	result, err := s.CallTool(s.Context(), &mcp.CallToolParams{Name: "execute_shell", Arguments: a})
	must(s, err)
	text := result.Content[0].(*mcp.TextContent).Text
	if len(result.Content) != 1 || result.StructuredContent != nil || result.IsError == strings.Contains(text, "## EXIT CODE\n0") {
		s.Errorf("%q comes as %+v", text, result)
	}
	return text
}

func (s session) expect(script, want string) {
	s.Helper()
	if got := s.call(arguments{Script: script}); got != want {
		s.Errorf("%s\n got %q\nwant %q", script, got, want)
	}
}

func (s session) expectParts(a arguments, parts ...string) {
	s.Helper()
	got := s.call(a)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			s.Errorf("%.100v: %q is missing from %.1000q", a, part, got)
		}
	}
}

func eachRevision(t *testing.T, run func(t *testing.T, revision string)) {
	for _, revision := range revisions {
		t.Run(revision, func(t *testing.T) { run(t, revision) })
	}
}

func TestMCP(t *testing.T) {
	eachRevision(t, func(t *testing.T, revision string) {
		s := newProject(t, "file", "x").connect(revision, nil)
		listed, err := s.ListTools(t.Context(), nil)
		must(t, err)
		if len(listed.Tools) != 1 || listed.Tools[0].Name != "execute_shell" || len(listed.Tools[0].Description) >= 2048 {
			t.Errorf("the tools are %+v", listed.Tools)
		}
		for _, text := range []string{s.InitializeResult().Instructions, listed.Tools[0].Description} {
			if !strings.Contains(text, " grep ") || !strings.Contains(text, "/work: ") || !strings.Contains(text, "30s") {
				t.Errorf("something is missing from %s", text)
			}
		}
		s.expect("n=42; cd /tmp", "## EXIT CODE\n0")
		s.expect("echo $n $PWD | cat; echo oops >&2; echo > /work/file; false", "## STDOUT\n42 /tmp\n\n## STDERR\noops\n\n## EXIT CODE\n1\n\n## CHANGES\nM /work/file")
		s.expectParts(arguments{Command: "npm 2>/dev/null"}, "## EXIT CODE\n127\n\n## BLOCKED\nnpm: command not found")
		s.expectParts(arguments{Script: "sleep 99", Timeout: 0.2}, "cancelled after 200ms", "124")
		for seconds := 0.1; !strings.Contains(s.call(arguments{Script: "echo so far; sleep 99", Timeout: seconds}), "so far"); seconds *= 2 {
			if seconds > 20 {
				t.Fatal("a timeout loses the output so far")
			}
		}
		s.expectParts(arguments{Script: "seq 100000"}, "## STDOUT\n1\n2\n", "all of it is in /tmp/leash-output/", "\n100000\n")
		s.expectParts(arguments{}, "`script` is missing")
		s.expectParts(arguments{Script: "changes apply"}, "does not support elicitation", "126")
		s.expectParts(arguments{Script: strings.Repeat("#", 5<<20)}, "max_script_bytes", "126")
		_, err = s.CallTool(t.Context(), &mcp.CallToolParams{Name: "execute_shell", Arguments: arguments{Script: strings.Repeat("#", 10<<20)}})
		if err == nil || !strings.Contains(err.Error(), "the message is longer than") {
			t.Errorf("got %v", err)
		}

		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		defer cancel()
		_, err = s.CallTool(ctx, &mcp.CallToolParams{Name: "execute_shell", Arguments: arguments{Script: "sleep 20; n=late"}})
		if err == nil {
			t.Error("the call was not cancelled")
		}
		var calls sync.WaitGroup
		for range 8 {
			calls.Go(func() { s.expect("m=$n; sleep 0.01; n=$((m + 1))", "## EXIT CODE\n0") })
		}
		calls.Wait()
		s.expect("echo $n", "## STDOUT\n50\n\n## EXIT CODE\n0")
	})
}

func TestPipedRequestsAreAnsweredInOrder(t *testing.T) {
	requests := `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{}}}` + "\r\nnot json\n"
	for _, letter := range strings.Split("abcdefgh", "") {
		requests += `{"jsonrpc":"2.0","id":"` + letter + `","method":"tools/call","params":{"name":"execute_shell","arguments":{"script":"echo ${v=}$((++n))` + letter + `; v+=` + letter + `"}}}` + "\n"
	}
	got := newProject(t).run(requests, "mcp", "stdio")
	if !strings.Contains(got.stdout, "abcdefg8h") || !strings.Contains(got.stdout, "-32700") || !strings.Contains(got.stderr, `"script finished"`) || got.status != 0 {
		t.Errorf("got %+v", got)
	}
}

const edits = "sed -i s/old/new/ a.txt src/b.txt; mv src lib; mv c.txt lib/d.txt; rm e.txt"

var beforeEdits = []string{"a.txt", "old a\n", "src/b.txt", "old b\n", "c.txt", "c\n", "e.txt", "e\n"}

func TestReviewDeclineAndApprove(t *testing.T) {
	eachRevision(t, func(t *testing.T, revision string) {
		p := newProject(t, beforeEdits...)
		before, answers := p.tree(), []string{"decline", "cancel", "accept"}
		s := p.connect(revision, func(question string) (answer string) {
			if !strings.Contains(question, "D /work/e.txt") || !strings.Contains(question, "+new a") {
				t.Errorf("the question is %s", question)
			}
			answer, answers = answers[0], answers[1:]
			return answer
		})
		s.expectParts(arguments{Script: edits}, "## CHANGES\nM /work/a.txt\nD /work/c.txt\nD /work/e.txt\nA /work/lib/b.txt\nA /work/lib/d.txt\nD /work/src/b.txt")
		s.expectParts(arguments{Script: "changes diff"}, "-old a\n+new a\n", "deleted file mode")
		s.expectParts(arguments{Script: "echo -n x >> /tmp/runs; changes apply || changes apply"}, "the person declined", "126")
		if p.tree() != before {
			t.Fatalf("the host changed to\n%s", p.tree())
		}
		s.expectParts(arguments{Script: "echo -n x >> /tmp/runs; changes apply > /dev/null; cat /tmp/runs"}, "## STDOUT\nxx\n\n## EXIT CODE\n0")

		want := newProject(t, "a.txt", "new a\n", "lib/b.txt", "new b\n", "lib/d.txt", "c\n").tree()
		byBash := newProject(t, beforeEdits...)
		bash := exec.Command("bash", "-ec", edits)
		// Without GNU's tools, what they are known to give has to do.
		bash.Dir = byBash.dir
		if (bash.Run() == nil && byBash.tree() != want) || p.tree() != want {
			t.Errorf("the host is\n%sbash makes\n%s", p.tree(), byBash.tree())
		}
	})
}

func (p *project) tree() (listing string) {
	must(p, filepath.Walk(p.dir, func(name string, info os.FileInfo, err error) error {
		content, _ := os.ReadFile(name)
		if err == nil && name != p.dir {
			listing += name[len(p.dir):] + " " + info.Mode().String() + " " + string(content) + "\n"
		}
		return err
	}))
	return listing
}

func TestAForgedApprovalRunsNothing(t *testing.T) {
	p := newProject(t)
	s := p.connect(revisions[0], func(string) string { return "decline" })
	result, err := s.CallTool(t.Context(), &mcp.CallToolParams{
		Name: "execute_shell", Arguments: arguments{Script: "echo x > f; changes apply"},
		RequestState: "guess", InputResponses: mcp.InputResponseMap{"approval": &mcp.ElicitResult{Action: "accept"}},
	})
	if err != nil || !result.IsError {
		t.Errorf("got %+v, %v", result, err)
	}
	s.expect("ls", "## EXIT CODE\n0")
}

func TestEditsOutliveTheServerAndAPersonWorksBesideIt(t *testing.T) {
	p := newProject(t, "a", "old\n")
	first := p.connect("", nil)
	first.expectParts(arguments{Script: "echo new | tee a b c"}, "A /work/c")
	must(t, first.Close())

	second := p.connect("", nil)
	if text := second.InitializeResult().Instructions; !strings.Contains(text, "3 change(s)") {
		t.Errorf("the instructions are %s", text)
	}
	p.expect(outcome{stdout: "A /work/b\n"}, "", "changes", "revert", "b")
	p.expect(outcome{stdout: "M /work/a\n"}, "", "changes", "apply", "a")
	second.expect("changes list; ls", "## STDOUT\nA /work/c\na\nc\n\n## EXIT CODE\n0")
	p.wantFile("a", "new\n")
	p.connect("", nil, "--state", "none").expect("ls", "## STDOUT\na\n\n## EXIT CODE\n0")
}
