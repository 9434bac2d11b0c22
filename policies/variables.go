package policies

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/leash/leash/internal/redact"
	"go.yaml.in/yaml/v3"
)

// expand replaces ${VAR} and ${VAR:-default} from the host's environment. $${ stands for ${.
func (p *Policy) expand(text string) (string, error) {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "${")
		if !found {
			return out.String() + text, nil
		}
		out.WriteString(before)
		if strings.HasSuffix(before, "$") {
			out.WriteString("{")
			text = after
			continue
		}
		reference, rest, closed := strings.Cut(after, "}")
		if !closed {
			return "", errors.New("${ is not closed; write $${ for the characters themselves")
		}
		name, fallback, hasFallback := strings.Cut(reference, ":-")
		value, set := os.LookupEnv(name)
		switch {
		case value == "" && hasFallback:
			value = fallback
		case !set:
			return "", fmt.Errorf("the variable %s is not set; set it, or write ${%s:-default}", name, name)
		case !slices.Contains(p.Secrets, strings.TrimSpace(value)):
			// A header drops the line end that came with a token from a file.
			p.Secrets = append(p.Secrets, strings.TrimSpace(value))
		}
		out.WriteString(value)
		text = rest
	}
}

// YAML returns the policy with its bases merged in and the host's values redacted.
func (p *Policy) YAML() ([]byte, error) {
	var root yaml.Node
	if err := root.Encode(p); err != nil {
		return nil, err
	}
	tidy(&root, redact.New(p.Secrets))
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&root), encoder.Close())
	return out.Bytes(), err
}

func tidy(n *yaml.Node, secrets *redact.Redactor) {
	if n.Kind == yaml.ScalarNode {
		text := strings.ReplaceAll(secrets.Value(n.Value), "${", "$${")
		if text != n.Value {
			n.SetString(text)
		} else if text != "" && strings.Trim(text, "0123456789") == "" {
			n.Tag, n.Style = "", 0 // a size needs no quotes
		}
	}
	for i, child := range n.Content {
		if n.Kind != yaml.MappingNode || i%2 == 1 {
			tidy(child, secrets)
		}
	}
}
