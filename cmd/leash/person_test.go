package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
)

func TestFlagsExpandTheHome(t *testing.T) {
	p, home := newProject(t), newProject(t, "app/f", "here\n", "cut.log", `{"time":`)
	p.env = []string{"HOME=" + home.dir, "USERPROFILE=" + home.dir}
	p.expect(outcome{stdout: "here\n"}, "", "--mount", "~/app:/work", "--state", "~/s", "--audit-log=~/cut.log", "exec", "-c", "cat f; echo > g")
	_, err := os.Stat(filepath.Join(home.dir, "s"))
	must(t, err)
	log, err := os.ReadFile(filepath.Join(home.dir, "cut.log"))
	if lines := strings.Split(string(log), "\n"); err != nil || len(lines) < 3 || !json.Valid([]byte(lines[1])) {
		t.Errorf("the log is %q, %v", log, err)
	}
}

func TestConfigForCodexAndGemini(t *testing.T) {
	p := newProject(t)
	codex := p.run("", "--timeout", "1m", "mcp", "config", "codex").stdout
	for _, want := range []string{"[mcp_servers.leash]\ncommand = \"", `"--timeout","1m","mcp","stdio"]`, "tool_timeout_sec = 360\n", ".env]\nLEASH_CACHE_DIR = \""} {
		if !strings.Contains(codex, want) {
			t.Errorf("%q is missing from %s", want, codex)
		}
	}
	var gemini struct{ MCPServers map[string]serverEntry }
	must(t, json.Unmarshal([]byte(p.run("", "mcp", "config", "gemini").stdout), &gemini))
	if !slices.Contains(gemini.MCPServers["leash"].Args, "stdio") {
		t.Errorf("got %+v", gemini)
	}
}

func TestCompletion(t *testing.T) {
	e, err := engine.New(engine.Config{})
	must(t, err)
	sandbox, err := e.NewSandbox(engine.SandboxConfig{})
	must(t, err)
	_, err = sandbox.Run(t.Context(), `cd /tmp; : > 'my notes' > pré1 > prè2 > $'bad\e[2J' > ~/rc; my_function() { :; }; MY_VALUE=1`)
	must(t, err)
	complete := completeIn(sandbox)
	for typed, want := range map[string]string{
		"ls | sha256": "ls | sha256sum ", "if my_": "if my_function ", "echo $MY": "echo $MY_VALUE", ":hi": ":history", "cd /ho": "cd /home/",
		"cat m": `cat my\ notes `, `cat <my\ n`: `cat <my\ notes `, "cat p": "cat pr", "cat pr": "cat pr[prè2 pré1]", "cat b": "cat b", "cat ~/": "cat ~/rc ",
	} {
		got, choices := complete(typed)
		if choices != nil {
			got += "[" + strings.Join(choices, " ") + "]"
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", typed, got, want)
		}
	}
	must(t, sandbox.Close())
	must(t, e.Close())
}

func TestHistoryLastsBetweenRuns(t *testing.T) {
	file := filepath.Join(t.TempDir(), "new", "history")
	first := loadHistory(file)
	for _, line := range []string{"one", "two", "two", "", " secret"} {
		first.keep(line)
	}
	if second := loadHistory(file); first.At(0) != " secret" || !slices.Equal(second.lines, []string{"one", "two"}) {
		t.Errorf("got %q and then %q", first.lines, second.lines)
	}
}
