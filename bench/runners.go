package main

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

//go:embed peer.mjs
var peerScript string

// patience is how long one run of a peer may take.
const patience = 30 * time.Second

// peerMemory is how much a peer may allocate. Its own limits are lifted, and must not cost the machine.
const peerMemory = "4000000000"

var errMissing = errors.New("missing")

// sample is one run of a script.
type sample struct {
	stdout string
	time   time.Duration
	peakMB float64 // of a fresh process
}

// runner runs a script with a folder at /work.
type runner func(script string) (sample, error)

// median runs a script for about two seconds, and at least nine times unless it is slow.
func median(run runner, script string) (sample, error) {
	const most = 500 // bashkit ends a session after 1,000 calls
	var samples []sample
	for started := time.Now(); len(samples) < most && (time.Since(started) < 2*time.Second || len(samples) < 9 && time.Since(started) < 6*time.Second); {
		s, err := run(script)
		if err != nil {
			return s, err
		}
		samples = append(samples, s)
	}
	slices.SortFunc(samples, func(a, b sample) int { return int(a.time - b.time) })
	return samples[len(samples)/2], nil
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
	if s = (sample{stdout: string(out), time: time.Since(started)}); errors.Is(err, exec.ErrNotFound) {
		return s, errMissing
	} else if s.time >= patience {
		return s, fmt.Errorf("over %v", patience)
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
	if _, failure := fmt.Sscan(string(text), &s.peakMB); failure != nil && err == nil {
		err = failure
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

func (c contestant) runFresh(script string) (sample, error) {
	if c.err != nil {
		return sample{}, c.err
	}
	return runProcess("", append(slices.Clip(c.fresh), script)...)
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
	flags := []string{b.leash, "--policy", policy, "--mount", dir, "--state", "none"}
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

// warm measures a script in a server that has run it once.
func (c contestant) warm(script string) (sample, error) {
	if c.err != nil {
		return sample{}, c.err
	}
	ctx, cancel := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, c.server[0], c.server[1:]...)
	requests, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		cancel()
		return sample{}, errMissing
	}
	defer func() { _ = cmd.Wait() }() // it is killed
	defer cancel()
	responses := bufio.NewReader(out)
	exchange := func(request string) (sample, error) {
		defer time.AfterFunc(patience, cancel).Stop()
		started := time.Now()
		_, _ = io.WriteString(requests, request) // a failure shows in the answer
		line, err := responses.ReadString('\n')
		if ctx.Err() != nil {
			err = fmt.Errorf("over %v", patience)
		} else if err != nil || strings.Contains(line, `"isError":true`) {
			err = errors.New("failed")
		}
		return sample{stdout: line, time: time.Since(started)}, err
	}
	quoted, _ := json.Marshal(script) // a string always can be
	call := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"execute_shell","arguments":{"script":%s}}}`+"\n", quoted)
	if _, err := exchange(handshake); err != nil {
		return sample{}, err
	}
	if first, err := exchange(call); err != nil || first.time > 5*time.Second {
		return first, err
	}
	return median(exchange, call)
}

// handshake times a server from its start to its first answer.
func (c contestant) handshake(string) (sample, error) {
	cmd := exec.Command(c.server[0], c.server[1:]...)
	cmd.Stdin = strings.NewReader(handshake)
	out, err := cmd.StdoutPipe()
	started := time.Now()
	if err = errors.Join(err, cmd.Start()); err != nil {
		return sample{}, err
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	elapsed := time.Since(started)
	return sample{stdout: line, time: elapsed}, errors.Join(err, cmd.Wait())
}
