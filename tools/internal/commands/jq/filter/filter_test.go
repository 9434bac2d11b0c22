package filter

import (
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/leash/leash/tools/internal/commands/jq/value"
)

func testHost() Host {
	return Host{
		Variables: value.NewObject(value.Member{Key: "ENV", Value: value.NewObject()}),
		ReadFile:  func(string) ([]byte, error) { return nil, errors.ErrUnsupported },
	}
}

// outputs runs a program on null, and returns its outputs and its error.
func outputs(t *testing.T, program string) string {
	t.Helper()
	f, err := Compile(program, testHost())
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	err = f.Run(value.Null{}, func(v value.Value) error {
		texts = append(texts, value.ToJSON(v))
		return nil
	})
	return fmt.Sprint(texts, err)
}

func TestEveryBuiltinCompiles(t *testing.T) {
	names, _ := listBuiltins(nil)
	for _, name := range asList(names) {
		call, arity, _ := strings.Cut(value.ToString(name), "/")
		if n, _ := strconv.Atoi(arity); n > 0 {
			call += "(." + strings.Repeat("; .", n-1) + ")"
		}
		if _, err := Compile(call, testHost()); err != nil {
			t.Errorf("%s: %v", call, err)
		}
	}
}

// TestEditingInPlaceIsInvisible compares loops that edit their state with ones
// that cannot, because a comma makes their update a generator.
func TestEditingInPlaceIsInvisible(t *testing.T) {
	steps := []string{
		`.a += [$i]`, `.a[0] = $i`, `.b = .a`, `.b = [.]`, `.c += [.a[:2]]`, `.a |= . + .`, `.a[1:] |= . + [$i]`,
		`.a as $a | .a[0] = $i | .c += [$a]`, `. + {b: .a}`, `setpath(["d", "x"]; .a)`, `.d.y += 1`, `.d |= {x: ., z: .}`,
		`(.a, .c) += [$i]`, `.a[0] |= empty`, `if $i == 1 then .b = .d end`, `.d *= {y: $i}`, `.b //= .d`,
	}
	for _, first := range steps {
		for _, second := range steps {
			for _, extract := range []string{".", ".a", "select($i == 3)"} {
				const loop = `[foreach range(4) as $i ({a: [0, 1], d: {}}; (%s) | (%s)%s; %s)]`
				got := outputs(t, fmt.Sprintf(loop, first, second, "", extract))
				if want := outputs(t, fmt.Sprintf(loop, first, second, ", empty", extract)); got != want {
					t.Errorf("%s | %s; %s:\n got %s\nwant %s", first, second, extract, got, want)
				}
			}
		}
	}
}

func TestReduceDoesNotCopyItsState(t *testing.T) {
	for _, update := range []string{`.[$i | tostring] = $i`, `.all += [$i]`, `. + {"k\($i)": $i}`, `.["k\($i)"] |= . + 1`} {
		allocated := func(turns int) uint64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			outputs(t, fmt.Sprintf("reduce range(%d) as $i ({}; %s) | length", turns, update))
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := allocated(1000), allocated(10_000); large > 20*small {
			t.Errorf("%s: ten times the turns took %d times the memory", update, large/small)
		}
	}
}

func TestEndlessRecursionStops(t *testing.T) {
	for _, program := range []string{
		`def f: f; f`, `def f: 1 + f; f`, `def f: [f]; f`, `def f(g): g | f(g); f(.)`,
		`reduce range(60000) as $_ ([]; [.]) | [..]`, `reduce range(60000) as $_ ([]; [.]) | [., [.]] | min`,
	} {
		t.Run(program, func(t *testing.T) {
			defer func() {
				if r := recover(); r != (value.TooDeep{}) {
					t.Errorf("ended with %v", r)
				}
			}()
			outputs(t, program)
		})
	}
}

func TestDeepProgramsAreRefused(t *testing.T) {
	for _, piece := range []string{"[", "(", "-", "1+", ".|", "{a:", `"\(`, ".a", "1 as $x|", "try ", "def f:", "if . then . else "} {
		_, err := Compile(strings.Repeat(piece, 50_000)+"1", testHost())
		if err == nil || !strings.Contains(err.Error(), "nesting depth exceeded") {
			t.Errorf("%s: got %.80v", piece, err)
		}
	}
}

// FuzzCompile checks that any text gives a filter or an error that can be printed.
func FuzzCompile(f *testing.F) {
	for _, seed := range []string{
		`def f($a; g): reduce .[] as [$x, {b: $y}] ?// $x (0; . + $a | g); f(1; .a[1:]?) // "\(@sh "\(.)")"`,
		`module {a: [1]}; import "a" as $a {optional: true}; label $out | try error catch break $out # note`,
		`{a, "b": -1e3, (.c): .., $__loc__} | .a.b |= if . then "\u00e9" elif 1 then 2 end | foreach 1 as $x (0; 1; 2)`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, program string) {
		compiled, err := Compile(program, testHost())
		if (compiled == nil) == (err == nil) || (err != nil && err.Error() == "") {
			t.Fatalf("got %v and %v", compiled, err)
		}
	})
}
