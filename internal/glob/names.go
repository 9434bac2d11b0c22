package glob

import (
	"strings"
	"sync"
)

// Compile returns a test of names, as fnmatch makes it without flags: wildcards
// match slashes and leading dots too.
func Compile(pattern string, ignoreCase bool) func(name string) bool {
	// Most patterns are a star and a suffix, and calls are dear in wasm.
	suffix, starred := strings.CutPrefix(pattern, "*")
	if starred && !ignoreCase && !strings.ContainsAny(suffix, `*?[\`) {
		return func(name string) bool { return strings.HasSuffix(name, suffix) }
	}
	return Parse(pattern, Options{Fold: ignoreCase}, nil).Match
}

const maxRecent = 4096

// recent spares Match's callers, which try a few patterns on many names, reading them each time.
var recent struct {
	sync.Mutex
	tests map[string]func(name string) bool
}

// Match reports whether pattern matches all of name, as [Compile] does.
func Match(pattern, name string) bool {
	recent.Lock()
	test := recent.tests[pattern]
	if test == nil {
		if recent.tests == nil || len(recent.tests) == maxRecent {
			recent.tests = map[string]func(string) bool{}
		}
		test = Compile(pattern, false)
		recent.tests[pattern] = test
	}
	recent.Unlock()
	return test(name)
}
