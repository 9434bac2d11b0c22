package regex

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func mustCompile(t testing.TB, pattern string, opt Options) *Regexp {
	t.Helper()
	re, err := Compile(pattern, opt)
	if err != nil {
		t.Fatalf("%q: %v", pattern, err)
	}
	return re
}

// describe shows the first match and its groups as "match|group|group".
func describe(re *Regexp, text string) string {
	m, err := re.FindGroups([]byte(text), 0)
	if m == nil {
		return fmt.Sprint(err)
	}
	var parts []string
	for i := 0; i < len(m); i += 2 {
		parts = append(parts, text[max(m[i], 0):max(m[i+1], 0)])
	}
	return strings.Join(parts, "|")
}

func TestFindGroups(t *testing.T) {
	const none = "<nil>"
	bre, ere, perl, rust := Options{}, Options{Syntax: Extended}, Options{Syntax: Perl}, Options{Syntax: Rust}
	for _, c := range []struct {
		opt                 Options
		pattern, text, want string
	}{
		{bre, `a\(b*\)c`, "xabbc", "abbc|bb"},
		{bre, `*a^$b+`, "*a^$b+", "*a^$b+"},
		{bre, `\(a*\)*b`, "aab", "aab|aa"},
		{bre, `\(a*\)*\1b`, "b", "b|"},
		{bre, `\<\(\w\+\) \1\>`, "this is is it", "is is|is"},
		{bre, `[]a-]\{2,\}`, "x]-a", "]-a"},
		{bre, `a.b`, "a\xffb", none},
		{bre, "a\xffb*", "a\xffb", "a\xffb"},
		{bre, `\bé\w*`, "aé été", "été"},
		{ere, `a|ab|abc`, "abcd", "abc"},
		{ere, `(a|ab)(c|bcd)`, "abcd", "abcd|a|bcd"},
		{ere, `(.*)é(.*)`, "aébéc", "aébéc|aéb|c"},
		{ere, `x{,2}$`, "xxx", "xx"},
		{Options{Bytes: true}, `a.b`, "a\xffb", "a\xffb"},
		{Options{IgnoreCase: true}, `ÉtÉ\(k\)\1`, "éTéKk", "éTéKk|K"},
		{Options{Multiline: true}, `^b.*$`, "a\nbc\nd", "bc"},
		{Options{Words: true}, `a[a-z-]*c`, "xac a-c-cd", "a-c"},
		{Options{Anchored: true}, `b`, "ab", none},
		{Options{Syntax: Emacs, Whole: true}, `.*\.\(go\|c+\)`, "./a.cc", "./a.cc|cc"},
		{Options{Syntax: Fixed}, `a.*`, "aa.*", "a.*"},
		{Options{Syntax: Awk}, `\y[\]\t]*\303\251{`, "a]\té{", "]\té{"},
		{perl, `a|ab`, "ab", "a"},
		{perl, `<(.+?)>`, "<a><b>", "<a>|a"},
		{perl, `id=\K\d+`, "id=x id=42", "42"},
		{perl, `(?<![$\d])\d+(?!%|\d)`, "$10 20% 30", "30"},
		{perl, `a++a`, "aaa", none},
		{perl, `\((?:[^()]|(?R))*\)`, "f((a)(b)) (", "((a)(b))"},
		{perl, `(?i)(?<q>['"])\QA.\E\k<q>`, `'a." "a."`, `"a."|"`},
		{perl, `^(<)?a(?(1)>|!)`, "a!", "a!|"},
		{perl, `"[^"]*"(*SKIP)(*F)|\w+`, `"a b" c`, "c"},
		{perl, `(?x) \p{Han}+ # ideographs`, "a日本のb", "日本"},
		{rust, `[\w&&[^aeé]]+`, "aéçb", "çb"},
		{Options{Syntax: Rust, SmartCase: true}, `\Sa`, "BA", "BA"},
		{Options{Syntax: Rust, SmartCase: true}, `Ba`, "BA", none},
		{Options{Syntax: Rust, CRLF: true}, `a.*$`, "ab\r\n", "ab"},
	} {
		if got := describe(mustCompile(t, c.pattern, c.opt), c.text); got != c.want {
			t.Errorf("%q on %q: got %q, want %q", c.pattern, c.text, got, c.want)
		}
	}
}

