// Package test is test and [, for when another command starts them. The shell has its own.
package test

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// Main is the commands test and [.
func Main(c *cli.Call) {
	c.FailStatus = 2
	e := evaluator{c, c.Args}
	if c.Name == "[" {
		c.Options("EXPRESSION ]", "Succeed if EXPRESSION holds. It has the operators of the shell's own test.").ParseLone()
		if len(e.args) == 0 || e.args[len(e.args)-1] != "]" {
			c.Fatalf("missing %s", cli.QuoteValue("]"))
		}
		e.args = e.args[:len(e.args)-1]
	}
	if holds := e.counted(len(e.args)); len(e.args) > 0 {
		c.Fatalf("extra argument %s", cli.QuoteValue(e.args[0]))
	} else if !holds {
		c.Status = 1
	}
}

type evaluator struct {
	*cli.Call
	args []string
}

func (e *evaluator) take() string {
	if len(e.args) == 0 {
		e.Fatalf("missing argument after %s", cli.QuoteValue(e.Args[len(e.Args)-1]))
	}
	arg := e.args[0]
	e.args = e.args[1:]
	return arg
}

func (e *evaluator) accept(word string) bool {
	found := len(e.args) > 0 && e.args[0] == word
	if found {
		e.take()
	}
	return found
}

func (e *evaluator) atBinary() bool {
	return len(e.args) >= 3 && slices.Contains(strings.Fields("= == != -eq -ne -lt -le -gt -ge -nt -ot -ef"), e.args[1])
}

// counted evaluates n arguments. Up to four, their number decides their meaning.
func (e *evaluator) counted(n int) bool {
	switch {
	case n <= 1:
		return n == 1 && e.take() != ""
	case n == 3 && e.atBinary():
		return e.binary()
	case n <= 4 && e.accept("!"):
		return !e.counted(n - 1)
	case (n == 3 || n == 4) && e.args[n-1] == ")" && e.accept("("):
		defer e.take()
		return e.counted(n - 2)
	case n == 2 && (len(e.args[0]) != 2 || e.args[0][0] != '-'):
		e.Fatalf("missing argument after %s", cli.QuoteValue(e.args[1]))
	case n == 3 && e.args[1] != "-a" && e.args[1] != "-o":
		e.Fatalf("%s: binary operator expected", cli.QuoteValue(e.args[1]))
	}
	holds := e.all()
	for e.accept("-o") {
		holds = e.all() || holds
	}
	return holds
}

func (e *evaluator) all() bool {
	holds := e.term()
	for e.accept("-a") {
		holds = e.term() && holds
	}
	return holds
}

func (e *evaluator) term() bool {
	switch {
	case e.accept("!"):
		return !e.term()
	case e.accept("("):
		n := len(e.args)
		if i := slices.Index(e.args, ")"); i > 0 {
			n = i
		}
		holds := e.counted(n)
		if !e.accept(")") {
			e.Fatalf("%s expected", cli.QuoteValue(")"))
		}
		return holds
	case e.atBinary():
		return e.binary()
	}
	word := e.take()
	if len(word) == 2 && word[0] == '-' {
		return e.unary(word)
	}
	return word != ""
}

func (e *evaluator) unary(operator string) bool {
	letter := operator[1]
	if strings.IndexByte("bcdefghknprstuwxzGLNOS", letter) < 0 {
		e.Fatalf("%s: unary operator expected", cli.QuoteValue(operator))
	}
	operand := e.take()
	switch letter {
	case 'n', 'z':
		return (operand == "") == (letter == 'z')
	case 't':
		e.integer(operand)
		return false
	}
	info, err := paths.Stat(operand, letter != 'h' && letter != 'L')
	if err != nil {
		return false
	} else if i := strings.IndexByte("rwxugk", letter); i >= 0 {
		return info.Mode&[...]sys.Mode{filemode.Readable, filemode.Writable, filemode.Executable, 0o4000, 0o2000, 0o1000}[i] != 0
	} else if i := strings.IndexByte("bcdfhLpS", letter); i >= 0 {
		return filemode.String(info.Mode)[0] == "bcd-llps"[i]
	}
	return letter == 's' && info.Size > 0 || letter == 'N' && info.Mtime > info.Atime || letter == 'e' || letter == 'G' || letter == 'O'
}

func (e *evaluator) binary() bool {
	left, operator, right := e.take(), e.take(), e.take()
	switch operator {
	case "=", "==", "!=":
		return (left == right) == (operator != "!=")
	case "-ot":
		left, right = right, left
		fallthrough
	case "-nt", "-ef":
		a, errA := sys.Stat(left)
		b, errB := sys.Stat(right)
		if operator == "-ef" {
			return errA == nil && errB == nil && a.Inode == b.Inode
		}
		return errA == nil && (errB != nil || a.Mtime > b.Mtime)
	}
	order := e.compare(left, right)
	return strings.Contains([...]string{"-lt-le-ne", "-eq-le-ge", "-gt-ge-ne"}[order+1], operator)
}

// integer returns the sign and digits of a number of any length.
func (e *evaluator) integer(text string) (sign int, digits string) {
	digits, negative := strings.CutPrefix(strings.Trim(text, " \t"), "-")
	if sign = -1; !negative {
		sign, digits = 1, strings.TrimPrefix(digits, "+")
	}
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		e.Fatalf("invalid integer %s", cli.QuoteValue(text))
	}
	digits = strings.TrimLeft(digits, "0")
	return sign * min(len(digits), 1), digits
}

func (e *evaluator) compare(left, right string) int {
	signA, a := e.integer(left)
	signB, b := e.integer(right)
	return cmp.Or(cmp.Compare(signA, signB), signA*cmp.Compare(len(a), len(b)), signA*strings.Compare(a, b))
}
