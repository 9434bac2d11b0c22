package gate

import (
	"slices"
	"strings"
)

// flag is one option under all its spellings.
type flag struct {
	letters string
	long    []string
}

// knownFlags pairs letters with long names, for the options that policies tend to single out.
var knownFlags = map[string][]flag{
	"rm":       {{"rR", []string{"recursive"}}, {"d", []string{"dir"}}},
	"cp":       {{"rRa", []string{"recursive", "archive"}}, {"l", []string{"link"}}, {"s", []string{"symbolic-link"}}},
	"chmod":    {{"R", []string{"recursive"}}},
	"ln":       {{"s", []string{"symbolic"}}},
	"ls":       {{"R", []string{"recursive"}}, {"a", []string{"all"}}},
	"grep":     {{"rR", []string{"recursive", "dereference-recursive"}}, {"f", []string{"file"}}},
	"sed":      {{"i", []string{"in-place"}}, {"f", []string{"file"}}},
	"awk":      {{"i", []string{"include"}}, {"f", []string{"file"}}},
	"sort":     {{"o", []string{"output"}}},
	"tee":      {{"a", []string{"append"}}},
	"tail":     {{"fF", []string{"follow"}}},
	"truncate": {{"s", []string{"size"}}},
	"tar":      {{"x", []string{"extract", "get"}}, {"c", []string{"create"}}, {"f", []string{"file"}}, {"P", []string{"absolute-names"}}},
	"":         {{"f", []string{"force"}}, {"r", []string{"recursive"}}},
}

// flagNamed returns a command's option of a letter or a long name.
func flagNamed(command, name string) flag {
	isLetter := len([]rune(name)) == 1
	for _, f := range slices.Concat(knownFlags[command], knownFlags[""]) {
		if (isLetter && strings.Contains(f.letters, name)) || slices.Contains(f.long, name) {
			return f
		}
	}
	if isLetter {
		return flag{letters: name}
	}
	return flag{long: []string{name}}
}

// among reports whether the option is given: alone, in a cluster, by a long name or by its start.
func (f flag) among(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		if long, isLong := strings.CutPrefix(arg, "--"); isLong {
			start, given, _ := strings.Cut(long, "=")
			return start != "" && slices.ContainsFunc(f.long, func(name string) bool {
				name, value, hasValue := strings.Cut(name, "=")
				return strings.HasPrefix(name, start) && (!hasValue || value == given)
			})
		}
		return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg[1:], f.letters)
	})
}
