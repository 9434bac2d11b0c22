package shell

import (
	"fmt"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/quote"
)

func builtinSet(sh *shell, args []string) int {
	if len(args) == 0 {
		sh.printVariables()
		return 0
	}
	for len(args) > 0 && args[0] != "" && (args[0][0] == '-' || args[0][0] == '+') {
		arg := args[0]
		args = args[1:]
		if arg == "--" {
			sh.setArgs(args)
			return 0
		}
		if arg == "-" {
			sh.opts[option.XTrace], sh.opts[option.Verbose] = false, false
			break
		}
		var status int
		args, status = sh.setLetters(arg, args)
		if status != 0 {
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
		if letter != 'o' && option.FindLetter(letter) == nil {
			sh.failf(2, "%c%c: invalid option", arg[0], letter)
			return nil, sh.usage()
		}
	}
	for _, letter := range []byte(arg[1:]) {
		o := option.FindLetter(letter)
		if letter == 'o' {
			if len(args) == 0 || args[0] == "" || args[0][0] == '-' || args[0][0] == '+' {
				for i := range option.OfSet {
					sh.printOption(&option.OfSet[i], true, arg[0] == '+')
				}
				continue
			}
			o = option.Find(option.OfSet, args[0])
			if o == nil {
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
	if !sh.opts[option.Posix] {
		for _, name := range sh.functions.names() {
			sh.printFunction(name, sh.functions.entries[name], false, false)
		}
	}
}

func (sh *shell) printOption(o *option.Info, ofSet, reusable bool) {
	state, set, shopt := "off", "set +o ", "shopt -u "
	if sh.opts[o.ID] {
		state, set, shopt = "on", "set -o ", "shopt -s "
	}
	switch {
	case !reusable:
		sh.printf("%-15s\t%s\n", o.Name, state)
	case ofSet:
		sh.print(set + o.Name + "\n")
	default:
		sh.print(shopt + o.Name + "\n")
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
	table, kind, changing := option.OfShopt, "shell option", opts.last("su") != 0
	if opts.has('o') {
		table, kind = option.OfSet, "option"
	}
	for i := 0; i < len(table) && len(args) == 0 && !opts.has('q'); i++ {
		if !changing || sh.opts[table[i].ID] == opts.has('s') {
			sh.printOption(&table[i], opts.has('o'), opts.has('p'))
		}
	}
	for _, name := range args {
		switch o := option.Find(table, name); {
		case o == nil:
			status = sh.failf(1, "%s: invalid %s name", name, kind)
		case changing:
			if err := sh.setOption(o, opts.has('s')); err != nil {
				status = sh.failf(1, "%v", err)
			}
		default:
			status |= statusOf(sh.opts[o.ID])
			if !opts.has('q') {
				sh.printOption(o, opts.has('o'), opts.has('p'))
			}
		}
	}
	return status
}

func (sh *shell) setOption(o *option.Info, on bool) error {
	changes := on != sh.opts[o.ID]
	if o.Fixed && changes {
		return fmt.Errorf("%s: changing this option is not supported in this shell", o.Name)
	}
	expandsHistory := (o.ID == option.History && sh.opts[option.HistExpand]) || (o.ID == option.HistExpand && sh.opts[option.History])
	if on && expandsHistory && !sh.interactive {
		return fmt.Errorf("%s: history expansion is not supported in this shell", o.Name)
	}
	sh.opts.Switch(o, on)
	if o.ID == option.Posix && changes {
		if !on {
			sh.unsetVariable("POSIXLY_CORRECT")
		} else if !sh.vars.Get("POSIXLY_CORRECT").IsSet() {
			sh.set("POSIXLY_CORRECT", "y")
		}
	}
	return nil
}
