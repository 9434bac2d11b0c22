package conformance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// similarTexts returns commands that write a text to a, and two edited copies to b and c.
// Few distinct lines make the place of a change ambiguous, and unique ones bury them in new text.
func similarTexts(rng *rand.Rand) string {
	common, uniqueShare := []string{"''", "}", "a", "' a'", "A", "b"}[:2+rng.IntN(5)], rng.Float64()
	words := func(sizes ...int) []string {
		list := make([]string, sizes[rng.IntN(len(sizes))])
		for i := range list {
			list[i] = common[rng.IntN(len(common))]
			if rng.Float64() < uniqueShare {
				list[i] = fmt.Sprint(rng.IntN(1e4))
			}
		}
		return list
	}
	base := words(3, 10, 40)
	edited := func() string {
		text := slices.Clone(base)
		for range 1 + rng.IntN(3) {
			at := rng.IntN(len(text) + 1)
			text = slices.Replace(text, at, min(len(text), at+rng.IntN(4)), words(0, 1, 2, 30)...)
		}
		return strings.Join(text, " ")
	}
	return fmt.Sprintf(`printf '%%s\n' %s > a; printf '%%s\n' %s > b; printf '%%s\n' %s > c`, strings.Join(base, " "), edited(), edited())
}

func diffGrammar() grammar {
	rng, texts := rand.New(rand.NewPCG(2, 2)), make([]string, 400)
	for i := range texts {
		texts[i] = similarTexts(rng)
	}
	return grammar{
		"texts":     texts,
		"form":      {"--normal", "-u", "-c", "-U0", "-U1", "-y -W40", "-e", "-n", "-DX"},
		"patchable": {"--normal", "-u", "-c", "-U0", "-U1"},
		"ignore":    {"", "", "-d", "-B", "-w", "-i", "-I }"},
		"manner":    {"-f", "-t", "-N", "-f -F1"},
	}
}

func TestRandomDiff(t *testing.T) {
	compareSeeded(t, diffGrammar(), "«texts»; diff «form» «ignore» -L a -L b a b", 200)
}

// Each patch goes onto the file that it was made from, and onto one that has moved on.
func TestRandomPatch(t *testing.T) {
	compareSeeded(t, diffGrammar(),
		`«texts»; : > c.rej; diff «patchable» -L a -L b a b > p; patch a p; cmp a b; patch «manner» c p; echo "$? $(<c) $(<c.rej)"`, 150)
}
