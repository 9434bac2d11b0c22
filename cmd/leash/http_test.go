package main

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

const aCall = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"execute_shell","arguments":{"script":":"}}}`

// eventually waits for something that the server does by itself.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened that ", what)
		}
	}
}

func (w *webServer) waitForMetric(line string) {
	w.Helper()
	eventually(w, line, func() bool {
		_, text := caller{webServer: w}.try("GET", "/metrics", nil)
		return strings.Contains(text, "\n"+line+"\n")
	})
}

func (s *site) waitForAudit(text string) {
	s.Helper()
	eventually(s, text, func() bool {
		log, _ := os.ReadFile(s.audit)
		return strings.Contains(string(log), text)
	})
}

func TestHTTPDoesNotStartWithoutSoundKeys(t *testing.T) {
	for want, env := range map[string][]string{
		"there is no key:":                nil,
		"LEASH_APIKEY_A is empty":         {"LEASH_APIKEY_A="},
		"there is no key LEASH_APIKEY_B":  {"LEASH_APIKEY_A=x", "LEASH_APIKEY_B_POLICY=default"},
		"the keys A and B are the same":   {"LEASH_APIKEY_A=x", "LEASH_APIKEY_B=x"},
		"key A: ":                         {"LEASH_APIKEY_A=x", "LEASH_APIKEY_A_POLICY=missing.yaml"},
		"letters, digits and underscores": {"LEASH_APIKEY_A/B=x"},
	} {
		p := newProject(t)
		p.env = env
		p.expect(outcome{"", want, 125}, "", "mcp", "http", "--listen", ":0", "--workspaces", t.TempDir())
	}
}

func TestHTTPAdmitsOnlyKeysAndKnownOrigins(t *testing.T) {
	w := newSite(t, "execution: {max_script_bytes: 1KiB}").start("--allow-origin", "https://app.example")
	for _, key := range []string{"", "wrong", firstKey + "x"} {
		for _, path := range []string{"/mcp", "/files/a", "/changes"} {
			caller{w, key, "w"}.want(401, "Bearer", "GET", path, "")
		}
	}
	c := caller{w, firstKey, "w"}
	c.want(403, "Origin", "POST", "/mcp", aCall, "Origin", "https://app.example.other.example")
	c.want(403, "Origin", "GET", "/changes", "", "Origin", "null")
	c.want(200, "", "GET", "/changes", "", "Origin", "https://app.example")
	c.want(413, "max_script_bytes", "POST", "/mcp", strings.Repeat(" ", 1<<20+4<<10))
	c.want(400, "more than one", "GET", "/changes?workspace=other", "")
	caller{w, firstKey, "../w"}.want(400, "cannot name a workspace", "GET", "/changes", "")
	caller{w, firstKey, ""}.want(400, "X-Workspace", "GET", "/changes", "")
	caller{webServer: w}.want(200, "ok", "GET", "/healthz", "")
	w.waitForMetric(`leash_http_requests_total{route="/mcp",code="401"} 3`)
}

func TestHTTPWorkspacesAreApartAndOutliveTheServer(t *testing.T) {
	eachRevision(t, func(t *testing.T, revision string) {
		s := newSite(t, "rate_limits: {global: 3/hour}")
		s.write("second.yaml", "extends: default\nmounts: []\nallowed_binaries: [ls]")
		s.env = append(s.env, "LEASH_APIKEY_SECOND_POLICY=second.yaml")
		w := s.start()
		own := caller{w, firstKey, "name"}.session(revision, "accept")
		own.expectParts(arguments{Script: "x=1; echo mine > a; echo applied > b; changes apply b"}, "EXIT CODE\n0", "A /work/a")
		own.expect("echo $x; changes list", printed("1\nA /work/a"))
		own.expect("ls", printed("a\nb"))
		own.expectParts(arguments{Script: "ls"}, "rate limit")
		caller{w, firstKey, "Name"}.session(revision, "").expect("ls; echo none$x", printed("none"))
		caller{w, secondKey, "name"}.session(revision, "").expectParts(arguments{Script: "ls; cat a"}, "allowed_binaries")
		caller{w, secondKey, "name"}.want(404, "No such file", "GET", "/files/a", "")
		s.waitForAudit(`"key":"SECOND","workspace":"name"`)
		w.kill()
		caller{s.start(), firstKey, "name"}.session(revision, "").expectParts(arguments{Script: "cat a b"}, printed("mine\napplied"), "began a new shell")
	})
}

func TestHTTPWorkspaceWithoutANameLastsForItsSession(t *testing.T) {
	s := newSite(t, "")
	w := s.start()
	c := caller{w, firstKey, ""}
	first, second := c.session("", ""), c.session("", "")
	first.call(arguments{Script: "echo first > a"})
	second.expect("ls; echo none", printed("none"))
	first.expect("cat a", printed("first"))
	id := first.ID()
	c.want(200, "first", "GET", "/files/a", "", "Mcp-Session-Id", id)
	caller{w, secondKey, ""}.want(404, "no such session", "POST", "/mcp", aCall, "Mcp-Session-Id", id)
	must(t, errors.Join(first.Close(), second.Close()))
	c.want(404, "no such session", "POST", "/mcp", aCall, "Mcp-Session-Id", id)
	eventually(t, "the workspaces were deleted", func() bool {
		left, err := os.ReadDir(s.workspaces)
		return err == nil && len(left) == 0
	})
	if log, _ := os.ReadFile(s.audit); strings.Contains(string(log), id) || strings.Contains(string(log), firstKey) {
		t.Error("the audit log has the session's id or the key")
	}
}

func TestHTTPFiles(t *testing.T) {
	s := newSite(t, "execution: {max_disk_bytes: 64KiB}")
	s.write("host.txt", "old\n")
	s.write(".env", "secret")
	s.workspaces = filepath.Join(s.dir, "spaces")
	c := caller{s.start("--mount", s.dir), firstKey, "w"}
	c.want(201, "", "PUT", "/files/new/a%20b.txt", "text\n")
	c.want(204, "", "PUT", "/files/host.txt", "new\n")
	c.session("", "").expect("cat new/* host.txt; ls -A . /tmp | xargs; changes log | grep -c PUT", printed("text\nnew\n.: host.txt new policy.yaml /tmp:\n2"))
	c.want(200, "-old\n+new\n", "GET", "/changes", "")
	s.wantFile("host.txt", "old\n")
	s.waitForAudit(`"msg":"files changed"`)

	c.want(404, "", "GET", "/files/.env", "")
	c.want(404, "", "DELETE", "/files/.env", "")
	c.want(403, "hidden", "PUT", "/files/.env", "x")
	c.want(400, "below /work", "GET", "/files/%2e%2e/etc/passwd", "")
	c.want(409, "Is a directory", "GET", "/files/new", "")
	tooLarge := strings.Repeat("x", 100<<10)
	c.want(413, "max_disk_bytes", "PUT", "/files/host.txt", tooLarge)
	// A body of unknown length is found out only while it is written.
	if status, text := c.try("PUT", "/files/host.txt", io.MultiReader(strings.NewReader(tooLarge))); status != 413 {
		t.Errorf("got %d %s", status, text)
	}
	c.want(200, "new\n", "GET", "/files/host.txt", "")
	c.want(204, "", "DELETE", "/files/host.txt", "")
	c.want(404, "", "GET", "/files/host.txt", "")
}

func TestHTTPIdleWorkspacesLeaveMemoryAndExpire(t *testing.T) {
	s := newSite(t, "")
	w := s.start("--idle", "20ms", "--max-workspaces", "1")
	caller{w, firstKey, "old"}.want(201, "", "PUT", "/files/a", "kept")
	caller{w, firstKey, "new"}.want(429, "--max-workspaces", "GET", "/changes", "")
	w.waitForMetric("leash_workspaces_loaded 0")
	caller{w, firstKey, "old"}.want(200, "kept", "GET", "/files/a", "")
	w.kill()
	bystander := filepath.Join(s.workspaces, "not a workspace")
	must(t, os.Mkdir(bystander, 0o755))
	w = s.start("--expire", "50ms", "--max-workspaces", "1")
	w.waitForMetric("leash_workspaces 0")
	caller{w, firstKey, "old"}.want(404, "", "GET", "/files/a", "")
	must(t, os.Remove(bystander))
}

// background makes a call whose answer is sent when it comes.
func (c caller) background(script string) <-chan string {
	answer, id := make(chan string, 1), c.session(withSessions, "").ID()
	go func() {
		_, text := c.try("POST", "/mcp", strings.NewReader(strings.Replace(aCall, `":"}`, `"`+script+`"}`, 1)), "Mcp-Session-Id", id)
		answer <- text
	}()
	return answer
}

func TestHTTPMemoryIsCappedAcrossWorkspaces(t *testing.T) {
	s := newSite(t, "execution: {max_duration: 10m}")
	w := s.start("--max-memory", "64MiB")
	caller{w, firstKey, "greedy"}.session("", "").expectParts(arguments{Script: "x=x; while :; do x=$x$x; done"}, "all that this server has", "EXIT CODE\n137")
	w.waitForMetric("leash_script_memory_bytes 0")
	for _, name := range []string{"a", "b", "c", "d"} {
		caller{w, firstKey, name}.background("sleep 1000")
	}
	w.waitForMetric("leash_script_memory_bytes 67108864")
	caller{w, firstKey, "e"}.want(503, "--max-memory", "GET", "/changes", "")
}

func TestHTTPDrainsAtSIGTERM(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	s := newSite(t, "execution: {max_duration: 10m}")
	for _, drain := range []struct{ limit, script, want string }{
		{"10m", "until [ -e stop ]; do sleep 0.01; done; echo finished", "finished"},
		{"10ms", "sleep 1000", "cancelled"},
	} {
		w := s.start("--drain", drain.limit, "--mount", s.dir)
		c := caller{w, firstKey, drain.limit}
		answer := c.background("echo saved > a; basename " + drain.limit + "; " + drain.script)
		s.waitForAudit(`"args":["` + drain.limit)
		must(t, w.cmd.Process.Signal(syscall.SIGTERM))
		eventually(t, "the server stopped listening", func() bool {
			status, _ := caller{webServer: w}.try("GET", "/healthz", nil)
			return status == 0
		})
		s.write("stop", "")
		if got := <-answer; !strings.Contains(got, drain.want) {
			t.Errorf("got %s", got)
		}
		must(t, w.cmd.Wait())
		c.webServer = s.start("--mount", s.dir)
		c.want(200, "saved", "GET", "/files/a", "")
	}
}

func TestHTTPWithTLS(t *testing.T) {
	// It is only here for its certificate, which is valid for loopback.
	issuer := httptest.NewTLSServer(nil)
	issuer.Close()
	key, err := x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)
	must(t, err)
	s := newSite(t, "")
	s.write("certificate", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw})))
	s.write("private", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	w := s.start("--tls-cert", "certificate", "--tls-key", "private", "--mount", ".")
	w.transport = issuer.Client().Transport.(*http.Transport)
	caller{w, firstKey, "w"}.session("", "").expect("echo *", printed("certificate policy.yaml"))
}
