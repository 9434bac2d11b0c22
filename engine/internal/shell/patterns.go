package shell

import (
	"strings"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/internal/glob"
)

type patternKey struct {
	source  string
	options glob.Options
}

const (
	cachedPatterns      = 32
	cachedPatternLength = 256
	patternBytes        = 96 // for each byte of source
)

func (sh *shell) pattern(source string, extended, fold bool) *glob.Pattern {
	key := patternKey{source, glob.Options{Extended: extended, Fold: fold, Bytes: sh.byteLocale()}}
	if pat := sh.patterns[key]; pat != nil {
		return pat
	}
	specials := 0
	for i := range len(source) {
		if strings.IndexByte("*?[(|", source[i]) >= 0 {
			specials++
		}
	}
	sh.memory.Hold(len(source) + 2*specials*patternBytes)
	pat := glob.Parse(source, key.options, sh.memory.EnsureRoom)
	if len(source) <= cachedPatternLength {
		if sh.patterns == nil || len(sh.patterns) == cachedPatterns {
			sh.patterns = map[patternKey]*glob.Pattern{}
		}
		key.source = strings.Clone(source)
		sh.patterns[key] = pat
	}
	return pat
}

func (sh *shell) matchesPattern(subject, source string, extended bool) bool {
	if !strings.ContainsAny(source, `*?[(\`) && !sh.opts[option.NoCaseMatch] {
		return subject == source
	}
	return sh.pattern(source, extended, sh.opts[option.NoCaseMatch]).Match(subject)
}
