package grep

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leash/leash/internal/lines"
	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/search"
)

// term is a pattern, or else an operator or a bracket.
type term struct{ operator, source string }

// test tells whether a line passes.
type test func(line []byte) bool

// query is the patterns, and how they combine.
type query struct {
	terms              []term
	options            regex.Options
	inverted, allMatch bool

	// union finds what any pattern matches.
	union *search.Pattern
	// alternatives are the parts that --or joins at the top. There are none if union alone decides.
	alternatives []test
	unparsed     []term
}

func (q *query) declare(r *repo.Repo, p *opts.Parser) {
	syntaxes := map[string]regex.Syntax{"extended": regex.Extended, "fixed": regex.Fixed, "perl": regex.Perl}
	q.options.Syntax = syntaxes[r.Config.Get("grep.patterntype")]
	if r.Config.Bool("grep.extendedregexp", false) {
		q.options.Syntax = cmp.Or(q.options.Syntax, regex.Extended)
	}
	search.DeclareSyntax(p, &q.options.Syntax)
	opts.Assign(p, &q.options.Syntax, regex.Basic, "G")
	p.Bool(&q.options.IgnoreCase, "i,ignore-case")
	p.Bool(&q.options.Words, "w,word-regexp")
	p.Bool(&q.inverted, "v,invert-match")
	p.Bool(&q.allMatch, "all-match")
	p.Value("e", q.addPatterns)
	p.Value("f", func(file string) {
		text, err := cli.ReadInput(file)
		if err != nil {
			fail.Fatalf("cannot open '%s': %v", file, err)
		}
		for _, source := range strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' }) {
			q.addPatterns(strings.TrimSuffix(source, "\r"))
		}
	})
	for _, operator := range [...]string{"and", "not"} {
		p.Flag(operator, func() { q.add(term{operator: operator}) })
	}
	p.Flag("or", func() {}) // it is what stands between any two terms
}

func (q *query) add(t term) { q.terms = append(q.terms, t) }

func (q *query) addPatterns(list string) {
	for source := range strings.SplitSeq(list, "\n") {
		q.add(term{source: source})
	}
}

func (q *query) compile() {
	var sources []string
	for _, t := range q.terms {
		if t.operator == "" {
			sources = append(sources, t.source)
		}
	}
	q.options.Lines = true
	q.union = search.Compile(q.options, sources...)
	if len(sources) == len(q.terms) && !q.allMatch {
		return
	}
	q.unparsed = q.terms
	q.alternatives = q.parseAlternatives()
	if len(q.unparsed) > 0 {
		fail.Fatalf("incomplete pattern expression")
	}
}

func (q *query) accept(operator string) bool {
	found := len(q.unparsed) > 0 && q.unparsed[0].operator == operator
	if found {
		q.unparsed = q.unparsed[1:]
	}
	return found
}

func (q *query) parseAlternatives() (tests []test) {
	for len(q.unparsed) > 0 && q.unparsed[0].operator != ")" {
		all := []test{q.parseTerm()}
		for q.accept("and") {
			all = append(all, q.parseTerm())
		}
		tests = append(tests, func(line []byte) bool { return !slices.ContainsFunc(all, func(t test) bool { return !t(line) }) })
	}
	return tests
}

func passesAny(tests []test, line []byte) bool {
	return slices.ContainsFunc(tests, func(t test) bool { return t(line) })
}

func (q *query) parseTerm() test {
	switch next := q.unparsed; {
	case q.accept("not"):
		inner := q.parseTerm()
		return func(line []byte) bool { return !inner(line) }
	case q.accept("("):
		inner := q.parseAlternatives()
		if !q.accept(")") {
			fail.Fatalf("unmatched parenthesis")
		}
		return func(line []byte) bool { return passesAny(inner, line) }
	case q.accept(""):
		return search.Compile(q.options, next[0].source).MatchesBytes
	}
	fail.Fatalf("incomplete pattern expression")
	return nil
}

// admits reports whether a file has what --all-match asks for.
func (q *query) admits(data []byte) bool {
	if !q.allMatch {
		return true
	}
	all := lines.All(data, '\n')
	return !slices.ContainsFunc(q.alternatives, func(t test) bool { return !slices.ContainsFunc(all, t) })
}

// next returns where the first selected line from an offset on starts, or -1.
func (q *query) next(data []byte, from int) int {
	for from < len(data) {
		if q.alternatives == nil && !q.inverted {
			start, _ := q.union.FindLine(data, from)
			if start < 0 && q.selectsEnd(data) {
				return len(data)
			}
			return start
		}
		line := lineAt(data, from)
		if (passesAny(q.alternatives, line) || (q.alternatives == nil && q.union.MatchesBytes(line))) != q.inverted {
			return from
		}
		from += len(line) + 1
	}
	return -1
}

// selectsEnd reports whether git, as it searches ahead, takes the place after the last newline for an empty line that matches.
func (q *query) selectsEnd(data []byte) bool {
	return q.options.Syntax != regex.Perl && !q.options.Words && data[len(data)-1] == '\n' && q.union.Matches("")
}

func lineAt(data []byte, start int) []byte {
	if length := lines.Index(data[start:], '\n'); length >= 0 {
		return data[start : start+length]
	}
	return data[start:]
}
