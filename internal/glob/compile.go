package glob

import "strings"

// Compile returns [Match] for one pattern, quicker if that is a plain name or * and a suffix.
func Compile(pattern string, ignoreCase bool) func(name string) bool {
	const special = `*?[\`
	switch suffix := strings.TrimPrefix(pattern, "*"); {
	case ignoreCase:
		match := Compile(strings.ToLower(pattern), false)
		return func(name string) bool { return match(strings.ToLower(name)) }
	case !strings.ContainsAny(pattern, special):
		return func(name string) bool { return name == pattern }
	case !strings.ContainsAny(suffix, special):
		return func(name string) bool { return strings.HasSuffix(name, suffix) }
	}
	return func(name string) bool { return Match(pattern, name) }
}
