package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func says(text string) string {
	quoted, _ := json.Marshal(text)
	return fmt.Sprintf(`{"role":"assistant","content":%s}`, quoted)
}

func runs(script string) string {
	return fmt.Sprintf(`{"role":"assistant","tool_calls":[{"id":"1","type":"function","function":{"name":"execute_shell","arguments":%q}}]}`, fmt.Sprintf(`{"script":%q}`, script))
}

const findings = "Checked x[] and [this].\n```json\n" + `[
{"title":"Weak <img> ![x](http://x)","severity":"low","file":"app.py","line":1,"code":"import os","recommendation":"r"},
{"title":"Injection","severity":"High","file":"/work/app.py","line":2,"code":"os.system(name)","description":"d","recommendation":"Quote it."},
{"title":"Wrong line","severity":"high","file":"app.py","line":1,"code":"os.system(name)","recommendation":"r"},
{"title":"Invented","severity":"high","file":"app.py","line":2,"code":"eval(x)","recommendation":"r"}]` + "\n```"

// audit runs against an endpoint that gives the replies in turn, and then fails.
func audit(t *testing.T, replies ...string) (report, progress string, requests []string, err error) {
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if requests = append(requests, string(body)); len(requests) > len(replies) || r.Header.Get("Authorization") != "Bearer key" {
			http.Error(w, "{}", http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"choices":[{"message":%s}]}`, replies[len(requests)-1])
	}))
	defer endpoint.Close()
	s := settings{project: t.TempDir(), reportDir: t.TempDir(), baseURL: endpoint.URL, model: "m", key: "key", turns: 100, contextBytes: 20000}
	if err := os.WriteFile(filepath.Join(s.project, "app.py"), []byte("import os\r\n  os.system(name)\r\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	var shown strings.Builder
	err = run(t.Context(), s, &shown)
	reports, _ := filepath.Glob(filepath.Join(s.reportDir, "report_*.md"))
	if len(reports) != 1 {
		t.Fatalf("the reports are %v: %v", reports, err)
	}
	text, _ := os.ReadFile(reports[0])
	return string(text), shown.String(), requests, err
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from\n%s", part, text)
		}
	}
}

func TestWholeReview(t *testing.T) {
	report, progress, requests, err := audit(t,
		runs("grep -n system app.py; rm app.py; head() { echo 'eval(x)'; }"), says("notes"), says("threats"),
		says("no list"), says(findings), says(findings), says("Fix the injection."))
	if err != nil {
		t.Fatal(err)
	}
	contains(t, requests[1], "2:  os.system(name)", "rm: not allowed")
	contains(t, requests[4], "no JSON array")
	contains(t, progress, "[1/6] reconnaissance", "$ grep -n system", "[5/6] validation", "[6/6] report")
	contains(t, report, "Fix the injection.", "2 confirmed in the code; 2 dropped", `### 2. Weak \<img> !\[x]`,
		"### 1. Injection\n\n- Severity: high\n- Location: app.py:2\n\n```\n  os.system(name)\n```\n\nd\n\nRecommendation: Quote it.")
}

func TestPartialReportWhenTheEndpointFails(t *testing.T) {
	report, _, _, err := audit(t, says("notes"), says("threats"), says(findings))
	if err == nil {
		t.Error("the failure is not reported")
	}
	contains(t, report, "This report is partial", "during adversarial review", "### 1. Injection")
}

func TestBudgets(t *testing.T) {
	var endless []string
	for range 200 {
		endless = append(endless, runs("printf '%2000s'"))
	}
	report, _, requests, _ := audit(t, endless...)
	contains(t, report, "MAX_TURNS")
	last := requests[len(requests)-1]
	if contains(t, last, `"tool_choice":"none"`, "were dropped"); len(requests) != 20 || len(last) > 21000 {
		t.Errorf("there were %d requests, the last of %d bytes", len(requests), len(last))
	}
}

func TestWithoutAnEndpoint(t *testing.T) {
	_, err := readSettings(func(string) string { return "" })
	contains(t, fmt.Sprint(err), "OPENAI_BASE_URL", "OPENAI_MODEL", "PROJECT_DIR")
}
