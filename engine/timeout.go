package engine

import (
	"fmt"
	"time"

	"github.com/leash/leash/policies"
)

// timeoutError stops a script that has used up its time.
type timeoutError struct {
	limit time.Duration
	// source names what set the limit.
	source string
	// longest is what a call may ask for.
	longest time.Duration
}

// timeoutFor returns the limit on a call that asks for some time, or for none.
func timeoutFor(limits policies.Execution, asked time.Duration) *timeoutError {
	usual, longest := time.Duration(limits.MaxDuration), time.Duration(limits.LongestDuration())
	switch {
	case asked <= 0 || min(asked, longest) == usual:
		return &timeoutError{usual, "execution.max_duration", longest}
	case asked < usual:
		return &timeoutError{asked, "this call's timeout, below execution.max_duration", longest}
	case asked < longest:
		return &timeoutError{asked, "this call's timeout", longest}
	}
	return &timeoutError{longest, "execution.max_requested_duration", longest}
}

func (t *timeoutError) Error() string {
	advice := "split the work into shorter calls, or have a person raise the limit in the policy or with --timeout"
	if t.limit < t.longest {
		advice = fmt.Sprintf("for longer, pass timeout_seconds, up to %v (on the command line, --timeout)", t.longest.Seconds())
	}
	return fmt.Sprintf("timed out: the script was cancelled after %v (%s); %s", t.limit, t.source, advice)
}
