package gitconfig

import (
	"slices"
	"strings"
)

// harmless lists, by section, the names that say how to read a repository and hold no secret.
// A section that ends in ".*" has a subsection.
var harmless = map[string]string{
	"core": "repositoryformatversion filemode bare logallrefupdates ignorecase precomposeunicode symlinks " +
		"autocrlf eol safecrlf quotepath abbrev whitespace commentchar sparsecheckout sparsecheckoutcone",
	"extensions":  "objectformat compatobjectformat refstorage partialclone worktreeconfig preciousobjects relativeworktrees",
	"user":        "name email",
	"author":      "name email",
	"committer":   "name email",
	"init":        "defaultbranch",
	"branch":      "autosetupmerge sort",
	"branch.*":    "remote pushremote merge rebase",
	"tag":         "sort",
	"remote.*":    "url pushurl fetch promisor partialclonefilter",
	"submodule.*": "url active ignore",
	"status":      "short branch showuntrackedfiles relativepaths renames showstash",
	"log":         "date decorate abbrevcommit follow mailmap showroot",
	"format":      "pretty",
	"diff":        "renames renamelimit algorithm context interhunkcontext noprefix mnemonicprefix indentheuristic ignoresubmodules",
	"diff.*":      "xfuncname binary",
	"grep":        "linenumber patterntype extendedregexp",
	"blame":       "date showemail showroot blankboundary ignorerevsfile",
	"pull":        "rebase ff",
	"gc":          "auto",
}

// WorkTreeFile, in a repository's folder, has the settings of one work tree alone.
const WorkTreeFile = "/config.worktree"

// withheld stands for a value that a script may only know to exist.
const withheld = "(withheld)"

// Harmless returns a file with only the settings that a script may see, and with no credentials in its addresses.
func (f *File) Harmless() string {
	var entries []Entry
	for _, e := range f.Entries {
		if key, value, kept := sanitize(e); kept {
			entries = append(entries, Entry{Key: key, Value: value})
		}
	}
	return Format(entries)
}

func sanitize(e Entry) (key, value string, kept bool) {
	section, subsection, name := Split(e.Key)
	key, value = e.Key, e.Value
	if e.Bare {
		value = "true"
	}
	if subsection != "" {
		key = section + "." + withoutCredentials(subsection) + "." + name
		section += ".*"
	}
	switch {
	case section == "filter.*" && (name == "clean" || name == "smudge" || name == "process"):
		return key, withheld, true // git has to know that such files are not stored as they are
	case section == "extensions" && !slices.Contains(strings.Fields(harmless[section]), name):
		return key, withheld, true // git refuses a repository with an extension that it does not know
	case section == "alias":
		return key, value, isReadingAlias(value)
	case name == "url" || name == "pushurl" || name == "remote" || name == "pushremote" || name == "partialclone":
		value = withoutCredentials(value)
	}
	return key, value, slices.Contains(strings.Fields(harmless[section]), name)
}

// isReadingAlias picks the aliases of commands that take no address or token.
func isReadingAlias(value string) bool {
	command, _, _ := strings.Cut(value, " ")
	return slices.Contains(strings.Fields("status log diff show branch checkout switch commit add restore reset stash blame"), command)
}

// withoutCredentials drops the user, password, query and fragment of an address. The user "git" stays, since it is everyone's.
func withoutCredentials(address string) string {
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		scheme, rest = "", address
	}
	if strings.Contains(scheme, ":") || strings.ContainsAny(scheme, " @") || (!hasScheme && strings.Contains(rest, "::")) {
		return withheld // a helper's address, in a form of its own
	}
	// People leave slashes in passwords unescaped, so all up to the last @ goes.
	at := strings.LastIndexByte(rest, '@')
	isAddress := hasScheme || strings.Contains(rest, ":")
	if at >= 0 && isAddress && rest[:at] != "git" {
		if strings.Contains(rest[:at], "?") {
			return withheld
		}
		rest = rest[at+1:]
	}
	if !hasScheme {
		return rest
	}
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	return scheme + "://" + rest
}
