package content

import (
	"os"
	"sync"
)

// spill is the process's temporary file, divided into slots of one block each.
var spill spillFile

type spillFile struct {
	mu    sync.Mutex
	file  *os.File // nil until it is needed
	slots int64
	free  []int64
}

// slot is a block's place in the temporary file. The block's lock guards it, until the block is garbage.
type slot struct {
	file   *os.File // nil unless the slot is held
	offset int64
}

func (s *slot) held() bool { return s != nil && s.file != nil }

func (s *slot) read(p []byte, within int) error {
	_, err := s.file.ReadAt(p, s.offset+int64(within))
	return err
}

func (s *slot) fill(data []byte) error {
	if err := spill.allot(s); err != nil {
		return err
	}
	_, err := s.file.WriteAt(data, s.offset)
	if err != nil {
		s.release()
	}
	return err
}

func (f *spillFile) allot(s *slot) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.file == nil {
		file, err := createPrivate()
		if err != nil {
			return err
		}
		f.file = file
	}
	if len(f.free) == 0 {
		f.free = append(f.free, f.slots*BlockSize)
		f.slots++
	}
	last := len(f.free) - 1
	s.file, s.offset, f.free = f.file, f.free[last], f.free[:last]
	return nil
}

func (s *slot) release() {
	if !s.held() {
		return
	}
	spill.mu.Lock()
	defer spill.mu.Unlock()
	s.file, spill.free = nil, append(spill.free, s.offset)
	if int64(len(spill.free)) == spill.slots {
		_ = spill.file.Close() // nothing in it is needed, and closing frees its space
		spill.file, spill.slots, spill.free = nil, 0, nil
	}
}