func TestBadPatterns(t *testing.T) {
	for _, c := range []struct {
		syntax        Syntax
		pattern, want string
	}{
		{Basic, `\(a`, unmatchedOpen},
		{Basic, `a\)`, unmatchedClose},
		{Basic, `a\{1`, unmatchedBrace},
		{Basic, `\(a\)\2`, "Invalid back reference"},
		{Basic, `a\`, "Trailing backslash"},
		{Extended, `[z-a]`, badRange},
		{Extended, `[a`, unmatchedList},
		{Extended, `a{2,1}`, badInterval},
		{Extended, `*a`, badPreceding},
		{Extended, `(a{9999}){9999}`, tooBig},
		{Extended, strings.Repeat("(", 1e6), "nested too deeply"},
		{Extended, "a" + strings.Repeat("*", 1e6), "nested too deeply"},
		{Rust, strings.Repeat("[", 1e6), "nested too deeply"},
		{Rust, `(?=a)`, "look-around"},
		{Perl, `(?<=a+)`, "not fixed length"},
		{Perl, `\2(a)`, "non-existent"},
	} {
		if _, err := Compile(c.pattern, Options{Syntax: c.syntax}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.20q: got %v, want %q", c.pattern, err, c.want)
		}
	}
}

func TestExhaustionIsAnError(t *testing.T) {
	for _, pattern := range []string{`^(a|aa)*\1b\1$`, `(?R)`} {
		_, err := mustCompile(t, pattern, Options{Syntax: Perl}).Match([]byte(strings.Repeat("a", 80) + "b"))
		if !errors.Is(err, ErrTooHard) {
			t.Errorf("%q: got %v", pattern, err)
		}
	}
}

func TestGroupsNeedNoExponentialTime(t *testing.T) {
	text := strings.Repeat("a", 5000) + "c"
	got := describe(mustCompile(t, `(a*)*b|(a|aa)*(c)`, Options{Syntax: Extended}), text)
	if want := text + "||a|c"; got != want {
		t.Errorf("got %q", got[max(len(got)-20, 0):])
	}
}

func TestDFAOutlivesItsMemoryLimit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	text := randomText(rng, []string{"a", "b"}, 300_000) + "a" + strings.Repeat("b", 20) + "c"
	re := mustCompile(t, `a[ab]{20}[cd]`, Options{Syntax: Extended})
	if start, end, _ := re.Find([]byte(text), 0); start != len(text)-22 || end != len(text) {
		t.Errorf("got %d, %d", start, end)
	}
	if re.forward.size > maxDFABytes+1024 {
		t.Errorf("the DFA holds %d bytes", re.forward.size)
	}
}

func TestManyWords(t *testing.T) {
	var words []string
	for i := range 5000 {
		words = append(words, fmt.Sprint("é", i*7))
	}
	re, err := CompileAny(words, Options{Syntax: Fixed, Words: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := describe(re, "é71 é7001 é700"); got != "é700" {
		t.Errorf("got %q", got)
	}
}

// Literals are found by strides, whose edges and padded tail need every length and offset.
func TestLiteralsAtEveryOffset(t *testing.T) {
	const long = "Quick-brown-foxes-jump-over-the-lazy-dogs-and-then-run-all-the-way-home"
	for _, size := range []int{1, 2, 7, 8, 9, 16, 17, 64, len(long)} {
		word := long[:size]
		for _, pattern := range []string{word, "zzz|" + word, "#|z#|" + word} {
			re := mustCompile(t, strings.ToUpper(pattern), Options{Syntax: Extended, IgnoreCase: true})
			for before := range 70 {
				for _, after := range []int{0, 1, 8, 40} {
					text := []byte(strings.Repeat(".", before) + word + strings.Repeat(".", after))
					if start, end, _ := re.Find(text, 0); start != before || end != before+size {
						t.Fatalf("%q in %q: got %d, %d", pattern, text, start, end)
					}
					if start, _, _ := re.Find(text[:before+size-1], 0); start >= 0 {
						t.Fatalf("%q was found beyond the end of %q", pattern, text[:before+size-1])
					}
				}
			}
		}
	}
}

func TestALongSearchForLiteralsCanBeStopped(t *testing.T) {
	calls := 0
	re := mustCompile(t, "needle|ee", Options{Syntax: Extended, Spend: func(int) { calls++ }})
	for offset := 2*stretch - 8; offset < 2*stretch+40; offset += 3 {
		calls = 0
		start, end, err := re.Find([]byte(strings.Repeat(".", offset)+"needle"+strings.Repeat(".", 100)), 0)
		if start != offset || end != offset+len("needle") || err != nil || calls == 0 {
			t.Fatalf("at %d: got %d, %d, %v, after %d calls", offset, start, end, err, calls)
		}
	}
}

func randomText(rng *rand.Rand, pieces []string, n int) string {
	var text strings.Builder
	for range n {
		text.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return text.String()
}

func randomPattern(rng *rand.Rand, depth int) string {
	var pattern string
	for range 1 + rng.IntN(3) {
		atom := randomText(rng, []string{"a", "b", "ab", "é", "c", ".", "[ab]", "[^a]", " "}, 1)
		if depth > 0 && rng.IntN(3) == 0 {
			atom = "(" + randomPattern(rng, depth-1) + ")"
		}
		pattern += atom + randomText(rng, []string{"", "", "", "", "*", "+", "?", "{1,2}", "$"}, 1)
	}
	if rng.IntN(4) == 0 {
		pattern += randomText(rng, []string{"|", "|^"}, 1) + randomPattern(rng, depth-1)
	}
	return pattern
}

// The standard library is an independent engine with both preferences.
func TestAgainstStandardLibrary(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for i := range 4000 {
		pattern, opt := randomPattern(rng, 2), Options{Syntax: Perl, IgnoreCase: i%4 > 1}
		std := regexp.MustCompile(map[bool]string{true: "(?i)"}[opt.IgnoreCase] + pattern)
		if i%2 == 0 {
			opt.Syntax = Extended
			std.Longest()
		}
		re := mustCompile(t, pattern, opt)
		opt.Lines = true
		byLine := mustCompile(t, pattern, opt)
		lines, firstLine := "", -1
		for range 8 {
			text := randomText(rng, []string{"a", "b", "c", "é", "A", "É", " ", "xxxxxxxxx"}, rng.IntN(12))
			want := std.FindStringIndex(text)
			got, err := re.FindGroups([]byte(text), 0)
			matched, _ := re.Match([]byte(text))
			if err != nil || !slices.Equal(got[:min(len(got), 2)], want) || matched != (want != nil) {
				t.Fatalf("%q (%+v) on %q: got %v, %v, %v; want %v", pattern, opt, text, got, matched, err, want)
			}
			if matched && firstLine < 0 {
				firstLine = len(lines)
			}
			lines += text + "\n"
		}
		if start, _, _ := byLine.FindLine([]byte(lines), 0); start != firstLine {
			t.Fatalf("%q in the lines %q: got %d, want %d", pattern, lines, start, firstLine)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`\(a*\)\1[[:alpha:]-]\{1,2\}`, "aab", uint8(Basic))
	f.Add(`(a|b)+\y\303$`, "ab\xc3", uint8(Awk))
	f.Add(`(?<n>a(?1)?)(?<=a)\K\g{-1}(?i:[\w-]{2,}?)`, "aaab-", uint8(Perl))
	f.Add(`[a-z&&[^b]]\b{end}\u{e9}`, "aé", uint8(Rust))
	f.Fuzz(func(t *testing.T, pattern, text string, mode uint8) {
		re, err := Compile(pattern, Options{Syntax: Syntax(mode & 7 % 7), IgnoreCase: mode&8 != 0, Bytes: mode&16 != 0, Lenient: mode&32 != 0})
		if err != nil {
			return
		}
		matched, matchErr := re.Match([]byte(text))
		start, end, findErr := re.Find([]byte(text), 0)
		if matchErr == nil && findErr == nil && (matched != (start >= 0) || start > end) {
			t.Errorf("Match says %v, Find says %d, %d", matched, start, end)
		}
		if m, err := re.FindGroups([]byte(text), 0); err == nil && findErr == nil && (m != nil) != (start >= 0) {
			t.Errorf("FindGroups says %v, Find says %d, %d", m, start, end)
		}
	})
}

func BenchmarkFindLine(b *testing.B) {
	text := []byte(strings.Repeat("2026-03-01T00:12:07Z INFO [auth] request served user=3 took=120ms\n", 10000))
	for _, pattern := range []string{"timeout", "ERROR|WARN", "[a-z]+[0-9]{4}"} {
		b.Run(pattern, func(b *testing.B) {
			re := mustCompile(b, pattern, Options{Syntax: Extended, Lines: true})
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if start, _, _ := re.FindLine(text, 0); start >= 0 {
					b.Fatal("matched")
				}
			}
		})
	}
}
