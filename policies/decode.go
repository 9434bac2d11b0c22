package policies

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// These stop aliases from multiplying a small file into a huge or endless one.
const maxNodes, maxDepth = 200_000, 32

// decoder lays one file over a policy. It walks the YAML itself, to give each
// error a line and to leave alone what the file does not mention.
type decoder struct {
	policy         *Policy
	label, dir     string
	chain          []string
	visited, depth int
	binds          []Mount
	// given holds the keys that the file sets, such as "execution.max_duration".
	given map[string]bool
}

func (d *decoder) fail(n *yaml.Node, key string, cause error) error {
	if key != "" {
		key += ": "
	}
	return fmt.Errorf("%s:%d: %s%w", d.label, n.Line, key, cause)
}

func (d *decoder) notice(n *yaml.Node, format string, args ...any) {
	d.policy.Notices = append(d.policy.Notices, fmt.Sprintf("%s:%d: ", d.label, n.Line)+fmt.Sprintf(format, args...))
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func (d *decoder) document(root *yaml.Node) error {
	err := d.pairs(root, "", func(key, value *yaml.Node) error {
		if key.Value != "extends" {
			return nil
		}
		var base string
		if err := d.value(value, "extends", reflect.ValueOf(&base).Elem()); err != nil {
			return err
		}
		if err := d.policy.overlayNamed(base, d.dir, d.chain); err != nil {
			return d.fail(value, "extends", err)
		}
		return nil
	})
	baseAllowed := d.policy.AllowedBinaries
	if err == nil {
		err = d.value(root, "", reflect.ValueOf(d.policy).Elem())
	}
	if err != nil {
		return err
	}
	return d.finish(root, baseAllowed)
}

// pairs visits the keys of a mapping, with those that it merges in.
func (d *decoder) pairs(n *yaml.Node, at string, visit func(key, value *yaml.Node) error) error {
	d.depth++
	defer func() { d.depth-- }()
	d.visited++
	if d.visited > maxNodes || d.depth > maxDepth {
		return d.fail(n, at, errors.New("its aliases expand to too much"))
	}
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if n.Kind != yaml.MappingNode && !isNull(n) {
		return d.fail(n, at, errors.New("expected lines of the form `key: value`"))
	}
	seen := map[string]int{}
	var own [][]*yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		if first, repeated := seen[pair[0].Value]; repeated {
			return d.fail(pair[0], at, fmt.Errorf("key %q is already on line %d", pair[0].Value, first))
		}
		seen[pair[0].Value] = pair[0].Line
		if pair[0].Tag != "!!merge" {
			own = append(own, pair)
		} else if err := d.pairs(pair[1], at, visit); err != nil {
			return err
		}
	}
	for _, pair := range own {
		if err := visit(pair[0], pair[1]); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) value(n *yaml.Node, at string, target reflect.Value) error {
	d.visited++
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	_, isText := target.Addr().Interface().(encoding.TextUnmarshaler)
	switch kind := target.Kind(); {
	case kind == reflect.Struct && !isText:
		return d.fields(n, at, target)
	case kind == reflect.Slice:
		return d.list(n, at, target)
	case kind == reflect.Map:
		return d.mapping(n, at, target)
	case n.Kind != yaml.ScalarNode:
		return d.fail(n, at, errors.New("expected a single value, not a list or keys"))
	case n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!"):
		return d.fail(n, at, errors.New("a value that starts with ! needs quotes"))
	case isNull(n) && n.Value == "":
		return d.fail(n, at, errors.New("the value is missing"))
	}
	text, err := d.policy.expand(n.Value)
	if err == nil {
		err = setScalar(target, text)
	}
	if err == nil {
		err = checkValue(at, text)
	}
	if err != nil {
		return d.fail(n, at, err)
	}
	return nil
}

func setScalar(target reflect.Value, text string) error {
	if parser, ok := target.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return parser.UnmarshalText([]byte(text))
	}
	if target.Kind() == reflect.String {
		target.SetString(text)
		return nil
	}
	if target.Kind() == reflect.Bool {
		return setBool(target, text)
	}
	count, err := strconv.ParseUint(strings.ReplaceAll(strings.TrimSpace(text), "_", ""), 10, 31)
	if err != nil {
		return fmt.Errorf("%q is not a whole number of 0 or more", text)
	}
	target.SetInt(int64(count))
	return nil
}

func setBool(target reflect.Value, text string) error {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on":
		target.SetBool(true)
	case "false", "no", "off":
		target.SetBool(false)
	default:
		return fmt.Errorf("%q is not true or false", text)
	}
	return nil
}

func (d *decoder) list(n *yaml.Node, at string, target reflect.Value) error {
	items := n.Content
	switch {
	case isNull(n):
	case n.Kind == yaml.ScalarNode && target.Type() == reflect.TypeFor[Words]():
		items = []*yaml.Node{n}
	case n.Kind != yaml.SequenceNode:
		return d.fail(n, at, errors.New("expected a list, such as [a, b] or lines that start with -"))
	}
	if d.visited > maxNodes {
		return d.fail(n, at, errors.New("its aliases expand to too much"))
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := d.value(item, at, target.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) mapping(n *yaml.Node, at string, target reflect.Value) error {
	if target.IsNil() {
		target.Set(reflect.MakeMap(target.Type()))
	}
	return d.pairs(n, at, func(key, value *yaml.Node) error {
		if key.Value == "" || strings.ContainsAny(key.Value, "=\x00") {
			return d.fail(key, at, fmt.Errorf("%q is not a name; write `NAME: value`", key.Value))
		}
		item := reflect.New(target.Type().Elem()).Elem()
		err := d.value(value, at+"."+key.Value, item)
		target.SetMapIndex(reflect.ValueOf(key.Value), item)
		return err
	})
}

// keysOf returns the spellings of a field, or none if files cannot set it.
func keysOf(field reflect.StructField) []string {
	name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	if name == "-" {
		return nil
	}
	return append([]string{name}, strings.FieldsFunc(field.Tag.Get("alias"), func(r rune) bool { return r == ',' })...)
}

func subkey(at, key string) string { return strings.TrimPrefix(at+"."+key, ".") }

func (d *decoder) fields(n *yaml.Node, at string, target reflect.Value) error {
	err := d.pairs(n, at, func(key, value *yaml.Node) error {
		for field, fieldValue := range target.Fields() {
			if slices.Contains(keysOf(field), key.Value) {
				d.given[subkey(at, key.Value)] = true
				return d.value(value, subkey(at, key.Value), fieldValue)
			}
		}
		return d.otherKey(key, value, at, target.Type())
	})
	if err != nil {
		return err
	}
	for field, fieldValue := range target.Fields() {
		if field.Tag.Get("required") != "" && fieldValue.IsZero() {
			return d.fail(n, at, fmt.Errorf("%s is missing", keysOf(field)[0]))
		}
	}
	if item, ok := target.Addr().Interface().(interface{ complete(dir string) error }); ok {
		if err := item.complete(d.dir); err != nil {
			return d.fail(n, at, err)
		}
	}
	return nil
}
