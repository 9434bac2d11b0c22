package shell

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/shell/arith"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/engine/internal/shell/parse"
	"github.com/leash/leash/engine/internal/shell/vars"
)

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
	sh.arithDepth = outer
	if r.outOfRange || (r.all != 0 && !sh.variableOf(r).Has(vars.Assoc)) {
		sh.errorf("%s: bad array subscript", r.name)
		return ref{outOfRange: true}, nil
	}
	return r, err
}

func (a arithmeticEnv) Load(r ref) (string, error) {
	a.sh.poll()
	if r.outOfRange {
		return "", nil
	}
	if r.all != 0 {
		r.key = vars.Key{Name: string(r.all)}
	}
	v := a.sh.variableOf(r)
	if !v.IsSet() && a.sh.opts[option.NoUnset] {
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

func (sh *shell) arithCommand(expr *parse.Word) (int64, bool) {
	mark := sh.memory.Mark()
	text := sh.arithmeticText(expr)
	if sh.opts[option.XTrace] {
		sh.traceText("(( " + text + " ))")
	}
	n, err := sh.evaluate(text)
	if err != nil {
		sh.arithmeticFailed("((", err)
	}
	sh.memory.Release(mark)
	return n, err == nil
}

func (sh *shell) arithmeticFailed(command string, err error) {
	sh.checkDepth(err)
	if _, ok := err.(readonlyError); ok {
		sh.errorf("%v", err)
	} else {
		sh.errorf("%s: %v", command, err)
	}
}
