package shell

import (
	"strings"

	"github.com/leash/leash/engine/internal/shell/vars"
)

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
		case opts.has('f') || (len(opts) == 0 && (!valid || sh.vars.Get(variable) == nil)):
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
