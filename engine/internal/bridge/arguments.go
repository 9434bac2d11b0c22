package bridge

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// arguments are a call's properties by name.
type arguments map[string]json.RawMessage

func (a arguments) set(p parameter, word string) (err error) {
	if a[p.name] != nil {
		return fmt.Errorf("--%s is given twice", p.name)
	}
	if !utf8.ValidString(word) {
		return fmt.Errorf("--%s is not valid UTF-8, which MCP requires; encode it with base64", p.name)
	}
	a[p.name], err = p.convert(word)
	return err
}

// parse turns a command line into arguments. readPipe is called only if a property wants it.
func (t *Tool) parse(args []string, readPipe func() (string, error)) (arguments, error) {
	given := arguments{}
	operands, err := t.parseFlags(args, given, readPipe)
	if err != nil {
		return nil, err
	}
	// The pipe's property takes an operand only if one is left over.
	for _, takes := range []func(parameter) bool{parameter.positional, func(p parameter) bool { return p.isRequired && p.readsPipe() }} {
		for _, p := range t.parameters {
			if len(operands) > 0 && given[p.name] == nil && takes(p) {
				if err := given.set(p, operands[0]); err != nil {
					return nil, err
				}
				operands = operands[1:]
			}
		}
	}
	if len(operands) > 0 {
		return nil, fmt.Errorf("extra operand %.80q", operands[0])
	}
	for _, p := range t.parameters {
		if p.isRequired && given[p.name] == nil && !p.readsPipe() {
			return nil, fmt.Errorf("--%s is missing", p.name)
		}
	}
	i := slices.IndexFunc(t.parameters, func(p parameter) bool { return p.readsPipe() && given[p.name] == nil })
	if i < 0 {
		return given, nil
	}
	text, err := readPipe()
	if err == nil && (text != "" || t.parameters[i].isRequired) {
		err = given.set(t.parameters[i], text)
	}
	return given, err
}

func (t *Tool) parseFlags(args []string, given arguments, readPipe func() (string, error)) (operands []string, err error) {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		flag, isFlag := strings.CutPrefix(arg, "--")
		if !isFlag {
			operands = append(operands, arg)
			continue
		} else if flag == "" {
			return append(operands, args...), nil
		}
		name, value, attached := strings.Cut(flag, "=")
		i := slices.IndexFunc(t.parameters, func(p parameter) bool { return p.name == name })
		if i < 0 {
			i = slices.IndexFunc(t.parameters, func(p parameter) bool { return p.name == strings.ReplaceAll(name, "-", "_") })
		}
		isWhole := name == t.wholeFlag()
		switch {
		case i < 0 && !isWhole:
			return nil, fmt.Errorf("unrecognized option '--%s'", name)
		case attached:
		case !isWhole && t.parameters[i].isSwitch() && !t.parameters[i].takesAsSwitch(args):
			value = "true"
		case len(args) == 0:
			return nil, fmt.Errorf("option '--%s' requires an argument", name)
		default:
			value, args = args[0], args[1:]
		}
		if isWhole {
			err = given.setAll(value, readPipe)
		} else {
			err = given.set(t.parameters[i], value)
		}
		if err != nil {
			return nil, err
		}
	}
	return operands, nil
}

// takesAsSwitch reports whether the next word is a switch's value, which may be left out.
func (p parameter) takesAsSwitch(rest []string) bool {
	return len(rest) > 0 && (rest[0] == "true" || rest[0] == "false" || (rest[0] == "null" && p.accepts("null")))
}

// wholeFlag names the option that takes all arguments as JSON. It gives way to a property of that name.
func (t *Tool) wholeFlag() string {
	name := "json"
	for slices.ContainsFunc(t.parameters, func(p parameter) bool { return p.name == name }) {
		name += "-arguments"
	}
	return name
}

func (a arguments) setAll(object string, readPipe func() (string, error)) (err error) {
	if object == "-" {
		object, err = readPipe()
		if err != nil {
			return err
		}
	}
	var all arguments
	if json.Unmarshal([]byte(strings.TrimPrefix(object, "\ufeff")), &all) != nil || all == nil || !utf8.ValidString(object) {
		return fmt.Errorf("the arguments have to be one JSON object, not %.80q", object)
	}
	for name, value := range all {
		if a[name] != nil {
			return fmt.Errorf("--%s is given twice", name)
		}
		a[name] = value
	}
	return nil
}
