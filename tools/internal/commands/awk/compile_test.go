package awk

import (
	"strings"
	"testing"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/awk/internal/syntax"
)

// build parses and compiles a program without running it.
func build(program string) (err *syntax.Error) {
	cli.Run(func(c *cli.Call) {
		p := syntax.Parser{Include: func(string) *syntax.Error { return nil }, Warn: func(syntax.Pos, string) {}}
		err = p.Parse(syntax.Source{Name: "test", Text: program})
		if err == nil {
			err = newInterp(c, false).compile(&p.Program)
		}
	}, "awk", nil)
	return err
}

func TestNestingIsBounded(t *testing.T) {
	for _, unit := range []string{"(", "{", "!", "$", "1+", "a=", "2^", "a[", "f(", "1?1:", "if(1)", "1&&", "++", "getline<"} {
		err := build("{" + strings.Repeat(unit, 20000) + "1}")
		if err == nil || !strings.Contains(err.Message, "nested too deeply") {
			t.Errorf("%q: got %v", unit, err)
		}
	}
	if err := build("{a" + strings.Repeat("[1]", 20000) + "}"); err == nil {
		t.Error("a long chain of subscripts compiled")
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`function f(a, b) { return a[b]++ ? -$1^2 : "x\101" } /[/]a/, NR % 2 { print(f(x, 1), 0x1f) > "f"; next }`)
	f.Add(`BEGIN { for (k in a) switch (k) { case /x/: delete a[k][1]; default: break }; while (("c" | getline v) > 0) @v(1) }`)
	f.Add("END { do printf \"%d\", (1, 2) in a \\\n | \"c\"; while (sub(@/a/, \"b\", $NF)) }")
	f.Fuzz(func(t *testing.T, program string) {
		if err := build(program); err != nil {
			if line, column := err.Pos.Excerpt(); column > len(line) || err.Message == "" {
				t.Errorf("%q points at column %d of %q", err.Message, column, line)
			}
		}
	})
}
