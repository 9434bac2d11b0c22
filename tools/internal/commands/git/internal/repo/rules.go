package repo

import (
	"cmp"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/pattern"
	"github.com/leash/leash/tools/internal/sys"
)

// ruleFile reads a file of rules in the work tree, where git follows no link.
func (r *Repo) ruleFile(path string) (text string, exists bool) {
	info, err := sys.Lstat(r.Abs(path))
	if r.Root == "" || err != nil || !info.Mode.IsRegular() {
		return "", false
	}
	return ReadText(r.Abs(path)), true
}

// Attributes returns what the attribute files say of a path.
func (r *Repo) Attributes(path string) map[string]string {
	if r.Missing != nil {
		return nil
	}
	if r.attributes == nil {
		r.attributes = r.newAttributes(r.attributeFile)
	}
	return r.attributes.Of(path)
}

// UseAttributesOf takes the attribute files from a tree, and not from the work tree.
func (r *Repo) UseAttributesOf(tree gitobject.ID) {
	r.attributes = r.newAttributes(func(dir string) string {
		if e := r.Lookup(tree, dir+".gitattributes"); e.Mode.IsFile() {
			return string(r.Blob(e.ID))
		}
		return ""
	})
}

func (r *Repo) newAttributes(load func(dir string) string) *pattern.Attributes {
	global, info := r.userFile("core.attributesfile", "attributes"), r.CommonDir+"/info/attributes"
	return &pattern.Attributes{Global: ReadText(global), Info: ReadText(info), Load: load}
}

// AttributeNames returns all that [Repo.Attributes] has come across, in git's order.
func (r *Repo) AttributeNames() []string { return r.attributes.Names() }

func (r *Repo) attributeFile(dir string) string {
	path := dir + ".gitattributes"
	text, exists := r.ruleFile(path)
	if !exists && r.index != nil {
		if e := r.index.Find(path, 0); e != nil && e.Mode.IsFile() && !r.Withholds(path, e.ID) {
			return string(r.Blob(e.ID))
		}
	}
	return text
}

// Ignorer returns the standard rules for ignoring files.
func (r *Repo) Ignorer() *pattern.Ignorer {
	fold, global := r.Config.Bool("core.ignorecase", false), r.userFile("core.excludesfile", "ignore")
	return &pattern.Ignorer{
		Last: append(pattern.ParseIgnore(ReadText(global), global, "", fold),
			pattern.ParseIgnore(ReadText(r.CommonDir+"/info/exclude"), ".git/info/exclude", "", fold)...),
		Load: func(dir string) []pattern.IgnoreRule {
			text, _ := r.ruleFile(dir + ".gitignore")
			return pattern.ParseIgnore(text, dir+".gitignore", dir, fold)
		},
	}
}

// mailmap gives the proper name and address for those in commits. Its keys are in lower case, and may lack the name.
type mailmap map[person]person

type person struct{ name, email string }

func cutPerson(text string) (p person, rest string, found bool) {
	name, rest, _ := strings.Cut(text, "<")
	email, rest, found := strings.Cut(rest, ">")
	return person{strings.TrimSpace(name), email}, rest, found
}

func parseMailmap(text string) mailmap {
	m := mailmap{}
	for line := range strings.Lines(text) {
		proper, rest, found := cutPerson(line)
		if !found || line[0] == '#' {
			continue
		}
		written, _, found := cutPerson(rest)
		if !found {
			written, proper.email = person{email: proper.email}, ""
		}
		key := person{strings.ToLower(written.name), strings.ToLower(written.email)}
		m[key] = person{cmp.Or(proper.name, m[key].name), cmp.Or(proper.email, m[key].email)}
	}
	return m
}

// Proper returns a signature with the name and address that .mailmap gives it.
func (r *Repo) Proper(s gitobject.Signature) gitobject.Signature {
	if r.mailmap == nil {
		text, _ := r.ruleFile(".mailmap")
		r.mailmap = parseMailmap(text)
	}
	if len(r.mailmap) == 0 {
		return s
	}
	email := strings.ToLower(s.Email)
	proper, found := r.mailmap[person{strings.ToLower(s.Name), email}]
	if !found {
		proper = r.mailmap[person{email: email}]
	}
	s.Name, s.Email = cmp.Or(proper.name, s.Name), cmp.Or(proper.email, s.Email)
	return s
}

// ForgetAttributes has the attribute files read again, after one has changed.
func (r *Repo) ForgetAttributes() { r.attributes = nil }
