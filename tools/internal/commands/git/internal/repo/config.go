package repo

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitconfig"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/sys"
)

// Setting is an entry of the configuration, and where it comes from.
type Setting struct {
	gitconfig.Entry
	Scope string // global, local or command
	File  string
}

// Config is all settings, of which later ones win.
type Config []Setting

// Find returns the setting that counts for a canonical key, or nil.
func (c Config) Find(key string) *Setting {
	for i := len(c) - 1; i >= 0; i-- {
		if c[i].Key == key {
			return &c[i]
		}
	}
	return nil
}

// Get returns a key's value, or "".
func (c Config) Get(key string) string {
	if s := c.Find(key); s != nil {
		return s.Value
	}
	return ""
}

// All returns every value of a key.
func (c Config) All(key string) (values []string) {
	for _, s := range c {
		if s.Key == key {
			values = append(values, s.Value)
		}
	}
	return values
}

// Truth reads a boolean value.
func Truth(e gitconfig.Entry) (value, valid bool) {
	switch strings.ToLower(e.Value) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off", "":
		return e.Bare, true
	}
	n, err := strconv.Atoi(e.Value)
	return n != 0, err == nil
}

// Bool returns a key's truth. A word such as "always" counts as the default.
func (c Config) Bool(key string, byDefault bool) bool {
	if s := c.Find(key); s != nil {
		if value, valid := Truth(s.Entry); valid {
			return value
		}
	}
	return byDefault
}

// Int returns a key's number.
func (c Config) Int(key string, byDefault int) int {
	if n, err := strconv.Atoi(c.Get(key)); err == nil {
		return n
	}
	return byDefault
}

// Subsections returns the names that a section has, such as those of the remotes, in order.
func (c Config) Subsections(section string) (names []string) {
	for _, s := range c {
		if own, name, _ := gitconfig.Split(s.Key); own == section && name != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// parseConfig reads the text of a configuration file.
func parseConfig(text, file string) *gitconfig.File {
	parsed, err := gitconfig.Parse(text)
	if err != nil {
		fail.Fatalf("%v in file %s", err, file)
	}
	return parsed
}

// ConfigOf returns the settings in a file's text.
func ConfigOf(text, scope, file string) (c Config) {
	for _, e := range parseConfig(text, file).Entries {
		c = append(c, Setting{e, scope, file})
	}
	return c
}

// GlobalConfigFile returns the file of `git config --global`, which is the sandbox's own.
func GlobalConfigFile() string {
	return cmp.Or(sys.Getenv("GIT_CONFIG_GLOBAL"), sys.Getenv("HOME")+"/.gitconfig")
}

// localConfigFile returns the file that takes the repository's new settings.
func (r *Repo) localConfigFile() string { return r.Writable(r.CommonDir) + "/config" }

// userFile returns the file that a key names, or else one in the user's folder for git.
func (r *Repo) userFile(key, name string) string {
	home := sys.Getenv("HOME")
	file := r.Config.Get(key)
	if rest, inHome := strings.CutPrefix(file, "~/"); inHome {
		return home + "/" + rest
	}
	return cmp.Or(file, cmp.Or(sys.Getenv("XDG_CONFIG_HOME"), home+"/.config")+"/git/"+name)
}

func (r *Repo) loadConfig(given []string) {
	for _, file := range [...]string{r.userFile("", "config"), GlobalConfigFile()} {
		r.Config = append(r.Config, ConfigOf(ReadText(file), "global", file)...)
	}
	if r.Missing == nil {
		r.Config = append(r.Config, r.localConfig()...)
	}
	count, _ := strconv.Atoi(sys.Getenv("GIT_CONFIG_COUNT")) // it is usually not set
	var fromEnvironment []string
	for i := range min(count, len(sys.Environ())) {
		n := strconv.Itoa(i)
		fromEnvironment = append(fromEnvironment, sys.Getenv("GIT_CONFIG_KEY_"+n)+"="+sys.Getenv("GIT_CONFIG_VALUE_"+n))
	}
	for _, pair := range append(fromEnvironment, given...) {
		name, value, hasValue := strings.Cut(pair, "=")
		key, valid := gitconfig.Canonical(name)
		if !valid {
			fail.Fatalf("unable to parse command-line config: invalid key: %s", name)
		}
		r.Config = append(r.Config, Setting{Entry: gitconfig.Entry{Key: key, Value: value, Bare: !hasValue}, Scope: "command"})
	}
}

// localConfig also finds out whether the repository is the host's.
func (r *Repo) localConfig() Config {
	file := r.CommonDir + "/config"
	text, err := sys.HostGitConfig(r.CommonDir)
	switch err {
	case nil:
		r.Layered = true
		if sys.Hidden(file) {
			text += ReadText(file) // it can be read only if the sandbox has put its own there
		}
	case sys.ENOENT:
		// A copy of the host's repository lacks the hidden config, and has the hidden files in its objects.
		_, err := sys.Lstat(file)
		r.isCopy = err == sys.ENOENT && sys.Hidden(".git/config")
		text, r.Layered = ReadText(file), r.Layered || r.isCopy
	default:
		fail.Fatalf("%s cannot be read, or is malformed", file)
	}
	config := ConfigOf(text, "local", file)
	if config.Bool("extensions.worktreeconfig", false) {
		file = r.GitDir + gitconfig.WorkTreeFile
		text, err = sys.HostGitConfig(file)
		if err != nil {
			text = ReadText(file)
		}
		config = append(config, ConfigOf(text, "worktree", file)...)
	}
	if !r.Layered {
		return config
	}
	r.hostConfig = config
	return r.layeredConfig()
}

func (r *Repo) checkFormat() error {
	version := r.Config.Int("core.repositoryformatversion", 0)
	if version > 1 {
		return errors.New("expected git repo version <= 1, found " + strconv.Itoa(version))
	}
	for _, s := range r.Config {
		extension, isExtension := strings.CutPrefix(s.Key, "extensions.")
		switch {
		case !isExtension || version == 0 || s.Value == "sha1" || s.Value == "files":
		case extension == "objectformat":
			return errors.New("this repository names its objects by SHA-256, which the sandbox's git does not support")
		case extension == "refstorage":
			return errors.New("this repository keeps its refs in a reftable, which the sandbox's git does not support")
		case !slices.Contains([]string{"noop", "partialclone", "worktreeconfig", "preciousobjects", "relativeworktrees"}, extension):
			return errors.New("unknown repository extension found: " + extension)
		}
	}
	return nil
}
