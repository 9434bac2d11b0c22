package setup

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitconfig"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/search"
	"github.com/leash/leash/tools/internal/sys"
)

// The statuses of git config.
const (
	statusNoKey       = 1
	statusNoSection   = 2
	statusNotOneValue = 5
)

// configurer is one run of git config.
type configurer struct {
	r *repo.Repo
	// scope is "" to read all settings and to write the repository's.
	scope, file  string
	action, kind string
	fallback     *string

	nul, namesOnly, showsOrigin, showsScope, fixedValue bool
}

// operandCounts has the fewest and the most operands of each action.
var operandCounts = map[string][2]int{
	"list": {0, 0}, "get": {1, 2}, "get-all": {1, 2}, "get-regexp": {1, 2}, "set": {2, 3}, "add": {2, 2}, "replace-all": {2, 3},
	"unset": {1, 2}, "unset-all": {1, 2}, "rename-section": {2, 2}, "remove-section": {1, 1},
}

func (c *configurer) declare(p *opts.Parser) {
	for _, scope := range [...]string{"global", "system", "local"} {
		opts.Assign(p, &c.scope, scope, scope)
	}
	opts.Assign(p, &c.scope, "local", "worktree")
	p.Value("f,file", func(name string) { c.scope, c.file = "command", name })
	for _, action := range slices.Sorted(maps.Keys(operandCounts)) {
		if action != "set" {
			opts.Assign(p, &c.action, action, action)
		}
	}
	opts.Assign(p, &c.action, "list", "l")
	const kinds = "bool int bool-or-int path"
	for kind := range strings.FieldsSeq(kinds) {
		opts.Assign(p, &c.kind, kind, kind)
	}
	p.Value("t,type", func(kind string) { c.kind = opts.Choice("--type", kind, kinds) })
	p.Value("default", func(value string) { c.fallback = &value })
	p.Bool(&c.nul, "z,null")
	p.Bool(&c.namesOnly, "name-only")
	p.Bool(&c.showsOrigin, "show-origin")
	p.Bool(&c.showsScope, "show-scope")
	p.Bool(&c.fixedValue, "fixed-value")
	p.Flag("e,edit", func() { fail.Unsupported("an editor") })
}

// Config is git config.
func Config(r *repo.Repo, args []string) {
	c, p := &configurer{r: r}, opts.New("config [<options>] [<name> [<value> [<value-pattern>]]]")
	p.StopAtOperand = true
	c.declare(p)
	operands := p.Parse(args).All()
	if c.action == "" && len(operands) > 1 {
		c.action = "set"
	}
	c.action = cmp.Or(c.action, "get")
	if counts := operandCounts[c.action]; len(operands) < counts[0] || len(operands) > counts[1] {
		p.Usage()
	}
	if c.scope == "local" && r.Missing != nil {
		fail.Fatalf("--local can only be used inside a git repository")
	}
	c.file = cmp.Or(c.file, map[string]string{"global": repo.GlobalConfigFile(), "system": "/etc/gitconfig"}[c.scope])
	operands = append(operands, "", "")
	switch c.action {
	case "list":
		c.list()
	case "get", "get-all", "get-regexp":
		c.get(operands[0], operands[1])
	case "rename-section", "remove-section":
		c.renameSection(operands[0], operands[1])
	case "unset", "unset-all":
		c.change(operands[0], "", operands[1])
	default:
		c.change(operands[0], c.normalize(operands[0], operands[1]), operands[2])
	}
}

func (c *configurer) settings() repo.Config {
	if c.file != "" {
		return repo.ConfigOf(repo.ReadText(c.file), c.scope, c.file)
	}
	return slices.DeleteFunc(slices.Clone(c.r.Config), func(s repo.Setting) bool { return c.scope != "" && s.Scope != c.scope })
}

func (c *configurer) list() {
	if _, err := sys.Stat(c.file); c.file != "" && err != nil {
		fail.Fatalf("unable to read config file '%s': %v", c.file, err)
	}
	for _, s := range c.settings() {
		c.print(s, "=")
	}
}

// print shows a setting's key and then the separator, unless that is "".
func (c *configurer) print(s repo.Setting, separator string) {
	gap, end := "\t", "\n"
	if c.nul {
		gap, end = "\x00", "\x00"
	}
	if c.showsScope {
		c.r.Out.String(s.Scope + gap)
	}
	if c.showsOrigin && s.File == "" {
		c.r.Out.String("command line:" + gap)
	} else if c.showsOrigin && s.Scope == "local" {
		c.r.Out.String("file:" + strings.TrimPrefix(s.File, c.r.Root+"/") + gap)
	} else if c.showsOrigin {
		c.r.Out.String("file:" + s.File + gap)
	}
	switch {
	case separator == "":
		c.r.Out.String(c.typed(s.Entry) + end)
	case c.namesOnly || (s.Bare && c.kind == ""):
		c.r.Out.String(s.Key + end)
	case c.nul:
		c.r.Out.String(s.Key + "\n" + c.typed(s.Entry) + end)
	default:
		c.r.Out.String(s.Key + separator + c.typed(s.Entry) + end)
	}
}

