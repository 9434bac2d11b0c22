package shell

import (
	"strings"

	"github.com/leash/leash/engine/internal/shell/option"
)

func (sh *shell) hashAs(name string, entry hashEntry) {
	if old, known := sh.hashed.entries[name]; !known || old.path != entry.path {
		sh.memory.Keep(len(name) + len(entry.path) + fieldBytes)
		sh.hashed.cost += len(name) + len(entry.path) + fieldBytes
		entry.path = strings.Clone(entry.path)
	}
	sh.hashed.edit(sh)[strings.Clone(name)] = entry
}

func (sh *shell) clearHashed() {
	sh.memory.Keep(-sh.hashed.cost)
	sh.hashed = hashTable{}
}

func builtinHash(sh *shell, args []string) (status int) {
	opts, args, ok := sh.parseOptions(args, "dlp:rt")
	switch {
	case !ok:
		return 2
	case !sh.opts[option.HashAll]:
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
