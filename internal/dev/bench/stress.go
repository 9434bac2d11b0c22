package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/leash/leash/internal/dev/exhaust"
)

const (
	stressTimeoutMS = 5000
	slackMS         = 250
	mostMB          = 520
)

// stress runs each exhaustion case in a process of its own. A wrong status, or too much time or memory, is an error.
func (b *bench) stress() error {
	policy, err := b.write("policy.yaml", exhaust.Policy(128, 64))
	if err != nil {
		return err
	}
	flags := []string{b.leash, "--policy", policy, "--timeout", fmt.Sprint(stressTimeoutMS, "ms"), "exec", "--json"}
	if _, err := runProcess("ls; date; awk 1; jq -n 1; gzip", flags...); err != nil {
		return fmt.Errorf("compiling the modules: %w", err)
	}
	header("Script", "Status", "ms", "Peak MB")
	var failures error
	longest, largest := 0.0, 0.0
	for _, c := range exhaust.Cases {
		if !b.selected(c.Text) {
			continue
		}
		text := c.Script()
		if c.Status == 124 {
			text = "exec < <(sleep 1000); " + text // an input that never ends
		}
		s, _ := b.measured(text, flags...) // the status is in the output
		var result struct {
			Stderr   string
			Status   int     `json:"exit_code"`
			Duration float64 `json:"duration_ms"`
		}
		err := json.Unmarshal([]byte(s.stdout), &result)
		row("`"+c.Name()+"`", fmt.Sprint(result.Status), fmt.Sprint(result.Duration), fmt.Sprintf("%.0f", s.peakMB))
		longest, largest = max(longest, result.Duration), max(largest, s.peakMB)
		if err != nil || result.Status != c.Status || !strings.Contains(result.Stderr, c.Message) || result.Duration > stressTimeoutMS+slackMS || s.peakMB > mostMB {
			failures = errors.Join(failures, fmt.Errorf("%s: %.200q", c.Name(), result.Stderr), err)
		}
	}
	fmt.Printf("\nThe longest took %.0f ms under a timeout of %d, and the largest %.0f MB.\n", longest, stressTimeoutMS, largest)
	return failures
}
