package sed

import (
	"strings"
	"testing"
)

func TestFaultsAreLocated(t *testing.T) {
	for want, pieces := range map[string][]piece{
		"-e expression #2, char 5: unterminated `s' command": {{text: "p"}, {text: "s/a/b"}, {text: "p"}},
		"-e expression #1, char 0: unmatched `{'":            {{text: strings.Repeat("{", 1e6)}},
		"file f line 3: unknown command: `k'":                {{text: "p"}, {text: "p\n\nk", file: "f"}},
	} {
		if _, err := parse(pieces, &settings{}); err == nil || err.text != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("1,/x/I!{s/\\(a\\)[/]/\\U\\1\\n/2gw f\n};$a\\", "text", false)
	f.Add(":a;y/aé\\n/b\\x41\\//;0~2l 3;ta", "\\,(a|b)+,,+2q5", true)
	f.Fuzz(func(t *testing.T, first, second string, extended bool) {
		commands, err := parse([]piece{{text: first}, {text: second}}, &settings{extended: extended})
		if err != nil {
			return
		}
		for _, cmd := range commands {
			if cmd.target < 0 || cmd.target > len(commands) {
				t.Errorf("%c leads to command %d of %d", cmd.name, cmd.target, len(commands))
			}
		}
	})
}
