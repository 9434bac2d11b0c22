package shell

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
)

// A subject is the parameter that an expansion is about, and its value.
type subject struct {
	ref
	variable *vars.Var // nil for a special or a positional parameter
	set      bool
	text     string
	values   []string // in place of text, if all is set
}

func (e *expander) param(p *parse.Param, quoted bool) {
	sh := e.sh
	var s subject
	switch {
	case p.Indirect && strings.HasPrefix(p.Op, "names"):
		e.list(sh.namesWithPrefix(p.Name), p.Op == "names*", quoted || (p.Op == "names*" && sh.separator() == ""))
		return
	case p.Indirect:
		s = sh.indirect(p)
		if s.all == '*' && p.Index != nil && !quoted && sh.separator() == "" {
			s.text, s.all = sh.join(s.values, " "), 0
		} else if s.all != 0 && p.Index != nil && quoted && !e.splitting && sh.separator() != "" {
			s.all = '*'
		}
	default:
		s = sh.subject(sh.paramRef(p), !p.Length)
	}
	if p.Op != "" && strings.IndexByte("-=?+", p.Op[len(p.Op)-1]) >= 0 {
		if e.testOperator(p, &s, quoted) {
			return
		}
	} else {
		if !s.set && s.all == 0 && (!p.Length || !s.element) && (p.Op != "@a" || s.variable.Len() == 0) && sh.opts[option.NoUnset] {
			sh.unbound(p)
		}
		if p.Length {
			e.result(strconv.Itoa(sh.paramLength(p, &s)), quoted)
			return
		}
		if p.Op != "" {
			sh.descend()
			sh.applyOperator(p, &s)
			sh.ascend()
		}
	}
	if s.all != 0 {
		e.list(s.values, s.all == '*' && (!e.document || joinsInDocument(p)), quoted)
	} else {
		e.result(s.text, quoted)
	}
}

func paramLabel(p *parse.Param) string {
	label := p.Name
	if p.Indirect {
		label = "!" + label
	}
	if p.Index != nil {
		label += "[" + p.Index.Text + "]"
	}
	return label
}

func (sh *shell) unbound(p *parse.Param) {
	if !parse.IsName(p.Name) && !strings.HasPrefix(p.Text, "${") {
		sh.fatalf("$%s: unbound variable", p.Name)
	}
	sh.fatalf("%s: unbound variable", paramLabel(p))
}

func (sh *shell) namesWithPrefix(prefix string) (names []string) {
	for _, name := range sh.vars.Names() {
		if strings.HasPrefix(name, prefix) && sh.variable(name).IsSet() {
			names = append(names, name)
		}
	}
	return names
}

// paramRef finds the variable or element that p names.
func (sh *shell) paramRef(p *parse.Param) ref {
	if parse.NameLength(p.Name[:1]) == 0 {
		return ref{name: p.Name, special: true}
	}
	r := sh.resolve(p.Name)
	if p.Index == nil {
		return r
	}
	if r.element || r.all != 0 {
		return ref{name: r.name, outOfRange: true}
	}
	r, err := sh.subscript(r, p.Index)
	if err != nil && p.Length && sh.variableOf(r).IsSet() {
		sh.abort(err)
	} else if err != nil {
		sh.errorf("%s: bad array subscript", r.name)
	}
	return r
}

// subject reads what r refers to. Without withValues, a whole array is not listed.
func (sh *shell) subject(r ref, withValues bool) subject {
	s := subject{ref: r}
	if r.special {
		sh.readSpecial(&s)
		return s
	}
	s.variable = sh.variableOf(r)
	switch {
	case r.outOfRange:
	case r.all == 0:
		s.text, s.set = s.variable.Get(r.key)
	default:
		s.set = s.variable.Len() > 0
		if withValues {
			s.values = s.variable.Values()
		}
	}
	return s
}

func (sh *shell) readSpecial(s *subject) {
	s.set = true
	switch s.name {
	case "@", "*":
		s.all, s.values, s.set = s.name[0], sh.args, len(sh.args) > 0
	case "#":
		s.text = strconv.Itoa(len(sh.args))
	case "?":
		s.text = strconv.Itoa(sh.status)
	case "-":
		s.text = sh.opts.Letters(sh.interactive) + sh.invocation
	case "$":
		s.text = strconv.Itoa(sh.pid)
	case "!":
		s.set = sh.lastJob != 0
		if s.set {
			s.text = strconv.Itoa(sh.lastJob)
		}
	default:
		n, err := strconv.Atoi(s.name)
		s.set = err == nil && n <= len(sh.args)
		if n == 0 {
			s.text = sh.name
		} else if s.set {
			s.text = sh.args[n-1]
		}
	}
}

