package pretty

import (
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/glob"
	"github.com/leash/leash/tools/internal/commands/git/internal/color"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
)

// Decorations are the names of the refs that point at commits.
type Decorations struct {
	Full             bool
	Include, Exclude []string

	r     *repo.Repo
	names map[gitobject.ID][]string
}

func matchesRef(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if pattern != "HEAD" && !strings.HasPrefix(pattern, "refs/") {
			pattern = "refs/" + pattern
		}
		return glob.Match(pattern, name) || strings.HasPrefix(name, strings.TrimSuffix(pattern, "/")+"/")
	})
}

func (d *Decorations) shows(name string) bool {
	if len(d.Include)+len(d.Exclude) == 0 {
		return name == "HEAD" || name == repo.Stash || repo.StripRef(name) != name
	}
	return !matchesRef(d.Exclude, name) && (len(d.Include) == 0 || matchesRef(d.Include, name))
}

func (d *Decorations) load() {
	d.names = map[gitobject.ID][]string{}
	for _, ref := range d.r.Refs.List("refs/") {
		if d.shows(ref.Name) {
			id, _ := d.r.Peel(ref.ID, 0)
			d.names[id] = append(d.names[id], ref.Name)
		}
	}
	if head := d.r.Head(); head != nil && d.shows("HEAD") {
		d.names[head.ID] = append(d.names[head.ID], "HEAD")
	}
	for id := range d.r.Replaced() {
		d.names[id] = append(d.names[id], "replaced")
	}
	for id := range d.r.Shallow() {
		d.names[id] = append(d.names[id], "grafted")
	}
}

// Of returns the names of a commit, with commas between them.
func (d *Decorations) Of(id gitobject.ID) string { return d.painted(id, false) }

func (d *Decorations) painted(id gitobject.ID, brush color.Brush) string {
	if d.names == nil {
		d.load()
	}
	names := d.names[id]
	current := ""
	if slices.Contains(names, "HEAD") && d.r.Branch() != "" && slices.Contains(names, d.r.Refs.Follow("HEAD")) {
		current = d.r.Refs.Follow("HEAD")
	}
	var labels []string
	for _, name := range slices.Backward(names) {
		switch {
		case name == current:
		case name == "HEAD" && current != "":
			labels = append(labels, brush.Paint(color.BoldCyan, "HEAD -> ")+brush.Paint(color.BoldGreen, d.label(current)))
		case strings.HasPrefix(name, repo.Tags):
			labels = append(labels, brush.Paint(color.BoldYellow, "tag: "+d.label(name)))
		default:
			labels = append(labels, brush.Paint(colorOf(name), d.label(name)))
		}
	}
	return strings.Join(labels, brush.Paint(color.Yellow, ", "))
}

func colorOf(name string) color.Code {
	switch {
	case name == "HEAD":
		return color.BoldCyan
	case name == repo.Stash:
		return color.BoldMagenta
	case strings.HasPrefix(name, "refs/heads/"):
		return color.BoldGreen
	case strings.HasPrefix(name, "refs/remotes/"):
		return color.BoldRed
	case strings.HasPrefix(name, "refs/"):
		return color.Plain
	}
	return color.BoldBlue // grafted or replaced
}

func (d *Decorations) label(name string) string {
	if d.Full {
		return name
	}
	return repo.StripRef(name)
}

// Suffix returns the names of a commit in brackets after a space, or "".
func (d *Decorations) Suffix(id gitobject.ID, brush color.Brush) string {
	if names := d.painted(id, brush); names != "" {
		return brush.Paint(color.Yellow, " (") + names + brush.Paint(color.Yellow, ")")
	}
	return ""
}
