package shell

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/shell/arith"
	"github.com/leash/leash/engine/internal/shell/parse"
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
	if sh.ascend(); err != nil && !r.outOfRange {
		sh.abort(err)
	}
	return r
}

// splitReference cuts name[subscript] apart.
func splitReference(text string) (name, subscript string, ok bool) {
	n := parse.NameLength(text)
	if n == len(text) || n == 0 {
		return text, "", n > 0
	}
	if text[n] != '[' || len(text) < n+3 || text[len(text)-1] != ']' {
		return text, "", false
	}
	return text[:n], text[n+1 : len(text)-1], true
}

func isReference(text string) bool {
	_, _, ok := splitReference(text)
	return ok
}

type identifierError string

func (e identifierError) Error() string { return "`" + string(e) + "': not a valid identifier" }

type readonlyError string

func (e readonlyError) Error() string { return string(e) + ": readonly variable" }

// reference finds what name or name[subscript] refers to, expanding the subscript.
func (sh *shell) reference(text string) (ref, error) {
	name, subscript, ok := splitReference(text)
	if !ok {
		return ref{}, identifierError(text)
	}
	if subscript == "" {
		return sh.resolve(name), nil
	}
	if sh.opts[optAssocExpandOnce] && sh.builtin != "" && sh.lookup(name).Has(vars.Assoc) {
		return sh.element(sh.resolve(name), subscript)
	}
	return sh.subscript(sh.resolve(name), sh.subscriptWord(subscript))
}

func (sh *shell) subscriptWord(text string) *parse.Word {
	literal := &parse.Word{Text: text, Plain: true}
	if !strings.ContainsAny(text, "$`\\'\"") {
		return literal
	}
	w, err := parseFragment(sh, text, (*parse.Parser).Word)
	if err != nil {
		return literal
	}
	return w
}

// subscript narrows r to the element that index selects.
func (sh *shell) subscript(r ref, index *parse.Word) (ref, error) {
	if r.element || r.all != 0 { // through a nameref
		r.all, r.outOfRange = 0, true
		return r, identifierError(r.name + "[...][" + index.Text + "]")
	}
	if index.Text == "@" || index.Text == "*" {
		r.all = index.Text[0]
		return r, nil
	}
	sh.descend()
	defer sh.ascend()
	if sh.variableOf(r).Has(vars.Assoc) {
		return sh.element(r, sh.keyText(index))
	}
	return sh.element(r, sh.arithmeticText(index))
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
	case r.outOfRange || r.all != 0 && !v.Has(vars.Assoc):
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
		if value, err = sh.convert(r, value, appending); err != nil {
			return err
		}
		appending = false
	}
	if v.Has(vars.Dynamic) {
		sh.assignDynamic(r, value)
		return nil
	}
	if v = sh.edit(r); r.element && !v.Has(vars.Array) {
		v.Attr &^= vars.Nameref
		v.MakeArray(vars.Indexed)
	}
	if appending {
		v.Append(r.key, value)
	} else {
		v.Set(r.key, value)
	}
	if sh.opts[optAllExport] && !v.Has(vars.Array) {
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
	switch value = old + value; {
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
	case v.Scope() > 0 && !v.Has(vars.Temporary) && (v.Scope() >= sh.localScope || sh.opts[optLocalvarUnset]):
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
		for v != nil && (!v.Has(vars.Exported) || !v.IsSet() && !v.Has(vars.Dynamic)) {
			v = v.Outer()
		}
		if v == nil || v.Has(vars.Array) {
			return
		}
		if v.Has(vars.Dynamic) {
			v = sh.computed(name, v)
		}
		value, _ := v.Scalar()
		sh.hold(len(name) + len(value))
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

// arithmeticEnv lets expressions reach the shell's variables.
type arithmeticEnv struct{ sh *shell }

func (a arithmeticEnv) Resolve(text string, depth int) (ref, error) {
	sh := a.sh
	name, subscript, found := strings.Cut(text, "[")
	if !found {
		return sh.resolve(text), nil
	}
	if subscript == "]" {
		return ref{}, fmt.Errorf("%s: bad array subscript", text)
	}
	outer := sh.arithDepth
	sh.arithDepth = depth
	r, err := sh.subscript(sh.resolve(name), sh.subscriptWord(subscript[:len(subscript)-1]))
	if sh.arithDepth = outer; r.outOfRange || r.all != 0 && !sh.variableOf(r).Has(vars.Assoc) {
		sh.errorf("%s: bad array subscript", r.name)
		return ref{outOfRange: true}, nil
	}
	return r, err
}

func (a arithmeticEnv) Load(r ref) (string, error) {
	if a.sh.poll(); r.outOfRange {
		return "", nil
	}
	if r.all != 0 {
		r.key = vars.Key{Name: string(r.all)}
	}
	v := a.sh.variableOf(r)
	if !v.IsSet() && a.sh.opts[optNoUnset] {
		a.sh.fatalf("%s: unbound variable", r.name)
	}
	text, _ := v.Get(r.key)
	return text, nil
}

func (a arithmeticEnv) Store(r ref, value int64) error {
	if r.outOfRange {
		return nil // Resolve has said so
	}
	return a.sh.assign(r, strconv.FormatInt(value, 10), false)
}

// evaluate computes an expression that has been expanded.
func (sh *shell) evaluate(expr string) (int64, error) {
	return arith.Eval(expr, arithmeticEnv{sh}, sh.arithDepth)
}

func (sh *shell) mustEvaluate(expr string) int64 {
	n, err := sh.evaluate(expr)
	sh.must(err)
	return n
}

// arithmetic computes $((expr)).
func (sh *shell) arithmetic(expr *parse.Word) int64 {
	sh.descend()
	text := sh.arithmeticText(expr)
	sh.ascend()
	n, err := sh.evaluate(text)
	if err != nil {
		sh.checkDepth(err)
		sh.abandonf("%v", err)
	}
	return n
}
