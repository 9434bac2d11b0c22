package shell

import (
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/quote"
	"github.com/leash/leash/engine/internal/shell/vars"
)

func (sh *shell) declareFlags(attr vars.Attr) string {
	if sh.opts[option.Posix] && (sh.builtin == "export" || sh.builtin == "readonly") {
		return strings.TrimSuffix(sh.builtin+" -"+(attr&vars.Array).String(), " -") + " "
	}
	if letters := attr.String(); letters != "" {
		return "declare -" + letters + " "
	}
	return "declare -- "
}

func (sh *shell) printDeclaration(name string, v *vars.Var) {
	mark := sh.memory.Mark()
	sh.print(sh.declareFlags(v.Attr) + sh.formatAssignment(name, v, quote.Double) + "\n")
	sh.memory.Release(mark)
}

func (sh *shell) printDeclarations(attr vars.Attr, onlyLocals bool) {
	for _, name := range sh.vars.Names() {
		v, others := sh.vars.Get(name), attr&^vars.Array
		if (others == 0 || onlyLocals || v.Has(others)) && (attr == others || v.Has(attr&vars.Array)) && (!onlyLocals || v.Scope() == sh.localScope) {
			sh.printDeclaration(name, sh.variable(name))
		}
	}
}

func (sh *shell) printNamed(names []string, onlyLocals bool) (status int) {
	for _, name := range names {
		if v := sh.variable(name); v != nil && (!onlyLocals || v.Scope() == sh.localScope) {
			sh.printDeclaration(name, v)
		} else {
			status = sh.failf(1, "%s: not found", name)
		}
	}
	return status
}

func (sh *shell) declareFunctions(d declaration, names []string, opts flags) (status int) {
	listing := len(names) == 0
	if listing {
		names = slices.DeleteFunc(sh.functions.names(), func(name string) bool {
			return d.on != 0 && sh.functions.entries[name].attr&d.on == 0
		})
	}
	for _, name := range names {
		switch f := sh.functions.entries[name]; {
		case f == nil && d.marking:
			status = sh.failf(1, "%s: not a function", name)
		case f == nil && strings.Contains(name, "="):
			status = sh.failf(1, "cannot use `-f' to make functions")
		case f == nil && opts.has('p'):
			status = sh.failf(1, "%s: not found", name)
		case f == nil:
			status = 1
		case !listing && d.on|d.off != 0:
			changed := *f
			changed.attr = (f.attr | d.on) &^ (d.off &^ vars.ReadOnly) & (vars.Exported | vars.ReadOnly | vars.Trace)
			sh.functions.edit(sh)[name] = &changed
		default:
			sh.printFunction(name, f, opts.has('F'), listing || opts.has('p'))
		}
	}
	return status
}

func (sh *shell) printFunction(name string, f *function, brief, withFlags bool) {
	if !brief {
		sh.print(sh.formatFunction(name, f) + "\n")
	}
	switch {
	case withFlags && (brief || f.attr != 0):
		sh.print("declare -f" + f.attr.String() + " " + name + "\n")
	case brief && sh.opts[option.ExtDebug]:
		sh.printf("%s %d %s\n", name, f.line, f.source.file)
	case brief:
		sh.print(name + "\n")
	}
}
