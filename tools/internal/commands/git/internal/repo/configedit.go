package repo

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitconfig"
)

// unsetKey lists, in the sandbox's settings, the keys of the host's that it has removed.
const unsetKey = "leash.unset"

// layeredConfig returns the host's settings, with the sandbox's in the place of those of the same key.
func (r *Repo) layeredConfig() Config {
	own := ConfigOf(ReadText(r.localConfigFile()), "local", r.CommonDir+"/config")
	unset := own.All(unsetKey)
	kept := slices.DeleteFunc(slices.Clone(r.hostConfig), func(s Setting) bool {
		return own.Find(s.Key) != nil || slices.Contains(unset, s.Key)
	})
	return append(kept, slices.DeleteFunc(own, func(s Setting) bool { return s.Key == unsetKey })...)
}

func (c Config) text() string {
	entries := make([]gitconfig.Entry, len(c))
	for i, s := range c {
		entries[i] = s.Entry
	}
	return gitconfig.Format(entries)
}

// EditConfigFile gives a file of settings the text that change returns.
func EditConfigFile(file string, change func(*gitconfig.File) string) {
	file = RealPath(file)
	Replace(file, []byte(change(parseConfig(ReadText(file), file))))
}

// EditConfig changes the repository's settings. In one of the host, only how they differ from the host's is kept.
func (r *Repo) EditConfig(change func(*gitconfig.File) string) {
	file := r.localConfigFile()
	if r.Layered {
		edited := ConfigOf(change(parseConfig(r.layeredConfig().text(), file)), "local", file)
		own := slices.DeleteFunc(slices.Clone(edited), func(s Setting) bool {
			return slices.Equal(edited.All(s.Key), r.hostConfig.All(s.Key))
		})
		for _, s := range r.hostConfig {
			if edited.Find(s.Key) == nil {
				own = append(own, Setting{Entry: gitconfig.Entry{Key: unsetKey, Value: s.Key}})
			}
		}
		Replace(file, []byte(own.text()))
	} else {
		EditConfigFile(file, change)
	}
	inScope := func(scope string) Config {
		return slices.DeleteFunc(slices.Clone(r.Config), func(s Setting) bool { return s.Scope != scope })
	}
	r.Config = slices.Concat(inScope("global"), r.localConfig(), inScope("command"))
}

// SetConfig gives a canonical key one value in the repository's settings, or none if that is "".
func (r *Repo) SetConfig(key, value string) {
	hasKey := func(e gitconfig.Entry) bool { return e.Key == key }
	r.EditConfig(func(f *gitconfig.File) string {
		if value == "" {
			return f.Unset(hasKey)
		}
		return f.Set(key, value, hasKey)
	})
}

// AddConfig gives a key one more value in the repository's settings.
func (r *Repo) AddConfig(key, value string) {
	r.EditConfig(func(f *gitconfig.File) string { return f.Set(key, value, func(gitconfig.Entry) bool { return false }) })
}

// RenameConfigSection moves the settings of a section to another, or drops them if that is "".
func (r *Repo) RenameConfigSection(name, newName string) {
	if !slices.ContainsFunc(r.Config, func(s Setting) bool { return strings.HasPrefix(s.Key, name+".") }) {
		return
	}
	r.EditConfig(func(f *gitconfig.File) string {
		text, _ := f.RenameSection(name, newName)
		return text
	})
}
