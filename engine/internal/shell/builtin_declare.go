package shell

import (
	"fmt"
	"strings"

	"github.com/leash/leash/engine/internal/shell/arith"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
)

const caseAttrs = vars.Lower | vars.Upper | vars.Capitalize

// A declaration is what declare, local, export or readonly does to each name.
type declaration struct {
	on, off  vars.Attr
	local    bool
	global   bool
	inherit  bool
	marking  bool // export and readonly, which take no subscript
	deferred map[string]*deferredArray
}

func newDeclaration(sh *shell, opts flags) declaration {
	d := declaration{deferred: sh.deferred, global: opts.has('g'), inherit: opts.has('I') || sh.opts[option.LocalvarInherit]}
	for _, f := range opts {
		if i := strings.IndexByte(vars.Letters, f.letter); i >= 0 && f.plus {
			d.off |= 1 << i
		} else if i >= 0 {
			d.on |= 1 << i
		}
	}
	if cases := d.on & caseAttrs; cases&(cases-1) != 0 {
		d.on, d.off = d.on&^caseAttrs, d.off|caseAttrs
	} else if cases != 0 {
		d.off |= caseAttrs &^ cases
	}
	if d.on&vars.Assoc != 0 {
		d.on &^= vars.Indexed
	}
	return d
}

func builtinDeclare(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, "+aAcfFgiIlnprtux")
	if !ok {
		return 2
	}
	onlyLocals := sh.builtin == "local"
	if onlyLocals && sh.localScope == 0 {
		return sh.failf(1, "can only be used in a function")
	}
	d := newDeclaration(sh, opts)
	d.local = sh.localScope > 0 && !d.global
	switch {
	case opts.last("fF") != 0:
		return sh.declareFunctions(d, args, opts)
	case len(args) == 0 && d.on == 0 && !opts.has('p') && !onlyLocals:
		return builtinSet(sh, nil)
	case len(args) == 0:
		sh.printDeclarations(d.on, onlyLocals)
		return 0
	case opts.has('p'):
		return sh.printNamed(args, onlyLocals)
	}
	return sh.declareAll(d, args)
}

// builtinExport is readonly too.
func builtinExport(sh *shell, args []string) int {
	opts, args, ok := sh.parseOptions(args, "aAfnp")
	if !ok {
		return sh.failSpecial(2)
	}
	d := newDeclaration(sh, opts)
	attr := vars.Exported
	if sh.builtin == "readonly" {
		attr = vars.ReadOnly
	}
	d.on, d.marking = d.on&vars.Array, true
	if !opts.has('n') {
		d.on |= attr
	} else {
		d.off = attr & vars.Exported
	}
	switch {
	case opts.has('f'):
		return sh.declareFunctions(d, args, opts)
	case len(args) == 0:
		sh.printDeclarations(d.on|attr, false)
		return 0
	}
	return sh.failSpecial(sh.declareAll(d, args))
}

func (sh *shell) declareAll(d declaration, args []string) (status int) {
	for _, arg := range args {
		if arg == "-" && sh.builtin == "local" {
			saved := sh.opts
			sh.frames[sh.functionFrame()].options = &saved
			continue
		}
		err := sh.declare(d, arg)
		if _, readonly := err.(readonlyError); readonly && d.marking {
			sh.errorf("%v", err)
		} else if err != nil {
			sh.checkDepth(err)
			sh.failf(1, "%v", err)
		}
		status |= statusOf(err == nil)
	}
	return status
}

// A declared is one argument of a declaration, taken apart.
type declared struct {
	name, subscript string
	assigns, adds   bool
	value           string
	list            bool
	words           []*parse.Word
}

func splitDeclared(arg string) (t declared, ok bool) {
	n := parse.NameLength(arg)
	t.name = arg[:n]
	if strings.HasPrefix(arg[n:], "[") {
		length := arith.SubscriptLength(arg[n:])
		if length <= len("[]") {
			return t, false
		}
		t.subscript = arg[n+1 : n+length-1]
		n += length
	}
	rest, adds := strings.CutPrefix(arg[n:], "+")
	t.value, t.assigns = strings.CutPrefix(rest, "=")
	t.adds = adds
	return t, t.name != "" && (t.assigns || n == len(arg))
}

