package find

import (
	"slices"
	"strconv"
	"time"

	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/datetime"
	"github.com/leash/leash/tools/internal/sys"
)

// parser is the state of reading the expression.
type parser struct {
	args                             []string
	previous                         string // the last operator or test read
	syntax                           regex.Syntax
	now, dayEnd                      time.Time // ages count from dayEnd
	acts, prunes, deletes, saidDepth bool
}

func always(*file) bool { return true }

func (s *finder) at(words ...string) bool {
	return len(s.args) > 0 && slices.Contains(words, s.args[0])
}

func (s *finder) accept(words ...string) bool {
	found := s.at(words...)
	if found {
		s.previous, s.args = s.args[0], s.args[1:]
	}
	return found
}

// value takes the argument of the test just read.
func (s *finder) value() string {
	if len(s.args) == 0 {
		s.Fatalf("missing argument to `%s'", s.previous)
	}
	arg := s.args[0]
	s.args = s.args[1:]
	return arg
}

func (s *finder) parseExpression() {
	whole := test(always)
	if len(s.args) > 0 {
		whole = s.parseList()
	}
	if len(s.args) > 0 {
		s.Fatalf("you have too many ')'")
	}
	if s.deletes && s.prunes && !s.saidDepth {
		s.Fatalf("The -delete action automatically turns on -depth, but -prune does nothing when -depth is in effect.  " +
			"If you want to carry on anyway, just explicitly use the -depth option.")
	}
	s.expression = whole
	if !s.acts {
		s.expression = both(whole, printer(s.Out, '\n'))
	}
}

func both(a, b test) test { return func(f *file) bool { return a(f) && b(f) } }

func (s *finder) parseList() test {
	left := s.parseOr()
	if !s.accept(",") {
		return left
	}
	right := s.parseList()
	return func(f *file) bool { left(f); return right(f) }
}

func (s *finder) parseOr() test {
	left := s.parseAnd()
	if !s.accept("-o", "-or") {
		return left
	}
	right := s.parseOr()
	return func(f *file) bool { return left(f) || right(f) }
}

func (s *finder) parseAnd() test {
	left := s.parseTerm()
	if len(s.args) == 0 || s.at("-o", "-or", ",", ")") {
		return left
	}
	s.accept("-a", "-and")
	return both(left, s.parseAnd())
}

func (s *finder) parseTerm() test {
	switch {
	case len(s.args) == 0 && s.previous == "(":
		s.Fatalf("invalid expression; expected to find a ')' but didn't see one. Perhaps you need an extra predicate after '('")
	case len(s.args) == 0:
		s.Fatalf("expected an expression after '%s'", s.previous)
	case s.at(")") && s.previous == "(":
		s.Fatalf("invalid expression; empty parentheses are not allowed.")
	case s.at(")"):
		s.Fatalf("expected an expression between '%s' and ')'", s.previous)
	case s.at("-o", "-or", "-a", "-and", ","):
		s.Fatalf("invalid expression; you have used a binary operator '%s' with nothing before it.", s.args[0])
	case s.accept("!", "-not"):
		operand := s.parseTerm()
		return func(f *file) bool { return !operand(f) }
	case s.accept("("):
		inner := s.parseList()
		if !s.accept(")") {
			s.Fatalf("invalid expression; I was expecting to find a ')' somewhere but did not see one.")
		}
		return inner
	case !startsExpression(s.args[0]):
		s.Warnf("paths must precede expression: `%s'", s.args[0])
		if _, err := sys.Lstat(s.args[0]); err == nil {
			s.Warnf("possible unquoted pattern after predicate `%s'?", s.previous)
		}
		s.Exit(1)
	}
	s.accept(s.args[0])
	for _, parse := range [...]func(string) test{s.parseName, s.parseAttribute, s.parseTime, s.parseAction, s.parseOption} {
		if t := parse(s.previous); t != nil {
			return t
		}
	}
	s.Fatalf("unknown predicate `%s'", s.previous)
	return nil
}

func (s *finder) parseOption(name string) test {
	switch name {
	case "-maxdepth":
		s.maxDepth = s.depthValue()
	case "-mindepth":
		s.minDepth = s.depthValue()
	case "-depth", "-d":
		s.postOrder, s.saidDepth = true, true
	case "-follow":
		s.links = 'L'
	case "-daystart":
		y, m, d := s.now.In(datetime.Local(s.Call)).Date()
		s.dayEnd = time.Date(y, m, d+1, 0, 0, 0, 0, datetime.Local(s.Call))
	case "-regextype":
		s.syntax = s.syntaxValue()
	case "-files0-from":
		s.startsFile = s.value()
	case "-ignore_readdir_race", "-noignore_readdir_race":
		s.ignoreRaces = name[1] == 'i'
	case "-xdev", "-mount", "-noleaf", "-nowarn", "-warn", "-true": // there is one device, and nothing to warn of
	case "-help", "--help":
		s.Options("[-H|-L|-P] [PATH]... [EXPRESSION]", summary).Help()
	case "-version", "--version":
		s.Options("", "").Version()
	case "-D", "-context", "-fstype":
		s.Unsupported(name)
	default:
		return nil
	}
	return always
}

func (s *finder) depthValue() int {
	text := s.value()
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		s.Fatalf("Expected a positive decimal integer argument to %s, but got %s", s.previous, cli.QuoteValue(text))
	}
	return int(n)
}

func (s *finder) syntaxValue() regex.Syntax {
	name := s.value()
	switch name {
	case "findutils-default", "emacs":
		return regex.Emacs
	case "ed", "grep", "sed", "posix-basic", "posix-minimal-basic":
		return regex.Basic
	case "egrep", "posix-egrep", "posix-extended":
		return regex.Extended
	case "awk", "gnu-awk", "posix-awk":
		return regex.Awk
	}
	s.Fatalf("Unknown regular expression type %s; valid types include emacs, posix-basic, posix-extended, grep, egrep, sed and awk.", cli.QuoteValue(name))
	return 0
}
