package gate

import (
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
)

// pattern is an entry of blocked_patterns or confirm_patterns. docs/policies.md gives the rules.
type pattern struct {
	text     string
	words    []string // none for a redirection
	redirect string   // the start of its target
}

func compilePatterns(texts []string, home string) []pattern {
	expand := func(word string) string {
		if word == "~" || strings.HasPrefix(word, "~/") {
			return home + word[1:]
		}
		return word
	}
	var patterns []pattern
	for _, text := range texts {
		p := pattern{text: text}
		if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, ">") {
			p.redirect = expand(strings.TrimLeft(trimmed, "> \t"))
		} else {
			for word := range strings.FieldsSeq(trimmed) {
				p.words = append(p.words, expand(word))
			}
		}
		patterns = append(patterns, p)
	}
	return patterns
}

// resolver gives the spellings of a path: cleaned, and with its links resolved.
type resolver func(name string) [2]string

func resolverOf(p *proc.Process) resolver {
	return func(name string) [2]string {
		return [2]string{path.Clean(p.Abs(name)), followLinks(p, p.Abs(name))}
	}
}

// followLinks is Realpath for a file that may not exist yet, behind a link or as the target of one.
func followLinks(p *proc.Process, name string) string {
	const maxLinks = 40
	for range maxLinks {
		if resolved, err := p.Realpath(name); err == nil {
			return resolved
		}
		dir, base := path.Split(name)
		dir, err := p.Realpath(dir)
		if err != nil {
			break
		}
		target, err := p.FS().Readlink(path.Join(dir, base))
		if err != nil {
			return path.Join(dir, base)
		}
		name = target
		if !path.IsAbs(target) {
			name = dir + "/" + target
		}
	}
	return path.Clean(name)
}

func (p pattern) matchesRedirect(target string, resolve resolver) bool {
	if p.redirect == "" || target == "" {
		return false
	}
	spellings, prefix := resolve(target), p.redirect
	if proc.IsDevice(spellings[1]) {
		return proc.IsDevice(prefix) && prefix == spellings[1]
	}
	if !path.IsAbs(prefix) {
		if strings.HasPrefix(target, prefix) {
			return true
		}
		prefix = resolve(prefix)[0]
		if strings.HasSuffix(p.redirect, "/") {
			prefix += "/"
		}
	}
	return strings.HasPrefix(spellings[0], prefix) || strings.HasPrefix(spellings[1], prefix)
}

func (p pattern) matches(args []string, resolve resolver) bool {
	if len(p.words) == 0 {
		return false
	}
	for i, arg := range args {
		// A later occurrence has fewer arguments after it, so the first one decides.
		if p.startsAt(arg, i == 0, resolve) {
			return !slices.ContainsFunc(p.words[1:], func(word string) bool { return !p.occurs(word, args[i+1:], resolve) })
		}
	}
	return false
}

func (p pattern) startsAt(arg string, isCommand bool, resolve resolver) bool {
	first := p.words[0]
	if isCommand {
		name, wanted := path.Base(arg), path.Base(first)
		return name == wanted || strings.HasPrefix(name, wanted+".")
	}
	return arg == first || (strings.HasSuffix(first, "=") && strings.HasPrefix(arg, first)) ||
		(path.IsAbs(first) && samePath(first, arg, resolve))
}

func samePath(word, arg string, resolve resolver) bool {
	if arg == "" {
		return false
	}
	wanted, given := resolve(word), resolve(arg)
	return wanted[0] == given[0] || wanted[1] == given[1]
}

// occurs reports whether one of a pattern's further words is among the arguments.
func (p pattern) occurs(word string, args []string, resolve resolver) bool {
	command := path.Base(p.words[0])
	switch {
	case slices.Contains(args, word):
		return true
	case strings.HasSuffix(word, "=") && word[0] != '-':
		return slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, word) })
	case strings.HasPrefix(word, "--"):
		return flagNamed(command, strings.TrimSuffix(word[2:], "=")).among(args)
	case len(word) > 1 && word[0] == '-':
		// find's options are words, though they have one dash.
		return command != "find" && !strings.ContainsFunc(word[1:], func(letter rune) bool {
			return !flagNamed(command, string(letter)).among(args)
		})
	}
	return slices.ContainsFunc(args, func(arg string) bool { return samePath(word, arg, resolve) })
}
