package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/pretty"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// summary is git shortlog: the subjects of commits, by who made them.
type summary struct {
	*lister
	groups                        []string
	byCount, onlyCounts, withMail bool
	wrapping                      *pretty.Wrapping
	subjects                      map[string][]string
}

// Shortlog is git shortlog. Without a revision it reads a log, since standard input is never a terminal.
func Shortlog(r *repo.Repo, args []string) {
	s := &summary{lister: newLister(r), subjects: map[string][]string{}}
	p := s.parser("shortlog [-n] [-s] [-e] [-c] [<options>] [<revision-range>] [[--] <path>...]")
	p.UnknownStatus = fail.StatusUsage
	p.Bool(&s.byCount, "n,numbered")
	p.Bool(&s.onlyCounts, "s,summary")
	p.Bool(&s.withMail, "e,email")
	p.List(&s.groups, "group")
	p.Flag("c,committer", func() { s.groups = append(s.groups, repo.Committer) })
	p.Optional("w", "", func(numbers string) {
		s.wrapping = new(pretty.ParseWrapping(numbers, pretty.Wrapping{Width: 76, First: 6, Others: 9}))
	})
	s.walk.Parse(p, args)
	s.settle(0)
	if len(s.groups) == 0 {
		s.groups = []string{repo.Author}
	}
	if len(s.walk.Tips) == 0 {
		s.readLog()
	}
	for n := s.walk.Next(); n != nil; n = s.walk.Next() {
		s.addCommit(n)
	}
	s.print()
}

func (s *summary) person(who gitobject.Signature) string {
	who = s.r.Proper(who)
	if s.withMail {
		return who.Who()
	}
	return who.Name
}

func (s *summary) keysOf(n *revision.Node, group string) (keys []string) {
	kind, rest, _ := strings.Cut(group, ":")
	switch {
	case group == repo.Author:
		return []string{s.person(n.Author)}
	case group == repo.Committer:
		return []string{s.person(n.Committer)}
	case kind == "format":
		return []string{s.pretty.Expand(rest, n)}
	case strings.Contains(group, "%"):
		return []string{s.pretty.Expand(group, n)}
	case kind != "trailer":
		fail.Usagef("unknown group type: %s", group)
	}
	for value := range strings.Lines(pretty.FormatTrailers(n.Message, "valueonly,unfold,key="+rest)) {
		value = strings.TrimSuffix(value, "\n")
		if who := gitobject.ParseSignature(value); !who.Nameless {
			value = s.person(who)
		}
		keys = append(keys, value)
	}
	return keys
}

func (s *summary) addCommit(n *revision.Node) {
	var keys []string
	for _, group := range s.groups {
		keys = append(keys, s.keysOf(n, group)...)
	}
	subject := n.Subject()
	if s.pretty.Name == pretty.Custom {
		subject = s.pretty.Body(n)
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		s.add(key, cmp.Or(subject, "<none>"))
	}
}

func (s *summary) add(key, text string) {
	text = strings.TrimLeft(text, " \t\n")
	if end := strings.IndexByte(text, ']'); end >= 0 && strings.HasPrefix(text, "[PATCH") {
		text = strings.TrimLeft(text[end+1:], " \t")
	}
	subject, _ := gitobject.SplitSubject(text)
	s.subjects[key] = append(s.subjects[key], subject)
}

func (s *summary) readLog() {
	labels := []string{"Author: ", "author "}
	if s.groups[0] == repo.Committer {
		labels = []string{"Commit: ", "committer "}
	}
	key, pastHeaders := "", false
	s.r.EachLine([]string{"-"}, '\n', func(line, _ []byte) {
		switch {
		case key == "":
			for _, label := range labels {
				if who, found := strings.CutPrefix(string(line), label); found {
					key, pastHeaders = s.person(gitobject.ParseSignature(who)), false
				}
			}
		case len(line) == 0:
			pastHeaders = true
		case pastHeaders:
			s.add(key, string(line))
			key = ""
		}
	})
}

func (s *summary) print() {
	keys := slices.Sorted(maps.Keys(s.subjects))
	if s.byCount {
		slices.SortStableFunc(keys, func(a, b string) int { return len(s.subjects[b]) - len(s.subjects[a]) })
	}
	for _, key := range keys {
		if s.onlyCounts {
			s.r.Out.Printf("%6d\t%s\n", len(s.subjects[key]), key)
			continue
		}
		s.r.Out.Printf("%s (%d):\n", key, len(s.subjects[key]))
		for _, subject := range slices.Backward(s.subjects[key]) {
			if s.wrapping != nil {
				s.r.Println(s.wrapping.Apply(subject))
			} else {
				s.r.Println("      " + subject)
			}
		}
		s.r.Println("")
	}
}
