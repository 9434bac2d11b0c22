package policies

import (
	"strings"
	"testing"
	"time"
)

func TestOnlyTheDefaultPolicyLetsACallAskForLonger(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"extends: default":     10 * time.Minute,
		"extends: restrictive": 10 * time.Second,
		"extends: audit":       30 * time.Second,
		"apply: ask":           30 * time.Second,
		"extends: default\nexecution: {max_duration: 30s}":                            30 * time.Second,
		"extends: default\nexecution: {max_duration: 1h}":                             time.Hour,
		"extends: default\nexecution: {max_requested_duration: 2m, max_duration: 5s}": 2 * time.Minute,
	} {
		if got := parse(t, text).Execution.LongestDuration(); got != Duration(want) {
			t.Errorf("%q: got %v", text, got)
		}
	}
	changed := parse(t, "extends: default").Execution
	changed.MaxDuration = Duration(time.Second)
	if got := changed.LongestDuration(); got != changed.MaxDuration {
		t.Errorf("a program's own limit is loosened to %v", got)
	}
	if _, err := Parse([]byte("execution: {max_requested_duration: 1s}")); err == nil || !strings.Contains(err.Error(), "less than max_duration") {
		t.Errorf("got %v", err)
	}
}

func TestAListThatOnlyTakesAwayGetsANotice(t *testing.T) {
	p := parse(t, "extends: default\nallowed_binaries: ['!rm']")
	if len(p.AllowedBinaries) != 1 || len(p.Notices) != 1 || !strings.Contains(p.Notices[0], `"..."`) {
		t.Errorf("got %q with %q", p.AllowedBinaries, p.Notices)
	}
}
