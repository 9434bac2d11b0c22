package iconv

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/transform"
)

// x/text has the web's tables, which are Microsoft's. JIS reads a few codes as other characters: each pair is the web's, then that.
const (
	jisForms      = "～〜∥‖－−￠¢￡£￢¬"
	shiftJISForms = jisForms + `\¥~‾`
)

// multiByte is an East Asian encoding. Its transformers hold the shift state of ISO-2022-JP.
type multiByte struct {
	decoder, encoder transform.Transformer
	forms            []rune
}

func eastAsianCharsets() (all []charset) {
	for _, family := range []struct {
		names string
		table encoding.Encoding
		forms string
	}{
		{"SHIFT_JIS SJIS", japanese.ShiftJIS, shiftJISForms},
		{"CP932 MS932 WINDOWS-31J", japanese.ShiftJIS, ""},
		{"EUC-JP", japanese.EUCJP, jisForms},
		{"ISO-2022-JP", japanese.ISO2022JP, jisForms},
		{"EUC-KR CP949 UHC", korean.EUCKR, ""},
		{"GBK CP936 GB2312 EUC-CN", simplifiedchinese.GBK, ""},
		{"GB18030", simplifiedchinese.GB18030, ""},
		{"BIG5 CP950 BIG5-HKSCS", traditionalchinese.Big5, ""},
	} {
		for name := range strings.FieldsSeq(family.names) {
			all = append(all, charset{name: name, multi: &multiByte{family.table.NewDecoder(), family.table.NewEncoder(), []rune(family.forms)}})
		}
	}
	return all
}

// longestSequence holds a character with the shift before it.
const longestSequence = 8

// decode gives the decoder one byte more at a time, since it would put a replacement character for a fault and go on.
func (m *multiByte) decode(data []byte) (char rune, size int) {
	const encodedReplacement = "\x84\x31\xa4\x37" // in GB18030
	var decoded [2 * longestSequence]byte
	for n := 1; n <= min(len(data), longestSequence); n++ {
		written, read, _ := m.decoder.Transform(decoded[:], data[:n], false) // what it has read tells all
		if read == 0 {
			continue
		}
		char, length := utf8.DecodeRune(decoded[:written])
		switch {
		case written == 0:
			return shift, read
		case length < written || (char == utf8.RuneError && !bytes.HasPrefix(data, []byte(encodedReplacement))):
			return invalid, 1
		}
		return m.otherForm(char, 0), read
	}
	return invalid, 0
}

// otherForm returns the partner of a character that is on one side, 0 or 1, of a pair of forms.
func (m *multiByte) otherForm(char rune, side int) rune {
	for i := side; i < len(m.forms); i += 2 {
		if m.forms[i] == char {
			return m.forms[i^1]
		}
	}
	return char
}

func (m *multiByte) encode(out []byte, char rune) ([]byte, bool) {
	var encoded [longestSequence]byte
	written, _, err := m.encoder.Transform(encoded[:], []byte(string(m.otherForm(char, 1))), false)
	return append(out, encoded[:written]...), err == nil
}

// finish shifts back to ASCII.
func (m *multiByte) finish(out []byte) []byte {
	var encoded [longestSequence]byte
	written, _, _ := m.encoder.Transform(encoded[:], nil, true) // there is room, and nothing to refuse
	return append(out, encoded[:written]...)
}