func (sh *shell) declare(d declaration, arg string) error {
	t, ok := splitDeclared(arg)
	if !ok || (d.marking && t.subscript != "") {
		return identifierError(arg)
	}
	r, fresh, err := sh.declarationTarget(d, t)
	if err != nil {
		return err
	}
	existing := sh.variableOf(r)
	if fresh {
		existing = nil
	}
	if err := checkDeclaration(d, t, r, existing); err != nil {
		return err
	}
	isArray := d.on&vars.Array != 0 || (existing.Has(vars.Array) && !d.marking)
	var elements []element
	if a := d.deferred[arg]; a != nil {
		t.list, t.words, elements = true, a.Elements, a.elements
	} else if isArray && t.subscript == "" && strings.HasPrefix(t.value, "(") && strings.HasSuffix(t.value, ")") {
		t.list = true
		t.words, err = parseFragment(sh, t.value, (*parse.Parser).Elements)
		if err != nil {
			return err
		}
	}
	if elements == nil && t.list {
		elements = sh.expandElements(t.words, d.on&vars.Assoc != 0 || existing.Has(vars.Assoc))
	}
	if d.marking && t.assigns && !t.list && sh.opts[option.XTrace] {
		sh.traceValue(t.name, t.adds, t.value)
	}
	if fresh {
		sh.makeLocal(r.name, d.inherit)
	}
	return sh.applyDeclaration(d, t, r, elements)
}

// declarationTarget finds the variable to declare, and whether it is a local yet to be made.
func (sh *shell) declarationTarget(d declaration, t declared) (r ref, fresh bool, err error) {
	r = named(t.name)
	if v := sh.vars.Get(t.name); d.local && (v == nil || v.Scope() < sh.localScope) {
		if v.Has(vars.ReadOnly) && v.Scope() == 0 {
			return r, false, readonlyError(t.name)
		}
		return r, true, nil
	}
	if (d.on|d.off)&vars.Nameref == 0 && (!d.global || sh.vars.At(t.name, 0).Has(vars.Nameref)) {
		r = sh.resolve(t.name)
	}
	r.global = r.global || d.global
	if r.circular {
		return r, false, errCircular
	}
	return r, false, nil
}

func checkDeclaration(d declaration, t declared, r ref, v *vars.Var) error {
	target := t.value
	if !t.assigns {
		target, _ = v.Scalar()
	}
	switch {
	case v.Has(vars.ReadOnly) && (t.assigns || d.off&vars.ReadOnly != 0):
		return readonlyError(r.name)
	case v.Has(vars.Array & d.off):
		return fmt.Errorf("%s: cannot destroy array variables in this way", r.name)
	case v.Has(vars.Indexed) && d.on&vars.Assoc != 0:
		return fmt.Errorf("%s: cannot convert indexed to associative array", r.name)
	case v.Has(vars.Assoc) && d.on&vars.Indexed != 0:
		return fmt.Errorf("%s: cannot convert associative to indexed array", r.name)
	case d.on&vars.Nameref == 0:
	case t.subscript != "" || v.Has(vars.Array):
		return fmt.Errorf("%s: reference variable cannot be an array", r.name)
	case target == r.name && !d.local:
		return fmt.Errorf("%s: nameref variable self references not allowed", r.name)
	case target == "" && t.assigns:
		return identifierError("")
	case target != "" && !t.adds && !isReference(target):
		return fmt.Errorf("`%s': invalid variable name for name reference", target)
	}
	return nil
}

func (sh *shell) makeLocal(name string, inherit bool) {
	outer := sh.variable(name)
	// A variable assigned before a command hands its value on.
	inherit = inherit || outer.Has(vars.Temporary)
	v := sh.vars.EditAt(name, sh.localScope)
	if outer.Has(vars.Exported) {
		v.Attr |= vars.Exported
	}
	if inherit && outer != nil {
		v.MakeArray(outer.Attr & vars.Array)
		v.Attr |= outer.Attr &^ (vars.Nameref | vars.ReadOnly | vars.Temporary)
		for key, value := range outer.All() {
			v.Set(key, value)
		}
	}
	if sh.frames[sh.functionFrame()].bound {
		sh.vars.Remove(name, sh.localScope-1)
	}
	sh.changed(name)
}

func (sh *shell) applyDeclaration(d declaration, t declared, r ref, elements []element) (err error) {
	if sh.variableOf(r) == nil && !t.assigns && d.marking && d.on == 0 {
		return nil
	}
	v := sh.edit(r)
	if d.local {
		v.Attr &^= vars.Temporary
	}
	if kind := d.on & vars.Array; kind != 0 && (t.assigns || !d.marking) {
		v.MakeArray(kind)
	} else if t.subscript != "" {
		v.MakeArray(vars.Indexed)
	}
	v.Attr = (v.Attr | d.on&^(vars.Array|vars.ReadOnly)) &^ (d.off &^ vars.Array)
	if t.subscript != "" && t.assigns {
		r, err = sh.subscript(r, sh.subscriptWord(t.subscript))
		if err != nil {
			return err
		}
	}
	if t.list {
		err = sh.assignElements(r, elements, t.adds)
	} else if t.assigns {
		err = sh.assign(r, t.value, t.adds)
	}
	v = sh.edit(r)
	if err == nil {
		v.Attr = (v.Attr | d.on&vars.ReadOnly) &^ (d.off & vars.Exported)
	}
	if !d.local && d.on&(vars.Exported|vars.ReadOnly) != 0 {
		v.Attr |= vars.Lasting
	}
	return err
}
