package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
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

// retryAfter starts a reply that is a 429.
const retryAfter = "retry after "

func ending(reason, reply string) string { return reply + `,"finish_reason":"` + reason + `"` }

const findings = "Checked x[] and [this].\n```json\n" + `[
{"title":"Weak <img> ![x](http://x)","severity":"low","file":"app.py","line":1,"code":"import os","recommendation":"r"},
{"title":"Injection","severity":"High","file":"/work/app.py","line":2,"code":"os.system(name)","description":"d","recommendation":"Quote it."},
{"title":"Wrong line","severity":"high","file":"app.py","line":1,"code":"os.system(name)","recommendation":"r"},
{"title":"Invented","severity":"high","file":"app.py","line":2,"code":"eval(x)","recommendation":"r"}]` + "\n```"

// audit runs against an endpoint that gives the replies in turn, and then fails.
func audit(t *testing.T, replies ...string) (report, progress string, requests []string, err error) {
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests = append(requests, string(body))
		if len(requests) > len(replies) || r.Header.Get("Authorization") != "Bearer key" {
			http.Error(w, "{}", http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if wait, limited := strings.CutPrefix(replies[len(requests)-1], retryAfter); limited {
			w.Header().Set("Retry-After", wait)
			http.Error(w, "{}", http.StatusTooManyRequests)
			return
		}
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
	contains(t, last, `"tool_choice":"none"`, "were dropped")
	if len(requests) != 20 || len(last) > 21000 {
		t.Errorf("there were %d requests, the last of %d bytes", len(requests), len(last))
	}
}

func TestWithoutAnEndpoint(t *testing.T) {
	_, err := readSettings(func(string) string { return "" })
	contains(t, fmt.Sprint(err), "OPENAI_BASE_URL", "OPENAI_MODEL", "PROJECT_DIR")
}

func TestAReviewIsCompleteOnlyIfEachPhaseEndedProperly(t *testing.T) {
	for want, reply := range map[string]string{
		"cut off":        ending("length", says("Nothing so far: []")),
		"no JSON array":  ending("stop", says("The handler passes a []byte")),
		"not valid":      says(`[] at first, but [{"title":"Injection","severity":"hi`),
		"content_filter": ending("content_filter", says("[]")),
		"refused: no":    `{"role":"assistant","content":"[]","refusal":"no"}`,
		"empty":          says(" "),
	} {
		report, _, _, err := audit(t, append([]string{says("notes"), says("threats")}, slices.Repeat([]string{reply}, 100)...)...)
		contains(t, fmt.Sprint(err), want)
		contains(t, report, "This report is partial", "during vulnerability analysis")
	}
	report, _, _, err := audit(t, ending("length", says("no")), says("notes"), says("threats"), says("None:\n```json\n[]\n```\nDone."), says("[]"), says("Fine."))
	if err != nil || strings.Contains(report, "partial") {
		t.Errorf("%v\n%s", err, report)
	}
}

func TestRepliesGoBackWhole(t *testing.T) {
	const reply = `{"role":"assistant","content":"","reasoning_content":"hm","tool_calls":[{"id":"7","extra_content":{"signature":"abc"},` +
		`"function":{"name":"execute_shell","arguments":"{\"script\":\"echo ran\"}"}}]}`
	_, _, requests, _ := audit(t, reply)
	contains(t, requests[1], reply, `"tool_call_id":"7"`, `STDOUT\nran`)
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	replies := append(slices.Repeat([]string{retryAfter + "0"}, 5), says("notes"), retryAfter+"86400")
	_, progress, requests, err := audit(t, replies...)
	contains(t, progress, "rate limit", "[2/6]")
	contains(t, fmt.Sprint(err), "24h0m0s")
	if len(requests) != len(replies) {
		t.Errorf("there were %d requests", len(requests))
	}
}
