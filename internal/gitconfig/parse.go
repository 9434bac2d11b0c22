// Package gitconfig reads and edits git's configuration files, and picks out what a script may see of them.
package gitconfig

import (
	"fmt"
	"strings"
)

// Entry is one setting.
type Entry struct {
	// Key is section.name or section.subsection.name, in lower case but for the subsection.
	Key   string
	Value string
	Bare  bool // it has no equals sign, which means true

	start, end int // its lines in the text
}

// section is a header and the lines up to the end of its last entry.
type section struct {
	name                  string
	start, headerEnd, end int
}

// File is a parsed configuration file.
type File struct {
	Entries []Entry

	text     string
	sections []section
}

type parser struct {
	File
	at int
}

// Parse reads a file's text. Its error holds none of the text.
func Parse(text string) (*File, error) {
	p := &parser{File: File{text: text}}
	p.at = len(text) - len(strings.TrimPrefix(text, "\ufeff"))
	for p.at < len(text) {
		start, valid := p.at, true
		p.take(" \t\r")
		switch p.peek() {
		case '\n', '#', ';':
			p.skipLine()
		case '[':
			valid = p.header(start)
		default:
			valid = p.entry(start)
		}
		if !valid {
			return nil, fmt.Errorf("bad config line %d", 1+strings.Count(text[:start], "\n"))
		}
	}
	return &p.File, nil
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"

// peek takes the end of the text for the end of a line.
func (p *parser) peek() byte {
	if p.at >= len(p.text) {
		return '\n'
	}
	return p.text[p.at]
}

func (p *parser) next() byte {
	if strings.HasPrefix(p.text[p.at:], "\r\n") {
		p.at++
	}
	c := p.peek()
	p.at = min(p.at+1, len(p.text))
	return c
}

func (p *parser) take(characters string) string {
	rest := p.text[p.at:]
	length := len(rest) - len(strings.TrimLeft(rest, characters))
	p.at += length
	return rest[:length]
}

func (p *parser) skipLine() {
	for p.next() != '\n' {
		continue
	}
}

func (p *parser) header(start int) bool {
	p.at++
	name := []byte(strings.ToLower(p.take(nameCharacters + ".")))
	if p.take(" \t") != "" {
		if p.next() != '"' {
			return false
		}
		name = append(name, '.')
		for c := p.next(); c != '"'; c = p.next() {
			if c == '\\' {
				c = p.next()
			}
			if c == '\n' {
				return false
			}
			name = append(name, c)
		}
	}
	if p.next() != ']' || len(name) == 0 {
		return false
	}
	p.take(" \t\r")
	if p.peek() == '\n' {
		p.next()
	}
	p.sections = append(p.sections, section{string(name), start, p.at, p.at})
	return true
}

func (p *parser) entry(start int) bool {
	name := strings.ToLower(p.take(nameCharacters))
	if name == "" || len(p.sections) == 0 {
		return false
	}
	current := &p.sections[len(p.sections)-1]
	e := Entry{Key: current.name + "." + name, start: start}
	p.take(" \t")
	valid := true
	switch p.next() {
	case '\n':
		e.Bare = true
	case '=':
		e.Value, valid = p.value()
	default:
		valid = false
	}
	e.end, current.end = p.at, p.at
	p.Entries = append(p.Entries, e)
	return valid
}

var escapes = map[byte]string{'\n': "", 'n': "\n", 't': "\t", 'b': "\b", '\\': `\`, '"': `"`}

func (p *parser) value() (string, bool) {
	var value []byte
	quoted, spaces := false, ""
	for {
		c := p.next()
		switch {
		case c == '\n':
			return string(value), !quoted
		case !quoted && (c == '#' || c == ';'):
			p.skipLine()
			return string(value), true
		case !quoted && (c == ' ' || c == '\t' || c == '\r'):
			if len(value) > 0 {
				spaces += " "
			}
			continue
		}
		value, spaces = append(value, spaces...), ""
		switch c {
		case '"':
			quoted = !quoted
		case '\\':
			meant, known := escapes[p.next()]
			if !known {
				return "", false
			}
			value = append(value, meant...)
		default:
			value = append(value, c)
		}
	}
}

// Split returns the parts of a key. The subsection is "" if there is none.
func Split(key string) (section, subsection, name string) {
	section, rest, _ := strings.Cut(key, ".")
	last := strings.LastIndexByte(rest, '.')
	return section, rest[:max(last, 0)], rest[last+1:]
}

// Canonical returns a key as [Entry] has it, and reports whether it is valid.
func Canonical(key string) (string, bool) {
	section, subsection, name := Split(key)
	valid := section != "" && name != "" && strings.Trim(section+name, nameCharacters) == "" &&
		name[0] > '9' && !strings.Contains(subsection, "\n")
	middle := key[len(section) : len(key)-len(name)]
	return strings.ToLower(section) + middle + strings.ToLower(name), valid
}
