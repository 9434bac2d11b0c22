package file

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/paths"
)

const longLine = 300

// decode guesses an encoding, and returns the text, or false for binary data.
func decode(data []byte) (text, words, encoding string, ok bool) {
	text, words, encoding = string(data), "ASCII", "us-ascii"
	high := func(r rune) bool { return r >= utf8.RuneSelf }
	switch {
	case strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff"):
		read := content(text).little
		words, encoding = "Unicode text, UTF-16, little-endian", "utf-16le"
		if data[0] == 0xfe {
			read, words, encoding = content(text).big, "Unicode text, UTF-16, big-endian", "utf-16be"
		}
		var wide []uint16
		for i := 2; i+1 < len(data); i += 2 {
			wide = append(wide, uint16(read(i, 2)))
		}
		text = string(utf16.Decode(wide))
	case !strings.ContainsFunc(text, high):
	case strings.HasPrefix(text, "\ufeff") && utf8.ValidString(text):
		text, words, encoding = text[3:], "Unicode text, UTF-8 (with BOM)", "utf-8"
	case utf8.ValidString(strings.TrimRightFunc(text, func(r rune) bool { return r == utf8.RuneError && len(data) == sampleSize })):
		words, encoding = "Unicode text, UTF-8", "utf-8"
	case slices.ContainsFunc(data, func(b byte) bool { return b >= 0x80 && b < 0xa0 && b != 0x85 }):
		words, encoding = "Non-ISO extended-ASCII", "unknown-8bit"
	default:
		words, encoding = "ISO-8859", "iso-8859-1"
	}
	return text, words, encoding, !strings.ContainsFunc(text, func(r rune) bool { return r < '\a' || (r > '\r' && r < ' ' && r != 0x1a && r != 0x1b) || r == 0x7f })
}

func describeText(data []byte) verdict {
	text, words, encoding, ok := decode(data)
	if !ok {
		return verdict{"data", "application/octet-stream", "binary"}
	}
	if words, mime := describeData(data); words != "" {
		return verdict{words, mime, encoding}
	}
	language, mime, executable := guessLanguage(text)
	words += " text"
	if executable && !strings.HasSuffix(language, "executable") {
		words += " executable"
	}
	if language != "" {
		words = language + ", " + words
	}
	return verdict{words + describeLines(text), mime, encoding}
}

func describeLines(text string) (notes string) {
	longest := 0
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		longest = max(longest, utf8.RuneCountInString(line))
	}
	if longest > longLine {
		notes = fmt.Sprintf(", with very long lines (%d)", longest)
	}
	var endings []string
	pairs := strings.Count(text, "\r\n")
	for i, count := range [...]int{pairs, strings.Count(text, "\r") - pairs, strings.Count(text, "\n") - pairs} {
		if count > 0 {
			endings = append(endings, [...]string{"CRLF", "CR", "LF"}[i])
		}
	}
	if list := cmp.Or(strings.Join(endings, ", "), "no"); list != "LF" {
		notes += ", with " + list + " line terminators"
	}
	if strings.Contains(text, "\x1b") {
		notes += ", with escape sequences"
	}
	if strings.Contains(text, "\b") {
		notes += ", with overstriking"
	}
	return notes
}

// describeData recognises JSON and CSV.
func describeData(data []byte) (words, mime string) {
	trimmed := bytes.TrimSpace(data)
	if first, rest, _ := bytes.Cut(trimmed, []byte{'\n'}); len(trimmed) > 0 && (trimmed[0] == '{' || trimmed[0] == '[') {
		if second, _, _ := bytes.Cut(rest, []byte{'\n'}); json.Valid(trimmed) {
			return "JSON text data", "application/json"
		} else if json.Valid(first) && json.Valid(second) && second[0] == first[0] {
			return "New Line Delimited JSON text data", "application/x-ndjson"
		}
	}
	const enoughRows = 10
	rows, commas, expected, quoted := 0, 0, 0, false
	for i := 0; i < len(data) && rows < enoughRows; i++ {
		switch b := data[i]; {
		case b == '"':
			quoted = !quoted
		case b == ',' && !quoted:
			commas++
		case b == '\n' && !quoted:
			expected = cmp.Or(expected, commas)
			if commas != expected || commas == 0 {
				return "", ""
			}
			rows, commas = rows+1, 0
		}
	}
	if rows > 2 {
		return "CSV text", "text/csv"
	}
	return "", ""
}

func guessScript(line string) (language, mime string) {
	words := strings.Fields(line + " ?")
	program := words[0]
	if paths.Base(program) == "env" {
		program = words[1]
	}
	switch name := strings.TrimRight(paths.Base(program), "0123456789."); {
	case name == "bash":
		return "Bourne-Again shell script", "text/x-shellscript"
	case words[0] == "/bin/sh":
		return "POSIX shell script", "text/x-shellscript"
	case name == "python" || name == "ruby":
		return strings.ToUpper(name[:1]) + name[1:] + " script", "text/x-" + strings.Replace(name, "python", "script.python", 1)
	case name == "node":
		return "Node.js script executable", "application/javascript"
	case name == "perl":
		return "Perl script", "text/x-perl"
	}
	return "a " + strings.TrimPrefix(strings.TrimSpace(line), "/usr/bin/env ") + " script", "text/plain"
}

func guessLanguage(text string) (language, mime string, executable bool) {
	if rest, ok := strings.CutPrefix(text, "#!"); ok {
		line, _, _ := strings.Cut(rest, "\n")
		language, mime = guessScript(line)
		return language, mime, true
	}
	start := []byte(text[:min(len(text), 8192)])
	for _, clue := range [...][3]string{
		{"SVG Scalable Vector Graphics image", "image/svg+xml", "\\`(<\\?xml[^>]*>[[:space:]]*)?<svg"},
		{"XML 1.0 document", "text/xml", "\\`<\\?xml version=.1\\.0"},
		{"HTML document", "text/html", "<!(DOCTYPE|doctype) (html|HTML)|<(html|head|title|script|table)[ >]"},
		{"PHP script", "text/x-php", "\\`<\\?php"},
		{"unified diff output", "text/x-diff", "\\`diff --git |\\`--- .*\n\\+\\+\\+ .*\n@@"},
		{"Python script", "text/x-script.python", `^from [[:alnum:]_.]+ import |^[ 	]*def [[:alnum:]_]+\(.*\):$|^class [[:alnum:]_]+(\(.*\))?:$|` + "\\`\"\"\""},
		{"C++ source", "text/x-c++", `^#include <[a-z_]+>|^using namespace `},
		{"C source", "text/x-c", `^#include [<"]|^#(ifn?def|pragma) |^(int|void) main\(|main\(\) *\{|^struct [[:alnum:]_]+ *\{`},
		{"JavaScript source", "application/javascript", `^import .* from ['"]|^export (const|default|function|async|class) |^['"]use strict|^module\.exports|^(const|var|let) .*= require\(`},
		{"Java source", "text/x-java", `^import .*;$`},
		{"makefile script", "text/x-makefile", `^all:|^(CFLAGS|LDFLAGS|VPATH)`},
	} {
		if re, err := regex.Compile(clue[2], regex.Options{Syntax: regex.Extended, Multiline: true, Bytes: true}); err == nil {
			if found, _ := re.Match(start); found { // these need no backtracking
				return clue[0], clue[1], clue[0] == "Python script"
			}
		}
	}
	return "", "text/plain", false
}
