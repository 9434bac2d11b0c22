package policies

import (
	"encoding/json"
	"reflect"
	"strings"
)

// schemaNode is as much of JSON Schema as describes a policy.
type schemaNode struct {
	Dialect     string                 `json:"$schema,omitempty"`
	Description string                 `json:"description,omitempty"`
	Type        []string               `json:"type,omitempty"`
	Enum        []string               `json:"enum,omitempty"`
	Items       *schemaNode            `json:"items,omitempty"`
	Properties  map[string]*schemaNode `json:"properties,omitempty"`
	Required    []string               `json:"required,omitempty"`
	Additional  json.RawMessage        `json:"additionalProperties,omitempty"`
}

// Schema returns the JSON Schema of policy files, for completion in editors. It is made from the same types as the loader reads.
func Schema() []byte {
	root := schemaOf(reflect.TypeFor[Policy]())
	root.Dialect, root.Description = "http://json-schema.org/draft-07/schema#", "A leash policy."
	root.Properties["extends"] = &schemaNode{Type: []string{"string"}, Description: "The base: " + strings.Join(Names(), ", ") + ", or a file."}
	for _, key := range keysWithoutEffect {
		section, name, _ := strings.Cut(key, ".")
		root.Properties[section].Properties[name] = &schemaNode{Description: "A key of LeaSH that has no effect."}
	}
	sandbox := root.Properties["sandbox"].Properties
	sandbox["readonly_binds"] = schemaOf(reflect.TypeFor[[]string]())
	sandbox["readwrite_binds"] = schemaOf(reflect.TypeFor[[]readWriteBind]())
	text, _ := json.MarshalIndent(root, "", "  ") // every part of it is plain data
	return append(text, '\n')
}

func schemaOf(t reflect.Type) *schemaNode {
	if c, ok := reflect.Zero(t).Interface().(interface{ choices() []string }); ok {
		return &schemaNode{Enum: c.choices()}
	}
	switch {
	case t == reflect.TypeFor[Rate]():
		return &schemaNode{Type: []string{"string"}}
	case t == reflect.TypeFor[Words]():
		return &schemaNode{Type: []string{"array", "string"}, Items: schemaOf(t.Elem())}
	case t.Kind() == reflect.String:
		// Unquoted true, false and numbers are read as their text.
		return &schemaNode{Type: []string{"string", "number", "boolean"}}
	case t.Kind() == reflect.Bool:
		return &schemaNode{Type: []string{"boolean", "string"}}
	case t.Kind() == reflect.Slice:
		return &schemaNode{Type: []string{"array", "null"}, Items: schemaOf(t.Elem())}
	case t.Kind() == reflect.Map:
		values, _ := json.Marshal(schemaOf(t.Elem()))
		return &schemaNode{Type: []string{"object", "null"}, Additional: values}
	case t.Kind() != reflect.Struct:
		return &schemaNode{Type: []string{"number", "string"}}
	}
	node := &schemaNode{Type: []string{"object", "null"}, Properties: map[string]*schemaNode{}, Additional: []byte("false")}
	for field := range t.Fields() {
		for _, key := range keysOf(field) {
			node.Properties[key] = schemaOf(field.Type)
			node.Properties[key].Description = field.Tag.Get("doc")
			if field.Tag.Get("required") != "" {
				node.Required = append(node.Required, key)
			}
		}
	}
	return node
}
