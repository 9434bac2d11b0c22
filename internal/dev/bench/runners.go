package main

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

//go:embed peer.mjs
var peerScript string

// patience is how long one run of a peer may take.
const patience = 30 * time.Second

// peerMemory is how much a peer may allocate. Its own limits are lifted, and must not cost the machine.
const peerMemory = "4000000000"

var (
	errMissing = errors.New("missing")
	errTooSlow = fmt.Errorf("over %v", patience)
)

// failure names the cause that an error output gives, short enough for a table.
func failure(stderr string) error {
	switch {
	case strings.Contains(stderr, "out of memory") || strings.Contains(stderr, "memory allocation"):
		return errors.New("out of memory")
	case strings.Contains(stderr, "limit exceeded"):
		return errors.New("past its limits")
	}
	return errors.New("failed")
}

func runProcess(stdin string, argv ...string) (s sample, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	started := time.Now()
	out, err := cmd.Output()
	s = sample{stdout: string(out), time: time.Since(started)}
	if errors.Is(err, exec.ErrNotFound) {
		return s, errMissing
	} else if s.time >= patience {
		return s, errTooSlow
	} else if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return s, failure(string(exit.Stderr))
	}
	return s, err
}

// measured runs a process under GNU time, for its peak memory. The system's own
// figure for a child of this process would count this process's memory too.
func (b *bench) measured(stdin string, argv ...string) (sample, error) {
	report := filepath.Join(b.dir, "peak")
	// timeout is needed because killing time would leave its child running.
	s, err := runProcess(stdin, append([]string{"time", "-q", "-f", "%M", "-o", report, "timeout", "-s", "KILL", fmt.Sprint(patience.Seconds())}, argv...)...)
	text, _ := os.ReadFile(report)
	if _, unread := fmt.Sscan(string(text), &s.peakMB); unread != nil && err == nil {
		err = unread
	}
	s.peakMB *= 1024 / 1e6
	return s, err
}

// contestant is a shell with a folder mounted.
type contestant struct {
	fresh  []string // runs the script that is appended
	server []string // speaks MCP on its standard streams; nil if there is no such mode
	isPeer bool
	err    error
}

// afresh starts a new process for each run.
func (c contestant) afresh(script string) *trial {
	return &trial{run: func() (sample, error) { return runProcess("", append(slices.Clip(c.fresh), script)...) }, err: c.err}
}

func (b *bench) runMeasured(c contestant, script string) (sample, error) {
	if c.err != nil {
		return sample{}, c.err
	}
	if _, err := exec.LookPath(c.fresh[0]); err != nil {
		return sample{}, errMissing
	}
	return b.measured("", append(slices.Clip(c.fresh), script)...)
}

func (b *bench) leashOn(dir string) contestant {
	policy, err := b.write("policy.yaml", "extends: default\nrate_limits: {global: none}\nexecution: {max_duration: 120s}")
	flags := []string{b.leash, "--policy", policy, "--mount", dir}
	return contestant{fresh: slices.Concat(flags, []string{"exec", "-e"}), server: slices.Concat(flags, []string{"mcp", "stdio"}), err: err}
}

// bashOn takes newer tools, such as jq 1.8, from the bin folder of ORACLE_PREFIX.
func bashOn(dir string) contestant {
	argv := strings.Fields(`bwrap --unshare-all --die-with-parent --clearenv --ro-bind /usr /usr --ro-bind /bin /bin --ro-bind /lib /lib
		--ro-bind-try /lib64 /lib64 --ro-bind /etc/alternatives /etc/alternatives --dev /dev --proc /proc --tmpfs /tmp
		--setenv LANG C.UTF-8 --setenv PATH /opt/tools/bin:/usr/bin:/bin --chdir /work`)
	if prefix := os.Getenv("ORACLE_PREFIX"); prefix != "" {
		argv = append(argv, "--ro-bind", prefix, "/opt/tools")
	}
	return contestant{fresh: append(argv, "--ro-bind", dir, "/work", "bash", "-c")}
}

func (b *bench) peerOn(name, dir string) contestant {
	if _, err := os.Stat(filepath.Join(b.peers, "node_modules", name)); err != nil {
		return contestant{err: errMissing}
	}
	script := filepath.Join(b.peers, "peer.mjs")
	argv := []string{"prlimit", "--core=0", "--data=" + peerMemory, "node", script, name, dir}
	return contestant{fresh: argv, server: argv, isPeer: true, err: os.WriteFile(script, []byte(peerScript), 0o644)}
}

const handshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{}}}` + "\n"

// server is a contestant that stays running between scripts.
type server struct {
	requests  io.Writer
	responses *bufio.Reader
	stop      func()
	pid       int
	err       error
}

// peakMB returns the most memory that the server has had, as Linux counts it.
func (s *server) peakMB() (peak float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid))
	_, figure, _ := strings.Cut(string(status), "VmHWM:")
	if _, err := fmt.Sscan(figure, &peak); err != nil {
		return math.Inf(1) // so that it passes no limit
	}
	return peak * 1024 / 1e6
}

func (c contestant) serve() *server {
	if c.err != nil {
		return &server{stop: func() {}, err: c.err}
	}
	ctx, cancel := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, c.server[0], c.server[1:]...)
	cmd.Stderr = io.Discard // through a pipe, as an MCP host takes the audit log
	requests, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	s := &server{requests: requests, responses: bufio.NewReader(out), stop: cancel, err: errMissing}
	if errors.Join(inErr, outErr, cmd.Start()) == nil {
		s.stop = sync.OnceFunc(func() { cancel(); _ = cmd.Wait() }) // it is killed
		s.pid = cmd.Process.Pid
		_, s.err = s.exchange(handshake)
	}
	return s
}

func (s *server) exchange(request string) (sample, error) {
	defer time.AfterFunc(patience, s.stop).Stop()
	started := time.Now()
	_, _ = io.WriteString(s.requests, request) // a failure shows in the answer
	line, err := s.responses.ReadString('\n')
	elapsed := time.Since(started)
	if elapsed >= patience {
		err = errTooSlow
	} else if err != nil || strings.Contains(line, `"isError":true`) {
		err = failure(line)
	}
	return sample{stdout: line, time: elapsed}, err
}

func toolCall(id int64, script string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false) // which would make && six times as long
	_ = encoder.Encode(script)   // a string always can be
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"execute_shell","arguments":{"script":%s}}}`+"\n", id, strings.TrimSpace(quoted.String()))
}

// warm runs a script once, so that the trial finds everything loaded.
func (s *server) warm(script string) *trial {
	call := toolCall(1, script)
	t := &trial{run: func() (sample, error) { return s.exchange(call) }, err: s.err}
	if t.err == nil {
		first, err := t.run()
		t.median, t.err = first.time, err
	}
	return t
}

// handshake times a server from its start to its first answer.
func (c contestant) handshake() (sample, error) {
	cmd := exec.Command(c.server[0], c.server[1:]...)
	cmd.Stdin = strings.NewReader(handshake)
	out, err := cmd.StdoutPipe()
	started := time.Now()
	err = errors.Join(err, cmd.Start())
	if err != nil {
		return sample{}, err
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	elapsed := time.Since(started)
	return sample{stdout: line, time: elapsed}, errors.Join(err, cmd.Wait())
}
