package main

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/printable"
)

// completer returns the line up to the cursor as Tab extends it, and the choices if it cannot.
type completer func(typed string) (extended string, choices []string)

const (
	wordBreaks   = " \t;|&<>()`=\"'"
	needsEscapes = wordBreaks + `!#$*?[\]{}`
)

var metaCommands = []string{":audit", ":commands", ":help", ":history", ":policy", ":quit"}

// completeIn completes commands, variables and the sandbox's files. It runs no script.
func completeIn(sandbox *engine.Sandbox) completer {
	beforeCommand := regexp.MustCompile("(^|[;|&(`{!]|\\b(if|then|else|elif|while|until|do|time|xargs)\\s)\\s*$")
	variable := regexp.MustCompile(`\$(\w*)$`)
	return func(typed string) (string, []string) {
		names := sandbox.Names()
		start, word := lastWord(typed)
		switch match := variable.FindStringSubmatch(typed); {
		case match != nil:
			return extend(typed, match[1], names.Variables, "")
		case start == 0 && strings.HasPrefix(word, ":"):
			return extend(typed, word, metaCommands, "")
		case beforeCommand.MatchString(typed[:start]) && !strings.Contains(word, "/"):
			return extend(typed, word, names.Commands, " ")
		}
		cut := strings.LastIndexByte(word, '/') + 1
		return extend(typed, word[cut:], filesIn(sandbox, names, word[:cut], word[cut:]), " ")
	}
}

// lastWord returns where the word at the end of a line starts, and its text without backslashes.
func lastWord(typed string) (start int, word string) {
	var text []byte
	for i := 0; i < len(typed); i++ {
		switch {
		case typed[i] == '\\' && i+1 < len(typed):
			i++
			text = append(text, typed[i])
		case strings.IndexByte(wordBreaks, typed[i]) >= 0:
			start, text = i+1, nil
		default:
			text = append(text, typed[i])
		}
	}
	return start, string(text)
}

// filesIn lists the names in a folder that start with a prefix, with a slash after each folder.
func filesIn(sandbox *engine.Sandbox, names engine.Names, dir, prefix string) (files []string) {
	if rest, atHome := strings.CutPrefix(dir, "~/"); atHome {
		dir = names.Home + "/" + rest
	} else if !strings.HasPrefix(dir, "/") {
		dir = names.Dir + "/" + dir
	}
	entries, _ := sandbox.FS().Entries(dir) // what cannot be listed has no completions
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name, prefix) || (prefix == "" && entry.Name[0] == '.') {
			continue
		}
		if info, err := sandbox.FS().Info(dir+entry.Name, true); err == nil && info.Mode.IsDir() {
			entry.Name += "/"
		}
		files = append(files, entry.Name)
	}
	return files
}

// extend adds what all the candidates that start with a prefix have in common, and end if that finishes a word.
func extend(typed, prefix string, candidates []string, end string) (extended string, choices []string) {
	choices = slices.DeleteFunc(slices.Clone(candidates), func(name string) bool {
		// A script chooses names, and none may send the terminal an escape sequence.
		return !strings.HasPrefix(name, prefix) || printable.Line(name) != name
	})
	if len(choices) == 0 {
		return typed, nil
	}
	common := choices[0]
	for _, choice := range choices {
		for !strings.HasPrefix(choice, common) {
			_, size := utf8.DecodeLastRuneInString(common)
			common = common[:len(common)-size]
		}
	}
	if len(choices) > 1 && len(common) <= len(prefix) {
		return typed, choices
	}
	for _, r := range common[len(prefix):] {
		if strings.ContainsRune(needsEscapes, r) {
			typed += `\`
		}
		typed += string(r)
	}
	if len(choices) == 1 && !strings.HasSuffix(common, "/") {
		typed += end
	}
	return typed, nil
}
