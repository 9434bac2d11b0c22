// Package filter compiles jq programs into closures and runs them.
//
// A generator passes each output to a continuation. An expression that has at
// most one output, as most do, is also compiled to a plain function, which
// needs no continuation and so no allocation.
package filter

import (
	"errors"
	"time"

	"github.com/leash/leash/tools/internal/commands/jq/syntax"
	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// Host is the world outside a filter.
type Host struct {
	Variables *value.Object // $ENV, $ARGS and the named arguments

	Input      func() (value.Value, error) // nil at the end
	Filename   func() value.Value
	LineNumber func() int
	Stderr     func(text string)
	Zone       func() *time.Location

	ReadFile   func(name string) ([]byte, error)
	SearchPath []string // for modules
	Origin     string   // the program's directory
	Home       string
}

// Halt is the error with which halt and halt_error end a program.
type Halt struct {
	Status  int
	Message value.Value // nil for halt
}

func (*Halt) Error() string { return "halt" }

// Filter is a compiled program.
type Filter struct{ main *code }

// machine is what the closures of one program share.
type machine struct {
	Host
	depth    int
	tailCall activation
	labels   int
	patterns map[patternKey]*pattern
	modules  map[string]*module
}

// Compile compiles a program.
func Compile(text string, host Host) (f *Filter, err error) {
	source := syntax.Source{Name: "<top-level>", Text: text}
	program, err := syntax.Parse(source)
	if err != nil {
		return nil, err
	}
	defer syntax.Catch(&err)
	m := &machine{Host: host, patterns: map[patternKey]*pattern{}, modules: map[string]*module{}}
	s, err := scope{machine: m, source: &source}.withImports(program.Imports, host.Origin)
	if err != nil {
		return nil, err
	}
	s, body := s.withDefinitions(program.Body)
	if body == nil {
		return nil, errors.New(`Top-level program not given (try ".")`) //nolint:staticcheck // jq's message
	}
	return &Filter{s.compile(body)}, nil
}

// Run passes the filter's outputs to emit. It ends with a [*value.Error], a
// [*Halt] or an error from emit, and panics with [value.TooDeep] in endless recursion.
func (f *Filter) Run(in value.Value, emit func(value.Value) error) error {
	return f.main.values(nil, in, emit)
}
