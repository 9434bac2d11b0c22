package vfs

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"
	"time"
)

// What a hidden or protected path links to is hidden or protected too. This file finds those links.

const (
	// A script waits for a search of this much of a source, nearest folders first. Apply waits for all.
	quickFolders, quickNames = 1000, 20_000
	// A source of up to freeFolders is searched for each call, and a larger one for a share of the time.
	freeFolders = 16
	timeShare   = 20
	maxAliases  = 1000
)

// alias says that a path, with all below it, also goes by a name that the rules may select.
type alias struct {
	name string
	// target is folded. isLink is set if it is only a link on the way, which hiding need not cover.
	target string
	isLink bool
}

type linkGuard struct {
	aliases []alias
	fresh   bool
	keepTo  time.Time
}

func (g *linkGuard) expire() {
	if g.fresh && time.Now().After(g.keepTo) {
		g.fresh = false
	}
}

// namesOf calls matches with each other name of a path, until that returns true.
func namesOf(name string, aliases []alias, matches func(a alias, other string) bool) bool {
	if len(aliases) == 0 {
		return false
	}
	name = foldCase(name)
	return slices.ContainsFunc(aliases, func(a alias) bool {
		return within(name, a.target) && matches(a, a.name+name[len(a.target):])
	})
}

func (m *mount) hidesByAlias(name string) bool {
	if len(m.hidden) == 0 {
		return false
	}
	return namesOf(name, m.currentAliases(), func(a alias, other string) bool {
		if len(a.target) == len(m.Target) {
			return m.hidden.match(other, m.Target) // a mount cannot be hidden as a whole
		}
		return !a.isLink && m.hidden.covers(other, m.Target)
	})
}

func (m *mount) protectsByAlias(name string) bool {
	return namesOf(name, m.currentAliases(), func(a alias, other string) bool {
		// Another link in the place of one on the way would change what a guarded name leads to.
		return a.isLink || m.protected.covers(other, m.Target)
	})
}

func (m *mount) currentAliases() []alias {
	if !m.links.fresh {
		m.findAliases(quickFolders, quickNames, func() bool { return false })
	}
	return m.links.aliases
}

// findAllLinks searches the whole of each source that has a change.
func (f *FS) findAllLinks(found []*difference) error {
	searched := map[*mount]bool{}
	for _, d := range found {
		if d.kind != "" && !searched[d.mount] {
			searched[d.mount] = true
			d.mount.findAliases(math.MaxInt, math.MaxInt, func() bool { return f.interrupted() != nil })
		}
	}
	return f.interrupted()
}

// concerns reports whether the rules select a path, or may select something below it.
func (m *mount) concerns(name string) bool {
	return m.hidden.covers(name, m.Target) || m.protected.covers(name, m.Target) || m.hidden.leadsTo(name) || m.protected.leadsTo(name)
}

// findAliases looks for the links that give a hidden or protected path another name.
func (m *mount) findAliases(mostFolders, mostNames int, stop func() bool) {
	m.links = linkGuard{fresh: true}
	if len(m.hidden) == 0 && len(m.protected) == 0 {
		return
	}
	started := time.Now()
	links, folders := m.listLinks(mostFolders, mostNames, stop)
	aliases := m.ownAlias()
	add := func(link, name string) {
		for _, a := range m.follow(link) {
			a.name = name
			if len(aliases) < maxAliases && !slices.Contains(aliases, a) {
				aliases = append(aliases, a)
			}
		}
	}
	for _, link := range links {
		if m.concerns(link) {
			add(link, link)
		}
	}
	// A link may lie in a folder that another leads to, so the list grows as it is walked.
	for i := 0; i < len(aliases); i++ {
		for _, link := range links {
			namesOf(link, aliases[i:i+1], func(a alias, other string) bool {
				if !a.isLink && m.concerns(other) && !within(foldCase(a.name), foldCase(link)) {
					add(link, other)
				}
				return false
			})
		}
	}
	m.links.aliases = aliases
	if folders > freeFolders {
		m.links.keepTo = time.Now().Add(timeShare * time.Since(started))
	}
}

// ownAlias gives the mount's root the name that it has on the host, so that mounting .git or .github frees nothing.
func (m *mount) ownAlias() []alias {
	host, isHost := m.Source.(*HostDir)
	if !isHost {
		return nil
	}
	parts := strings.FieldsFunc(host.fullPath(), isSlash)
	// Only the last two count: projects are also kept further down in such folders as .claude.
	start := max(0, len(parts)-2)
	if i := slices.Index(parts, ".git"); i >= 0 && i+1 < len(parts) && parts[i+1] == "modules" {
		start = i
	}
	name := path.Join(m.Target, path.Join(parts[start:]...))
	if !m.concerns(name) {
		return nil
	}
	return []alias{{name: name, target: foldCase(m.Target)}}
}

// listLinks finds the source's symbolic links, hidden ones too, and says how many folders it has read.
func (m *mount) listLinks(mostFolders, mostNames int, stop func() bool) (links []string, folders int) {
	queue := []string{m.Target}
	for names := 0; folders < min(len(queue), mostFolders) && names < mostNames && !stop(); folders++ {
		dir := queue[folders]
		entries, _ := m.list(dir) // neither can a script list it
		names += len(entries)
		for _, e := range entries {
			switch {
			case e.Type&fs.ModeSymlink != 0:
				links = append(links, dir+"/"+e.Name)
			case e.Type.IsDir() && !isBulk(path.Base(dir), e.Name):
				queue = append(queue, dir+"/"+e.Name)
			}
		}
	}
	return links, folders
}

// isBulk reports whether a folder is one of the large ones that only programs write.
func isBulk(parent, name string) bool {
	return name == "node_modules" || name == "__pycache__" || (parent == ".git" && (name == "objects" || name == "refs" || name == "logs"))
}

// follow resolves a link as the host would, and returns its end and the links on the way. The end need not exist.
func (m *mount) follow(link string) (found []alias) {
	at, rest := parentOf(link), path.Base(link)
	for hops := 0; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := path.Join(at, part)
		if !within(next, m.Target) {
			return m.followOnHost(found, "../"+rest)
		}
		text, err := m.readlink(next)
		if err != nil {
			at = next
			continue
		}
		if next != link {
			found = append(found, alias{target: foldCase(next), isLink: true})
		}
		hops++
		if hops > maxSymlinks {
			return found
		}
		rest = text + "/" + rest
		if isAbsoluteOnHost(text) {
			return m.followOnHost(found, rest)
		}
	}
	if at == m.Target {
		return found
	}
	return append(found, alias{target: foldCase(at)})
}

// followOnHost finishes follow for a path that is absolute or leaves the mount's root, and may come back into it.
func (m *mount) followOnHost(found []alias, name string) []alias {
	if host, isHost := m.Source.(*HostDir); isHost {
		if relative, inside := host.holds(name); inside && relative != "." {
			return append(found, alias{target: foldCase(m.Target + "/" + relative)})
		}
	}
	return found
}
