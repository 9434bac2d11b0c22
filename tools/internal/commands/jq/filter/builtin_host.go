package filter

import "github.com/leash/leash/tools/internal/commands/jq/value"

func hostBuiltins() map[string]builtin {
	return map[string]builtin{
		"env/0":             func(m *machine, _ []*code) *code { return constant(m.Variables.Get("ENV")) },
		"get_search_list/0": func(m *machine, _ []*code) *code { return constant(stringArray(m.SearchPath)) },
		"get_prog_origin/0": func(m *machine, _ []*code) *code { return constant(value.Text(m.Origin)) },
		"get_jq_origin/0":   ofConstant(value.String(".")),
		"modulemeta/0":      ofMachine((*machine).moduleMeta),
		"input/0":           ofMachine(nextInput),
		"inputs/0":          yielding(remainingInputs),
		"input_filename/0":  ofMachine(func(m *machine, _ value.Value) (value.Value, error) { return m.Filename(), nil }),
		"input_line_number/0": ofMachine(func(m *machine, _ value.Value) (value.Value, error) {
			return value.Number(m.LineNumber()), nil
		}),
		"debug/0": ofMachine(func(m *machine, in value.Value) (value.Value, error) {
			m.Stderr(value.ToJSON(value.NewArray(value.String("DEBUG:"), in)) + "\n")
			return in, nil
		}),
		"stderr/0": ofMachine(func(m *machine, in value.Value) (value.Value, error) {
			m.Stderr(value.ToString(in))
			return in, nil
		}),
		"halt/0":       ofInput(func(value.Value) (value.Value, error) { return nil, &Halt{} }),
		"halt_error/1": ofArgument(haltWithError),
	}
}

func nextInput(m *machine, _ value.Value) (value.Value, error) {
	v, err := m.Input()
	switch {
	case err != nil:
		return nil, catchable(err)
	case v == nil:
		return raise(value.String("break"))
	}
	return v, nil
}

func remainingInputs(m *machine, _ value.Value, _ []value.Value, out func(value.Value) error) error {
	for {
		v, err := m.Input()
		if err != nil {
			return catchable(err)
		} else if v == nil {
			return nil
		}
		if err := out(v); err != nil {
			return err
		}
	}
}

func haltWithError(message, status value.Value) (value.Value, error) {
	n, ok := value.Float(status)
	if !ok {
		return nil, value.TypeError(message, "halt_error/1: number required")
	}
	return nil, &Halt{value.Int(n), message}
}
