package filter

import (
	"maps"
	"slices"
	"strings"

	"github.com/leash/leash/tools/internal/commands/jq/syntax"
	"github.com/leash/leash/tools/internal/commands/jq/value"
)

// A builtin turns the code of its arguments into the code of a call.
// Names that start with an underscore serve the prelude.
type builtin func(m *machine, args []*code) *code

var builtins = map[string]builtin{}

func init() {
	for _, group := range []map[string]builtin{
		coreBuiltins(), collectionBuiltins(), stringBuiltins(), regexBuiltins(), mathBuiltins(), timeBuiltins(), hostBuiltins(),
	} {
		maps.Copy(builtins, group)
	}
}

func (s scope) builtin(n *syntax.Node, args []*code) *code {
	wanted := signature(n.Name, len(args))
	if b := builtins[wanted]; b != nil {
		return b(s.machine, args)
	}
	for definition := range preludeDefinitions(n.Name) {
		if len(definition.Params) == len(args) {
			return s.expand(definition, args)
		}
	}
	panic(s.errorAt(n, wanted+" is not defined"))
}

// expand compiles a definition of the prelude into its caller, so that it can take the fast forms of its arguments.
func (s scope) expand(definition *syntax.Node, args []*code) *code {
	s.names = nil
	body := definition.Args[0]
	for i, param := range slices.Backward(definition.Params) {
		name, isValue := strings.CutPrefix(param, "$")
		if isValue {
			body = syntax.BindFilter(name, body)
		}
		s = s.declare(signature(name, 0), &function{body: args[i], inline: true})
	}
	return s.compile(body)
}

// preludeDefinitions parses the definitions of a name, or all of them for "".
func preludeDefinitions(name string) func(yield func(*syntax.Node) bool) {
	return func(yield func(*syntax.Node) bool) {
		for _, line := range preludeLines {
			if name != "" && (!strings.HasPrefix(line[len("def "):], name) || !strings.ContainsRune(":(", rune(line[len("def ")+len(name)]))) {
				continue
			}
			program, err := syntax.Parse(syntax.Source{Name: "<builtin>", Text: line})
			if err != nil {
				panic(err)
			}
			if !yield(program.Body) {
				return
			}
		}
	}
}

var preludeLines = strings.Split(strings.TrimSpace(prelude), "\n")

func listBuiltins(value.Value) (value.Value, error) {
	names := slices.Collect(maps.Keys(builtins))
	for definition := range preludeDefinitions("") {
		names = append(names, signature(definition.Name, len(definition.Params)))
	}
	slices.Sort(names)
	return stringArray(slices.DeleteFunc(names, func(name string) bool { return name[0] == '_' })), nil
}

func stringArray(texts []string) value.Value {
	items := make([]value.Value, len(texts))
	for i, text := range texts {
		items[i] = value.Text(text)
	}
	return value.NewArray(items...)
}

// asList returns an array's items, or any other value alone.
func asList(v value.Value) []value.Value {
	if a, ok := v.(*value.Array); ok {
		return a.Items
	}
	return []value.Value{v}
}

func catchable(err error) error { return &value.Error{Value: value.Text(err.Error())} }

// ofInput is a builtin without arguments.
func ofInput(compute func(in value.Value) (value.Value, error)) builtin {
	return func(*machine, []*code) *code { return unary(compute) }
}

// ofArgument is a builtin of the input and each value of one argument.
func ofArgument(compute binaryFunc) builtin {
	return func(_ *machine, args []*code) *code { return binary(identity(), args[0], compute) }
}

// ofFilter is a builtin that runs its one argument as it pleases.
func ofFilter(build func(*code) *code) builtin {
	return func(_ *machine, args []*code) *code { return build(args[0]) }
}

func ofConstant(v value.Value) builtin {
	return func(*machine, []*code) *code { return constant(v) }
}

// ofMachine is [ofInput] for a builtin that needs the machine.
func ofMachine(compute func(m *machine, in value.Value) (value.Value, error)) builtin {
	return func(m *machine, _ []*code) *code {
		return unary(func(in value.Value) (value.Value, error) { return compute(m, in) })
	}
}

// yielding is a builtin with many outputs for each combination of its arguments.
func yielding(generate func(m *machine, in value.Value, args []value.Value, out func(value.Value) error) error) builtin {
	return func(m *machine, args []*code) *code {
		return &code{each: func(e *frame, in value.Value, at *place, out sink) error {
			return combinations(args, e, in, func(picked []value.Value) error {
				return generate(m, in, picked, func(v value.Value) error { return out(v, at) })
			})
		}}
	}
}

func coreBuiltins() map[string]builtin {
	return map[string]builtin{
		"empty/0":    ofConstant(nil),
		"error/0":    ofInput(raise),
		"not/0":      ofInput(func(in value.Value) (value.Value, error) { return value.Bool(!value.Truthy(in)), nil }),
		"type/0":     ofInput(func(in value.Value) (value.Value, error) { return typeNames[in.Kind()], nil }),
		"builtins/0": ofInput(listBuiltins),
		"select/1":   ofFilter(func(test *code) *code { return conditional(test, identity(), constant(nil)) }),
		"first/1":    ofFilter(firstOf),
		"last/1":     ofFilter(lastOf),
		"walk/1":     ofFilter(walk),
		"path/1":     ofFilter(pathOf),
		"getpath/1":  ofFilter(getPath),
		"delpaths/1": ofArgument(value.DeletePaths),
		"setpath/2":  func(_ *machine, args []*code) *code { return setPath(args[0], args[1]) },
		"_limit/2":   func(_ *machine, args []*code) *code { return limit(args[0], args[1]) },
		"recurse/0":  func(*machine, []*code) *code { return &code{each: descendants} },
		"tostream/0": yielding(func(_ *machine, in value.Value, _ []value.Value, out func(value.Value) error) error {
			return events(in, &place{value: in}, 0, out)
		}),
		"range/2": yielding(func(_ *machine, _ value.Value, args []value.Value, out func(value.Value) error) error {
			if args[0].Kind() != value.NumberKind || args[1].Kind() != value.NumberKind {
				return value.Errorf("Range bounds must be numeric")
			}
			return count(args[0], args[1], value.Number(1), out)
		}),
		"range/3": yielding(func(_ *machine, _ value.Value, args []value.Value, out func(value.Value) error) error {
			return count(args[0], args[1], args[2], out)
		}),
		"have_decnum/0":          ofConstant(value.Bool(true)),
		"have_literal_numbers/0": ofConstant(value.Bool(true)),
	}
}

// typeNames saves the type function an allocation.
var typeNames = func() (names [value.ObjectKind + 1]value.Value) {
	for k := range names {
		names[k] = value.String(value.Kind(k).String())
	}
	return names
}()
