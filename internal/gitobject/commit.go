package gitobject

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Signature says who did something, and when.
type Signature struct {
	Name, Email string
	Time        int64 // seconds since 1970
	Zone        int   // as it is written: -130 is an hour and a half west
	// Old histories have lines without a time and a zone, and some without even an address. What they lack is empty.
	Undated, Nameless bool
}

// ParseSignature reads "Name <email> 1700000000 +0100".
func ParseSignature(text string) (s Signature) {
	name, rest, _ := strings.Cut(text, "<")
	email, _, hasAddress := strings.Cut(rest, ">")
	if !hasAddress {
		return Signature{Undated: true, Nameless: true}
	}
	s.Name, s.Email = strings.TrimRight(name, " \t"), email
	when := strings.TrimLeft(rest[strings.LastIndexByte(rest, '>')+1:], " ")
	seconds := leadingDigits(when)
	zone := strings.TrimLeft(when[len(seconds):], " ")
	hasZone := zone != "" && (zone[0] == '+' || zone[0] == '-') && leadingDigits(zone[1:]) != ""
	s.Undated = seconds == "" || !hasZone
	time, err := strconv.ParseInt(seconds, 10, 64)
	if err == nil && hasZone {
		s.Time = time
		s.Zone, _ = strconv.Atoi(zone[:1] + leadingDigits(zone[1:])) // only its size can be wrong
	}
	return s
}

func leadingDigits(text string) string {
	end := 0
	for end < len(text) && text[end] >= '0' && text[end] <= '9' {
		end++
	}
	return text[:end]
}

// Who returns the name and the address.
func (s Signature) Who() string { return s.Name + " <" + s.Email + ">" }

func (s Signature) String() string { return fmt.Sprintf("%s %d %+05d", s.Who(), s.Time, s.Zone) }

// Commit is a parsed commit.
type Commit struct {
	Tree              ID
	Parents           []ID
	Author, Committer Signature
	Encoding          string
	Headers           string // all lines before the message, as they were read
	Message           string
}

var (
	errCommit = errors.New("malformed commit")
	errTag    = errors.New("malformed tag")
)

// splitMessage cuts an object at its first empty line.
func splitMessage(data []byte) (headers, message string) {
	text := string(data)
	end := strings.Index(text, "\n\n")
	if end < 0 {
		return text, ""
	}
	return text[:end+1], text[end+2:]
}

// ParseCommit reads a commit's content.
func ParseCommit(data []byte) (c Commit, err error) {
	c.Headers, c.Message = splitMessage(data)
	valid := strings.HasPrefix(c.Headers, "tree ")
	for rest := c.Headers; rest != "" && valid; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		key, value, _ := strings.Cut(line, " ")
		switch {
		case key == "tree" && c.Tree.IsZero():
			c.Tree, valid = ParseID(value)
		case key == "parent" && c.Author == Signature{}:
			var parent ID
			parent, valid = ParseID(value)
			c.Parents = append(c.Parents, parent)
		case key == "author":
			c.Author = ParseSignature(value)
		case key == "committer":
			c.Committer = ParseSignature(value)
		case key == "encoding":
			c.Encoding = value
		}
	}
	if !valid {
		return c, errCommit
	}
	return c, nil
}

// Encode returns the content of a new commit.
func (c *Commit) Encode() []byte {
	data := fmt.Appendf(nil, "tree %s\n", c.Tree)
	for _, parent := range c.Parents {
		data = fmt.Appendf(data, "parent %s\n", parent)
	}
	return fmt.Appendf(data, "author %s\ncommitter %s\n\n%s", c.Author, c.Committer, c.Message)
}

// Tag is an annotated tag.
type Tag struct {
	Object  ID
	Kind    Kind
	Name    string
	Tagger  Signature // zero in the oldest tags
	Message string
	HasBody bool // whether an empty line followed the headers, as it was read
}

// ParseTag reads a tag's content.
func ParseTag(data []byte) (t Tag, err error) {
	headers, message := splitMessage(data)
	t.Message, t.HasBody = message, len(headers) < len(data)
	for line := range strings.SplitSeq(headers, "\n") {
		key, value, _ := strings.Cut(line, " ")
		switch key {
		case "object":
			t.Object, _ = ParseID(value)
		case "type":
			t.Kind = ParseKind(value)
		case "tag":
			t.Name = value
		case "tagger":
			t.Tagger = ParseSignature(value)
		}
	}
	if t.Object.IsZero() || t.Kind == 0 {
		return t, errTag
	}
	return t, nil
}

// Encode returns the content of a new tag.
func (t *Tag) Encode() []byte {
	return fmt.Appendf(nil, "object %s\ntype %s\ntag %s\ntagger %s\n\n%s", t.Object, t.Kind, t.Name, t.Tagger, t.Message)
}

// SplitSubject returns a message's first paragraph as one line, and what follows it.
func SplitSubject(message string) (subject, body string) {
	rest := SkipBlankLines(message)
	for rest != "" {
		line, after, _ := strings.Cut(rest, "\n")
		line = strings.TrimRight(line, " \t\r")
		if line == "" {
			break
		}
		if subject != "" {
			subject += " "
		}
		subject, rest = subject+line, after
	}
	return subject, SkipBlankLines(rest)
}

// SkipBlankLines drops the lines at the start that hold only white space.
func SkipBlankLines(text string) string {
	rest := strings.TrimLeft(text, " \t\r\n")
	if rest == "" {
		return ""
	}
	return text[strings.LastIndexByte(text[:len(text)-len(rest)], '\n')+1:]
}

// Subject returns the first paragraph of the message as one line.
func (c *Commit) Subject() string {
	subject, _ := SplitSubject(c.Message)
	return subject
}
