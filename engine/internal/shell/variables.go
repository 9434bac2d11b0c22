package shell

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/vars"
)

// maxNamerefs is how long a chain of namerefs bash follows.
const maxNamerefs = 8

// A ref names a variable or an element of it, with namerefs already followed.
type ref struct {
	name       string
	key        vars.Key
	element    bool
	all        byte // @ or *, for all elements
	special    bool // a special or positional parameter
	global     bool // look past locals
	outOfRange bool
	circular   bool
}

func named(name string) ref { return ref{name: name, key: vars.Key{Name: "0"}} }

// variable returns the innermost variable of that name, not following a nameref.
func (sh *shell) variable(name string) *vars.Var {
	v := sh.vars.Get(name)
	if v.Has(vars.Dynamic) {
		return sh.computed(name, v)
	}
	return v
}

func (sh *shell) variableOf(r ref) *vars.Var {
	switch {
	case r.circular:
		return nil
	case r.global:
		return sh.vars.At(r.name, 0)
	}
	return sh.variable(r.name)
}

// lookup returns the variable that name stands for.
func (sh *shell) lookup(name string) *vars.Var {
	v := sh.variable(name)
	if v.Has(vars.Nameref) {
		return sh.variableOf(sh.resolve(name))
	}
	return v
}

// value returns $name.
func (sh *shell) value(name string) string {
	text, _ := sh.lookup(name).Scalar()
	return text
}

// finalTarget follows namerefs to the text that the last one holds.
func (sh *shell) finalTarget(name string) string {
	for range maxNamerefs {
		v := sh.vars.Get(name)
		target, _ := v.Scalar()
		if !v.Has(vars.Nameref) || target == "" {
			break
		}
		name = target
	}
	return name
}

// resolve follows namerefs from name.
func (sh *shell) resolve(name string) ref {
	if !sh.vars.Get(name).Has(vars.Nameref) {
		return named(name)
	}
	target := sh.finalTarget(name)
	if v := sh.vars.Get(target); v.Has(vars.Nameref) && v.IsSet() {
		sh.errorf("warning: %s: circular name reference", name)
		r := named(name)
		r.global, r.circular = true, sh.vars.At(name, 0).Has(vars.Nameref)
		return r
	}
	if !strings.HasSuffix(target, "]") {
		return named(target)
	}
	sh.descend()
	r, err := sh.reference(target)
	sh.ascend()
	if err != nil && !r.outOfRange {
		sh.abort(err)
	}
	return r
}

// element narrows r to the element of an expanded subscript.
func (sh *shell) element(r ref, subscript string) (ref, error) {
	r.element = true
	if sh.variableOf(r).Has(vars.Assoc) {
		r.key, r.outOfRange = vars.Key{Name: subscript}, subscript == ""
	} else {
		index := sh.mustEvaluate(subscript)
		if v := sh.variableOf(r); index < 0 && v.Has(vars.Indexed) {
			index += v.End()
		}
		r.key, r.outOfRange = vars.Key{Index: index}, index < 0
	}
	if r.outOfRange {
		return r, fmt.Errorf("%s[%s]: bad array subscript", r.name, subscript)
	}
	return r, nil
}

// edit returns the variable of r for writing.
func (sh *shell) edit(r ref) *vars.Var {
	if r.global {
		return sh.vars.EditAt(r.name, 0)
	}
	return sh.vars.Edit(r.name)
}

var errCircular = errors.New("cannot assign through a circular name reference")

// writable returns the variable of r as it stands, or why it cannot be assigned.
func (sh *shell) writable(r ref) (*vars.Var, error) {
	v := sh.vars.Get(r.name)
	if r.global {
		v = sh.vars.At(r.name, 0)
	}
	switch {
	case r.circular:
		return nil, errCircular
	case v.Has(vars.ReadOnly):
		return nil, readonlyError(r.name)
	case r.outOfRange || (r.all != 0 && !v.Has(vars.Assoc)):
		return nil, fmt.Errorf("%s: bad array subscript", r.name)
	}
	return v, nil
}

