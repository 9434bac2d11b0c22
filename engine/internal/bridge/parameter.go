package bridge

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// parameter is a property of a tool's input.
type parameter struct {
	name, description string
	types             []string // without "null"; none if any is accepted
	choices           []json.RawMessage
	required          bool
}

// schema is as much of JSON Schema as converting a word needs.
type schema struct {
	Type        json.RawMessage   `json:"type"`
	Description string            `json:"description"`
	Enum        []json.RawMessage `json:"enum"`
	Ref         string            `json:"$ref"`
	AnyOf       []schema          `json:"anyOf"`
	OneOf       []schema          `json:"oneOf"`
}

// parametersOf returns the required properties in their order, and then the others.
func parametersOf(input mcp.ToolInputSchema) []parameter {
	var parsed struct {
		Properties map[string]schema `json:"properties"`
		Defs       map[string]schema `json:"$defs"`
	}
	data, _ := json.Marshal(input)    // it came from JSON
	_ = json.Unmarshal(data, &parsed) // a property that is not understood stays without a type
	var parameters []parameter
	for _, name := range slices.Concat(input.Required, input.PropertyOrder, slices.Sorted(maps.Keys(input.Properties))) {
		if !slices.ContainsFunc(parameters, func(p parameter) bool { return p.name == name }) {
			p := parameter{name: name, description: parsed.Properties[name].Description, required: slices.Contains(input.Required, name)}
			p.learn(parsed.Properties[name], parsed.Defs)
			parameters = append(parameters, p)
		}
	}
	return parameters
}

func (p *parameter) learn(s schema, definitions map[string]schema) {
	var types []string
	if json.Unmarshal(s.Type, &types) != nil && len(s.Type) > 0 {
		types = []string{strings.Trim(string(s.Type), `"`)}
	}
	p.types = append(p.types, slices.DeleteFunc(types, func(t string) bool { return t == "null" })...)
	p.choices = append(p.choices, s.Enum...)
	if s.Ref != "" {
		// One level only, since definitions may refer to each other.
		p.learn(definitions[s.Ref[strings.LastIndexByte(s.Ref, '/')+1:]], nil)
	}
	for _, alternative := range slices.Concat(s.AnyOf, s.OneOf) {
		p.learn(alternative, definitions)
	}
}

func (p parameter) accepts(kind string) bool { return slices.Contains(p.types, kind) }
func (p parameter) readsPipe() bool          { return p.name == "stdin" || p.name == "input" }
func (p parameter) isSwitch() bool           { return len(p.types) == 1 && p.accepts("boolean") }

func (p parameter) positional() bool {
	return p.required && !p.readsPipe() && !p.accepts("object") && !p.accepts("array")
}

func (p parameter) placeholder() string {
	switch {
	case p.isSwitch():
		return "[true|false]"
	case len(p.types) == 0:
		return "VALUE"
	case p.accepts("object") || p.accepts("array"):
		return "JSON-" + strings.ToUpper(strings.Join(p.types, "|"))
	}
	return strings.ToUpper(strings.Join(p.types, "|"))
}

func (p parameter) notes() string {
	notes := strings.Join(strings.Fields(p.description), " ")
	if len(p.choices) > 0 {
		notes += fmt.Sprintf(" (one of %s)", p.choices)
	}
	if p.readsPipe() {
		notes += " (read from standard input if not given)"
	} else if p.required {
		notes += " (required)"
	}
	return strings.TrimSpace(notes)
}

// convert turns a word into JSON of the parameter's type. Numbers keep their digits.
func (p parameter) convert(word string) (json.RawMessage, error) {
	text, kind := strings.TrimSpace(word), ""
	if json.Valid([]byte(text)) {
		kind = map[byte]string{'{': "object", '[': "array", 't': "boolean", 'f': "boolean", '"': "quoted", 'n': "null"}[text[0]]
		if _, whole := new(big.Int).SetString(text, 10); whole && p.accepts("integer") {
			kind = "integer"
		} else if kind == "" {
			kind = "number"
		}
	}
	switch {
	case p.accepts(kind), len(p.types) == 0 && kind != "":
		return json.RawMessage(text), nil
	case p.accepts("string"), len(p.types) == 0:
		return json.Marshal(word)
	}
	return nil, fmt.Errorf("--%s needs %s, not %.80q", p.name, strings.ToLower(strings.Trim(p.placeholder(), "[]")), word)
}
