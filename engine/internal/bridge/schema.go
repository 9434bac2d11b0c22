package bridge

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

type schema = jsonschema.Schema

// compileInput resolves a tool's schema. Of one that is not valid, only the properties' own types count.
func compileInput(input mcp.ToolInputSchema) *schema {
	whole, _ := json.Marshal(input) // it came from JSON
	var outline struct {
		Properties map[string]struct {
			Type        json.RawMessage `json:"type,omitempty"`
			Description string          `json:"description"`
		} `json:"properties"`
	}
	_ = json.Unmarshal(whole, &outline) // a property that is not understood stays without a type
	plain, _ := json.Marshal(outline)
	for _, text := range [][]byte{whole, plain} {
		// A schema that names no draft is written for either.
		for _, draft := range []*jsonschema.Draft{jsonschema.Draft2020, jsonschema.Draft7} {
			if compiled, err := compile(text, draft); err == nil {
				return compiled
			}
		}
	}
	return &schema{}
}

func compile(text []byte, draft *jsonschema.Draft) (*schema, error) {
	const address = "urn:leash:input"
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	// mcp-go writes these out even if the server gave none.
	if root, isObject := document.(map[string]any); isObject {
		maps.DeleteFunc(root, func(key string, value any) bool { return value == nil || (key == "type" && value == "") })
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(draft)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // a server must not make leash read a file
	// Patterns are JavaScript's, and checking them is left to the server.
	compiler.UseRegexpEngine(func(string) (jsonschema.Regexp, error) { return regexp.Compile("") })
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	return compiler.Compile(address)
}

// parts returns the schemas that all hold for a value of s, and, if asked, its alternatives too. Each comes once, though they may refer to each other.
func parts(s *schema, withAlternatives bool) []*schema {
	found := []*schema{s}
	for i := 0; i < len(found); i++ {
		next := append([]*schema{found[i].Ref}, found[i].AllOf...)
		if withAlternatives {
			next = slices.Concat(next, found[i].AnyOf, found[i].OneOf)
		}
		for _, part := range next {
			if part != nil && !slices.Contains(found, part) {
				found = append(found, part)
			}
		}
	}
	return found
}

// kindOf names the type of a JSON value.
func kindOf(text string) string {
	kinds := map[byte]string{'{': "object", '[': "array", 't': "boolean", 'f': "boolean", '"': "string", 'n': "null"}
	switch {
	case kinds[text[0]] != "":
		return kinds[text[0]]
	case strings.ContainsAny(text, ".eE"):
		return "number"
	}
	return "integer"
}

// facts is what some schemas say of a value, taken together.
type facts struct {
	description string
	// kinds is empty if any is accepted, and choices holds JSON.
	kinds, choices []string
	properties     map[string][]*schema
	required       []string
	items          []*schema
}

func factsOf(schemas ...*schema) facts {
	f := facts{properties: map[string][]*schema{}}
	for _, s := range schemas {
		for _, part := range parts(s, true) {
			f.learn(part)
		}
		for _, part := range parts(s, false) {
			f.required = append(f.required, part.Required...)
		}
	}
	return f
}

// learn adds what one schema says, without following it into others.
func (f *facts) learn(s *schema) {
	add := func(list *[]string, item string) {
		if !slices.Contains(*list, item) {
			*list = append(*list, item)
		}
	}
	if f.description == "" {
		f.description = s.Description
	}
	if s.Types != nil {
		for _, kind := range s.Types.ToStrings() {
			add(&f.kinds, kind)
		}
	}
	for _, choice := range choicesOf(s) {
		add(&f.choices, choice)
		if s.Types == nil {
			add(&f.kinds, kindOf(choice))
		}
	}
	for name, property := range s.Properties {
		f.properties[name] = append(f.properties[name], property)
	}
	if s.Types == nil && len(s.Properties) > 0 {
		add(&f.kinds, "object")
	}
	single, _ := s.Items.(*schema)
	for _, item := range []*schema{s.Items2020, single} {
		if item != nil {
			f.items = append(f.items, item)
		}
	}
}

func choicesOf(s *schema) (choices []string) {
	var values []any
	if s.Enum != nil {
		values = s.Enum.Values
	}
	if s.Const != nil {
		values = []any{*s.Const}
	}
	for _, value := range values {
		text, _ := json.Marshal(value) // it came from JSON
		choices = append(choices, string(text))
	}
	return choices
}

// shape outlines a value, as in {name: string, tags?: ["a"|"b"]}. room counts down the properties that are still shown.
func (f facts) shape(depth int, room *int) string {
	var forms []string
	for _, kind := range f.kinds {
		switch {
		case kind == "array" && len(f.items) > 0 && depth > 0:
			forms = append(forms, "["+factsOf(f.items...).shape(depth-1, room)+"]")
		case kind == "object" && len(f.properties) > 0 && depth > 0:
			forms = append(forms, f.objectShape(depth, room))
		case !slices.ContainsFunc(f.choices, func(choice string) bool { return kindOf(choice) == kind }):
			forms = append(forms, kind)
		}
	}
	if len(f.kinds) == 0 {
		return "any"
	}
	return strings.Join(append(forms, f.choices...), "|")
}

func (f facts) objectShape(depth int, room *int) string {
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(f.properties)) {
		if *room == 0 {
			fields = append(fields, "...")
			break
		}
		*room--
		label := name
		if !slices.Contains(f.required, name) {
			label += "?"
		}
		fields = append(fields, label+": "+factsOf(f.properties[name]...).shape(depth-1, room))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
