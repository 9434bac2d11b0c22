package vfs

import (
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/gitpatch"
	"github.com/leash/leash/internal/printable"
)

// row is a line of a summary: one edit, or the plain renames that make up a folder's move.
type row struct {
	edit     *edit
	from, to string // set for a rename; folders end in a slash
	files    int
}

// rows returns a row for each edit, but only one for all the files that moved unchanged with their folder.
func (p *Patch) rows() []*row {
	listed, deletedFolders := map[string]bool{}, map[string]bool{}
	for _, c := range p.Changes {
		listed[path.Clean(c.Path)] = true
	}
	for _, e := range p.edits {
		if e.kind == Deleted && e.before.Mode.IsDir() {
			deletedFolders[e.path] = true
		}
	}
	var rows []*row
	byFolders := map[[2]string]*row{}
	for _, e := range p.edits {
		if !listed[e.path] || e.to != nil {
			continue
		}
		if e.from == nil {
			rows = append(rows, &row{edit: e, files: 1})
			continue
		}
		from, to := e.from.path, e.path
		for e.isPlainRename() && path.Base(from) == path.Base(to) && deletedFolders[parentOf(from)] {
			from, to = parentOf(from), parentOf(to)
		}
		if from != e.from.path {
			from, to = from+"/", to+"/"
		}
		key := [2]string{from, to}
		if byFolders[key] == nil {
			byFolders[key] = &row{edit: e, from: from, to: to}
			rows = append(rows, byFolders[key])
		}
		byFolders[key].files++
	}
	return rows
}

// label names a row's paths, less a prefix.
func (r *row) label(prefix string) string {
	shown := func(name string) string { return printable.Path(strings.TrimPrefix(name, prefix)) }
	switch change, isFolder := r.edit.listing(); {
	case r.files > 1:
		return fmt.Sprintf("%s -> %s (%d files)", shown(r.from), shown(r.to), r.files)
	case r.from != "":
		return shown(r.edit.from.path) + " -> " + shown(r.edit.path)
	case isFolder:
		return shown(change.Path + "/")
	}
	return shown(r.edit.path)
}

// Summary lists the changes as [Change.String] does, but with one line that starts with R for a renamed file or folder.
func (p *Patch) Summary() []string {
	var lines []string
	for _, r := range p.rows() {
		letter := string(r.edit.kind)
		if r.from != "" {
			letter = "R"
		}
		lines = append(lines, letter+" "+r.label(""))
	}
	return lines
}

// WriteStat writes how many lines change in each file, and in all.
func (p *Patch) WriteStat(w io.Writer) error {
	defer p.closeFolders()
	rows := p.rows()
	if len(rows) == 0 {
		return nil
	}
	prefix := rows[0].edit.mount.Target + "/"
	for _, r := range rows {
		if r.edit.mount != rows[0].edit.mount {
			prefix = ""
		}
	}
	var stat gitpatch.Stat
	for _, r := range rows {
		if err := p.fs.interrupted(); err != nil {
			return err
		}
		file, _, err := p.fileOf(r.edit)
		if err != nil {
			stat.AddRemark(r.label(prefix), errno.Text(err))
		} else {
			stat.Add(r.label(prefix), r.files, file)
		}
	}
	_, err := io.WriteString(w, stat.String())
	return err
}

// Parts divides the changes into those that can be decided on apart. Each is a
// list of paths for a [Selection]: one file, or the two ends of a renamed file or folder.
func (p *Patch) Parts() [][]string {
	var parts [][]string
	for _, r := range p.rows() {
		if r.from == "" {
			parts = append(parts, []string{r.edit.path})
		} else {
			parts = append(parts, []string{path.Clean(r.to), path.Clean(r.from)})
		}
	}
	return parts
}
