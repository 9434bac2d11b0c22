package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// startProxy runs nginx with the configuration that the manual shows, before the replicas.
func startProxy(t *testing.T, replicas ...*webServer) (url string) {
	nginx, err := exec.LookPath("nginx")
	if err != nil || runtime.GOOS != "linux" {
		t.Skip("needs nginx")
	}
	page, err := os.ReadFile(root + "/docs/http.md")
	must(t, err)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	address := func(w *webServer) string { return strings.TrimPrefix(w.url, "http://") }
	shown := strings.NewReplacer("127.0.0.1:8080", free.Addr().String(), "127.0.0.1:8081", address(replicas[0]), "127.0.0.1:8082", address(replicas[1])).
		Replace(blocks("nginx", string(page))[0])
	dir := t.TempDir()
	config := "daemon off; master_process off; pid pid; events {}\nhttp {\naccess_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += kind + "_temp_path " + kind + ";\n"
	}
	must(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config+shown+"}\n"), 0o644))
	proxy := exec.Command(nginx, "-p", dir, "-c", "nginx.conf", "-e", "errors")
	must(t, proxy.Start())
	t.Cleanup(func() { _, _ = proxy.Process.Kill(), proxy.Wait() })
	eventually(t, "nginx listened", func() bool {
		connection, err := net.Dial("tcp", free.Addr().String())
		return err == nil && connection.Close() == nil
	})
	return "http://" + free.Addr().String()
}

func TestHTTPReplicasLoseNoAcknowledgedWrite(t *testing.T) {
	const workspaces, writesEach = 16, 12
	s := newSite(t, "")
	doomed, survivor := s.start(), s.start()
	front := &webServer{site: s, url: startProxy(t, doomed, survivor), transport: doomed.transport}
	// All sessions begin before any write, so that each meets the failure.
	var sessions []string
	for i := range workspaces {
		sessions = append(sessions, caller{front, firstKey, fmt.Sprint("w", i)}.session(withSessions, "").ID())
	}
	var acknowledged atomic.Int64
	var clients sync.WaitGroup
	for i, id := range sessions {
		c := caller{front, firstKey, fmt.Sprint("w", i)}
		clients.Go(func() {
			// A session goes on across the failure. A call whose answer was lost is made again.
			for n := 0; n < writesEach && !t.Failed(); {
				call := strings.Replace(aCall, `":"}`, fmt.Sprintf(`"echo %d > %d"}`, n, n), 1)
				status, text := c.try("POST", "/mcp", strings.NewReader(call), "Mcp-Session-Id", id)
				if status == 502 {
					continue
				}
				if status != 200 || !strings.Contains(text, `EXIT CODE\n0`) {
					t.Errorf("got %d %s", status, text)
				}
				n++
				if acknowledged.Add(1) == workspaces*writesEach/2 {
					caller{webServer: doomed}.want(200, "leash_calls_total", "GET", "/metrics", "")
					doomed.kill()
				}
			}
		})
	}
	clients.Wait()
	for i := range workspaces {
		for n := range writesEach {
			caller{front, firstKey, fmt.Sprint("w", i)}.want(200, fmt.Sprintln(n), "GET", fmt.Sprint("/files/", n), "")
		}
	}
}
