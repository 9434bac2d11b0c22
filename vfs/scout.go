package vfs

import (
	"cmp"
	"io/fs"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/spf13/afero"
)

// Most of a walk over a host folder is system calls. So once listings follow each other as those of find do, a scout
// goes ahead on another core, outside every lock, and opens what comes next. The walk never waits for it. What it
// finds only stands in for the source's answers: the overlay still decides what shows, and apply never asks it.

const (
	// stepsBeforeScouting is how many folders are listed in a walk's order before it is taken for one.
	stepsBeforeScouting = 4
	// opensBeforeScouting tells a walk that reads every file from one that reads a few, such as .gitignore.
	opensBeforeScouting = 16
	// scoutLead bounds the sightings, and so the descriptors, that wait for the walk.
	scoutLead = 64
	// sightingLife is how long a sighting may stand in for the host's present state.
	sightingLife = 50 * time.Millisecond
)

// sighting is a folder with its entries, or a regular file that is open.
type sighting struct {
	path    string
	seen    time.Time
	info    fs.FileInfo
	entries []Entry
	file    afero.File
}

func (s *sighting) drop() {
	if s.file != nil {
		_ = s.file.Close() // it was never used
	}
	*s = sighting{}
}

// walk follows the listings of one mount. The overlay's lock guards it.
type walk struct {
	root, last string
	// steps counts the folders listed, and opened the files that the scout had not opened.
	steps, opened int
	scout         *scout
	// here is the sighting of where the walk is, if there was one.
	here sighting
}

// walkOrder compares paths as a walk meets them: a folder, then all that it holds, then the next name.
func walkOrder(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '/':
			return -1
		case b[i] == '/':
			return 1
		default:
			return cmp.Compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}

// noteListing starts a scout when it sees a walk, and ends it when another begins.
func (m *mount) noteListing(name string) {
	w := &m.walk
	if w.root == "" || !within(name, w.root) || walkOrder(name, w.last) <= 0 {
		w.end()
		w.root = name
	}
	w.last = name
	w.steps++
	if _, isHost := m.Source.(*HostDir); isHost && w.steps == stepsBeforeScouting && runtime.GOMAXPROCS(0) > 1 {
		w.scout = m.startScout(w.root, name)
	}
}

func (w *walk) end() {
	if w.scout != nil {
		w.scout.stop()
	}
	w.here.drop()
	*w = walk{}
}

// sightingOf moves the walk on to a path, and returns what the scout has just seen there, or nil.
func (w *walk) sightingOf(name string) *sighting {
	if w.scout == nil || !within(name, w.root) {
		return nil
	}
	if w.here.path != name {
		w.here.drop()
		w.here = w.scout.advanceTo(name)
	}
	if w.here.info == nil || time.Since(w.here.seen) > sightingLife {
		return nil
	}
	return &w.here
}

// takeFile returns a file that the scout has opened, if it is still as the node describes it, or nil.
func (w *walk) takeFile(name string, n *node) (file afero.File) {
	if w.scout == nil {
		return nil
	}
	found := w.sightingOf(name)
	if found == nil {
		w.opened++
		if w.opened == opensBeforeScouting {
			w.scout.openFilesToo()
		}
		return nil
	}
	if found.info.Size() == n.sourceSize && found.info.ModTime().Equal(n.modified) {
		file, found.file = found.file, nil
	}
	return file
}

// scout holds what a walk and the goroutine ahead of it share.
type scout struct {
	// drained wakes the goroutine when the queue is half empty.
	drained chan struct{}

	mu    sync.Mutex
	queue []sighting // in the walk's order
	// position is the furthest path that the walk has asked for.
	position            string
	opensFiles, stopped bool
}

func newScout(position string) *scout {
	return &scout{drained: make(chan struct{}, 1), position: strings.Clone(position)}
}

// advanceTo drops what the walk has passed, and takes the sighting of a path, if there is one.
func (s *scout) advanceTo(name string) (found sighting) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if walkOrder(name, s.position) < 0 {
		return found
	}
	s.position = name
	before := len(s.queue)
	for len(s.queue) > 0 && walkOrder(s.queue[0].path, name) <= 0 {
		found.drop()
		found, s.queue = s.queue[0], s.queue[1:]
	}
	if before > scoutLead/2 && len(s.queue) <= scoutLead/2 {
		s.wake()
	}
	if found.path != name {
		found.drop()
	}
	return found
}

func (s *scout) wake() {
	select {
	case s.drained <- struct{}{}:
	default:
	}
}

func (s *scout) openFilesToo() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.opensFiles = true
}

func (s *scout) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.queue {
		s.queue[i].drop()
	}
	s.queue, s.stopped = nil, true
	s.wake()
}

// wants reports whether the walk may still come to an entry, or to something in it.
func (s *scout) wants(name string, kind fs.FileMode) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if kind.IsDir() {
		return !s.stopped && (walkOrder(name, s.position) > 0 || within(s.position, name))
	}
	return !s.stopped && s.opensFiles && kind.IsRegular() && walkOrder(name, s.position) > 0
}

// report queues a sighting. If the walk then leaves the queue full, it has ended or is too slow to be helped.
func (s *scout) report(found sighting) {
	s.mu.Lock()
	if s.stopped {
		found.drop()
	} else {
		s.queue = append(s.queue, found)
	}
	isFull := len(s.queue) >= scoutLead
	s.mu.Unlock()
	if isFull && !s.rest() {
		s.stop()
	}
}

// rest waits for the walk to catch up, and reports whether it did in time.
func (s *scout) rest() bool {
	select {
	case <-s.drained:
		return true
	case <-time.After(sightingLife):
		return false
	}
}
