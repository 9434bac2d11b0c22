package curl

import (
	"cmp"
	"encoding/hex"
	"net/url"
	"path"
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
	"github.com/leash/leash/tools/internal/web"
)

func (s *settings) readFile(name string) string {
	content, err := cli.ReadInput(name)
	if err != nil {
		s.Warnf("Failed to open %s: %v", name, err)
		s.Exit(int(statusCannotRead))
	}
	return string(content)
}

func (s *settings) textOrFile(text string) string {
	if name, isFile := strings.CutPrefix(text, "@"); isFile {
		return s.readFile(name)
	}
	return text
}

func (s *settings) addHeader(text string) {
	isLineEnd := func(r rune) bool { return r == '\r' || r == '\n' }
	s.headers = append(s.headers, strings.FieldsFunc(s.textOrFile(text), isLineEnd)...)
}

func (s *settings) addData(text, separator string) {
	if s.data != nil && *s.data != "" {
		text = *s.data + separator + text
	}
	s.data = &text
}

// urlEncoded reads TEXT, =TEXT, NAME=TEXT, @FILE or NAME@FILE.
func (s *settings) urlEncoded(argument string) string {
	name, content, hasName := strings.Cut(argument, "=")
	if !hasName {
		name, content = "", argument
		if before, file, isFile := strings.Cut(argument, "@"); isFile {
			name, content = before, s.readFile(file)
		}
	}
	if name == "" {
		return url.QueryEscape(content)
	}
	return name + "=" + url.QueryEscape(content)
}

// formPart is a field of a multipart form.
type formPart struct {
	name, fileName, contentType string
	content                     web.Piece
}

// addPart reads NAME=TEXT, NAME=@FILE or NAME=<FILE, which ;type= and ;filename= may follow.
func (s *settings) addPart(field string, isLiteral bool) {
	name, value, found := strings.Cut(field, "=")
	if !found {
		s.Usagef("option -F: is badly used here: %s is not NAME=VALUE", cli.QuoteValue(field))
	}
	part := formPart{name: name, content: web.Piece{Text: value}}
	if isLiteral {
		s.form = append(s.form, part)
		return
	}
	source := value[:len(value)-len(strings.TrimPrefix(strings.TrimPrefix(value, "@"), "<"))]
	word, rest := formWord(value[len(source):])
	switch {
	case source == "":
		part.content.Text = word
	case word == "-":
		part.content.Text = s.readFile(word) // a redirect or a retry needs it again
	default:
		part.content = web.Piece{File: word}
	}
	if source == "@" {
		part.fileName = path.Base(word)
	}
	s.readAttributes(&part, rest)
	if part.contentType == "" && part.fileName != "" {
		part.contentType = cmp.Or(usualTypes[strings.ToLower(path.Ext(part.fileName))], usualTypes[strings.ToLower(path.Ext(part.content.File))])
	}
	if part.contentType == "" && source == "@" && word != "-" {
		part.contentType = "application/octet-stream"
	}
	s.form = append(s.form, part)
}

func (s *settings) readAttributes(part *formPart, attributes string) {
	for attributes != "" {
		key, rest, _ := strings.Cut(strings.TrimSpace(attributes), "=")
		var value string
		value, attributes = formWord(rest)
		switch {
		case key == "type":
			part.contentType = value
		case key == "filename":
			part.fileName = value
		case key == "headers" || key == "encoder":
			s.Unsupported("-F with ;" + key + "=")
		case part.contentType != "":
			part.contentType += ";" + key + "=" + value
		default:
			s.warn("skip unknown form field: " + key)
		}
	}
}

// formWord splits off a word that ends at a semicolon, unless it is in double quotes.
func formWord(text string) (word, rest string) {
	text = strings.TrimLeft(text, " \t")
	for i := 1; i < len(text) && text[0] == '"'; i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			_, rest, _ = strings.Cut(text[i:], ";")
			return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(text[1:i]), rest
		}
	}
	word, rest, _ = strings.Cut(text, ";")
	return strings.TrimRight(word, " \t"), rest
}

// usualTypes holds the few endings that curl knows.
var usualTypes = map[string]string{
	".gif": "image/gif", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".png": "image/png", ".svg": "image/svg+xml",
	".txt": "text/plain", ".htm": "text/html", ".html": "text/html", ".pdf": "application/pdf", ".xml": "application/xml",
}

func (s *settings) multipart() (body []web.Piece, boundary string) {
	disposition := "form-data"
	for _, header := range s.headers {
		header = strings.ToLower(header)
		if strings.HasPrefix(header, "content-type:") && !strings.Contains(header, "multipart/form-data") {
			disposition = "attachment"
		}
	}
	var random [8]byte
	sys.Random(random[:])
	boundary = "------------------------" + hex.EncodeToString(random[:])
	escaped := strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A").Replace
	for _, part := range s.form {
		head := "--" + boundary + "\r\nContent-Disposition: " + disposition
		if part.name != "" {
			head += `; name="` + escaped(part.name) + `"`
		}
		if part.fileName != "" {
			head += `; filename="` + escaped(part.fileName) + `"`
		}
		if part.contentType != "" {
			head += "\r\nContent-Type: " + part.contentType
		}
		body = append(body, web.Piece{Text: head + "\r\n\r\n"}, part.content, web.Piece{Text: "\r\n"})
	}
	return append(body, web.Piece{Text: "--" + boundary + "--\r\n"}), boundary
}
