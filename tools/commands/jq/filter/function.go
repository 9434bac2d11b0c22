package filter

import (
	"errors"
	"strconv"

	"github.com/leash/leash/tools/commands/jq/syntax"
	"github.com/leash/leash/tools/commands/jq/value"
)

// Past these limits, a recursion counts as endless.
const (
	maxCallDepth = 50_000
	maxTailCalls = 5_000_000
)

// function is a definition, or an argument of a builtin that is compiled into its caller.
type function struct {
	params []string
	body   *code // nil while it is being compiled
	inline bool  // the body makes no tail call, so it needs no activation
}

// activation is a call that is ready to run.
type activation struct {
	body  *code
	frame *frame
	in    value.Value
	at    *place
}

// errTailCall unwinds a function so that machine.tailCall can run in its place.
var errTailCall = errors.New("tail call")

func signature(name string, arity int) string { return name + "/" + strconv.Itoa(arity) }

// withDefinitions compiles the definitions that n starts with, and returns what follows them.
func (s scope) withDefinitions(n *syntax.Node) (scope, *syntax.Node) {
	for ; n != nil && n.Kind == syntax.Define; n = n.Args[1] {
		f := &function{params: n.Params}
		s = s.declare(signature(n.Name, len(n.Params)), f)
		inner := s
		for _, param := range n.Params {
			if param[0] != '$' {
				param = signature(param, 0)
			}
			inner = inner.declare(param, nil)
		}
		f.body = inner.compileAt(n.Args[0], true)
		f.inline = f.body.one != nil
	}
	return s, n
}

func (s scope) call(n *syntax.Node, tail bool) *code {
	args := s.compileAll(n.Args)
	found := s.lookup(signature(n.Name, len(args)))
	if found == nil {
		return s.builtin(n, args)
	}
	f, hops := found.function, s.frames-found.frames
	switch {
	case f == nil:
		return s.callArgument(hops)
	case f.inline && len(args) == 0:
		return hop(f.body, hops)
	}
	site := &callSite{machine: s.machine, function: f, args: args, hops: hops}
	once := true
	for i, param := range f.params {
		once = once && (param[0] != '$' || args[i].one != nil)
	}
	site.isTail = tail && once && f.body == nil
	c := &code{each: site.each}
	if once && f.inline {
		c.one = site.one
	}
	return c
}

// hop runs c where it was written, which is some frames further out.
func hop(c *code, hops int) *code {
	if hops == 0 || c.constant != nil || c == identity() {
		return c
	}
	moved := &code{closed: c.closed}
	moved.each = func(e *frame, in value.Value, at *place, out sink) error { return c.run(e.outer(hops), in, at, out) }
	if c.one != nil {
		moved.one = func(e *frame, in value.Value) (value.Value, error) { return c.one(e.outer(hops), in) }
		moved.edit = func(e *frame, in value.Value, ed value.Editor) (value.Value, error) {
			return c.change(e.outer(hops), in, ed)
		}
	}
	return moved
}

func (m *machine) callArgument(hops int) *code {
	return &code{argument: hops + 1, each: func(e *frame, in value.Value, at *place, out sink) error {
		e = e.outer(hops)
		return m.activate(activation{e.filter, e.closure, in, at}, out)
	}}
}

// activate runs a call, and then the tail calls that replace it.
func (m *machine) activate(a activation, out sink) error {
	m.depth++
	for tailCalls := 0; m.depth <= maxCallDepth && tailCalls <= maxTailCalls; tailCalls++ {
		if err := a.body.run(a.frame, a.in, a.at, out); err != errTailCall {
			m.depth--
			return err
		}
		a = m.tailCall
	}
	panic(value.TooDeep{})
}

type callSite struct {
	*machine
	function *function
	args     []*code
	hops     int
	isTail   bool
}

func (c *callSite) one(e *frame, in value.Value) (v value.Value, err error) {
	err = c.bindArguments(0, e, e.outer(c.hops), in, func(callee *frame) (err error) {
		v, err = c.function.body.one(callee, in)
		return err
	})
	return v, err
}

func (c *callSite) each(e *frame, in value.Value, at *place, out sink) error {
	return c.bindArguments(0, e, e.outer(c.hops), in, func(callee *frame) error {
		a := activation{c.function.body, callee, in, at}
		if c.isTail {
			c.tailCall = a
			return errTailCall
		}
		return c.activate(a, out)
	})
}

// bindArguments adds frames for the arguments from the i'th on, and calls enter with each outcome.
func (c *callSite) bindArguments(i int, caller, callee *frame, in value.Value, enter func(*frame) error) error {
	for ; i < len(c.args) && c.function.params[i][0] != '$'; i++ {
		callee = &frame{up: callee, filter: c.args[i], closure: caller}
		if n := c.args[i].argument; n > 0 { // so that passing it on builds no chain
			original := caller.outer(n - 1)
			callee.filter, callee.closure = original.filter, original.closure
		}
	}
	if i == len(c.args) {
		return enter(callee)
	}
	return c.args[i].values(caller, in, func(v value.Value) error {
		return c.bindArguments(i+1, caller, &frame{up: callee, value: v}, in, enter)
	})
}
