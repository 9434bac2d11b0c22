package vfs

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

// maxScoutDepth bounds the folders that a scout holds open.
const maxScoutDepth = 32

// startScout sends a scout through a host folder from a position in it. It returns nil if it cannot.
func (m *mount) startScout(root, position string) *scout {
	if !canOpenEntries {
		return nil
	}
	top, err := m.open(root)
	if err != nil {
		return nil
	}
	s := newScout(position)
	hidden, target := m.hidden, m.Target
	hides := func(name string) bool { return hidden.match(name, target) }
	go func() {
		s.visit(top.(*os.File), root, hides, maxScoutDepth)
		time.AfterFunc(sightingLife, s.stop)
	}()
	return s
}

// visit reports an open entry and all that is wanted below it. What fails is left for the walk to come upon.
func (s *scout) visit(file *os.File, name string, hides func(string) bool, depthLeft int) {
	found := sighting{path: name, seen: time.Now(), file: file}
	var err error
	found.info, err = file.Stat()
	if err == nil && found.info.Mode().IsRegular() {
		s.report(found)
		return
	}
	defer func() { _ = file.Close() }() // it was only read
	if err != nil || !found.info.IsDir() || depthLeft == 0 {
		return
	}
	entries, err := readEntriesOf(file)
	if err != nil {
		return
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	found.file, found.entries = nil, slices.Clone(entries)
	s.report(found)
	for _, e := range entries {
		below := name + "/" + e.Name
		if !s.wants(below, e.Type) || hides(below) {
			continue
		}
		next, err := openEntry(file, e.Name)
		if err == nil {
			s.visit(next, below, hides, depthLeft-1)
		}
	}
}

// readEntriesOf lists a folder without a system call for each file.
func readEntriesOf(folder fs.ReadDirFile) ([]Entry, error) {
	found, err := folder.ReadDir(-1)
	entries := make([]Entry, len(found))
	for i, e := range found {
		entries[i] = Entry{e.Name(), portableType(e.Type())}
	}
	return entries, err
}
