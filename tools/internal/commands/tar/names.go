package tar

import (
	"cmp"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

// The kinds of name, by the letters that a transform's flags call them.
const (
	memberName     = 'r'
	symlinkText    = 's'
	hardLinkTarget = 'h'
)

// transform is one s command of --transform.
type transform struct {
	re          *regex.Regexp
	replacement string
	global      bool
	nth         int
	spared      string // the kinds of name that it leaves alone
}

func (a *archiver) parseTransforms(text string) {
	for text != "" {
		if rest, setsFlags := strings.CutPrefix(text, "flags="); setsFlags {
			var flags string
			flags, text, _ = strings.Cut(rest, ";")
			a.spared = string([]rune{memberName, symlinkText, hardLinkTarget})
			for _, flag := range flags {
				a.spared = a.applyScope(a.spared, flag)
			}
			continue
		}
		if len(text) < 2 || text[0] != 's' {
			a.usagef("Invalid transform expression")
		}
		expression, rest, ok := cutUnescaped(text[2:], text[1])
		replacement, rest, closed := cutUnescaped(rest, text[1])
		if !ok || !closed {
			a.usagef("Invalid transform expression")
		}
		t, options := transform{replacement: replacement, spared: a.spared}, regex.Options{Bytes: !sys.UTF8()}
		var flags string
		flags, text, _ = strings.Cut(rest, ";")
		for _, flag := range flags {
			switch {
			case flag == 'g':
				t.global = true
			case flag == 'i':
				options.IgnoreCase = true
			case flag == 'x':
				options.Syntax = regex.Extended
			case flag >= '0' && flag <= '9':
				t.nth = t.nth*10 + int(flag-'0')
			default:
				t.spared = a.applyScope(t.spared, flag)
			}
		}
		var err error
		t.re, err = regex.Compile(expression, options)
		if err != nil {
			a.usagef("Invalid transform expression: %v", err)
		}
		a.transforms = append(a.transforms, t)
	}
}

// applyScope returns the kinds of name that are spared after a flag: a small letter takes one in, and a capital spares it.
func (a *archiver) applyScope(spared string, flag rune) string {
	switch {
	case strings.ContainsRune("RSH", flag):
		return spared + string(unicode.ToLower(flag))
	case !strings.ContainsRune("rsh", flag):
		a.usagef("Unknown flag in transform expression: %c", flag)
	}
	return strings.ReplaceAll(spared, string(flag), "")
}

func cutUnescaped(text string, delimiter byte) (before, after string, found bool) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case delimiter:
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

func (a *archiver) transformed(name string, kind rune) string {
	for _, t := range a.transforms {
		if strings.ContainsRune(t.spared, kind) {
			continue
		}
		out, done := "", 0
		for from, count := 0, 1; from < max(len(name), 1); count++ {
			m, err := t.re.FindGroups([]byte(name), from)
			a.Check(name, err)
			if m == nil {
				break
			}
			from = max(m[1], m[0]+1)
			if count < t.nth {
				continue
			}
			out, done = out+name[done:m[0]]+t.expand(name, m), m[1]
			if !t.global {
				break
			}
		}
		name = out + name[done:]
	}
	return name
}

func (t transform) expand(name string, groups []int) (out string) {
	cases := map[byte]func(string) string{'U': strings.ToUpper, 'L': strings.ToLower}
	var all, next func(string) string
	for i := 0; i < len(t.replacement); i++ {
		piece, group := t.replacement[i:i+1], -1
		if piece == "&" {
			group = 0
		} else if piece == `\` && i+1 < len(t.replacement) {
			i++
			switch b := t.replacement[i]; {
			case b == 'U' || b == 'L' || b == 'E':
				all = cases[b]
				continue
			case b == 'u' || b == 'l':
				next = cases[b-'a'+'A']
				continue
			case b-'0' < 10:
				group = int(b - '0')
			}
			piece = t.replacement[i : i+1]
		}
		if group >= 0 {
			piece = ""
			if 2*group < len(groups) && groups[2*group] >= 0 {
				piece = name[groups[2*group]:groups[2*group+1]]
			}
		}
		if all != nil && utf8.ValidString(piece) {
			piece = all(piece)
		}
		if next != nil && piece != "" && piece[0] < utf8.RuneSelf {
			piece, next = next(piece[:1])+piece[1:], nil
		}
		out += piece
	}
	return out
}

// relative drops the start of a name up to its last "..", and leading slashes.
func (a *archiver) relative(name string, kind rune) string {
	if a.absolute {
		return name
	}
	rest := name
	if i := strings.LastIndex("/"+name+"/", "/../"); i >= 0 {
		rest = name[i+2:]
	}
	rest = strings.TrimLeft(rest, "/")
	if rest != name {
		what := map[rune]string{memberName: "member names", hardLinkTarget: "hard link targets"}[kind]
		a.warnOnce("Removing leading `" + shown(name[:len(name)-len(rest)]) + "' from " + what)
	}
	return cmp.Or(rest, ".")
}

// extractedName returns where a member goes, or "" if nothing is left of its name.
func (a *archiver) extractedName(name string, kind rune) string {
	name = a.transformed(a.relative(paths.TrimSlashes(name), kind), kind)
	for i := 0; i < a.strip && name != ""; i++ {
		_, name, _ = strings.Cut(strings.TrimLeft(name, "/"), "/")
	}
	if !a.absolute || a.strip > 0 {
		name = strings.TrimLeft(name, "/")
	}
	if a.topLevel != nil && name != "" {
		base, _, _ := strings.Cut(paths.Base(a.archive), ".t")
		if top := cmp.Or(*a.topLevel, base); !paths.Within(path.Clean(name), top) {
			name = paths.Join(top, name)
		}
	}
	return paths.TrimSlashes(name)
}
