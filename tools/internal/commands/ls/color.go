package ls

import (
	"path"
	"strings"

	"github.com/leash/leash/tools/internal/filemode"
	"github.com/leash/leash/tools/internal/sys"
)

// palette holds the codes of LS_COLORS, by type such as "di" or by pattern such as "*.tar".
type palette struct {
	codes map[string]string
	used  bool
}

func loadPalette() (p palette) {
	custom, terminal := sys.Getenv("LS_COLORS"), sys.Getenv("TERM")
	if custom == "" && sys.Getenv("COLORTERM") == "" && (terminal == "" || terminal == "dumb") {
		return p
	}
	p.codes = map[string]string{}
	for pair := range strings.SplitSeq("di=01;34:ln=01;36:pi=33:cd=01;33:ex=01;32:tw=30;42:"+custom, ":") {
		name, code, _ := strings.Cut(pair, "=")
		p.codes[name] = code
	}
	return p
}

func (p *palette) paint(name string, e *entry) string {
	if p.codes == nil {
		return name
	}
	kind := [...]string{"di", "ln", "pi", "cd", "fi"}[max(strings.IndexByte("dlpc-", filemode.String(e.Mode)[0]), 0)]
	switch {
	case filemode.Indicator(e.Mode) == "*":
		kind = "ex"
	case kind == "di" && e.Mode&0o1002 == 0o1002:
		kind = "tw"
	case kind == "fi" && p.codes["*"+path.Ext(e.name)] != "":
		kind = "*" + path.Ext(e.name)
	}
	const reset = "\x1b[0m"
	if code := p.codes[kind]; strings.Trim(code, "0") != "" {
		name = "\x1b[" + code + "m" + name + reset
		if !p.used {
			name, p.used = reset+name, true
		}
	}
	return name
}
