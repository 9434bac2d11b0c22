package rg

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func decoderFor(name string) *encoding.Decoder {
	switch name {
	case "utf-8", "utf8":
		return unicode.UTF8.NewDecoder()
	case "utf-16", "utf-16le":
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case "utf-16be":
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case "latin1", "iso-8859-1", "windows-1252", "cp1252", "ascii":
		return charmap.Windows1252.NewDecoder()
	}
	return nil
}

// decoded reads a file as UTF-8. A byte order mark overrides its encoding.
type decoded struct {
	source   io.Reader
	encoding string
	started  bool
}

func (d *decoded) Read(p []byte) (int, error) {
	n, err := d.source.Read(p)
	if d.started || n == 0 {
		return n, err
	}
	d.started = true
	switch start := string(p[:min(n, 3)]); {
	case start == "\ufeff":
		return copy(p, p[3:n]), err
	case n >= 2 && start[:2] == "\xff\xfe":
		n, d.encoding = copy(p, p[2:n]), "utf-16le"
	case n >= 2 && start[:2] == "\xfe\xff":
		n, d.encoding = copy(p, p[2:n]), "utf-16be"
	}
	if decoder := decoderFor(d.encoding); decoder != nil {
		d.source = decoder.Reader(io.MultiReader(bytes.NewReader(bytes.Clone(p[:n])), d.source))
		return d.source.Read(p)
	}
	return n, err
}
