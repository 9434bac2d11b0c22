package jsonread

import (
	"slices"
	"strings"
	"testing"

	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// transcript reads text in blocks of the given size, and returns each value and error.
func transcript(text string, size int, options Options) (out []string) {
	r := New(func() string {
		block := text[:min(size, len(text))]
		text = text[len(block):]
		return block
	}, options)
	for {
		switch v, err := r.Next(); {
		case err != nil:
			out = append(out, err.Error())
		case v == nil:
			return out
		default:
			out = append(out, value.ToJSON(v))
		}
	}
}

func TestReader(t *testing.T) {
	for _, c := range []struct {
		text, want string
		options    Options
	}{
		{text: `{"b":1.10,"a":[true,null],"b":1e2} "\u00e9\ud83d\ude00"`, want: `{"b":1E+2,"a":[true,null]}|"é😀"`},
		{text: "\uFEFF[1,\r\n2]\r\n", want: "[1,2]"},
		{text: "\"a\xffb\"", want: "\"a\uFFFDb\""},
		{text: "1\n[2,\n3,]", want: "1|Expected another array element at line 3, column 3"},
		{text: `{"a":`, want: "Unfinished JSON term at EOF at line 1, column 5"},
		{text: "nope\n", want: "Invalid numeric literal at line 2, column 0"},
		{text: strings.Repeat("[", 10001), want: "Exceeds depth limit for parsing at line 1, column 10001"},
		{text: `{"a":[1,{}]}`, want: `[["a",0],1]|[["a",1],{}]|[["a",1]]|[["a"]]`, options: Options{Stream: true}},
		{text: "\x1e[1\x1e2\n", want: "Truncated value at line 1, column 4|2", options: Options{Seq: true}},
	} {
		for _, size := range []int{1, 2, 3, 7, len(c.text)} {
			if got := strings.Join(transcript(c.text, size, c.options), "|"); got != c.want {
				t.Errorf("%.40q in blocks of %d: got %s, want %s", c.text, size, got, c.want)
			}
		}
	}
}

// In blocks of one byte, no container is read whole.
func TestWholeContainersReadAsInPieces(t *testing.T) {
	const text = "[{\"a\": [1.50, -0,\r\n true], \"é\\n\":{ },\t\"a\":[ ],\"ab\":\"\\\"\"}\n,null] {\"k\":2}\n]"
	for at := range len(text) {
		for _, put := range []string{"", ",", ":", "\"", "\\", "[", "]", "{", "}", "\n", "\x00", "\x1e", "\xff", "1"} {
			for _, changed := range []string{text[:at] + put + text[at:], text[:at] + put + text[at+1:]} {
				want := transcript(changed, 1, Options{})
				for _, size := range []int{20, len(changed)} {
					if got := transcript(changed, size, Options{}); !slices.Equal(got, want) {
						t.Fatalf("%q in blocks of %d: got %q, want %q", changed, size, got, want)
					}
				}
			}
		}
	}
}

// FuzzReader checks that the cuts between blocks make no difference, and that what is printed reads back.
func FuzzReader(f *testing.F) {
	for _, seed := range []string{`{"a":[1.50,-0,1e3,"\u00e9\n"],"b":{}} nan`, "\x1e[1,\x1e2 \x1e\"a", `[[],{"a":tru}]`} {
		f.Add(seed, uint8(1), false, false)
		f.Add(seed, uint8(4), true, true)
	}
	f.Fuzz(func(t *testing.T, text string, size uint8, seq, stream bool) {
		options := Options{Seq: seq, Stream: stream}
		whole, cut := transcript(text, len(text), options), transcript(text, int(size)+1, options)
		if !slices.Equal(whole, cut) {
			t.Fatalf("whole: %q\nin blocks: %q", whole, cut)
		}
		values, _ := OfText(text).All() // the values before an error count too
		for _, v := range values {
			printed := value.ToJSON(v)
			if again, err := Parse(printed); err != nil || (printed != value.ToJSON(again) && !value.Equal(v, again) && !strings.Contains(printed, "e+308")) {
				t.Fatalf("%s does not read back: %v", printed, err)
			}
		}
	})
}

func BenchmarkReader(b *testing.B) {
	text := strings.Repeat(`{"id":12345,"level":"info","user":{"name":"u77","age":41},"ms":13.25,"tags":["a","bb"]}`+"\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := OfText(text).All(); err != nil {
			b.Fatal(err)
		}
	}
}
