package bridge

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// parameter is a property of a tool's input.
type parameter struct {
	name string
	facts
	// types is kinds without "null".
	types      []string
	isRequired bool
}

// parametersOf returns the required properties in their order, and then the others.
func parametersOf(input mcp.ToolInputSchema) (parameters []parameter) {
	root := factsOf(compileInput(input))
	required := slices.Concat(input.Required, root.required)
	for _, name := range slices.Concat(required, input.PropertyOrder, slices.Sorted(maps.Keys(root.properties))) {
		if slices.ContainsFunc(parameters, func(p parameter) bool { return p.name == name }) {
			continue
		}
		p := parameter{name: name, facts: factsOf(root.properties[name]...), isRequired: slices.Contains(required, name)}
		p.types = slices.DeleteFunc(slices.Clone(p.kinds), func(kind string) bool { return kind == "null" })
		parameters = append(parameters, p)
	}
	return parameters
}

func (p parameter) accepts(kind string) bool {
	return slices.Contains(p.kinds, kind) || (kind == "integer" && slices.Contains(p.kinds, "number"))
}

func (p parameter) readsPipe() bool { return p.name == "stdin" || p.name == "input" }
func (p parameter) isSwitch() bool  { return len(p.types) == 1 && p.accepts("boolean") }
func (p parameter) isNested() bool  { return p.accepts("object") || p.accepts("array") }

func (p parameter) positional() bool { return p.isRequired && !p.readsPipe() && !p.isNested() }

func (p parameter) placeholder() string {
	switch {
	case p.isSwitch():
		return "[true|false]"
	case len(p.types) == 0:
		return "VALUE"
	case p.isNested():
		return "JSON-" + strings.ToUpper(strings.Join(p.types, "|"))
	}
	return strings.ToUpper(strings.Join(p.types, "|"))
}

func (p parameter) notes() string {
	notes := strings.Join(strings.Fields(p.description), " ")
	if len(p.choices) > 0 {
		notes += fmt.Sprintf(" (one of %s)", p.choices)
	}
	if p.accepts("null") {
		notes += " (or null)"
	}
	if p.readsPipe() {
		notes += " (read from standard input if not given)"
	} else if p.isRequired {
		notes += " (required)"
	}
	if len(p.properties) > 0 || len(p.items) > 0 {
		const deepest = 6
		room := 100
		notes += "\n      " + p.shape(deepest, &room)
	}
	return strings.TrimLeft(notes, " ")
}

// convert turns a word into JSON of the parameter's type. Numbers keep their digits.
func (p parameter) convert(word string) (json.RawMessage, error) {
	quoted, _ := json.Marshal(word) // a string always can be
	text, untyped := strings.TrimSpace(word), len(p.kinds) == 0
	isLiteral := json.Valid([]byte(text)) && !slices.Contains(p.choices, string(quoted))
	switch {
	case isLiteral && (untyped || (kindOf(text) != "string" && p.accepts(kindOf(text)))):
		return json.RawMessage(text), nil
	case untyped || p.accepts("string"):
		return quoted, nil
	}
	return nil, fmt.Errorf("--%s needs %s, not %.80q", p.name, strings.ToLower(strings.Trim(p.placeholder(), "[]")), word)
}
