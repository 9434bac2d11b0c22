package shell

import (
	"strings"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/quote"
)

func aliasCost(name, value string) int { return len(name) + len(value) + 2*fieldBytes }

func (sh *shell) setAlias(name, value string) {
	sh.removeAlias(name)
	sh.memory.Keep(aliasCost(name, value))
	sh.aliases.edit(sh)[strings.Clone(name)] = strings.Clone(value)
}

func (sh *shell) removeAlias(name string) bool {
	value, ok := sh.aliases.entries[name]
	if ok {
		sh.memory.Keep(-aliasCost(name, value))
		delete(sh.aliases.edit(sh), name)
	}
	return ok
}

func builtinAlias(sh *shell, args []string) (status int) {
	opts, args, ok := sh.parseOptions(args, "p")
	if !ok {
		return 2
	}
	if len(args) == 0 || opts.has('p') {
		args = append(sh.aliases.names(), args...)
	}
	for _, arg := range args {
		name, value, defines := strings.Cut(arg, "=")
		old, known := sh.aliases.entries[arg]
		switch {
		case defines && name != "" && strings.ContainsAny(name, " \t\n;&|<>()'\"\\`$/"):
			status = sh.failf(1, "`%s': invalid alias name", name)
		case defines && name != "":
			sh.setAlias(name, value)
		case known && sh.opts[option.Posix] && !opts.has('p'):
			sh.print(name + "=" + sh.quoted(quote.Single, old) + "\n")
		case known:
			sh.print("alias " + name + "=" + sh.quoted(quote.Single, old) + "\n")
		default:
			status = sh.failf(1, "%s: not found", arg)
		}
	}
	return status
}

func builtinUnalias(sh *shell, args []string) (status int) {
	opts, args, ok := sh.parseOptions(args, "a")
	switch {
	case !ok:
		return 2
	case opts.has('a'):
		args = sh.aliases.names()
	case len(args) == 0:
		return sh.usage()
	}
	for _, name := range args {
		existed := sh.removeAlias(name)
		if !existed {
			status = sh.failf(1, "%s: not found", name)
		}
	}
	return status
}
