package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
)

const completionOptions = "abcdefgjksuvo:A:G:W:P:S:X:F:C:"

// actions are the kinds of name that compgen lists, in bash's order.
var actions = strings.Fields(`alias arrayvar binding builtin disabled enabled export function helptopic hostname
	job keyword running setopt shopt signal stopped variable command file user group service directory`)

var actionLetters = map[byte]string{
	'a': "alias", 'b': "builtin", 'c': "command", 'd': "directory", 'e': "export", 'f': "file",
	'g': "group", 'j': "job", 'k': "keyword", 's': "service", 'u': "user", 'v': "variable",
}

func builtinCompgen(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, completionOptions)
	if !ok || !sh.checkCompletion(opts) {
		return 2
	}
	word := append(args, "")[0]
	var wanted, found []string
	for _, f := range opts {

		if f.letter == 'A' || f.letter == 'o' {
			wanted = append(wanted, f.value)
		}
		wanted = append(wanted, actionLetters[f.letter])
	}
	for _, action := range actions {
		if slices.Contains(wanted, action) {
			found = append(found, withPrefix(sh.candidates(action, word), word)...)
		}
	}
	found = sh.filterCompletions(append(found, sh.generated(opts, word)...), opts, word)
	for i := range found {
		found[i] = sh.join([]string{opts.value('P'), found[i], opts.value('S')}, "")
	}
	if slices.Contains(wanted, "plusdirs") || (len(found) == 0 && slices.Contains(wanted, "dirnames")) {
		found = append(found, withPrefix(sh.candidates("directory", word), word)...)
	}
	if len(found) == 0 && slices.Contains(wanted, "default") {
		found = withPrefix(sh.candidates("file", word), word)
	}
	for _, name := range found {
		sh.print(name + "\n")
	}
	return statusOf(len(found) > 0 || len(opts) == 0)
}

func withPrefix(names []string, prefix string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

// generated applies -G, -W, -F and -C.
func (sh *shell) generated(opts flags, word string) (found []string) {
	if opts.has('G') {
		found = sh.globber().Expand(opts.value('G'))
	}
	if opts.has('W') {
		found = append(found, withPrefix(sh.wordList(opts.value('W')), word)...)
	}
	if opts.has('F') {
		sh.failf(0, "warning: -F option may not work as you expect")
		if f := sh.functions.entries[opts.value('F')]; f != nil {
			sh.callCompleter(f, opts.value('F'), word)
			found = append(found, sh.lookup("COMPREPLY").Values()...)
			sh.unset("COMPREPLY", false)
		} else {
			sh.failf(1, "function `%s' not found", opts.value('F'))
		}
	}
	if opts.has('C') {
		sh.failf(0, "warning: -C option may not work as you expect")
		output := sh.capture(func(sub *shell) {
			sub.args = []string{"compgen", word, ""}
			sub.eval(opts.value('C')+` "$@"`, "compgen", sh.line)
		})
		sh.memory.Hold(strings.Count(output, "\n") * fieldBytes)
		found = append(found, strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })...)
	}
	return found
}

func (sh *shell) callCompleter(f *function, name, word string) {
	sh.vars.Push()
	defer sh.vars.Pop()
	for _, b := range []binding{{"COMP_CWORD", "-1"}, {"COMP_LINE", ""}, {"COMP_POINT", "0"}} {
		sh.bind(b)
	}
	sh.callFunction(f, []string{name, "compgen", word, ""})
}

// wordList splits and expands the argument of -W, without globbing.
func (sh *shell) wordList(text string) []string {
	noGlob := sh.opts[option.NoGlob]
	sh.opts[option.NoGlob] = true
	defer func() { sh.opts[option.NoGlob] = noGlob }()
	if sh.ifsText() == defaultIFS && !strings.Contains(text, "#") {
		if words, err := parseFragment(sh, "("+text+")", (*parse.Parser).Elements); err == nil {
			return sh.fields(words)
		}
	}
	e := expander{sh: sh, splitting: true, inOperand: true}
	e.parts(sh.parseWord(text, (*parse.Parser).Word).Parts, false)
	e.endField()
	return e.fields
}

func (sh *shell) filterCompletions(found []string, opts flags, word string) []string {
	filter, keep := opts.value('X'), false
	if !strings.HasPrefix(filter, "!(") || !sh.opts[option.ExtGlob] {
		filter, keep = strings.CutPrefix(filter, "!")
	}
	if filter == "" {
		return found
	}
	sh.memory.Hold(strings.Count(filter, "&") * len(word))
	filter = strings.ReplaceAll(filter, "&", word)
	return slices.DeleteFunc(found, func(name string) bool { return sh.matchesPattern(name, filter, sh.opts[option.ExtGlob]) != keep })
}

func (sh *shell) candidates(action, word string) (names []string) {
	switch action {
	case "alias":
		return sh.aliases.names()
	case "function":
		return sh.functions.names()
	case "keyword":
		return parse.Keywords
	case "builtin":
		return Builtins()
	case "helptopic":
		return slices.Concat(Builtins(), strings.Fields("case coproc for function if select time until variables while"))
	case "enabled", "disabled":
		return slices.DeleteFunc(Builtins(), func(name string) bool { return sh.disabled.entries[name] == (action == "enabled") })
	case "variable", "arrayvar", "export":
		attr := map[string]vars.Attr{"arrayvar": vars.Array, "export": vars.Exported}[action]
		return slices.DeleteFunc(sh.namesWithPrefix(word), func(name string) bool { return attr != 0 && !sh.vars.Get(name).Has(attr) })
	case "setopt", "shopt":
		for _, o := range map[string][]option.Info{"setopt": option.OfSet, "shopt": option.OfShopt}[action] {
			names = append(names, o.Name)
		}
	case "signal":
		names = []string{"EXIT"}
		for _, name := range namedSignals() {
			names = append(names, "SIG"+name)
		}
		return append(names, "DEBUG", "ERR", "RETURN")
	case "job", "running":
		for _, j := range sh.jobs {
			name, _, _ := strings.Cut(parse.FormatStatement(j.statement), " ")
			names = append(names, name)
		}
	case "user", "group":
		return []string{userName}
	case "hostname":
		return []string{hostName}
	case "file", "directory":
		dir, _ := path.Split(word)
		return sh.globber().List(dir, dir, action == "directory")
	case "command":
		names = slices.Concat(sh.aliases.names(), parse.Keywords, sh.functions.names(), Builtins())
		for dir := range strings.SplitSeq(sh.value("PATH"), ":") {
			names = append(names, sh.globber().List(dir+"/", "", false)...)
		}
	}
	return names
}
