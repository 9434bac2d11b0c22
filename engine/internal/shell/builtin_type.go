package shell

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/quote"
)

// A meaning is one thing that a command's name stands for.
type meaning struct {
	kind        string // as type -t says
	brief, full string // as command -v and type say
}

func (sh *shell) meanings(name, path string, withFunctions, all bool) (found []meaning) {
	if value, ok := sh.aliases.entries[name]; ok && sh.opts[option.ExpandAliases] {
		found = append(found, meaning{"alias", "alias " + name + "=" + quote.Single(value), "aliased to `" + value + "'"})
	}
	if slices.Contains(parse.Keywords, name) {
		found = append(found, meaning{"keyword", name, "a shell keyword"})
	}
	if f := sh.functions.entries[name]; f != nil && withFunctions {
		found = append(found, meaning{"function", name, "a function\n" + sh.formatFunction(name, f)})
	}
	if b, ok := sh.findBuiltin(name); ok && b.special && sh.opts[option.Posix] {
		found = append(found, meaning{"builtin", name, "a special shell builtin"})
	} else if ok {
		found = append(found, meaning{"builtin", name, "a shell builtin"})
	}
	if len(found) > 0 && !all {
		return found[:1]
	}
	return append(found, sh.programMeanings(name, path, all)...)
}

func (sh *shell) programMeanings(name, path string, all bool) (found []meaning) {
	if _, ok := sh.hashed.entries[name]; ok && !all {
		if file := sh.findProgram(name); file != "" {
			return []meaning{{"file", file, "hashed (" + file + ")"}}
		}
	}
	files := sh.searchPath(name, path, proc.Executable, all)
	if len(files) == 0 && !all && !strings.Contains(name, "/") && !sh.opts[option.Posix] {
		files = sh.searchPath(name, path, fs.ModePerm, false) // what bash would try, and fail, to run
	}
	for _, file := range files {
		found = append(found, meaning{"file", file, file})
	}
	return found
}

func builtinType(sh *shell, args []string) (status int) {
	opts, args, ok := sh.parseOptions(args, "afptP")
	if !ok {
		return 2
	}
	form := opts.last("tpP")
	for _, name := range args {
		found := sh.meanings(name, sh.value("PATH"), !opts.has('f'), opts.has('a'))
		if opts.has('P') {
			found = sh.programMeanings(name, sh.value("PATH"), opts.has('a'))
		}
		if len(found) == 0 {
			status = 1
			if form == 0 {
				sh.failf(1, "%s: not found", name)
			}
		}
		for _, m := range found {
			switch {
			case form == 0:
				sh.print(name + " is " + m.full + "\n")
			case form == 't':
				sh.print(m.kind + "\n")
			case m.kind == "file":
				sh.print(m.brief + "\n")
			}
		}
	}
	return status
}

func builtinCommand(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, "pvV")
	if !ok || len(args) == 0 {
		return 2 * statusOf(ok)
	}
	path := sh.value("PATH")
	if opts.has('p') {
		path = "/bin:/usr/bin"
	}
	if form := opts.last("vV"); form != 0 {
		return sh.describeCommands(args, path, form == 'V')
	}
	if _, isBuiltin := sh.findBuiltin(args[0]); opts.has('p') && !isBuiltin {
		if found := sh.searchPath(args[0], path, proc.Executable, false); len(found) > 0 {
			return sh.runProgram(args, found[0], false)
		}
	}
	sh.descend()
	sh.viaCommand++
	defer func() {
		sh.viaCommand--
		sh.ascend()
	}()
	return sh.callCommand(args, false)
}

func (sh *shell) describeCommands(names []string, path string, verbose bool) int {
	status := 1
	for _, name := range names {
		switch found := sh.meanings(name, path, true, false); {
		case len(found) > 0 && verbose && found[0].kind == "file" && !strings.Contains(name, "/") && strings.HasPrefix(found[0].full, "./"):
			sh.print(name + " is " + strings.TrimSuffix(sh.dir, "/") + found[0].full[1:] + "\n")
			status = 0
		case len(found) > 0 && verbose:
			sh.print(name + " is " + found[0].full + "\n")
			status = 0
		case len(found) > 0:
			sh.print(found[0].brief + "\n")
			status = 0
		case verbose:
			sh.failf(1, "%s: not found", name)
		}
	}
	return status
}
