package regex

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// withoutDictionary compiles patterns for the DFAs, by adding one that is no literal and matches none of the tests' texts.
func withoutDictionary(t *testing.T, patterns []string, opt Options) *Regexp {
	re, err := CompileAny(append(patterns[:len(patterns):len(patterns)], "[%&]"), opt)
	if err != nil || re.dictionary != nil {
		t.Fatalf("%q: %v", patterns, err)
	}
	return re
}

func everyAnswer(re *Regexp, text []byte) (answers []any) {
	matches, err := re.Match(text)
	answers = append(answers, matches, err)
	for from := range len(text) + 1 {
		groups, err := re.FindGroups(text, from)
		answers = append(answers, fmt.Sprint(groups), err)
		if re.opt.Lines && (from == 0 || text[from-1] == '\n') {
			start, end, err := re.FindLine(text, from)
			answers = append(answers, start, end, err)
		}
	}
	return answers
}

func TestADictionaryAnswersAsTheDFADoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	often := func() bool { return rng.IntN(3) == 0 }
	pieces := []string{"a", "b", "ab", "B", "1", " ", "-", "日"}
	used := 0
	for range 200 {
		opt := Options{
			Syntax: [...]Syntax{Extended, Rust}[rng.IntN(2)], IgnoreCase: often(), Bytes: often(),
			Words: often(), Whole: often(), Lines: !often(), Multiline: often(),
		}
		var patterns []string
		for range 3 * fewestWords {
			patterns = append(patterns, pieces[rng.IntN(len(pieces))]+randomText(rng, pieces, 5))
		}
		if often() {
			around := [...][2]string{{"", ""}, {`\b`, `\b`}, {"^", ""}, {"a", "$"}}[rng.IntN(4)]
			patterns = []string{around[0] + "(" + strings.Join(patterns, "|") + ")" + around[1]}
		}
		re, err := CompileAny(patterns, opt)
		if err != nil {
			t.Fatal(err)
		}
		used += bit(re.dictionary != nil)
		plain := withoutDictionary(t, patterns, opt)
		for range 5 {
			text := []byte(randomText(rng, append(pieces, "\n", "\n", "A", "x", "é", "\xe6"), 30))
			if got, want := fmt.Sprint(everyAnswer(re, text)), fmt.Sprint(everyAnswer(plain, text)); got != want {
				t.Fatalf("%q with %+v in %q:\ngot  %s\nwant %s", patterns, opt, text, got, want)
			}
		}
	}
	if used < 150 {
		t.Errorf("only %d of the patterns got a dictionary", used)
	}
}

func TestADictionaryOutlivesItsMemoryLimit(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	var words []string
	var text []byte
	for range 1500 {
		word := make([]byte, 100)
		for i := range word {
			word[i] = byte('0' + rng.IntN(75))
		}
		words, text = append(words, string(word)), append(append(text, word[:len(word)-1]...), ' ')
	}
	re, err := CompileAny(words, Options{Syntax: Fixed})
	if err != nil {
		t.Fatal(err)
	}
	start, end, err := re.Find(append(text, words[7]...), 0)
	if start != len(text) || end != start+len(words[7]) || err != nil || re.dictionary.size() > maxDFABytes {
		t.Errorf("got %d, %d, %v, with %d bytes of states", start, end, err, re.dictionary.size())
	}
}

// Each start costs the length of a word here, so the shell must be able to stop the search.
func TestADictionarysSlowSearchCanBeStopped(t *testing.T) {
	var words []string
	for size := range fewestWords {
		words = append(words, strings.Repeat("a", size+1))
	}
	calls := 0
	re := mustCompile(t, "("+strings.Join(words, "|")+")$", Options{Syntax: Extended, Spend: func(int) { calls++ }})
	calls = 0
	const size = 10_000
	if matches, err := re.Match([]byte(strings.Repeat("a", size) + "b")); matches || err != nil || calls < size/100 {
		t.Errorf("got %v, %v, after %d calls", matches, err, calls)
	}
}
