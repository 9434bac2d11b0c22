package gitstore

import (
	"errors"
	"slices"
)

// maxOpenFiles leaves descriptors for the rest of a command, which may also open submodules.
const maxOpenFiles = 64

// handles keeps a bounded number of files open, since a repository can have more packs than a process has descriptors.
type handles struct {
	files Files
	open  []*handle // oldest first
}

// handle is a file that is opened again when it is read after having been closed.
type handle struct {
	owner *handles
	name  string
	file  File // nil while it is closed
	size  int64
}

func (s *handles) add(name string) (*handle, error) {
	h := &handle{owner: s, name: name}
	return h, s.reopen(h)
}

func (s *handles) reopen(h *handle) error {
	if len(s.open) == maxOpenFiles {
		if err := s.closeOldest(); err != nil {
			return err
		}
	}
	file, size, err := s.files.Open(h.name)
	if err == nil {
		h.file, h.size, s.open = file, size, append(s.open, h)
	}
	return err
}

func (s *handles) closeOldest() error {
	oldest := s.open[0]
	err := oldest.file.Close()
	oldest.file, s.open = nil, slices.Delete(s.open, 0, 1)
	return err
}

func (s *handles) closeAll() (err error) {
	for len(s.open) > 0 {
		err = errors.Join(err, s.closeOldest())
	}
	return err
}

func (h *handle) ReadAt(data []byte, offset int64) (int, error) {
	if h.file == nil {
		if err := h.owner.reopen(h); err != nil {
			return 0, err
		}
	}
	return h.file.ReadAt(data, offset)
}
