package search

import (
	"cmp"

	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

const (
	plainWord  = "[^ \t\r\n]+"
	markupWord = "[^<>= \t]+"
	// assignment is an operator before an equals sign.
	assignment = `[-+*/%&|^<>=!]=|<<=?|>>=?`
	cOperators = assignment + `|\+\+|--|&&|\|\|`
)

// wordsOf has, for values of the attribute diff, the words that are longer than a character.
var wordsOf = map[string]string{
	"markdown": markupWord,
	"html":     markupWord,
	"python":   identifier + `|[-+.0-9e]+[JjLl]?|0[Xx]?[0-9A-Fa-f]+[Ll]?|//=?|\*\*=?|` + assignment,
	"golang":   identifier + `|[-+.0-9Ee]+i?|0[Xx]?[0-9A-Fa-f]+i?|:=|&\^=?|<-|\.\.\.|` + cOperators,
	"java":     identifier + `|[-+.0-9e]+[FfLl]?|0[BbXx]?[0-9A-Fa-f]+[Ll]?|>>>=?|` + cOperators,
}

var compiledWords = map[string]*Pattern{}

// WordsFor returns what a word is in a file, unless an expression for that is given.
func WordsFor(r *repo.Repo, path, source string) *Pattern {
	language := r.Attributes(path)["diff"]
	source = cmp.Or(source, r.Config.Get("diff."+language+".wordregex"))
	switch {
	case source != "":
	case wordsOf[language] != "":
		source = wordsOf[language] + "|[^[:space:]]"
	case languages[language] != nil:
		fail.Unsupported("--word-diff without --word-diff-regex, in a file with diff=" + language + ",")
	default:
		source = cmp.Or(r.Config.Get("diff.wordregex"), plainWord)
	}
	if compiledWords[source] == nil {
		compiledWords[source] = Compile(regex.Options{Syntax: regex.Extended, Multiline: true, Bytes: source == plainWord}, source)
	}
	return compiledWords[source]
}
