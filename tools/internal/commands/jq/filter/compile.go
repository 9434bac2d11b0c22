package filter

import (
	"github.com/leash/leash/tools/internal/commands/jq/syntax"
	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// scope is what an expression can see. Its methods compile, and panic with a *syntax.Error at a fault.
type scope struct {
	*machine
	source  *syntax.Source
	names   *name
	frames  int // how many frames are live at run time
	nesting int
}

// name is a variable ("$x"), a label ("$*label-x") or a function ("f/1").
type name struct {
	outer    *name
	text     string
	frames   int       // the frames that are live in its scope
	function *function // nil if the name stands for the last of those frames
}

func (s scope) declare(text string, f *function) scope {
	if f == nil {
		s.frames++
	}
	s.names = &name{s.names, text, s.frames, f}
	return s
}

func (s scope) lookup(text string) *name {
	n := s.names
	for n != nil && n.text != text {
		n = n.outer
	}
	return n
}

func (s scope) errorAt(n *syntax.Node, message string) error {
	return &syntax.Error{Message: message, Source: *s.source, Span: n.Span}
}

func (s scope) compile(n *syntax.Node) *code { return s.compileAt(n, false) }

func (s scope) compileAll(nodes []*syntax.Node) []*code {
	codes := make([]*code, len(nodes))
	for i, n := range nodes {
		codes[i] = s.compile(n)
	}
	return codes
}

// compileAt compiles n. tail says that its function has nothing left to do after it.
func (s scope) compileAt(n *syntax.Node, tail bool) *code {
	s.nesting++
	if s.nesting > syntax.MaxNesting {
		panic(s.errorAt(n, "nesting depth exceeded"))
	}
	switch n.Kind {
	case syntax.Variable:
		return s.variable(n, "$"+n.Name)
	case syntax.Call:
		return s.call(n, tail)
	case syntax.Pipe:
		left := s.compile(n.Args[0])
		return pipe(left, s.compileAt(n.Args[1], tail && left.one != nil))
	case syntax.Comma:
		parts := make([]*code, len(n.Args))
		for i, arg := range n.Args {
			parts[i] = s.compileAt(arg, tail && i == len(parts)-1)
		}
		return comma(parts)
	case syntax.If:
		test := s.compile(n.Args[0])
		tail = tail && test.one != nil
		return conditional(test, s.compileAt(n.Args[1], tail), s.compileAt(n.Args[2], tail))
	case syntax.Bind:
		return s.bind(n, tail)
	case syntax.Reduce, syntax.Foreach:
		return s.loop(n)
	case syntax.Define:
		inner, rest := s.withDefinitions(n)
		return inner.compileAt(rest, tail)
	case syntax.Label:
		return s.label(s.declare(labelPrefix+n.Name, nil).compile(n.Args[0]))
	case syntax.Break:
		return pipe(s.variable(n, labelPrefix+n.Name), unary(raise))
	}
	return operation(n, s.compileAll(n.Args))
}

const labelPrefix = "$*label-"

// operation compiles a node that binds no name.
func operation(n *syntax.Node, args []*code) *code {
	switch n.Kind {
	case syntax.Constant:
		return constant(n.Value)
	case syntax.Index:
		return index(args[0], args[1], n.Optional)
	case syntax.Slice:
		key := binary(args[2], args[1], func(to, from value.Value) (value.Value, error) { return value.SliceKey(from, to), nil })
		return index(args[0], key, n.Optional)
	case syntax.Iterate:
		return pipe(args[0], iterate(n.Optional))
	case syntax.Negate:
		return pipe(args[0], unary(value.Negate))
	case syntax.Operator:
		return operator(n.Name, args[0], args[1])
	case syntax.Assign:
		return assignment(n.Name, args[0], args[1])
	case syntax.Array:
		return array(args[0])
	case syntax.Object:
		return object(n.Args, args)
	case syntax.Format:
		return unary(formatter(n.Name))
	case syntax.Try:
		return try(args[0], args[1])
	}
	return identity()
}

func (s scope) variable(n *syntax.Node, text string) *code {
	found := s.lookup(text)
	switch {
	case found == nil:
		if v := s.Variables.Get(text[1:]); v != nil {
			return constant(v)
		}
		panic(s.errorAt(n, text+" is not defined"))
	case found.function != nil:
		return found.function.body // imported data
	}
	return load(s.frames - found.frames)
}

func load(hops int) *code {
	return &code{closed: true, one: func(e *frame, _ value.Value) (value.Value, error) {
		return e.outer(hops).value, nil
	}}
}

func constant(v value.Value) *code {
	return &code{constant: v, closed: true, one: func(*frame, value.Value) (value.Value, error) { return v, nil }}
}

var theIdentity = code{
	one:  func(_ *frame, in value.Value) (value.Value, error) { return in, nil },
	edit: func(_ *frame, in value.Value, _ value.Editor) (value.Value, error) { return in, nil },
}

func identity() *code { return &theIdentity }

func unary(compute func(value.Value) (value.Value, error)) *code {
	return &code{one: func(_ *frame, in value.Value) (value.Value, error) { return compute(in) }}
}

func raise(v value.Value) (value.Value, error) { return nil, &value.Error{Value: v} }

func array(contents *code) *code {
	return &code{closed: contents.closed, one: func(e *frame, in value.Value) (value.Value, error) {
		items, err := contents.collect(e, in)
		return value.NewArray(items...), err
	}}
}

func object(nodes []*syntax.Node, keysAndValues []*code) *code {
	c := combine(keysAndValues, func(in value.Value, picked []value.Value) (_ value.Value, err error) {
		members := make([]value.Member, len(picked)/2)
		for i := range members {
			key, ok := picked[2*i].(value.String)
			if !ok {
				return nil, badKey(picked[2*i])
			}
			members[i] = value.Member{Key: string(key), Value: picked[2*i+1]}
			if nodes[2*i+1].Kind == syntax.SameKey {
				members[i].Value, err = value.Index(in, picked[2*i])
				if err != nil {
					return nil, err
				}
			}
		}
		return value.Collect(members), nil
	})
	c.closed = allClosed(keysAndValues...)
	return c
}

func badKey(key value.Value) error {
	return value.Errorf("Cannot use %s as object key", value.Describe(key))
}
