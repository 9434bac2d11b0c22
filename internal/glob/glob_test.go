package glob

import (
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"*.go", "a/.b.go", true},
		{"*.go", "a.got", false},
		{"?t?", "été", true},
		{"a*b*", "ab", true},
		{"[!a-c]", "b", false},
		{"[]x]y", "]y", true},
		{"[[:upper:]_]*", "Éa", true},
		{"[a", "[a", true},
		{`\*`, "*", true},
		{`\*`, "a", false},
		{"", "a", false},
		{strings.Repeat("*a", 50) + "b", strings.Repeat("a", 200), false},
	} {
		if got := Match(c.pattern, c.name); got != c.want {
			t.Errorf("Match(%q, %q) = %v", c.pattern, c.name, got)
		}
	}
}
