// Package gate is the validator chain. Every command passes it, whoever starts
// it: patterns, the allowlist, confirmation, the rate limit and the audit log.
package gate

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"testing/fstest"
	"time"

	"github.com/leash/leash/policies"
	"golang.org/x/time/rate"
)

// Rules is a policy made ready for checking. All of an engine's scripts share it.
type Rules struct {
	execution        policies.Execution
	programs         map[string]*Program
	blocked, confirm []pattern
	global           *limiter
	perCommand       map[string]*limiter
	// Unavailable, if set, may explain why a command is missing.
	Unavailable func(name string) string
}

// NewRules compiles a policy. home is what ~ stands for in its patterns.
func NewRules(policy *policies.Policy, home string, programs map[string]*Program) *Rules {
	r := &Rules{
		execution: policy.Execution, programs: programs,
		blocked: compilePatterns(policy.BlockedPatterns, home), confirm: compilePatterns(policy.ConfirmPatterns, home),
	}
	return r.WithOwnRates(policy.RateLimits)
}

// WithOwnRates returns the same rules with rate limits that nothing else draws on.
func (r *Rules) WithOwnRates(rates policies.RateLimits) *Rules {
	own := *r
	own.global, own.perCommand = newLimiter(rates.Global, "rate_limits.global"), map[string]*limiter{}
	for name, limit := range rates.PerCommand {
		own.perCommand[name] = newLimiter(limit, "rate_limits.per_command."+name)
	}
	return &own
}

// Listed reports whether a list of names or globs, which may be paths, covers a name.
func Listed(list []string, name string) bool {
	return slices.ContainsFunc(list, func(entry string) bool {
		matched, _ := path.Match(path.Base(entry), name) // "[" is a name, though not a glob
		return matched || path.Base(entry) == name
	})
}

// Allowed returns the programs that may run, by name.
func (r *Rules) Allowed() []*Program {
	var allowed []*Program
	for _, name := range slices.Sorted(maps.Keys(r.programs)) {
		if r.programs[name].Forbidden == "" {
			allowed = append(allowed, r.programs[name])
		}
	}
	return allowed
}

// ProgramFolders is where [Rules.Folder] is to be mounted.
var ProgramFolders = []string{"/bin", "/usr/bin"}

// Folder lists the allowed programs as files. Each holds a script that starts the real one, so that a copy works too.
func (r *Rules) Folder() fs.FS {
	folder := fstest.MapFS{".": {Mode: fs.ModeDir | 0o755, ModTime: time.Unix(0, 0)}}
	for name, program := range r.programs {
		if program.Forbidden == "" {
			script := "#!/bin/sh\nexec '/usr/bin/" + name + "' \"$@\"\n"
			folder[name] = &fstest.MapFile{Mode: 0o755, Data: []byte(script), ModTime: time.Unix(0, 0)}
		}
	}
	return folder
}

// limiter is a rate limit. A nil one allows everything.
type limiter struct {
	bucket *rate.Limiter
	rate   policies.Rate
	key    string
}

func newLimiter(r policies.Rate, key string) *limiter {
	if r.Count <= 0 {
		return nil
	}
	return &limiter{rate.NewLimiter(rate.Limit(float64(r.Count)/r.Period.Seconds()), r.Count), r, key}
}

// take uses one turn, or returns why it cannot.
func (l *limiter) take() (refusal string) {
	if l == nil || l.bucket.Allow() {
		return ""
	}
	wait := time.Duration((1 - l.bucket.Tokens()) / float64(l.bucket.Limit()) * float64(time.Second))
	return fmt.Sprintf("rate limit of %v reached (%s); try again in %v", l.rate, l.key, wait.Truncate(time.Second)+time.Second)
}