// assign sets, or appends to, a variable or an element.
func (sh *shell) assign(r ref, value string, appending bool) error {
	v, err := sh.writable(r)
	if err != nil {
		return err
	}
	if r.all != 0 {
		r.key = vars.Key{Name: string(r.all)}
	}
	if v.Has(vars.Integer | vars.Lower | vars.Upper | vars.Capitalize | vars.Nameref) {
		value, err = sh.convert(r, value, appending)
		if err != nil {
			return err
		}
		appending = false
	}
	if v.Has(vars.Dynamic) {
		sh.assignDynamic(r, value)
		return nil
	}
	v = sh.edit(r)
	if r.element && !v.Has(vars.Array) {
		v.Attr &^= vars.Nameref
		v.MakeArray(vars.Indexed)
	}
	if appending {
		v.Append(r.key, value)
	} else {
		v.Set(r.key, value)
	}
	if sh.opts[option.AllExport] && !v.Has(vars.Array) {
		v.Attr |= vars.Exported
	}
	sh.changed(r.name)
	return nil
}

// convert returns the whole new value, as the variable's attributes make it.
func (sh *shell) convert(r ref, value string, appending bool) (string, error) {
	v := sh.variableOf(r)
	attr, old := v.Attr, ""
	if appending {
		old, _ = v.Get(r.key)
	}
	if attr&vars.Integer != 0 {
		return strconv.FormatInt(sh.mustEvaluate(old)+sh.mustEvaluate(value), 10), nil
	}
	value = old + value
	switch {
	case attr&vars.Nameref != 0 && !r.element && !isReference(value):
		return "", identifierError(value)
	case attr&vars.Upper != 0:
		return sh.changeCase(value, "^^", nil), nil
	case attr&vars.Lower != 0:
		return sh.changeCase(value, ",,", nil), nil
	case attr&vars.Capitalize != 0:
		return sh.changeCase(sh.changeCase(value, ",,", nil), "^", nil), nil
	}
	return value, nil
}

// set assigns to name or name[subscript] for a builtin, and reports a failure.
func (sh *shell) set(target, value string) bool {
	r, err := sh.reference(target)
	if err == nil {
		err = sh.assign(r, value, false)
	}
	return sh.check(err)
}

// setArray makes name an indexed array of values, and reports a failure.
func (sh *shell) setArray(name string, values ...string) bool {
	elements := make([]element, len(values))
	for i, value := range values {
		elements[i].value = value
	}
	return sh.check(sh.assignElements(sh.resolve(name), elements, false))
}

// unsetVariable removes the innermost variable of that name.
func (sh *shell) unsetVariable(name string) {
	v := sh.vars.Get(name)
	switch {
	case v == nil:
		return
	case v.Scope() > 0 && !v.Has(vars.Temporary) && (v.Scope() >= sh.localScope || sh.opts[option.LocalvarUnset]):
		sh.vars.Edit(name).Reset()
	default:
		sh.vars.Remove(name, v.Scope())
	}
	sh.changed(name)
}

// environment returns the exported variables and functions.
func (sh *shell) environment() []string {
	env := make([]string, 0, 16)
	sh.vars.Each(func(name string, v *vars.Var) {
		for v != nil && (!v.Has(vars.Exported) || (!v.IsSet() && !v.Has(vars.Dynamic))) {
			v = v.Outer()
		}
		if v == nil || v.Has(vars.Array) {
			return
		}
		if v.Has(vars.Dynamic) {
			v = sh.computed(name, v)
		}
		value, _ := v.Scalar()
		sh.memory.Hold(len(name) + len(value))
		env = append(env, name+"="+value)
	})
	for name, f := range sh.functions.entries {
		if f.attr&vars.Exported != 0 {
			definition := strings.TrimPrefix(sh.formatFunction(name, f), name+" ")
			env = append(env, functionPrefix+name+functionSuffix+"="+strings.Replace(definition, "\n", "", 1))
		}
	}
	return append(env, sh.foreignEnv...)
}

// isExported reports whether programs see the variable.
func (sh *shell) isExported(name string) bool { return sh.vars.Get(name).Has(vars.Exported) }
