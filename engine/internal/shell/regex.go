package shell

import (
	"errors"
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/vars"
	"github.com/leash/leash/internal/regex"
)

const (
	maxRegexBytes = 32 << 10
	cachedRegexes = 8
	// maxCachedRegexCost keeps a regex that has grown large from holding on to the budget.
	maxCachedRegexCost = 256 << 10
)

type regexKey struct {
	source      string
	fold, bytes bool
}

// A meteredRegex is a regex and what the shell has been charged for it.
type meteredRegex struct {
	*regex.Regexp
	cost int
}

// takeRegex compiles a regex, or takes it out of the cache, where a match that is stopped halfway must not leave it.
func (sh *shell) takeRegex(key regexKey) (re *meteredRegex, err error) {
	if cached := sh.regexes[key]; cached != nil {
		delete(sh.regexes, key)
		return cached, nil
	}
	if len(key.source) > maxRegexBytes {
		sh.exceeded("regular expression too large: the limit is " + strconv.Itoa(maxRegexBytes) + " bytes")
	}
	re = &meteredRegex{}
	spend := func(bytes int) {
		sh.poll()
		sh.memory.Keep(bytes)
		re.cost += bytes
	}
	re.Regexp, err = regex.Compile(key.source, regex.Options{Syntax: regex.Bash, IgnoreCase: key.fold, Bytes: key.bytes, Spend: spend})
	return re, err
}

// returnRegex keeps a small regex for the next match, and refunds any other.
func (sh *shell) returnRegex(key regexKey, re *meteredRegex) {
	if re.Regexp == nil || re.cost > maxCachedRegexCost {
		sh.memory.Keep(-re.cost)
		return
	}
	if sh.regexes == nil || len(sh.regexes) == cachedRegexes {
		for _, old := range sh.regexes {
			sh.memory.Keep(-old.cost)
		}
		sh.regexes = map[regexKey]*meteredRegex{}
	}
	sh.regexes[key] = re
}

// matchRegex serves =~.
func (sh *shell) matchRegex(text, source string) int {
	key := regexKey{strings.Clone(source), sh.opts[option.NoCaseMatch], sh.byteLocale()}
	re, err := sh.takeRegex(key)
	var spans []int
	if err == nil {
		sh.memory.EnsureRoom(len(text))
		spans, err = re.FindGroups([]byte(text), 0)
	}
	sh.returnRegex(key, re)
	// Bash says nothing of a regex that is wrong, but one that is given up may be right.
	if errors.Is(err, regex.ErrTooHard) || errors.Is(err, regex.ErrTooBig) {
		sh.errorf("[[: %v", err)
	}
	if err != nil {
		return 2
	}
	v := sh.vars.EditAt("BASH_REMATCH", 0)
	v.Reset()
	v.MakeArray(vars.Indexed)
	v.Touch()
	for i := 0; i < len(spans); i += 2 {
		v.Set(vars.Key{Index: int64(i / 2)}, text[max(spans[i], 0):max(spans[i+1], 0)])
	}
	return statusOf(spans != nil)
}
