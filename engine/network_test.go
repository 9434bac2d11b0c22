package engine_test

import (
	"context"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/policies"
)

const apiToken = "t0ken/of+the-host"

// online returns a sandbox under some network keys, in which $A stands for the site, as it does in its scripts.
func online(t *testing.T, a *site, keys string, config engine.Config) *engine.Sandbox {
	t.Setenv("API_TOKEN", apiToken)
	e := newEngine(t, open+patient+strings.ReplaceAll(keys, "$A", a.URL), config)
	return newSandbox(t, e, engine.SandboxConfig{Env: []string{"A=" + a.URL}})
}

// expectRefusal wants status 126, and the key both on stderr and among the blocked.
func expectRefusal(t *testing.T, s *engine.Sandbox, script, key string) {
	t.Helper()
	r := expect(t, s, script, 126, "", "("+key+")")
	if len(r.Blocked) != 1 || !strings.Contains(r.Blocked[0].Reason, "("+key+")") {
		t.Errorf("%s: the refusals are %v", script, r.Blocked)
	}
}

func (s *site) wantSeen(t *testing.T, want string) {
	t.Helper()
	if got := s.seen(); got != want {
		t.Errorf("the server saw %q, want %q", got, want)
	}
}

func TestThereIsNoNetworkByDefault(t *testing.T) {
	a := newSite(t, httptest.NewServer)
	for _, name := range []string{"default", "sandboxed"} {
		s := online(t, a, "mounts: []\nextends: "+name, engine.Config{})
		expectRefusal(t, s, "curl -s $A", "network.allow")
		expectRefusal(t, s, "wget -q $A", "network.allow")
		if text := s.Instructions(); !strings.Contains(text, "It has no network") {
			t.Error(text)
		}
	}
	a.wantSeen(t, "")
}

func TestOnlyAllowedRequestsAreSent(t *testing.T) {
	a, other := newSite(t, httptest.NewServer), newSite(t, httptest.NewServer)
	s := online(t, a, "network: {allow: [{url: $A/v1}, {url: $A/v1/up, methods: PUT}]}", engine.Config{})
	for _, arguments := range []string{
		"$A/v10", "$A/v1/../x", "--path-as-is $A/v1/%2e%2e/x", "$A/v1/..%2fx", "-H 'X-HTTP-Method-Override: DELETE' $A/v1",
		other.URL + "/v1", "http://${A#http://}@" + strings.TrimPrefix(other.URL, "http://") + "/v1", "--retry 9 --retry-all-errors $A",
		"-L \"$A/v1/redirect?n=302&to=/x\"",
	} {
		expectRefusal(t, s, "curl -s "+arguments, "network.allow")
	}
	expectRefusal(t, s, "yes | curl -T - $A/v1", "network.allow.methods")
	expect(t, s, "curl -s -X PUT -d @missing $A/v1/up", 26, "", "missing: No such file")
	expect(t, s, "curl -s $A/x $A/v1/up/file", 126, "0123456789\n")
	expect(t, s, "curl -s -X PUT $A/x/../%761/up/count", 0, "PUT 0\n")
	a.wantSeen(t, "GET /v1/redirect?n=302&to=/x, GET /v1/up/file, PUT /v1/up/count")
	other.wantSeen(t, "")
	if text := s.Instructions(); !strings.Contains(text, "- "+a.URL+"/v1 (GET, HEAD)\n") || !strings.Contains(text, "only through curl or wget") {
		t.Error(text)
	}
}

const withToken = `network: {allow: [{url: $A/v1, headers: {Authorization: "Bearer ${API_TOKEN}", X-Key: written-out, Accept: text/plain}}, {url: $A/open}]}`

func TestInjectedHeadersStayUnseen(t *testing.T) {
	a, log := newSite(t, httptest.NewServer), &logBuffer{}
	s := online(t, a, withToken, engine.Config{AuditLog: log})
	const echoed = "GET /v1/echo []\nAccept: text/plain\nAuthorization: [REDACTED]\nUser-Agent: curl/7.88.1\nX-Key: [REDACTED]\n\n"
	expect(t, s, "curl -H 'authorization: mine' -H 'X_Key: mine' -H 'Host: other' -H 'Connection: X-Key' $A/v1/echo", 0, echoed, "header Authorization", "header Host")
	expect(t, s, "curl -s --compressed $A/v1/echo; curl -s -H 'Accept-Encoding: br, gzip' $A/v1/echo", 0, echoed+echoed)
	expect(t, s, "curl -s -o f -w '%header{x-echo} %header{content-length}' $A/v1/echo", 0, fmt.Sprint("[REDACTED] ", len(echoed)))
	expect(t, s, `curl -sL "$A/v1/redirect?n=302&to=/open/echo"`, 0, "GET /open/echo []\nAccept: */*\nUser-Agent: curl/7.88.1\n\n")
	r, err := s.Run(t.Context(), "curl -v $A/v1/echo; wget -S -O- $A/v1/echo; env; leash-help")
	must(t, err)
	if all := r.Stdout + r.Stderr + log.String(); strings.Contains(all, "t0ken") || strings.Contains(all, "written-out") {
		t.Error(all)
	}
}

