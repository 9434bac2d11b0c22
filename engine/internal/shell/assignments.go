package shell

import (
	"fmt"
	"math"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/quote"
	"github.com/leash/leash/engine/internal/shell/vars"
)

// An element is one expanded member of name=(...).
type element struct {
	subscript string
	keyed     bool
	appending bool
	value     string
}

// runAssignment performs an assignment that is a command of its own.
func (sh *shell) runAssignment(w *parse.Word) {
	a := w.Assign
	if a.Value == nil {
		sh.traceText(w.Text)
		if a.Index != nil {
			sh.abortf("%s[%s]: cannot assign list to array member", a.Name, a.Index.Text)
		}
		r := sh.resolve(a.Name)
		elements := sh.expandElements(a.Elements, sh.variableOf(r).Has(vars.Assoc))
		sh.must(sh.assignElements(r, elements, a.Append))
		return
	}
	value := sh.assignedText(a.Value)
	sh.traceAssignment(w, value)
	r := sh.resolve(a.Name)
	if a.Index != nil {
		if len(a.Index.Parts) == 0 {
			sh.abortf("%s[]: bad array subscript", a.Name)
		}
		var err error
		r, err = sh.subscript(r, a.Index)
		sh.must(err)
	}
	sh.must(sh.assign(r, value, a.Append))
}

func (sh *shell) expandElements(words []*parse.Word, assoc bool) []element {
	elements := make([]element, 0, len(words))
	for _, w := range words {
		sh.memory.Hold(fieldBytes)
		switch a := w.Assign; {
		case a != nil && (assoc || w.Braces == nil):
			e := element{keyed: true, appending: a.Append}
			if assoc {
				e.subscript, e.value = sh.keyText(a.Index), sh.keyText(a.Value)
			} else {
				e.subscript, e.value = sh.arithmeticText(a.Index), sh.assignedText(a.Value)
			}
			elements = append(elements, e)
		case assoc:
			elements = append(elements, element{value: sh.text(w)})
		default:
			fields := sh.fields([]*parse.Word{w})
			sh.memory.Hold(len(fields) * fieldBytes)
			for _, field := range fields {
				elements = append(elements, element{value: field})
			}
		}
	}
	return elements
}

// assignElements performs name=(...) or name+=(...).
func (sh *shell) assignElements(r ref, elements []element, appending bool) error {
	if _, err := sh.writable(r); err != nil {
		return err
	}
	if r.element {
		return fmt.Errorf("%s: cannot assign list to array member", r.name)
	}
	v := sh.edit(r)
	v.Attr &^= vars.Nameref
	v.MakeArray(vars.Indexed)
	if !appending {
		v.Clear()
	}
	v.Touch()
	if v.Has(vars.Assoc) {
		return sh.assignKeyed(r, elements)
	}
	r.element, r.key.Index = true, v.End()
	for _, e := range elements {
		if e.keyed {
			keyed, err := sh.element(r, e.subscript)
			if err != nil {
				sh.errorf("[%s]=%s: bad array subscript", e.subscript, e.value)
				continue
			}
			r = keyed
		}
		if r.key.Index < 0 {
			return fmt.Errorf("%s: an index cannot pass %d", r.name, int64(math.MaxInt64))
		}
		if err := sh.assign(r, e.value, e.appending); err != nil {
			return err
		}
		r.key.Index++
	}
	return nil
}

// assignKeyed fills an associative array from [key]=value, or from keys and values in turn.
func (sh *shell) assignKeyed(r ref, elements []element) error {
	pairs := len(elements) > 0 && !elements[0].keyed
	for i := 0; i < len(elements); i++ {
		e := elements[i]
		switch {
		case pairs:
			e = element{subscript: e.text()}
			i++
			if i < len(elements) {
				e.value = elements[i].text()
			}
		case !e.keyed:
			sh.errorf("%s: %s: must use subscript when assigning associative array", r.name, e.value)
			continue
		}
		if keyed, err := sh.element(r, e.subscript); err != nil {
			sh.errorf("%v", err)
		} else if err := sh.assign(keyed, e.value, e.appending); err != nil {
			return err
		}
	}
	return nil
}

func (e element) text() string {
	if e.keyed {
		return "[" + e.subscript + "]=" + e.value
	}
	return e.value
}

// A deferredArray is name=(...) as an argument.
type deferredArray struct {
	*parse.Assign
	elements []element // once they have been expanded
}

// deferElements keeps name=(...) for declare and its kin, which alone know what
// kind of array it fills, and returns the argument that stands for it.
func (sh *shell) deferElements(w *parse.Word) string {
	if sh.deferred == nil {
		sh.deferred = map[string]*deferredArray{}
	}
	sh.deferred[w.Text] = &deferredArray{Assign: w.Assign}
	return w.Text
}

// A binding is an assignment that lasts for one command.
type binding struct{ name, value string }

// expandBindings expands the assignments before a command. Each sees those before it.
func (sh *shell) expandBindings(words []*parse.Word) (bindings []binding) {
	if len(words) > 1 {
		sh.vars.Push()
		defer sh.vars.Pop()
	}
	for _, w := range words {
		a := w.Assign
		if a.Index != nil {
			sh.errorf("%v", identifierError(a.Name+"["+a.Index.Text+"]"))
			continue
		}
		b := binding{name: sh.resolve(a.Name).name}
		if a.Value == nil {
			b.value = sh.text(w)[len(a.Name)+len("="):]
		} else {
			b.value = sh.assignedText(a.Value)
		}
		if _, err := sh.writable(named(b.name)); err != nil {
			if sh.opts[option.Posix] {
				sh.abort(err)
			}
			sh.errorf("%v", err)
			continue
		}
		sh.traceAssignment(w, b.value)
		if a.Append {
			b.value = sh.appended(b)
		}
		bindings = append(bindings, b)
		if len(words) > 1 {
			sh.bind(b)
		}
	}
	return bindings
}

func (sh *shell) appended(b binding) string {
	if sh.vars.Get(b.name).Has(vars.Integer) {
		sum, err := sh.convert(named(b.name), b.value, true)
		sh.must(err)
		return sum
	}
	return sh.join([]string{sh.value(b.name), b.value}, "")
}

// bind exports b in the innermost scope.
func (sh *shell) bind(b binding) {
	v := sh.vars.EditAt(b.name, sh.vars.Depth())
	v.Attr = vars.Exported | vars.Temporary
	v.Set(vars.Key{}, b.value)
	sh.changed(b.name)
}

func attributes(v *vars.Var) string {
	if v == nil {
		return ""
	}
	return v.Attr.String()
}

// formatAssignment writes name=value as it could be read back, a scalar in the given style.
func (sh *shell) formatAssignment(name string, v *vars.Var, style func(string) string) string {
	switch {
	case !v.IsSet():
		return name
	case v.Has(vars.Array):
		return name + "=(" + sh.formatElements(v, "[", "]=") + ")"
	}
	value, _ := v.Scalar()
	return name + "=" + sh.quoted(sh.inLocale(style), value)
}

func (sh *shell) formatElements(v *vars.Var, beforeKey, afterKey string) string {
	var items []string
	for key, value := range v.All() {
		items = append(items, beforeKey+sh.quoted(quote.Key, keyText(v, key))+afterKey+sh.quoted(sh.inLocale(quote.Double), value))
	}
	if v.Has(vars.Assoc) && len(items) > 0 {
		items = append(items, "")
	}
	return sh.join(items, " ")
}
