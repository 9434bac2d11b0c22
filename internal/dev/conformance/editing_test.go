package conformance

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/leash/leash/internal/dev/cases"
)

// grammar maps a placeholder to what may replace it.
type grammar map[string][]string

func (g grammar) expand(rng *rand.Rand, template string) string {
	before, rest, found := strings.Cut(template, "«")
	if !found {
		return template
	}
	name, after, _ := strings.Cut(rest, "»")
	return before + g.expand(rng, g[name][rng.IntN(len(g[name]))]) + g.expand(rng, after)
}

// compareRandomCommands runs seeded random commands under leash and under real bash.
func compareRandomCommands(t *testing.T, g grammar, template string) {
	compareSeeded(t, g, template, 400)
}

// compareSeeded is compareRandomCommands for a number of them. Together they must fit in one argument of bash.
func compareSeeded(t *testing.T, g grammar, template string, count int) {
	if !cases.HaveOracle() {
		t.Skip("needs bash and the GNU tools under bubblewrap")
	}
	const separator = "<next>"
	rng, commands := rand.New(rand.NewPCG(1, 1)), make([]string, count)
	script := `printf 'a b\nab\n\nbaa c\nc\nAb 10\n' > 1; printf 'b\nca 9\nabc abc' > 2` + "\n"
	for i := range commands {
		commands[i] = g.expand(rng, template)
		script += commands[i] + `; echo "=$?` + separator + "\"\n"
	}
	want, _, err := cases.Oracle(script)
	if err != nil {
		t.Fatal(err)
	}
	got, stderr := runLeash(t, script)
	wants, gots := strings.Split(want.Stdout, separator), strings.Split(got.Stdout, separator)
	if len(wants) != len(commands)+1 || len(gots) != len(wants) {
		t.Fatalf("bash ran %d commands and leash %d: %s", len(wants)-1, len(gots)-1, stderr)
	}
	for i, command := range commands {
		if gots[i] != wants[i] {
			t.Errorf("%s\nwant %q\ngot  %q", command, wants[i], gots[i])
		}
	}
}

func TestRandomGrep(t *testing.T) {
	compareRandomCommands(t, grammar{
		"option":  strings.Fields("-v -c -l -L -o -n -b -H -h -i -m1 -m2 -A1 -B1 -C2 -T -z --color=always -E -E -E -E"),
		"extent":  {"", "", "", "-w", "-x"},
		"pattern": {"a", "b*", "^$", "", "ab", "a.", "c$", "^a", "b|c", " ", `\bb`, "(a|b)+", "x", "a?b?", `(.)\1`, "[0-9]{2}"},
		"more":    {"", "", "-e '«pattern»'"},
		"files":   {"1", "2", "1 2"},
	}, "grep -E «option» «option» «option» «extent» -e '«pattern»' «more» «files»")
}

func TestRandomSed(t *testing.T) {
	compareRandomCommands(t, grammar{
		"option":  {"", "", "", "-n", "-s", "-z"},
		"line":    strings.Fields("1 2 3 5 $ /a/ /b/ /^$/ /c/ 2~2 0~3"),
		"address": {"", "", "«line»", "«line»!", "«line»,«line»", "«line»,«line»!", "«line»,+1", "«line»,~2", "0,/b/"},
		"s":       {`s/\n/+/`, "s/a/X/", "s/b*/-/g", "s/^/>/Mg", "s/a/&&/2p", `s/\(.\) \(.*\)/\u\2\n\1/`, "s/^.//", "s/$/;/", "s/[^a]*$/E/g"},
		"action":  append(strings.Fields("p d n N g G h H x P = l z be te Te q Q y/ab/ba/ «s» «s» «s» s/.$//;D"), "a A", "i I", "c C", "r 2", "R 2"),
		"command": {"«address»«action»", "«address»«action»", "«address»{\n«address»«action»\n«action»\n}"},
		"script":  {"«command»\n«command»\n:e", "«command»\n«command»\n«command»\n:e", "«s»;«s»"},
		"files":   {"1", "2", "1 2", "2 1"},
	}, "sed «option» '«script»' «files»")
}

func TestRandomAwk(t *testing.T) {
	compareRandomCommands(t, grammar{
		"0": strings.Fields(`1 0 2.5 "a" "10" "" x y $1 $2 $9 NF $0 NR x++ --y length() 1e3`),
		"1": {"«0»", "(«0» «0»)", "(«0» + «0»)", "(«0» < «0»)", "(x = «0»)", "(y += «0»)", "($2 = «0»)", "(«0» in a)", "int(«0»)", "!«0»"},
		"2": {
			"«1» - «1» * «1»", "«1» == «1»", "«1» && «1» || «1»", "«1» ? «1» : «1»", "(a[«1»] = «1») length(a)", "substr(«1», «1», «1»)",
			"index(«1», «1»)", `sprintf("%d|%5s|%.1f", «1», «1», «1»)`, "split(«1», a) a[1]", "gsub(/[1a]/, «1», x)", "match(«1», /[b1]+/) RLENGTH",
		},
	}, "awk '{v = «2»; print v, x, y, $0}' 1 2")
}

// Where the real tool would run for ever or crash, ours must say why it stopped.
func TestTextToolsNameTheirLimits(t *testing.T) {
	for _, c := range []struct {
		script, message string
		status          int
	}{
		{`awk 'function f(n) { return f(n + 1) } BEGIN { f(0) }'`, "nesting depth exceeded", 137},
		{`awk 'function f(i, v, j, w) { asort(a, b, "f") } BEGIN { a[1]; a[2]; f() }'`, "nesting depth exceeded", 137},
		{`awk "BEGIN { print $(printf '(%.0s' {1..9000}) }"`, "nested too deeply", 1},
		{`echo a | grep -E "$(printf '(%.0s' {1..9000})"`, "nested too deeply", 2},
		{`echo a | grep -P '(?R)'`, "backtracking limit", 2},
	} {
		got, stderr := runLeash(t, c.script)
		if got.Status != c.status || !strings.Contains(stderr, c.message) {
			t.Errorf("%s: status %d, %.200q", c.script, got.Status, stderr)
		}
	}
}
