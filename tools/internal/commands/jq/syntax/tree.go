// Package syntax parses jq 1.8's language.
//
// It does not use gojq's parser, which shares a package with gojq's evaluator
// and so links encoding/json, regexp and math/big. Its tree also has no
// positions, which jq's messages need.
package syntax

import (
	"fmt"
	"strings"

	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// Kind is a node's type.
type Kind uint8

// The kinds of node, each with what it keeps in Name and Args.
const (
	Identity Kind = iota
	Constant      // Value
	Variable      // Name
	Call          // Name(Args)
	Index         // target, key
	Slice         // target, from, to
	Iterate       // target
	Pipe          // left, right
	Comma         // any number of outputs
	Negate        // operand
	Operator      // left Name right
	Assign        // left Name right
	Array         // contents
	Object        // keys and values, alternating
	SameKey       // the value that {"key"} leaves out
	Format        // @Name
	If            // condition, then, else
	Try           // body, handler
	Bind          // source as Patterns | body
	Reduce        // source as Patterns (start; update)
	Foreach       // source as Patterns (start; update; extract)
	Define        // def Name(Params): body; rest
	Label         // label $Name | body
	Break         // break $Name
)

// Span is a range of bytes in a program.
type Span struct{ Start, End int }

// Node is an expression.
type Node struct {
	Kind     Kind
	Name     string
	Args     []*Node
	Value    value.Value
	Optional bool       // an Index, Slice or Iterate that is followed by ?
	Patterns []*Pattern // the alternatives of ?//
	Params   []string   // with their $, if any
	Span     Span
}

// Pattern is the target of a binding. It names the value, takes it apart, or both.
type Pattern struct {
	Name  string
	Key   *Node // in a part: its key in the enclosing value
	Parts []*Pattern
}

// Import is an import or include directive.
type Import struct {
	Path   string
	Alias  string // "" for include
	IsData bool
	Meta   *value.Object
}

// Program is a parsed file.
type Program struct {
	Meta    *value.Object
	Imports []Import
	Body    *Node // a chain of Define nodes, ending in nil if there is no main expression
}

// Source is a program's text and the name that messages give it.
type Source struct{ Name, Text string }

// Error is a fault in a program. Its text points at the place.
type Error struct {
	Message string
	Source  Source
	Span    Span
}

func (e *Error) Error() string {
	before := e.Source.Text[:e.Span.Start]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	line, _, _ := strings.Cut(e.Source.Text[lineStart:], "\n")
	column := e.Span.Start - lineStart
	marks := strings.Repeat("^", max(1, min(e.Span.End-e.Span.Start, len(line)-column)))
	return fmt.Sprintf("%s at %s, line %d, column %d:\n    %s\n    %s%s", e.Message, e.Source.Name,
		strings.Count(before, "\n")+1, column+1, line, strings.Repeat(" ", column), marks)
}

// BindFilter returns the tree of "name as $name | body".
func BindFilter(name string, body *Node) *Node {
	return &Node{Kind: Bind, Args: []*Node{named(Call, name), body}, Patterns: []*Pattern{{Name: name}}}
}

func node(kind Kind, args ...*Node) *Node { return &Node{Kind: kind, Args: args} }

func named(kind Kind, name string, args ...*Node) *Node {
	return &Node{Kind: kind, Name: name, Args: args}
}

func constant(v value.Value) *Node { return &Node{Kind: Constant, Value: v} }

// literal returns the value of a node that is written as JSON would be, or nil.
func literal(n *Node) value.Value {
	args := n.Args
	switch {
	case n.Kind != Array && n.Kind != Object:
		return n.Value
	case n.Kind == Array && args[0].Kind == Comma:
		args = args[0].Args
	}
	values := make([]value.Value, len(args))
	for i, arg := range args {
		values[i] = literal(arg)
		if values[i] == nil {
			return nil
		}
	}
	if n.Kind == Array {
		return value.NewArray(values...)
	}
	o := value.NewObject()
	for i := 0; i < len(values); i += 2 {
		o.Put(value.ToString(values[i]), values[i+1])
	}
	return o
}
