package filter

import (
	"errors"
	"strconv"

	"github.com/leash/leash/tools/internal/commands/jq/syntax"
	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// Past these limits, a recursion counts as endless.
const (
	maxCallDepth = 25_000
	maxTailCalls = 2_000_000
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
	for i, arg := range args {
		if site.isValue(i) && arg.one == nil {
			return &code{each: site.each}
		}
	}
	site.isTail = tail && f.body == nil
	c := &code{each: site.once}
	if f.inline {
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

func (c *callSite) one(e *frame, in value.Value) (value.Value, error) {
	callee, err := c.frames(e, in)
	if callee == unbound {
		return nil, err
	}
	return c.function.body.one(callee, in)
}

// once runs a call whose value arguments each have at most one output.
func (c *callSite) once(e *frame, in value.Value, at *place, out sink) error {
	callee, err := c.frames(e, in)
	if callee == unbound {
		return err
	}
	a := activation{c.function.body, callee, in, at}
	if c.isTail {
		c.tailCall = a
		return errTailCall
	}
	return c.activate(a, out)
}

// unbound stands for the frames of a call that does not happen, since nil is a valid chain.
var unbound = new(frame)

func (c *callSite) frames(caller *frame, in value.Value) (*frame, error) {
	callee := caller.outer(c.hops)
	for i, arg := range c.args {
		if !c.isValue(i) {
			callee = filterFrame(arg, caller, callee)
			continue
		}
		v, err := arg.one(caller, in)
		if v == nil || err != nil {
			return unbound, err
		}
		callee = &frame{up: callee, value: v}
	}
	return callee, nil
}

func (c *callSite) isValue(i int) bool { return c.function.params[i][0] == '$' }

func filterFrame(arg *code, caller, up *frame) *frame {
	if arg.argument > 0 { // so that passing a filter on builds no chain
		original := caller.outer(arg.argument - 1)
		return &frame{up: up, filter: original.filter, closure: original.closure}
	}
	return &frame{up: up, filter: arg, closure: caller}
}

// each runs the call for every combination of its value arguments.
func (c *callSite) each(e *frame, in value.Value, at *place, out sink) error {
	var bind func(i int, callee *frame) error
	bind = func(i int, callee *frame) error {
		switch {
		case i == len(c.args):
			return c.activate(activation{c.function.body, callee, in, at}, out)
		case !c.isValue(i):
			return bind(i+1, filterFrame(c.args[i], e, callee))
		}
		return c.args[i].values(e, in, func(v value.Value) error { return bind(i+1, &frame{up: callee, value: v}) })
	}
	return bind(0, e.outer(c.hops))
}
