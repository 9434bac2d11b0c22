package cli

import "testing"

func TestRunTurnsAPanicIntoAStatus(t *testing.T) {
	if got := Run(func(c *Call) { _ = c.Args[0] }, "broken", nil); got != 134 {
		t.Errorf("after a panic: status %d, want 134", got)
	}
	if got := Run(func(c *Call) { c.Exit(3) }, "sound", nil); got != 3 {
		t.Errorf("after Exit(3): status %d", got)
	}
}
