package repo

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/dates"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/sys"
)

// LogEntry is one move of a ref.
type LogEntry struct {
	Old, New gitobject.ID
	Who      gitobject.Signature
	Reason   string
}

func (e LogEntry) line() string {
	text := e.Old.String() + " " + e.New.String() + " " + e.Who.String()
	if e.Reason != "" {
		text += "\t" + strings.Join(strings.Fields(e.Reason), " ")
	}
	return text + "\n"
}

func (r *Repo) ownLog(name string) string { return r.Writable(r.DirOf(name)) + "/logs/" + name }

// logText reads the sandbox's log of a ref while it has its own value for it, and otherwise the host's.
func (r *Repo) logText(name string) string {
	if r.Layered && r.Refs.Overridden(name) {
		if own, err := sys.ReadFile(r.ownLog(name)); err == nil || r.Refs.Value(name) == "" {
			return string(own)
		}
	}
	return ReadText(r.DirOf(name) + "/logs/" + name)
}

// Log returns the moves of a ref, newest first.
func (r *Repo) Log(name string) (entries []LogEntry) {
	for line := range strings.Lines(r.logText(name)) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		if len(fields) < 3 {
			continue
		}
		who, reason, _ := strings.Cut(fields[2], "\t")
		old, _ := gitobject.ParseID(fields[0])
		if id, ok := gitobject.ParseID(fields[1]); ok {
			entries = append(entries, LogEntry{old, id, gitobject.ParseSignature(who), reason})
		}
	}
	slices.Reverse(entries)
	return entries
}

// SetLog replaces the moves of a ref, which are given newest first.
func (r *Repo) SetLog(name string, entries []LogEntry) {
	var text []byte
	for _, e := range slices.Backward(entries) {
		text = append(text, e.line()...)
	}
	Replace(r.ownLog(name), text)
}

func isLogged(name string) bool {
	return name == "HEAD" || name == Stash || strings.HasPrefix(name, Heads) || strings.HasPrefix(name, Remotes)
}

// keepLog takes a ref of the host into the sandbox's layer with its log, before the first move.
func (r *Repo) keepLog(name string) {
	if !r.Layered || !isLogged(name) {
		return
	}
	if _, err := sys.Lstat(r.ownLog(name)); err == nil && r.Refs.Overridden(name) {
		return
	}
	if r.Refs.Value(name) != "" || r.Refs.Blocker(name) == "" {
		Replace(r.ownLog(name), []byte(r.logText(name)))
	}
	if name == "HEAD" {
		r.SetRef(name, r.Refs.Value(name))
	}
}

func (r *Repo) appendLog(name string, old, id gitobject.ID, reason string) {
	if !isLogged(name) || r.Root == "" {
		return
	}
	entry := LogEntry{old, id, r.Identity(Committer), reason}
	if err := writeTo(r.ownLog(name), sys.Append, []byte(entry.line())); err != nil {
		fail.Fatalf("unable to append to '%s': %v", r.ownLog(name), err)
	}
}

// The roles of [Repo.Identity].
const (
	Author    = "author"
	Committer = "committer"
)

// Identity returns who acts in a role, and when.
func (r *Repo) Identity(role string) gitobject.Signature {
	variable := "GIT_" + strings.ToUpper(role) + "_"
	name := cmp.Or(sys.Getenv(variable+"NAME"), r.Config.Get(role+".name"), r.Config.Get("user.name"), sys.UserName)
	email := cmp.Or(sys.Getenv(variable+"EMAIL"), r.Config.Get(role+".email"), r.Config.Get("user.email"),
		sys.Getenv("EMAIL"), sys.UserName+"@"+sys.HostName)
	when := r.Clock.Now()
	if text := sys.Getenv(variable + "DATE"); text != "" {
		var valid bool
		when, valid = r.Clock.Exact(text)
		if !valid {
			fail.Fatalf("invalid date format: %s", text)
		}
	}
	return gitobject.Signature{Name: CleanName(name), Email: CleanName(email), Time: when.Unix(), Zone: dates.ZoneOf(when)}
}

// CleanName drops from a name or an address what a signature cannot hold, and punctuation at its ends.
func CleanName(text string) string {
	text = strings.TrimFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`.,:;<>"\'`, r) })
	return strings.NewReplacer("\n", "", "<", "", ">", "").Replace(text)
}