func TestARequestThatNeedsApproval(t *testing.T) {
	a := newSite(t, httptest.NewServer)
	s := online(t, a, `network: {allow: [{url: $A, confirm: [POST], headers: {X-Key: "${API_TOKEN}"}}]}`, engine.Config{})
	expectRefusal(t, s, "curl -d unasked $A/echo", "network.allow.confirm")
	var questions []string
	approve := func(_ context.Context, request engine.ApprovalRequest) (bool, error) {
		questions = append(questions, request.Text)
		return strings.Contains(request.Text, "yes"), nil
	}
	script := `curl -s -A '' --json $'yes\n\e[2J' $A/x/../count; curl -s -d no $A/echo; echo $?; head -c 20000 /dev/zero | curl -s --data-binary @- $A/echo`
	r, err := s.Exec(t.Context(), engine.Script{Text: script, Approve: approve})
	must(t, err)
	want := "Send this request from the sandbox to the network?\n\n    POST " + a.URL + "/count\n" +
		"    Accept: application/json\n    Content-Length: 8\n    Content-Type: application/json\n    \n    yes\n    \\x1b[2J"
	if r.Stdout != "POST 8\n126\n" || !strings.Contains(r.Stderr, "too long to show") || len(questions) != 2 || questions[0] != want {
		t.Errorf("got %+v after %q", r, questions)
	}
	a.wantSeen(t, "POST /count")
}

func TestResponsesAreLimitedAfterDecompression(t *testing.T) {
	s := online(t, newSite(t, httptest.NewServer), "network: {allow: [{url: $A}], max_response_bytes: 1000}", engine.Config{})
	expect(t, s, `curl -s "$A/bytes?n=1000" | wc -c; curl -s --compressed "$A/bytes?n=1000" | wc -c`, 0, "1000\n1000\n")
	for _, arguments := range []string{`"$A/bytes?n=1001"`, `"$A/bytes?n=9000"`, `--compressed "$A/bytes?n=100000"`} {
		expectRefusal(t, s, "curl -s -o f "+arguments, "network.max_response_bytes")
	}
	expect(t, s, "wc -c < f", 0, "1000\n")
}

func TestRequestsAreCountedAuditedAndStopped(t *testing.T) {
	a, log := newSite(t, httptest.NewServer), &logBuffer{}
	s := online(t, a, "network: {allow: [{url: $A}]}\nrate_limits: {global: 3/hour}", engine.Config{AuditLog: log})
	expectRefusal(t, s, `curl -s -o '#1' "$A/{a,b,c}"`, "rate_limits.global")
	a.wantSeen(t, "GET /a, GET /b")
	for _, want := range []string{
		`"msg":"request started"`, `"msg":"request blocked"`, `"command":"curl","method":"GET","url":"` + a.URL + `/b","status":200,"sent":0,"received":11`,
	} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("no %s in\n%s", want, log)
		}
	}
	// The body streams, and the server's Close would wait for a request that was left open.
	timeOutAfter(t, online(t, a, withToken, engine.Config{}), engine.Script{Text: "curl -s $A/v1/stall"}, "begun")

	_, err := online(t, a, withToken, engine.Config{AuditLog: &logBuffer{failAfter: 2}}).Run(t.Context(), "curl $A/v1/unaudited")
	if err == nil || strings.Contains(a.seen(), "unaudited") {
		t.Errorf("without the log: %v, and the server saw %s", err, a.seen())
	}
}

// trustingFile returns the key that trusts a site's certificate.
func trustingFile(t *testing.T, a *site) string {
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: a.Certificate().Raw})
	return fmt.Sprintf("ca_file: %q", filepath.Join(hostFolder(t, "ca.pem", "\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n")), "ca.pem"))
}

func TestTLSIsAlwaysVerified(t *testing.T) {
	a := newSite(t, httptest.NewTLSServer)
	s := online(t, a, "network: {allow: [{url: $A}]}", engine.Config{})
	expect(t, s, "curl -k $A/f", 60, "", "network.ca_file")
	expect(t, s, "wget --no-check-certificate $A/f", 5, "", "network.ca_file")
	a.wantSeen(t, "")
	expect(t, online(t, a, "network: {allow: [{url: $A}], "+trustingFile(t, a)+"}", engine.Config{}), "curl -s $A/f", 0, "0123456789\n")

	policy, err := policies.Parse([]byte("network: {ca_file: network_test.go}"))
	must(t, err)
	if _, err := engine.New(engine.Config{Policy: policy}); err == nil || !strings.Contains(err.Error(), "network.ca_file") {
		t.Errorf("with no certificate in the file: %v", err)
	}
}
