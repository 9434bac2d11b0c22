package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/leash/leash/internal/dev/exhaust"
)

const (
	stressTimeout = 5 * time.Second
	stressSlack   = 250 * time.Millisecond
	mostMB        = 520
)

// stress runs the exhaustion cases one after another in one server. A wrong status, or too much time or memory, is an error.
func (b *bench) stress() error {
	policy, err := b.write("policy.yaml", exhaust.Policy(128, 64))
	leash := contestant{server: []string{b.leash, "--policy", policy, "--timeout", stressTimeout.String(), "mcp", "stdio"}, err: err}
	server := leash.serve()
	defer server.stop()
	if err := server.warm("ls; date; awk 1; jq -n 1; gzip > /dev/null").err; err != nil {
		return fmt.Errorf("compiling the modules: %w", err)
	}
	header("Script", "Status", "Time", "Peak MB so far")
	var failures error
	var longest time.Duration
	for _, c := range exhaust.Cases {
		if !b.selected(c.Text) {
			continue
		}
		text := c.Script()
		if c.Status == 124 {
			text = "exec < <(sleep 1000); " + text // an input that never ends
		}
		s, _ := server.exchange(toolCall(1, text)) // the status is in the answer
		_, afterHeading, _ := strings.Cut(s.stdout, `## EXIT CODE\n`)
		status := -1
		_, _ = fmt.Sscanf(afterHeading, "%d", &status)
		row("`"+c.Name()+"`", fmt.Sprint(status), s.time.Round(time.Millisecond).String(), fmt.Sprintf("%.0f", server.peakMB()))
		longest = max(longest, s.time)
		if status != c.Status || !strings.Contains(s.stdout, c.Message) || s.time > stressTimeout+stressSlack {
			failures = errors.Join(failures, fmt.Errorf("%s: %.200q", c.Name(), s.stdout))
		}
		// What one case leaves behind would change how the next ends.
		_, _ = server.exchange(toolCall(1, "unset -v a b x i; unset -n a b; unset -f f :; unalias -a; trap - EXIT TERM INT USR1; cd /work; find /work /tmp -mindepth 1 -delete"))
	}
	fmt.Printf("\nThe longest took %v under a timeout of %v, and the server's peak was %s MB.\n", longest, stressTimeout, against(server.peakMB(), mostMB))
	if server.peakMB() > mostMB {
		failures = errors.Join(failures, errors.New("the server took too much memory"))
	}
	return failures
}
