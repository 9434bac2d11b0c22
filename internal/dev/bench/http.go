package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	workspaces  = 1000
	httpClients = 64
	rounds      = 5
	benchKey    = "only-for-the-benchmark"
)

// webServer is a running `leash mcp http`.
type webServer struct {
	server
	url, session string
	client       *http.Client
	lastID       atomic.Int64
}

func (b *bench) serveHTTP() (*webServer, error) {
	policy, err := b.write("http.yaml", "extends: default\nmounts: []")
	cmd := exec.Command(b.leash, "--policy", policy, "--audit-log", filepath.Join(b.dir, "audit"),
		"mcp", "http", "--listen", ":0", "--workspaces", filepath.Join(b.dir, "workspaces"))
	cmd.Env = append(os.Environ(), "LEASH_APIKEY_BENCH="+benchKey)
	stderr, pipeErr := cmd.StderrPipe()
	err = errors.Join(err, pipeErr, cmd.Start())
	if err != nil {
		return nil, err
	}
	w := &webServer{client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 2 * httpClients}}}
	w.pid, w.stop = cmd.Process.Pid, func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	line, err := bufio.NewReader(stderr).ReadString('\n')
	w.url = strings.TrimSpace(strings.TrimPrefix(line, "leash: listening on "))
	if err == nil {
		_, w.session, err = w.post(context.Background(), "first", handshake)
	}
	return w, err
}

func (w *webServer) post(ctx context.Context, workspace, message string) (answer, session string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url, strings.NewReader(message))
	if err != nil {
		return "", "", err
	}
	request.Header = http.Header{
		"Authorization": {"Bearer " + benchKey}, "Content-Type": {"application/json"}, "X-Workspace": {workspace}, "Mcp-Session-Id": {w.session},
	}
	response, err := w.client.Do(request)
	if err != nil {
		return "", "", err
	}
	body, err := io.ReadAll(response.Body)
	return string(body), response.Header.Get("Mcp-Session-Id"), errors.Join(err, response.Body.Close())
}

// call runs a script. The clients share a session, in which no two requests may have one id.
func (w *webServer) call(ctx context.Context, workspace, script string) (answer string, err error) {
	answer, _, err = w.post(ctx, workspace, toolCall(w.lastID.Add(1), script))
	return answer, err
}

// load calls each workspace a number of times, and adds a row. want gives a part of the answer in each round.
func (w *webServer) load(title, script string, rounds int, want func(round int) string) error {
	var mu sync.Mutex
	var times []time.Duration
	var failed int
	var firstFailure error
	var clients sync.WaitGroup
	started := time.Now()
	for client := range httpClients {
		clients.Go(func() {
			for round := range rounds {
				for workspace := client; workspace < workspaces; workspace += httpClients {
					sent := time.Now()
					answer, err := w.call(context.Background(), fmt.Sprint("w", workspace), script)
					mu.Lock()
					times = append(times, time.Since(sent))
					if err != nil || !strings.Contains(answer, want(round)) {
						failed, firstFailure = failed+1, cmp.Or(firstFailure, err, errors.New(answer))
					}
					mu.Unlock()
				}
			}
		})
	}
	clients.Wait()
	perSecond := float64(len(times)) / time.Since(started).Seconds()
	slices.Sort(times)
	percentile := func(p int) string { return (&trial{median: times[len(times)*p/100]}).String() }
	row(title, fmt.Sprint(len(times)), fmt.Sprintf("%.0f", perSecond), percentile(50), percentile(99), fmt.Sprint(failed), fmt.Sprintf("%.0f", w.peakMB()))
	return firstFailure
}

// http measures one server with many workspaces and clients.
func (b *bench) http() error {
	w, err := b.serveHTTP()
	if w != nil {
		defer w.stop()
	}
	if err != nil {
		return err
	}
	_, err = w.call(context.Background(), "first", smallCall)
	always := func(text string) func(int) string { return func(int) string { return text } }
	header("In each workspace", "Calls", "Calls a second", "Median", "p99", "Failed", "Peak MB so far")
	err = errors.Join(err, w.load("Its first write", "echo made > f; cat f", 1, always(`STDOUT\nmade`)))
	err = errors.Join(err, w.load("`"+smallCall+"`", smallCall, rounds, always("HELLO")))
	const write = "echo x >> f; wc -l < f"
	err = errors.Join(err, w.load("`"+write+"`", write, rounds, func(round int) string { return fmt.Sprintf(`STDOUT\n%d\n`, round+2) }))

	ctx, stop := context.WithCancel(context.Background())
	var runaways sync.WaitGroup
	defer runaways.Wait()
	defer stop()
	for i, script := range []string{"awk 'BEGIN { while (1) ; }'", "x=x; while :; do x=$x$x; done"} {
		runaways.Go(func() {
			for ctx.Err() == nil {
				_, _ = w.call(ctx, fmt.Sprint("runaway", i), script) // it is meant to fail
			}
		})
	}
	return errors.Join(err, w.load("`"+smallCall+"`, beside two runaways", smallCall, rounds, always("HELLO")))
}
