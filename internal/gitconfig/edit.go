package gitconfig

import (
	"slices"
	"strings"
)

var (
	valueEscaper      = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)
	subsectionEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
)

func formatHeader(name string) string {
	section, subsection, divided := strings.Cut(name, ".")
	if !divided {
		return "[" + section + "]\n"
	}
	return "[" + section + ` "` + subsectionEscaper.Replace(subsection) + "\"]\n"
}

func formatEntry(key, value string) string {
	_, _, name := Split(key)
	text := valueEscaper.Replace(value)
	if strings.ContainsAny(value, "#;\r") || strings.Trim(value, " ") != value {
		text = `"` + text + `"`
	}
	return "\t" + name + " = " + text + "\n"
}

func sectionOf(key string) string { return key[:strings.LastIndexByte(key, '.')] }

// Format returns the text of a file that has these entries.
func Format(entries []Entry) string {
	var text strings.Builder
	current := ""
	for _, e := range entries {
		if sectionOf(e.Key) != current {
			current = sectionOf(e.Key)
			text.WriteString(formatHeader(current))
		}
		text.WriteString(formatEntry(e.Key, e.Value))
	}
	return text.String()
}

// Set returns the text with a value for a valid key. It takes the place of the entries that replaces selects.
func (f *File) Set(key, value string, replaces func(Entry) bool) string {
	text, line := f.text, formatEntry(key, value)
	for _, e := range slices.Backward(f.Entries) {
		if replaces(e) {
			text, line = text[:e.start]+line+text[e.end:], ""
		}
	}
	if line == "" {
		return text
	}
	canonical, _ := Canonical(key)
	for _, s := range slices.Backward(f.sections) {
		if s.name == sectionOf(canonical) {
			return endLine(text[:s.end]) + line + text[s.end:]
		}
	}
	return endLine(text) + formatHeader(sectionOf(key)) + line
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// Unset returns the text without the selected entries, and without the sections that this leaves empty.
func (f *File) Unset(selects func(Entry) bool) string {
	text := f.text
	for _, s := range slices.Backward(f.sections) {
		lines := text[s.headerEnd:s.end]
		for _, e := range slices.Backward(f.Entries) {
			if e.start >= s.headerEnd && e.end <= s.end && selects(e) {
				lines = lines[:e.start-s.headerEnd] + lines[e.end-s.headerEnd:]
			}
		}
		if lines == "" && s.end > s.headerEnd {
			text = text[:s.start] + text[s.end:]
		} else {
			text = text[:s.headerEnd] + lines + text[s.end:]
		}
	}
	return text
}

// RenameSection returns the text with a section under a new name, or without it if that is "".
func (f *File) RenameSection(name, newName string) (text string, found bool) {
	text = f.text
	for _, s := range slices.Backward(f.sections) {
		if s.name != name {
			continue
		}
		found = true
		if newName == "" {
			text = text[:s.start] + text[s.end:]
		} else {
			text = text[:s.start] + formatHeader(newName) + text[s.headerEnd:]
		}
	}
	return text, found
}
