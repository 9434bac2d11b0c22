package shell

import (
	"maps"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/shell/quote"
)

var completionSettings = strings.Fields("bashdefault default dirnames filenames noquote nosort nospace plusdirs")

func (sh *shell) checkCompletion(opts flags) bool {
	for _, f := range opts {
		if f.letter == 'A' && !slices.Contains(actions, f.value) {
			return sh.failf(2, "%s: invalid action name", f.value) == 0
		}
		if f.letter == 'o' && !slices.Contains(completionSettings, f.value) {
			return sh.failf(2, "%s: invalid option name", f.value) == 0
		}
	}
	return true
}

// builtinComplete keeps completions only to list them, as nobody types at this shell.
func builtinComplete(sh *shell, args []string) (status int) {
	opts, names, ok := sh.parseOptions(args, completionOptions+"prDEI")
	if !ok || !sh.checkCompletion(opts) {
		return 2
	}
	if letter := opts.last("DEI"); letter != 0 {
		names = []string{"-" + string(letter)}
	}
	defining := (len(opts) > 0 && opts.last("pr") == 0) || (len(opts) == 0 && len(names) > 0)
	if len(names) == 0 && defining {
		return sh.usage()
	} else if len(names) == 0 {
		names = sh.completions.names()
	}
	for _, name := range names {
		switch old, known := sh.completions.entries[name]; {
		case defining:
			line := sh.formatCompletion(opts, name)
			sh.memory.Keep(2 * (len(line) - len(old)))
			sh.completions.edit(sh)[strings.Clone(name)] = line
		case !known:
			status = sh.failf(1, "%s: no completion specification", name)
		case opts.has('p') || len(opts) == 0:
			sh.print(old + "\n")
		default:
			sh.memory.Keep(-2 * len(old))
			delete(sh.completions.edit(sh), name)
		}
	}
	return status
}

func (sh *shell) formatCompletion(opts flags, name string) string {
	words := []string{"complete"}
	for _, setting := range completionSettings {
		if slices.Contains(opts, flag{letter: 'o', value: setting}) {
			words = append(words, "-o", setting)
		}
	}
	long := slices.Sorted(slices.Values(actions))
	for _, letter := range slices.Sorted(maps.Keys(actionLetters)) {
		action := actionLetters[letter]
		long = slices.DeleteFunc(long, func(other string) bool { return other == action })
		if opts.has(letter) || slices.Contains(opts, flag{letter: 'A', value: action}) {
			words = append(words, "-"+string(letter))
		}
	}
	for _, action := range long {
		if slices.Contains(opts, flag{letter: 'A', value: action}) {
			words = append(words, "-A", action)
		}
	}
	for _, letter := range []byte("GWPSXC") {
		if opts.has(letter) {
			words = append(words, "-"+string(letter), sh.quoted(quote.Single, opts.value(letter)))
		}
	}
	if opts.has('F') {
		words = append(words, "-F", opts.value('F'))
	}
	return sh.join(append(words, sh.quoted(quote.Traced, name)), " ")
}
