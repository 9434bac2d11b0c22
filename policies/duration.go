package policies

import (
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// durations are a policy's two limits on time.
type durations struct{ usual, requested Duration }

// LongestDuration returns the most time that a call may ask for. A program that
// has changed MaxDuration alone since loading gets that, as a policy file does.
func (e Execution) LongestDuration() Duration {
	if e.MaxDuration != e.loaded.usual && e.MaxRequestedDuration == e.loaded.requested {
		return e.MaxDuration
	}
	return max(e.MaxDuration, e.MaxRequestedDuration)
}

// settleDurations keeps a base's max_requested_duration from loosening a file that sets only max_duration.
func (d *decoder) settleDurations(at *yaml.Node) error {
	limits := &d.policy.Execution
	if d.given["execution.max_duration"] && !d.given["execution.max_requested_duration"] {
		limits.MaxRequestedDuration = limits.MaxDuration
	}
	if limits.MaxRequestedDuration < limits.MaxDuration {
		problem := fmt.Sprintf("%v is less than max_duration, which is %v", limits.MaxRequestedDuration, limits.MaxDuration)
		return d.fail(at, "execution.max_requested_duration", errors.New(problem))
	}
	limits.loaded = durations{limits.MaxDuration, limits.MaxRequestedDuration}
	return nil
}
