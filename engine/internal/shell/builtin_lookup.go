package shell

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/quote"
	"github.com/leash/leash/internal/glob"
)

type hashTable struct {
	cowMap[hashEntry]
	cost int // what this shell has been charged
}

// A hashEntry is where a program was found.
type hashEntry struct {
	path string
	hits int
}

// searchPath returns the first file, or all, of that name in the folders of path.
func (sh *shell) searchPath(name, path string, permission fs.FileMode, all bool) (found []string) {
	mayBeIgnored := permission&proc.Executable != 0 && !strings.Contains(name, "/")
	for file, err := range sh.proc.Search(name, path, permission) {
		if err != nil || (mayBeIgnored && sh.isExecIgnored(file)) {
			continue
		}
		sh.hold(len(file) + fieldBytes)
		found = append(found, file)
		if !all {
			break
		}
	}
	sh.poll()
	return found
}

func (sh *shell) isExecIgnored(file string) bool {
	ignore := sh.value("EXECIGNORE")
	return ignore != "" && slices.ContainsFunc(glob.SplitList(ignore), func(source string) bool {
		return sh.pattern(source, sh.opts[optExtGlob], true).Match(file)
	})
}

// findProgram returns the file that the command name would run, or "".
func (sh *shell) findProgram(name string) string {
	hashed, trusted := sh.hashed.entries[name].path, !sh.opts[optCheckHash] && !sh.opts[optPosix]
	if hashed != "" && (trusted || sh.proc.CheckFile(hashed, proc.Executable) == nil) {
		return hashed
	}
	if found := sh.searchPath(name, sh.value("PATH"), proc.Executable, false); len(found) > 0 {
		return found[0]
	}
	return ""
}

// A meaning is one thing that a command's name stands for.
type meaning struct {
	kind        string // as type -t says
	brief, full string // as command -v and type say
}

func (sh *shell) meanings(name, path string, withFunctions, all bool) (found []meaning) {
	if value, ok := sh.aliases.entries[name]; ok && sh.opts[optExpandAliases] {
		found = append(found, meaning{"alias", "alias " + name + "=" + quote.Single(value), "aliased to `" + value + "'"})
	}
	if slices.Contains(parse.Keywords, name) {
		found = append(found, meaning{"keyword", name, "a shell keyword"})
	}
	if f := sh.functions.entries[name]; f != nil && withFunctions {
		found = append(found, meaning{"function", name, "a function\n" + sh.formatFunction(name, f)})
	}
	if b, ok := sh.findBuiltin(name); ok && b.special && sh.opts[optPosix] {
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
	if len(files) == 0 && !all && !strings.Contains(name, "/") && !sh.opts[optPosix] {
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
			if status = 1; form == 0 {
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

func (sh *shell) hashAs(name string, entry hashEntry) {
	if old, known := sh.hashed.entries[name]; !known || old.path != entry.path {
		sh.keep(len(name) + len(entry.path) + fieldBytes)
		sh.hashed.cost += len(name) + len(entry.path) + fieldBytes
		entry.path = strings.Clone(entry.path)
	}
	sh.hashed.edit(sh)[strings.Clone(name)] = entry
}

func (sh *shell) clearHashed() {
	sh.keep(-sh.hashed.cost)
	sh.hashed = hashTable{}
}

func builtinHash(sh *shell, args []string) (status int) {
	opts, args, ok := sh.parseOptions(args, "dlp:rt")
	switch {
	case !ok:
		return 2
	case !sh.opts[optHashAll]:
		return sh.failf(1, "hashing disabled")
	case opts.has('r'):
		sh.clearHashed()
	case len(args) == 0 && opts.last("dt") != 0:
		return sh.failf(1, "-%c: option requires an argument", opts.last("dt"))
	case len(args) == 0:
		sh.printHashed(opts.has('l'))
	}
	for _, name := range args {
		_, hashed := sh.hashed.entries[name]
		_, isBuiltin := sh.findBuiltin(name)
		switch {
		case opts.has('p'):
			sh.hashAs(name, hashEntry{path: opts.value('p')})
		case opts.has('t') && hashed && opts.has('l'):
			sh.printf("builtin hash -p %s %s\n", sh.findProgram(name), name)
		case opts.has('t') && hashed && len(args) > 1:
			sh.print(name + "\t" + sh.findProgram(name) + "\n")
		case opts.has('t') && hashed:
			sh.print(sh.findProgram(name) + "\n")
		case opts.has('d') && hashed:
			delete(sh.hashed.edit(sh), name)
		case opts.last("dt") == 0 && (isBuiltin || sh.functions.entries[name] != nil || strings.Contains(name, "/")):
		case opts.last("dt") == 0 && sh.findProgram(name) != "":
			sh.hashAs(name, hashEntry{path: sh.findProgram(name)})
		default:
			status = sh.failf(1, "%s: not found", name)
		}
	}
	return status
}

func (sh *shell) printHashed(reusable bool) {
	if len(sh.hashed.entries) == 0 && !reusable {
		sh.print("hash: hash table empty\n")
	} else if !reusable {
		sh.print("hits\tcommand\n")
	}
	for _, name := range sh.hashed.names() {
		if reusable {
			sh.printf("builtin hash -p %s %s\n", sh.findProgram(name), name)
		} else {
			sh.printf("%4d\t%s\n", sh.hashed.entries[name].hits, sh.findProgram(name))
		}
	}
}

func builtinEnable(sh *shell, args []string) (status int) {
	opts, args, ok := sh.parseOptions(args, "anps")
	if !ok {
		return 2
	}
	for _, name := range args {
		if _, known := builtins[name]; known {
			sh.disabled.edit(sh)[name] = opts.has('n')
		} else {
			status = sh.failf(1, "%s: not a shell builtin", name)
		}
	}
	for _, name := range Builtins() {
		switch disabled := sh.disabled.entries[name]; {
		case len(args) > 0, opts.has('s') && !builtins[name].special, !opts.has('a') && disabled != opts.has('n'):
		case disabled:
			sh.print("enable -n " + name + "\n")
		default:
			sh.print("enable " + name + "\n")
		}
	}
	return status
}

func aliasCost(name, value string) int { return len(name) + len(value) + 2*fieldBytes }

func (sh *shell) setAlias(name, value string) {
	sh.removeAlias(name)
	sh.keep(aliasCost(name, value))
	sh.aliases.edit(sh)[strings.Clone(name)] = strings.Clone(value)
}

func (sh *shell) removeAlias(name string) bool {
	value, ok := sh.aliases.entries[name]
	if ok {
		sh.keep(-aliasCost(name, value))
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
		case known && sh.opts[optPosix] && !opts.has('p'):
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
		if !sh.removeAlias(name) {
			status = sh.failf(1, "%s: not found", name)
		}
	}
	return status
}

func (sh *shell) printHelp(name string) {
	sh.print(strings.TrimSpace(name+": "+name+" "+builtins[name].usage) + "\n")
}

func builtinHelp(sh *shell, args []string) int {
	_, args, ok := sh.parseOptions(args, "dms")
	if !ok {
		return 2
	}
	if len(args) == 0 {
		sh.print("These commands are built into the shell. Run leash-help for the others.\n")
		args = []string{"*"}
	}
	found := false
	for _, topic := range args {
		if _, exact := builtins[topic]; !exact {
			topic += "*"
		}
		for _, name := range Builtins() {
			if sh.matchesPattern(name, topic, false) {
				sh.printHelp(name)
				found = true
			}
		}
	}
	if !found {
		return sh.failf(1, "no help topics match `%s'", args[len(args)-1])
	}
	return 0
}
