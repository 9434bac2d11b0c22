package reflist

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/tools/internal/commands/git/internal/dates"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pretty"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/status"
)

func unknownOption(name, option string) {
	fail.Fatalf("unrecognized %%(%s) argument: %s", name, option)
}

// Field returns the value of a field such as "refname:short". The ref HEAD stands for a detached one.
func (l *Lister) Field(ref gitstore.Ref, field string) string {
	r := l.r
	field, peels := strings.CutPrefix(field, "*")
	name, option, _ := strings.Cut(field, ":")
	switch name {
	case "refname":
		if ref.Name == "HEAD" {
			return "(" + cmp.Or(status.Detached(r), "no branch") + ")"
		}
		return l.refName(ref.Name, option)
	case "symref":
		if target := r.Refs.Follow(ref.Name); target != ref.Name {
			return l.refName(target, option)
		}
		return ""
	case "upstream", "push":
		return l.upstream(ref.Name, option)
	case "HEAD":
		if ref.Name == r.Refs.Follow("HEAD") {
			return "*"
		}
		return " "
	case "worktreepath":
		if ref.Name == r.Refs.Follow("HEAD") {
			return r.Root
		}
		return r.OtherWorkTreeOf(ref.Name)
	case "color":
		return ""
	}
	if !peels {
		return l.objectField(ref.ID, name, option)
	}
	if tagged := l.tagged(ref.ID); !tagged.IsZero() {
		return l.objectField(tagged, name, option)
	}
	return ""
}

func (l *Lister) refName(name, option string) string {
	if option == "" {
		return name
	}
	if option == "short" {
		return l.r.ShortRef(name)
	}
	side, number, _ := strings.Cut(option, "=")
	count, err := strconv.Atoi(number)
	if err != nil || (side != "strip" && side != "lstrip" && side != "rstrip") {
		unknownOption("refname", option)
	}
	parts := strings.Split(name, "/")
	if count < 0 {
		count += len(parts)
	}
	count = min(max(count, 0), len(parts))
	if side == "rstrip" {
		return strings.Join(parts[:len(parts)-count], "/")
	}
	return strings.Join(parts[count:], "/")
}

func (l *Lister) upstream(name, option string) string {
	branch, isBranch := strings.CutPrefix(name, repo.Heads)
	if !isBranch || l.r.Upstream(branch) == "" {
		return ""
	}
	switch option {
	case "remotename":
		return l.r.Config.Get("branch." + branch + ".remote")
	case "remoteref":
		return l.r.Config.Get("branch." + branch + ".merge")
	case "trackshort":
		if t := status.TrackingOf(l.r, branch); !t.Gone {
			return [2][2]string{{"=", "<"}, {">", "<>"}}[min(t.Ahead, 1)][min(t.Behind, 1)]
		}
		return ""
	case "track", "track,nobracket", "nobracket,track":
		distance := status.TrackingOf(l.r, branch).Distance()
		if distance != "" && option == "track" {
			return "[" + distance + "]"
		}
		return distance
	}
	return l.refName(l.r.Upstream(branch), option)
}

func (l *Lister) ids(name, option string, ids ...gitobject.ID) string {
	digits := 0
	if length, hasLength := strings.CutPrefix(option, "short="); hasLength {
		digits = opts.Number(length)
	} else if option == "short" {
		digits = l.r.DefaultAbbrev()
	} else if option != "" {
		unknownOption(name, option)
	}
	var texts []string
	for _, id := range ids {
		if !id.IsZero() {
			texts = append(texts, l.r.Abbreviate(id, digits))
		}
	}
	return strings.Join(texts, " ")
}

func (l *Lister) objectField(id gitobject.ID, name, option string) string {
	if name == "objectname" {
		return l.ids(name, option, id)
	}
	var commit gitobject.Commit
	var tag gitobject.Tag
	kind, parents := l.r.Kind(id), ""
	switch kind {
	case gitobject.KindCommit:
		commit = l.r.Commit(id).Commit
		parents = strconv.Itoa(len(commit.Parents))
	case gitobject.KindTag:
		tag = l.r.Tag(id)
	}
	switch name {
	case "objecttype":
		return kind.String()
	case "objectsize":
		if option != "" {
			unknownOption(name, option)
		}
		return strconv.Itoa(len(l.r.ReadAs(kind, id)))
	case "tree":
		return l.ids(name, option, commit.Tree)
	case "parent":
		return l.ids(name, option, commit.Parents...)
	case "numparent":
		return parents
	case "object":
		return l.ids(name, option, tag.Object)
	case "type":
		return tag.Kind.String()
	case "tag":
		return tag.Name
	case "contents":
		return messageField(commit.Message+tag.Message, option)
	case "body":
		_, body := gitobject.SplitSubject(commit.Message + tag.Message)
		return body
	case "subject", "trailers":
		return messageField(commit.Message+tag.Message, strings.TrimSuffix(name+":"+option, ":"))
	}
	people := map[string]gitobject.Signature{
		"author": commit.Author, "committer": commit.Committer, "tagger": tag.Tagger, "creator": cmp.Or(commit.Committer, tag.Tagger),
	}
	for role, who := range people {
		if part, found := strings.CutPrefix(name, role); found && slices.Contains([]string{"", "name", "email", "date"}, part) {
			return l.personField(who, part, option)
		}
	}
	fail.Fatalf("unknown field name: %s", name)
	return ""
}

func (l *Lister) personField(who gitobject.Signature, part, option string) string {
	switch {
	case who == gitobject.Signature{}:
		return ""
	case part == "name":
		return who.Name
	case part == "email" && option == "trim":
		return who.Email
	case part == "email" && option == "localpart":
		user, _, _ := strings.Cut(who.Email, "@")
		return user
	case part == "email":
		return "<" + who.Email + ">"
	case part == "date":
		return l.r.Clock.Format(who, dates.ParseStyle(cmp.Or(option, "default")))
	}
	return who.String()
}

func messageField(message, option string) string {
	message = strings.TrimLeft(message, "\n")
	unsigned := message
	for _, kind := range [...]string{"PGP SIGNATURE", "SSH SIGNATURE", "SIGNED MESSAGE"} {
		if at := strings.LastIndex("\n"+message, "\n-----BEGIN "+kind+"-----"); at >= 0 {
			unsigned = message[:at]
		}
	}
	subject, body := gitobject.SplitSubject(unsigned)
	if count, isLines := strings.CutPrefix(option, "lines="); isLines {
		lines := strings.Split(strings.TrimSuffix(unsigned, "\n"), "\n")
		return strings.Join(lines[:min(max(opts.Number(count), 0), len(lines))], "\n    ")
	}
	if options, isTrailers := strings.CutPrefix(option, "trailers"); isTrailers {
		return pretty.FormatTrailers(unsigned, strings.TrimPrefix(options, ":"))
	}
	value, known := map[string]string{
		"": message, "subject": subject, "subject:sanitize": pretty.FileName(subject), "body": body,
		"signature": message[len(unsigned):], "size": strconv.Itoa(len(message)),
	}[option]
	if !known {
		unknownOption("contents", option)
	}
	return value
}
