package awk

import (
	"slices"

	"github.com/leash/leash/tools/internal/commands/awk/internal/syntax"
)

// flow is how a statement ends. Where one must leave an expression, as next
// does in a function, it is thrown as a panic; exit always is.
type flow uint8

const (
	flowOn flow = iota
	flowContinue
	flowBreak
	flowReturn
	flowNext
	flowNextFile
	flowExit
)

type action func() flow

type located struct {
	run action
	pos *syntax.Pos
}

func (in *interp) sequence(steps []located) action {
	return func() flow {
		for i := range steps {
			in.at = steps[i].pos
			if f := steps[i].run(); f != flowOn {
				return f
			}
		}
		return flowOn
	}
}

// section compiles all the BEGIN rules or the like. It is nil if there are none.
func (c *compiler) section(blocks []*syntax.Stmt) action {
	if len(blocks) == 0 {
		return nil
	}
	return c.in.sequence(c.flatten(nil, blocks))
}

func (c *compiler) flatten(steps []located, list []*syntax.Stmt) []located {
	for _, s := range list {
		if s.Kind == syntax.Block {
			steps = c.flatten(steps, s.Body)
		} else {
			steps = append(steps, located{c.statement(s), &s.Pos})
		}
	}
	return steps
}

func (c *compiler) rules(rules []syntax.Rule) action {
	var steps []located
	for _, rule := range rules {
		if rule.From == nil {
			steps = c.flatten(steps, []*syntax.Stmt{rule.Action})
			continue
		}
		test := c.test(rule.From)
		if rule.To != nil {
			test = inRange(test, c.test(rule.To))
		}
		steps = append(steps, located{c.branch(test, []*syntax.Stmt{rule.Action}), &rule.From.Pos})
	}
	return c.in.sequence(steps)
}

func inRange(from, to func() bool) func() bool {
	inside := false
	return func() bool {
		if !inside && !from() {
			return false
		}
		inside = !to()
		return true
	}
}

func (c *compiler) statement(s *syntax.Stmt) action {
	c.enter(s.Pos)
	defer c.leave()
	switch s.Kind {
	case syntax.Block:
		return c.in.sequence(c.flatten(nil, s.Body))
	case syntax.Evaluate:
		return c.evaluate(s.Expr)
	case syntax.Print:
		return c.print(s)
	case syntax.Printf:
		return c.printf(s)
	case syntax.If:
		return c.branch(c.test(s.Expr), s.Body)
	case syntax.Loop, syntax.DoWhile:
		return c.loop(s)
	case syntax.ForIn:
		return c.forIn(s)
	case syntax.Switch:
		return c.choice(s)
	case syntax.Delete:
		return c.deletion(s.Expr)
	}
	return c.jump(s)
}

func (c *compiler) evaluate(e *syntax.Expr) action {
	if isCell(e) {
		storage := c.cell(e)
		return func() flow { storage(); return flowOn }
	}
	k := c.expr(e)
	if val := k.val; val != nil {
		return func() flow { val(); return flowOn }
	} else if str := k.str; str != nil {
		return func() flow { str(); return flowOn }
	}
	num := k.asNumber()
	return func() flow { num(); return flowOn }
}

// body compiles what a condition governs, sparing a call for braces around one statement.
func (c *compiler) body(s *syntax.Stmt) located {
	if s.Kind == syntax.Block && len(s.Body) == 1 {
		s = s.Body[0]
	}
	return located{c.statement(s), &s.Pos}
}

func (c *compiler) branch(test func() bool, arms []*syntax.Stmt) action {
	in, yes, no := c.in, c.body(arms[0]), located{}
	if len(arms) > 1 {
		no = c.body(arms[1])
	}
	return func() flow {
		if test() {
			in.at = yes.pos
			return yes.run()
		} else if no.run != nil {
			in.at = no.pos
			return no.run()
		}
		return flowOn
	}
}

// outsideLoop is the flow after a loop or switch that f has ended.
func outsideLoop(f flow) flow {
	if f == flowBreak {
		return flowOn
	}
	return f
}

func (c *compiler) loop(s *syntax.Stmt) action {
	test, body, testsFirst := func() bool { return true }, c.body(s.Body[0]).run, s.Kind == syntax.Loop
	if s.Expr != nil {
		test = c.test(s.Expr)
	}
	var step action
	if len(s.Body) > 1 {
		step = c.statement(s.Body[1])
	}
	return func() flow {
		for more := !testsFirst || test(); more; more = test() {
			if f := body(); f > flowContinue {
				return outsideLoop(f)
			}
			if step != nil {
				step()
			}
		}
		return flowOn
	}
}

func (c *compiler) forIn(s *syntax.Stmt) action {
	in, where, array, body := c.in, c.place(s.Args[0]), c.array(s.Expr), c.body(s.Body[0]).run
	return func() flow {
		p := where()
		for _, k := range in.loopKeys(array()) {
			in.put(&p, k)
			if f := body(); f > flowContinue {
				return outsideLoop(f)
			}
		}
		return flowOn
	}
}

func (c *compiler) choice(s *syntax.Stmt) action {
	subject, labels, fallback := c.val(s.Expr), each(s.Args, c.caseLabel), slices.Index(s.Args, nil)
	var arms []action
	for _, arm := range s.Body {
		arms = append(arms, c.statement(arm))
	}
	return func() flow {
		v := subject()
		first := slices.IndexFunc(labels, func(matches func(value) bool) bool { return matches(v) })
		if first < 0 {
			first = fallback
		}
		for i := first; i >= 0 && i < len(arms); i++ {
			if f := arms[i](); f != flowOn {
				return outsideLoop(f)
			}
		}
		return flowOn
	}
}

func (c *compiler) caseLabel(e *syntax.Expr) func(value) bool {
	in := c.in
	if e == nil {
		return func(value) bool { return false }
	} else if e.Kind == syntax.Regexp || e.Kind == syntax.TypedRegexp {
		p := c.constantPattern(e)
		return func(v value) bool { return p.matches(in.text(&v)) }
	}
	label := c.val(e)()
	return func(v value) bool { return in.compare(&v, &label) == equal }
}

func (c *compiler) deletion(e *syntax.Expr) action {
	if e.Kind == syntax.Variable {
		array := c.array(e)
		return func() flow { array().clear(); return flowOn }
	}
	subscript, array := c.key(e.Args[1:]), c.array(e.Args[0])
	return func() flow {
		k := subscript()
		array().remove(k)
		return flowOn
	}
}

func (c *compiler) jump(s *syntax.Stmt) action {
	in := c.in
	var val func() value
	if s.Expr != nil {
		val = c.val(s.Expr)
	}
	if s.Kind == syntax.Exit {
		return func() flow {
			if val != nil {
				v := val()
				in.call.Status = toInt(v.number()) & 0xff
			}
			panic(flowExit)
		}
	} else if s.Kind == syntax.Return && val != nil {
		return func() flow { in.result = val(); return flowReturn }
	} else if s.Kind == syntax.Return {
		return func() flow { in.result = value{kind: kindUnassigned}; return flowReturn }
	}
	f := map[syntax.StmtKind]flow{syntax.Break: flowBreak, syntax.Continue: flowContinue, syntax.Next: flowNext, syntax.NextFile: flowNextFile}[s.Kind]
	return func() flow { return f }
}
