package shell

import (
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/shell/parse"
)

func builtinGetopts(sh *shell, args []string) int {
	_, args, ok := sh.parseOptions(args, "")
	if !ok {
		return 2
	}
	if len(args) < 2 {
		return sh.usage()
	}
	g := getopts{sh: sh, spec: args[0], words: args[2:], offset: sh.getoptsAt}
	if len(g.words) == 0 {
		g.words = sh.args
	}
	index, _ := strconv.Atoi(sh.value("OPTIND"))
	g.index = min(max(index, 1)-1, len(g.words))
	result, more := g.next()
	sh.set("OPTIND", strconv.Itoa(g.index+1))
	sh.getoptsAt = g.offset
	if g.hasArgument {
		sh.set("OPTARG", g.argument)
	} else {
		sh.unset("OPTARG", false)
	}
	if !parse.IsName(args[1]) {
		return sh.failf(1, "%v", identifierError(args[1]))
	}
	if !sh.set(args[1], result) {
		return 2
	}
	return statusOf(more)
}

// getopts is a position among a script's options.
type getopts struct {
	sh            *shell
	spec          string
	words         []string
	index, offset int
	argument      string
	hasArgument   bool
}

func (g *getopts) next() (result string, more bool) {
	if g.index == len(g.words) {
		g.offset = 0
		return "?", false
	}
	word := g.words[g.index]
	if g.offset == 0 || g.offset >= len(word) {
		g.offset = 0
		if word == "--" {
			g.index++
		}
		if word == "--" || len(word) < 2 || word[0] != '-' {
			return "?", false
		}
		g.offset = 1
	}
	letter, rest := word[g.offset:g.offset+1], word[g.offset+1:]
	takesArgument := letter != ":" && strings.Contains(g.spec, letter+":")
	g.offset++
	if rest == "" || takesArgument {
		g.index, g.offset = g.index+1, 0
	}
	switch {
	case letter == ":" || !strings.Contains(g.spec, letter):
		return g.fail("?", "illegal option", letter), true
	case !takesArgument:
	case rest != "":
		g.argument, g.hasArgument = rest, true
	case g.index < len(g.words):
		g.argument, g.hasArgument = g.words[g.index], true
		g.index++
	default:
		return g.fail(":", "option requires an argument", letter), true
	}
	return letter, true
}

func (g *getopts) fail(silentResult, message, letter string) string {
	if strings.HasPrefix(g.spec, ":") {
		g.argument, g.hasArgument = letter, true
		return silentResult
	}
	if g.sh.value("OPTERR") != "0" {
		g.sh.proc.Warn(g.sh.name + ": " + message + " -- " + letter)
	}
	return "?"
}
