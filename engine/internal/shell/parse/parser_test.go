package parse

import (
	"strings"
	"testing"
)

func TestContinuedLinesCostLinearly(t *testing.T) {
	cost := func(text string) (total int) {
		line, err := NewParser(text, 1, Config{Spend: func(bytes int) { total += bytes }}).Next()
		if err != nil || line.Text != text {
			t.Fatalf("%.40q is not one command: %v", text, err)
		}
		return total
	}
	for _, link := range []string{
		"a |\n", "a |&\n", "a &&\n", "a |& # why\n\n", "f()\n{ a; } && ", "function f\n{ a; } && ", "for x\nin a\ndo a; done && ",
	} {
		short, long := cost(strings.Repeat(link, 500)+"a\n"), cost(strings.Repeat(link, 2000)+"a\n")
		if long > 4*short {
			t.Errorf("%q: four times the lines cost %d, against %d", link, long, short)
		}
	}
}
