package dos2unix

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding/unicode"
)

const utf8Mark = "\ufeff"

// text is a file's content without its byte order mark, in UTF-8 if it was UTF-16.
type text struct {
	content []byte
	// mark names the byte order mark, or is "".
	mark string
}

func decode(content []byte) (text, error) {
	if rest, marked := bytes.CutPrefix(content, []byte(utf8Mark)); marked {
		return text{rest, "UTF-8"}, nil
	}
	for _, form := range []struct {
		name, mark string
		order      unicode.Endianness
	}{{"UTF-16LE", "\xff\xfe", unicode.LittleEndian}, {"UTF-16BE", "\xfe\xff", unicode.BigEndian}} {
		rest, marked := bytes.CutPrefix(content, []byte(form.mark))
		if !marked {
			continue
		}
		encoding := unicode.UTF16(form.order, unicode.IgnoreBOM)
		decoded, err := encoding.NewDecoder().Bytes(rest)
		// The decoder puts a replacement character for what is damaged, which would be lost.
		if again, _ := encoding.NewEncoder().Bytes(decoded); err != nil || !bytes.Equal(again, rest) {
			return text{}, errors.New("it is not valid " + form.name)
		}
		return text{decoded, form.name}, nil
	}
	return text{content: content}, nil
}

// binaryAt returns the index of the first byte that no text has, or -1.
func (t text) binaryAt() int {
	for i, b := range t.content {
		if b < ' ' && b != '\n' && b != '\r' && b != '\t' && b != '\f' {
			return i
		}
	}
	return -1
}

// breaks counts the line breaks of each kind.
func (t text) breaks() (dos, unix, mac int) {
	dos = bytes.Count(t.content, []byte("\r\n"))
	return dos, bytes.Count(t.content, []byte("\n")) - dos, bytes.Count(t.content, []byte("\r")) - dos
}

func (t text) convert(toDOS bool) []byte {
	converted := bytes.ReplaceAll(t.content, []byte("\r\n"), []byte("\n"))
	if toDOS {
		return bytes.ReplaceAll(converted, []byte("\n"), []byte("\r\n"))
	}
	return converted
}
