package awk

import "github.com/leash/leash/tools/internal/commands/awk/internal/syntax"

// maxDepth bounds recursion. It counts the closures that are active, of which
// each call adds as many as it is nested deep in its function.
const maxDepth = 250_000

type function struct {
	*syntax.Function
	body action
}

// callStack holds the parameters of the active calls.
type callStack struct {
	locals []cell // of the running function
	free   []cell // for the calls to come; a cell never moves
	depth  int
	result value
}

func (in *interp) checkDepth(depth int) {
	if depth > maxDepth {
		in.call.FailStatus = statusTooDeep
		in.fatalf("nesting depth exceeded: the recursion is endless, or too deep for this sandbox")
	}
}

// argument fills in a parameter.
type argument func(parameter *cell)

func (in *interp) invoke(f *function, args []argument, weight int) value {
	n := max(len(f.Params), len(args))
	if len(in.free) < n {
		in.free = make([]cell, max(n, 256))
	}
	locals, free, frame := in.locals, in.free, in.free[:n]
	in.free = free[n:]
	in.depth += weight
	in.checkDepth(in.depth)
	for i := range frame {
		frame[i] = (cell{})
		if i < len(args) {
			args[i](&frame[i])
		}
	}
	if len(args) > len(f.Params) {
		in.warnf("function `%s' called with more arguments than declared", f.Name)
	}
	at := in.at
	in.locals = frame
	ending := f.body()
	for i := range args {
		// A new variable that was passed, and used as a scalar, is one from now on.
		if passed := frame[i].origin; passed != nil && passed.kind == kindNever && frame[i].kind > kindArray {
			passed.kind = kindUnassigned
		}
	}
	in.locals, in.free, in.depth, in.at = locals, free, in.depth-weight, at
	if ending == flowReturn {
		return in.result
	} else if ending != flowOn {
		panic(ending)
	}
	return value{kind: kindUnassigned}
}

// callWith calls a comparison function from within a sort.
func (in *interp) callWith(f *function, cells ...cell) value {
	const weight = 100 // the sort's own frames lie in between
	args := make([]argument, min(len(cells), len(f.Params)))
	for i := range args {
		args[i] = func(parameter *cell) { *parameter = cells[i] }
	}
	return in.invoke(f, args, weight)
}

func (c *compiler) argument(e *syntax.Expr) argument {
	if !isCell(e) {
		val := c.val(e)
		return func(parameter *cell) { parameter.value = val() }
	}
	storage := c.cell(e)
	return func(parameter *cell) {
		source := storage().settled()
		parameter.value, parameter.array = source.value, source.array
		if source.kind == kindNever {
			parameter.origin = source
		}
	}
}

// settled returns the cell that decides whether an unused parameter is an array.
func (c *cell) settled() *cell {
	if c.kind == kindNever && c.origin != nil && c.origin.kind <= kindArray {
		return c.origin
	}
	return c
}

func (c *compiler) call(e *syntax.Expr) code {
	if c.local(e.Text) >= 0 {
		syntax.Reject(e.Pos, "attempt to use non-function `%s' in function call", e.Text)
	}
	in, f, args, weight := c.in, c.in.functions[e.Text], each(e.Args, c.argument), c.depth+1
	if f == nil {
		return code{val: func() value { in.fatalf("function `%s' not defined", e.Text); return value{} }}
	}
	return code{val: func() value { return in.invoke(f, args, weight) }}
}

func (c *compiler) indirectCall(e *syntax.Expr) code {
	in, name, args, scope := c.in, c.str(e.Args[0]), each(e.Args[1:], c.argument), *c
	builtins := map[string]func() value{}
	return code{val: func() value {
		name := name()
		if f := in.functions[name]; f != nil {
			return in.invoke(f, args, scope.depth+1)
		}
		if builtins[name] == nil {
			builtins[name] = scope.lateBuiltin(&syntax.Expr{Kind: syntax.Builtin, Pos: e.Pos, Text: name, Args: e.Args[1:]})
		}
		return builtins[name]()
	}}
}

// lateBuiltin compiles a call whose function is known only once the program runs.
func (c *compiler) lateBuiltin(e *syntax.Expr) (val func() value) {
	if !syntax.Accepts(e.Text, len(e.Args)) {
		c.in.fatalf("`%s' is not a function that takes %d arguments, so it cannot be called indirectly", e.Text, len(e.Args))
	}
	var err *syntax.Error
	func() {
		defer syntax.Recover(&err)
		val = c.val(e)
	}()
	if err != nil {
		c.in.fatalf("%s", err.Message)
	}
	return val
}