// indirect reads ${!name}, and ${!name[@]}, which lists the keys.
func (sh *shell) indirect(p *parse.Param) subject {
	if v := sh.vars.Get(p.Name); v.Has(vars.Nameref) && v.IsSet() && p.Index == nil {
		return subject{set: true, text: sh.finalTarget(p.Name)}
	}
	s := sh.subject(sh.paramRef(p), true)
	if s.all != 0 && !s.special && p.Op == "" {
		s.values = sh.keys(s.variable)
		return s
	}
	if s.all != 0 {
		s.text = sh.join(s.values, " ")
	}
	switch target := s.text; {
	case !s.set && (s.special || (s.variable != nil && !s.variable.Has(vars.Nameref))):
		return subject{}
	case !s.set:
		sh.abortf("%s: invalid indirect expansion", paramLabel(p)[1:])
	case isNumber(target) || (len(target) == 1 && strings.Contains("@*#?-$!", target)):
		return sh.subject(ref{name: target, special: true}, true)
	case !isReference(target):
		sh.abortf("%s: invalid variable name", target)
	}
	r, err := sh.reference(s.text)
	if err != nil && !r.outOfRange {
		sh.abort(err)
	}
	return sh.subject(r, true)
}

func (sh *shell) keys(v *vars.Var) []string {
	sh.memory.Hold(v.Len() * fieldBytes)
	keys := make([]string, 0, v.Len())
	for key := range v.All() {
		keys = append(keys, keyText(v, key))
	}
	return keys
}

func keyText(v *vars.Var, key vars.Key) string {
	if v.Has(vars.Assoc) {
		return key.Name
	}
	return strconv.FormatInt(key.Index, 10)
}

func (sh *shell) paramLength(p *parse.Param, s *subject) int {
	switch {
	case s.all != 0 && s.special:
		return len(s.values)
	case p.Index != nil && !s.variable.IsSet() && sh.opts[option.NoUnset]:
		sh.abortf("%s: unbound variable", p.Name)
	case s.all != 0:
		return s.variable.Len()
	}
	n := utf8.RuneCountInString(s.text)
	if n < len(s.text) && sh.byteLocale() {
		return len(s.text)
	}
	return n
}

// testOperator handles - = ? and +. It reports whether the word took the subject's place.
func (e *expander) testOperator(p *parse.Param, s *subject, quoted bool) bool {
	sh := e.sh
	missing := !s.set || (p.Op[0] == ':' && sh.isEmpty(s, quoted))
	switch op := p.Op[len(p.Op)-1]; {
	case missing == (op == '+'):
		if op == '+' {
			s.text, s.values = "", s.values[:min(len(s.values), 1)]
		}
		return false
	case op == '?':
		message := sh.text(p.Arg)
		if message == "" && p.Op[0] == ':' {
			message = "parameter null or not set"
		} else if message == "" {
			message = "parameter not set"
		}
		sh.fatalf("%s: %s", paramLabel(p), message)
	case op == '=':
		if s.special || s.name == "" {
			sh.abortf("$%s: cannot assign in this way", p.Name)
		}
		sh.descend()
		sh.must(sh.assign(s.ref, sh.text(p.Arg), false))
		sh.ascend()
		*s = sh.subject(s.ref, true)
		return false
	}
	e.operand(p.Arg, quoted)
	return true
}

func (sh *shell) isEmpty(s *subject, quoted bool) bool {
	if s.all == 0 {
		return s.text == ""
	}
	for _, value := range s.values {
		if value != "" {
			return false
		}
	}
	return len(s.values) < 2 || (s.all == '*' && quoted && sh.separator() == "")
}

// join is strings.Join within the memory budget.
func (sh *shell) join(values []string, separator string) string {
	if len(values) > 1 {
		for _, value := range values {
			sh.memory.Hold(len(value) + len(separator))
		}
	}
	return strings.Join(values, separator)
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// joinsInDocument reports whether a here-document joins a starred list with IFS. Bash does
// so for an array that is left as it is, changed in case or substituted in, and otherwise uses a space.
func joinsInDocument(p *parse.Param) bool {
	return p.Index != nil && !p.Indirect && (p.Op == "" || strings.ContainsAny(p.Op, "-=?+^,~/"))
}
