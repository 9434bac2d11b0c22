package shell

import (
	"strings"

	"github.com/leash/leash/engine/internal/shell/quote"
	"github.com/leash/leash/engine/internal/shell/vars"
)

func builtinSet(sh *shell, args []string) int {
	if len(args) == 0 {
		sh.printVariables()
		return 0
	}
	for len(args) > 0 && args[0] != "" && (args[0][0] == '-' || args[0][0] == '+') {
		arg := args[0]
		if args = args[1:]; arg == "--" {
			sh.setArgs(args)
			return 0
		}
		if arg == "-" {
			sh.opts[optXTrace], sh.opts[optVerbose] = false, false
			break
		}
		var status int
		if args, status = sh.setLetters(arg, args); status != 0 {
			return sh.failSpecial(status)
		}
	}
	if len(args) > 0 {
		sh.setArgs(args)
	}
	return 0
}

// setLetters applies one argument such as -euo, and returns those that are left.
func (sh *shell) setLetters(arg string, args []string) (rest []string, status int) {
	for _, letter := range []byte(arg[1:]) {
		if letter != 'o' && findOptionLetter(letter) == nil {
			sh.failf(2, "%c%c: invalid option", arg[0], letter)
			return nil, sh.usage()
		}
	}
	for _, letter := range []byte(arg[1:]) {
		o := findOptionLetter(letter)
		if letter == 'o' {
			if len(args) == 0 || args[0] == "" || args[0][0] == '-' || args[0][0] == '+' {
				for i := range setOptions {
					sh.printOption(&setOptions[i], true, arg[0] == '+')
				}
				continue
			}
			if o = findOption(setOptions, args[0]); o == nil {
				return nil, sh.failf(2, "%s: invalid option name", args[0])
			}
			args = args[1:]
		}
		if !sh.check(sh.setOption(o, arg[0] == '-')) {
			return nil, 1
		}
	}
	return args, 0
}

func (sh *shell) printVariables() {
	for _, name := range sh.vars.Names() {
		if v := sh.variable(name); v.IsSet() {
			sh.print(sh.formatAssignment(name, v, quote.Listed) + "\n")
		}
	}
	if !sh.opts[optPosix] {
		for _, name := range sh.functions.names() {
			sh.printFunction(name, sh.functions.entries[name], false, false)
		}
	}
}

func (sh *shell) printOption(o *optionInfo, ofSet, reusable bool) {
	state, set, shopt := "off", "set +o ", "shopt -u "
	if sh.opts[o.option] {
		state, set, shopt = "on", "set -o ", "shopt -s "
	}
	switch {
	case !reusable:
		sh.printf("%-15s\t%s\n", o.name, state)
	case ofSet:
		sh.print(set + o.name + "\n")
	default:
		sh.print(shopt + o.name + "\n")
	}
}

func builtinShopt(sh *shell, args []string) (status int) {
	opts, args, ok := sh.parseOptions(args, "opqsu")
	if !ok {
		return 2
	}
	if opts.has('s') && opts.has('u') {
		return sh.failf(1, "cannot set and unset shell options simultaneously")
	}
	table, kind, changing := shoptOptions, "shell option", opts.last("su") != 0
	if opts.has('o') {
		table, kind = setOptions, "option"
	}
	for i := 0; i < len(table) && len(args) == 0 && !opts.has('q'); i++ {
		if !changing || sh.opts[table[i].option] == opts.has('s') {
			sh.printOption(&table[i], opts.has('o'), opts.has('p'))
		}
	}
	for _, name := range args {
		switch o := findOption(table, name); {
		case o == nil:
			status = sh.failf(1, "%s: invalid %s name", name, kind)
		case changing:
			if err := sh.setOption(o, opts.has('s')); err != nil {
				status = sh.failf(1, "%v", err)
			}
		default:
			if status |= statusOf(sh.opts[o.option]); !opts.has('q') {
				sh.printOption(o, opts.has('o'), opts.has('p'))
			}
		}
	}
	return status
}

func builtinUnset(sh *shell, args []string) (status int) {
	opts, args, ok := sh.parseOptions(args, "fnv")
	if !ok {
		return sh.failSpecial(2)
	}
	if opts.has('f') && opts.has('v') {
		return sh.failf(1, "cannot simultaneously unset a function and a variable")
	}
	for _, name := range args {
		variable, _, valid := splitReference(name)
		switch {
		case opts.has('f') || len(opts) == 0 && (!valid || sh.vars.Get(variable) == nil):
			status |= sh.unsetFunction(name)
		case !valid:
			status = sh.failf(1, "%v", identifierError(name))
		default:
			status |= sh.unset(name, opts.has('n'))
		}
	}
	return status
}

func (sh *shell) unsetFunction(name string) int {
	f := sh.functions.entries[name]
	if f == nil {
		return 0
	}
	if f.attr&vars.ReadOnly != 0 {
		return sh.failf(1, "%s: cannot unset: readonly function", name)
	}
	sh.retain(f, -1)
	delete(sh.functions.edit(sh), name)
	return 0
}

var callStackVariables = map[string]bool{"BASH_ARGC": true, "BASH_ARGV": true, "BASH_LINENO": true, "BASH_SOURCE": true}

// unset removes a variable or an element, or with nameref the reference itself.
func (sh *shell) unset(target string, nameref bool) int {
	r, err := named(target), error(nil)
	if nameref && !sh.vars.Get(target).Has(vars.Nameref) {
		return 0
	}
	if !nameref {
		r, err = sh.reference(target)
	}
	v := sh.variableOf(r)
	switch {
	case r.outOfRange:
		return sh.failf(1, "%s: bad array subscript", target[max(strings.IndexByte(target, '['), 0):])
	case err != nil:
		sh.abort(err)
	case v == nil:
	case callStackVariables[r.name]:
		return sh.failf(1, "%s: cannot unset", r.name)
	case v.Has(vars.ReadOnly):
		return sh.failf(1, "%s: cannot unset: readonly variable", r.name)
	case r.all != 0 && v.Has(vars.Assoc):
		sh.edit(r).Delete(vars.Key{Name: string(r.all)})
	case r.all != 0 && v.Has(vars.Indexed):
		sh.edit(r).Clear()
	case r.element && v.Has(vars.Array):
		sh.edit(r).Delete(r.key)
	case r.all != 0 || r.key.Index != 0:
		return sh.failf(1, "%s: not an array variable", r.name)
	default:
		sh.unsetVariable(r.name)
	}
	return 0
}
