package search

import (
	"cmp"
	"strings"

	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

const (
	indented   = `^[[:blank:]]*`
	identifier = `[A-Za-z_][A-Za-z_0-9]*`
)

// languages has, for each value of the attribute diff, expressions for the lines that begin a function or
// a section. The first that matches decides: one that begins with ! against, and any other for its first group.
var languages = map[string][]string{
	"python":   {indented + `((class|def|async[[:blank:]]+def)[[:blank:]].*)`},
	"ruby":     {indented + `((def|class|module)[[:blank:]].*)`},
	"golang":   {indented + `(func.*)`, indented + `(type[[:blank:]].*(struct|interface)[[:blank:]]*(\{[[:blank:]]*)?)`},
	"markdown": {`^ {0,3}#{1,6}[[:blank:]].*`},
	"html":     {indented + `(<[hH][1-6]([[:blank:]].*)?>.*)`},
	"css":      {`![;:][[:space:]]*$`, `^[[@.#:]?[A-Za-z0-9_].*`},
	"tex":      {`^(\\(part|chapter|(sub)*section)\*?\{.*)`},
	"perl":     {`^(package|sub) .*`, `^(BEGIN|END|INIT|CHECK|UNITCHECK|AUTOLOAD|DESTROY)\b.*`, `^=head[0-9] .*`},
	"elixir":   {indented + `((def|defp|defmodule|defmacro|defimpl|defprotocol|test)[[:blank:]].*)`},
	"kotlin":   {indented + `(([a-z]+[[:blank:]]+)*(class|interface|fun)[[:blank:]].*)`},
	"cpp":      {`!` + indented + identifier + `:[[:space:]]*(//|/\*|$)`, `^((::[[:space:]]*)?[A-Za-z_].*)`},
	"rust": {indented + `((pub(\([^)]+\))?[[:blank:]]+)?((const|async|unsafe|extern[[:blank:]]+"[^"]+")[[:blank:]]+)?` +
		`(fn|impl|trait|struct|enum|union|mod|macro_rules!)[<[:blank:]][^;]*)$`},
	"php": {
		indented + `(((abstract|final|static|public|protected|private)[[:blank:]]+)*function.*)`,
		indented + `((((abstract|final)[[:blank:]]+)?class|interface|trait|enum).*)`,
	},
	"java": {
		`!` + indented + `(if|else|for|while|do|switch|case|try|catch|throw|new|return|instanceof)`,
		indented + `(([a-z]+[[:blank:]]+)*(class|interface|enum)[[:blank:]]+[A-Za-z][A-Za-z0-9_$]*[[:blank:]].*)`,
		indented + `(([A-Za-z_<>&][][A-Za-z0-9_<>&?.,]*[[:blank:]]+)+` + identifier + `[[:blank:]]*\([^;]*)$`,
	},
	"csharp": {
		`!` + indented + `(if|else|for|while|do|switch|case|catch|throw|new|return|using|instanceof)`,
		indented + `([][A-Za-z0-9_<>@.~]+([[:blank:]]+[][A-Za-z0-9_<>@.~]+)+[[:blank:]]*(\(.*\))?)[[:blank:]]*$`,
		indented + `(([a-z]+[[:blank:]]+)*(namespace|class|interface|struct|enum|record)[[:blank:]].*)`,
	},
	"bash": {indented + `((function[[:blank:]]+` + identifier + `([[:blank:]]*\([[:blank:]]*\)|[[:blank:]])|` +
		identifier + `[[:blank:]]*\([[:blank:]]*\))[[:blank:]]*(\{|\(\(?|\[\[))`},
}

// Heading returns the text of a line that begins a function.
type Heading func(line string) (string, bool)

var compiledHeadings = map[string]Heading{}

// HeadingFor returns the way to find functions in a file.
func HeadingFor(r *repo.Repo, path string) Heading {
	language := r.Attributes(path)["diff"]
	rules := cmp.Or(r.Config.Get("diff."+language+".xfuncname"), strings.Join(languages[language], "\n"))
	if rules == "" {
		return plainHeading
	}
	if compiledHeadings[rules] == nil {
		compiledHeadings[rules] = compileHeading(strings.Split(rules, "\n"))
	}
	return compiledHeadings[rules]
}

func compileHeading(rules []string) Heading {
	patterns := make([]*Pattern, len(rules))
	for i, rule := range rules {
		patterns[i] = Extended(strings.TrimPrefix(rule, "!"))
	}
	return func(line string) (string, bool) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		for i, p := range patterns {
			if text, matches := p.capture(line); matches {
				return shorten(text), !strings.HasPrefix(rules[i], "!")
			}
		}
		return "", false
	}
}

// StartsHeading reports whether a line begins with a letter, _ or $, which makes it a heading where no driver says otherwise.
func StartsHeading(line string) bool {
	if line == "" {
		return false
	}
	c := line[0]
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$'
}

func plainHeading(line string) (string, bool) {
	if !StartsHeading(line) {
		return "", false
	}
	return shorten(line), true
}

func shorten(heading string) string {
	const longest = 80
	return strings.TrimRight(heading[:min(len(heading), longest)], " \t\r\n")
}