func canonicalKey(name string, statusWithoutSection int) string {
	key, valid := gitconfig.Canonical(name)
	switch {
	case !strings.Contains(name, "."):
		fail.With(statusWithoutSection, "error: key does not contain a section: %s", name)
	case !valid:
		fail.With(statusNoKey, "error: invalid key: %s", name)
	}
	return key
}

// valueTest picks the values that a pattern matches, or with "!" before it those that it does not.
func (c *configurer) valueTest(source string) func(string) bool {
	if source == "" || c.fixedValue {
		return func(value string) bool { return source == "" || value == source }
	}
	source, negated := strings.CutPrefix(source, "!")
	compiled := search.Extended(source)
	return func(value string) bool { return compiled.Matches(value) != negated }
}

func (c *configurer) get(name, valuePattern string) {
	var hasKey func(string) bool
	separator, hasValue := "", c.valueTest(valuePattern)
	if c.action == "get-regexp" {
		section, _, _ := strings.Cut(name, ".")
		last := max(strings.LastIndexByte(name, '.'), len(section))
		hasKey, separator = search.Extended(strings.ToLower(section)+name[len(section):last]+strings.ToLower(name[last:])).Matches, " "
	} else {
		key := canonicalKey(name, statusNoKey)
		hasKey = func(other string) bool { return other == key }
	}
	found := slices.DeleteFunc(c.settings(), func(s repo.Setting) bool { return !hasKey(s.Key) || !hasValue(s.Value) })
	if len(found) == 0 && c.fallback != nil {
		found = repo.Config{{Entry: gitconfig.Entry{Key: name, Value: *c.fallback}}}
	}
	if len(found) == 0 {
		fail.Quietly(statusNoKey)
	}
	if c.action == "get" {
		found = found[len(found)-1:]
	}
	for _, s := range found {
		c.print(s, separator)
	}
}

// typed returns a value as --type asks for it.
func (c *configurer) typed(e gitconfig.Entry) string {
	truth, isTruth := repo.Truth(e)
	number, isNumber := parseSize(e.Value)
	inHome, startsInHome := strings.CutPrefix(e.Value, "~/")
	switch {
	case c.kind == "path" && startsInHome:
		return sys.Getenv("HOME") + "/" + inHome
	case c.kind == "" || c.kind == "path":
		return e.Value
	case c.kind != "bool" && isNumber:
		return strconv.FormatInt(number, 10)
	case c.kind != "int" && isTruth:
		return strconv.FormatBool(truth)
	case c.kind == "bool":
		fail.Fatalf("bad boolean config value '%s' for '%s'", e.Value, e.Key)
	}
	fail.Fatalf("bad numeric config value '%s' for '%s': invalid unit", e.Value, e.Key)
	return ""
}

// parseSize reads a number that may end in k, m or g.
func parseSize(text string) (int64, bool) {
	const bitsPerUnit = 10
	shift := 0
	for i, unit := range [...]string{"k", "m", "g"} {
		if strings.HasSuffix(strings.ToLower(text), unit) {
			text, shift = text[:len(text)-1], bitsPerUnit*(i+1)
			break
		}
	}
	n, err := strconv.ParseInt(text, 0, 64)
	return n << shift, err == nil
}

func (c *configurer) normalize(name, value string) string {
	if c.kind == "path" {
		return value
	}
	return c.typed(gitconfig.Entry{Key: name, Value: value})
}

func (c *configurer) edit(change func(*gitconfig.File) string) {
	switch {
	case c.file != "":
		repo.EditConfigFile(c.file, change)
	case c.r.Missing != nil:
		fail.Fatalf("not in a git directory")
	default:
		c.r.EditConfig(change)
	}
}

func (c *configurer) change(name, value, valuePattern string) {
	key, hasValue := canonicalKey(name, statusNoSection), c.valueTest(valuePattern)
	selects := func(e gitconfig.Entry) bool { return c.action != "add" && e.Key == key && hasValue(e.Value) }
	c.edit(func(f *gitconfig.File) string {
		count := 0
		for _, e := range f.Entries {
			if selects(e) {
				count++
			}
		}
		switch {
		case count > 1 && !strings.HasSuffix(c.action, "-all"):
			fail.With(statusNotOneValue, "warning: %s has multiple values", key)
		case !strings.HasPrefix(c.action, "unset"):
			return f.Set(name, value, selects)
		case count == 0:
			fail.Quietly(statusNotOneValue)
		}
		return f.Unset(selects)
	})
}

func (c *configurer) renameSection(name, newName string) {
	if _, valid := gitconfig.Canonical(newName + ".key"); c.action == "rename-section" && !valid {
		fail.Errorf("invalid section name: %s", newName)
	}
	c.edit(func(f *gitconfig.File) string {
		text, found := f.RenameSection(name, newName)
		if !found {
			fail.Fatalf("no such section: %s", name)
		}
		return text
	})
}
