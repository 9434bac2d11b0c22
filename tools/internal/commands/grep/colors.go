package grep

import (
	"strings"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/sys"
)

// palette holds the terminal attributes of each part of the output. The zero
// value colors nothing.
type palette struct {
	selectedMatch, contextMatch   string
	selectedLine, contextLine     string
	name, line, offset, separator string
	reverse                       bool // swap the lines' colors under -v
	erase                         string
}

func (p *palette) match(selected bool) string {
	if selected {
		return p.selectedMatch
	}
	return p.contextMatch
}

func isAttributes(text string) bool { return strings.Trim(text, "0123456789;") == "" }

func paletteFromEnvironment(c *cli.Call) palette {
	p := palette{name: "35", line: "32", offset: "32", separator: "36", erase: "\x1b[K"}
	p.set("mt", "01;31")
	legacy := sys.Getenv("GREP_COLOR")
	if legacy != "" && isAttributes(legacy) {
		p.set("mt", legacy)
	}
	for entry := range strings.SplitSeq(sys.Getenv("GREP_COLORS"), ":") {
		key, value, _ := strings.Cut(entry, "=")
		if !isAttributes(value) {
			break
		}
		p.set(key, value)
	}
	if legacy != "" && (p.selectedMatch == legacy || p.contextMatch == legacy) {
		c.Warnf("warning: GREP_COLOR='%s' is deprecated; use GREP_COLORS='mt=%[1]s'", legacy)
	}
	return p
}

func (p *palette) set(key, value string) {
	switch key {
	case "mt":
		p.selectedMatch, p.contextMatch = value, value
	case "ms":
		p.selectedMatch = value
	case "mc":
		p.contextMatch = value
	case "sl":
		p.selectedLine = value
	case "cx":
		p.contextLine = value
	case "fn":
		p.name = value
	case "ln":
		p.line = value
	case "bn":
		p.offset = value
	case "se":
		p.separator = value
	case "rv":
		p.reverse = true
	case "ne":
		p.erase = ""
	}
}
