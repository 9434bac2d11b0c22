package filter

import (
	"encoding/base64"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/tools/internal/commands/jq/value"
)

func format(in, name value.Value) (value.Value, error) {
	if name.Kind() != value.StringKind {
		return nil, value.TypeError(name, "is not a valid format")
	}
	return formatter(value.ToString(name))(in)
}

// formatter returns the function of @name. As in jq, an unknown name fails only when it runs.
func formatter(name string) func(value.Value) (value.Value, error) {
	switch name {
	case "text":
		return toString
	case "json":
		return toJSON
	case "html":
		return ofText(htmlEscapes.Replace)
	case "uri":
		return ofText(encodeURI)
	case "urid":
		return decodeURI
	case "base64":
		return ofText(func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) })
	case "base64d":
		return decodeBase64
	case "csv":
		return rowFormat{name, ",", `"`, csvEscapes}.row
	case "tsv":
		return rowFormat{name, "\t", "", tsvEscapes}.row
	case "sh":
		return shellWords
	}
	return func(value.Value) (value.Value, error) { return nil, value.Errorf("%s is not a valid format", name) }
}

var (
	htmlEscapes  = strings.NewReplacer("\x00", `\0`, "<", "&lt;", ">", "&gt;", "&", "&amp;", "'", "&apos;", `"`, "&quot;")
	csvEscapes   = strings.NewReplacer("\x00", `\0`, `"`, `""`)
	tsvEscapes   = strings.NewReplacer("\x00", `\0`, "\t", `\t`, "\r", `\r`, "\n", `\n`, `\`, `\\`)
	shellEscapes = strings.NewReplacer("\x00", `\0`, "'", `'\''`)
)

func ofText(convert func(string) string) func(value.Value) (value.Value, error) {
	return func(in value.Value) (value.Value, error) { return value.String(convert(value.ToString(in))), nil }
}

type rowFormat struct {
	name, separator, quote string
	escapes                *strings.Replacer
}

func (f rowFormat) row(in value.Value) (value.Value, error) {
	cells, ok := in.(*value.Array)
	if !ok {
		return nil, value.TypeError(in, "cannot be "+f.name+"-formatted, only array")
	}
	return f.join(cells.Items, "", "is not valid in a csv row")
}

func shellWords(in value.Value) (value.Value, error) {
	return rowFormat{"sh", " ", "'", shellEscapes}.join(asList(in), "null", "can not be escaped for shell")
}

func (f rowFormat) join(cells []value.Value, null, complaint string) (value.Value, error) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		switch cell.Kind() {
		case value.StringKind:
			texts[i] = f.quote + f.escapes.Replace(value.ToString(cell)) + f.quote
		case value.ArrayKind, value.ObjectKind:
			return nil, value.TypeError(cell, complaint)
		default:
			texts[i] = value.ToJSON(cell)
			if texts[i] == "null" {
				texts[i] = null
			}
		}
	}
	return value.String(strings.Join(texts, f.separator)), nil
}

func encodeURI(s string) string {
	const hex = "0123456789ABCDEF"
	text := make([]byte, 0, len(s))
	for _, c := range []byte(s) {
		if c|0x20-'a' < 26 || c-'0' < 10 || c == '-' || c == '_' || c == '.' || c == '~' {
			text = append(text, c)
		} else {
			text = append(text, '%', hex[c>>4], hex[c&15])
		}
	}
	return string(text)
}

func decodeURI(in value.Value) (value.Value, error) {
	s := value.ToString(in)
	text, valid := make([]byte, 0, len(s)), true
	for i := 0; i < len(s) && valid; i++ {
		c := s[i]
		if c == '%' {
			n, err := strconv.ParseUint(s[i+1:min(i+3, len(s))], 16, 8)
			c, valid = byte(n), err == nil && i+2 < len(s)
			i += 2
		}
		text = append(text, c)
	}
	if !valid || !utf8.Valid(text) {
		return nil, value.TypeError(value.String(s), "is not a valid uri encoding")
	}
	return value.String(text), nil
}

func decodeBase64(in value.Value) (value.Value, error) {
	s := value.ToString(in)
	digits, _, _ := strings.Cut(s, "=")
	data, err := base64.RawStdEncoding.DecodeString(digits)
	if err == nil && !strings.ContainsAny(digits, "\r\n") { // which Go would skip
		return value.Text(string(data)), nil
	}
	if _, err := base64.RawStdEncoding.DecodeString(digits + "A"); err == nil && !strings.ContainsAny(digits, "\r\n") {
		return nil, value.TypeError(value.String(s), "trailing base64 byte found")
	}
	return nil, value.TypeError(value.String(s), "is not valid base64 data")
}
