package regex

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// runGNU runs a GNU tool, or skips the test where there is none.
func runGNU(t *testing.T, input, tool string, args ...string) string {
	t.Helper()
	cmd := exec.Command(tool, args...)
	cmd.Env, cmd.Stdin = []string{"LC_ALL=C.UTF-8"}, strings.NewReader(input)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, _ := cmd.Output() // grep's status only repeats its output
	if stderr.Len() > 0 {
		t.Fatalf("%s %q: %s", tool, args, &stderr)
	}
	return string(out)
}

func needGNU(t *testing.T, tool string) {
	version, err := exec.Command(tool, "--version").Output()
	if err != nil || !strings.Contains(string(version), "(GNU "+tool+")") {
		t.Skipf("needs GNU %s", tool)
	}
	if runGNU(t, "é\n", "sed", "s/./x/") != "x\n" {
		t.Skip("needs the C.UTF-8 locale")
	}
}

func randomLines(rng *rand.Rand) []string {
	lines := make([]string, 30)
	for i := range lines {
		lines[i] = randomText(rng, []string{"a", "a", "b", "b", "c", "é", "A", " "}, rng.IntN(10))
	}
	return lines
}

// gnuPattern is a random ERE without anchors inside, which glibc gets wrong.
func gnuPattern(rng *rand.Rand) string {
	body := strings.NewReplacer("$", "", "^[", "[", "|^", "|").Replace(randomPattern(rng, 1))
	return randomText(rng, []string{"", "", "^", `\<`}, 1) + body + randomText(rng, []string{"", "", "$", `\>`}, 1)
}

func TestMatchesAgainstGNUGrep(t *testing.T) {
	needGNU(t, "grep")
	rng := rand.New(rand.NewPCG(3, 3))
	toBasic := regexp.MustCompile(`[(){}|+?]`)
	for i := range 400 {
		pattern, flags, opt := gnuPattern(rng), "-Enbo", Options{Syntax: Extended}
		if i%2 == 0 {
			pattern, flags, opt = toBasic.ReplaceAllString(pattern, `\$0`), "-Gnbo", Options{}
		}
		opt.IgnoreCase = i%3 == 0
		if opt.IgnoreCase {
			flags += "i"
		}
		re, lines := mustCompile(t, pattern, opt), randomLines(rng)
		got, offset := "", 0
		for n, line := range lines {
			for from := 0; from < len(line); {
				start, end, _ := re.Find([]byte(line), from)
				if start < 0 || start == len(line) {
					break
				}
				from = end
				if start < end {
					got += fmt.Sprintf("%d:%d:%s\n", n+1, offset+start, line[start:end])
				} else {
					_, size := decode([]byte(line[end:]))
					from += size
				}
			}
			offset += len(line) + 1
		}
		if want := runGNU(t, strings.Join(lines, "\n")+"\n", "grep", flags, pattern); got != want {
			t.Fatalf("grep %s %q on %q:\ngot  %q\nwant %q", flags, pattern, lines, got, want)
		}
	}
}

func TestGroupsAgainstGNUSed(t *testing.T) {
	needGNU(t, "sed")
	rng := rand.New(rand.NewPCG(4, 4))
	for i := range 400 {
		pattern := "(" + randomPattern(rng, 0) + ")(" + randomPattern(rng, 0) + ")" + randomText(rng, []string{"", "", "+", "?"}, 1)
		pattern = strings.NewReplacer("$", "", "|^", "|").Replace(pattern)
		if i%4 == 0 {
			pattern = "(" + randomText(rng, []string{"a", "[ab]", ".", "b+", ".*", "é?"}, 2) + `)(.?)\1`
		}
		re, lines := mustCompile(t, pattern, Options{Syntax: Extended}), randomLines(rng)
		want := strings.Split(runGNU(t, strings.Join(lines, "\n")+"\n", "sed", "-E", "s/"+pattern+`/<&|\1|\2>/;t;s/.*/<<nil>>/`), "\n")
		for n, line := range lines {
			if got := "<" + describe(re, line) + ">"; !strings.Contains(want[n], got) {
				t.Errorf("%q on %q: got %q, want %q", pattern, line, got, want[n])
				break
			}
		}
	}
}
