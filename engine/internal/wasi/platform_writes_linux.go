package wasi

import (
	"errors"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An instance that is used often gets its memory as a private mapping of a file that holds the snapshot. The kernel
// copies a page when it is first written, and says which pages are such copies. Only those can differ from the snapshot.

const (
	// usesBeforeWatching keeps the cost of the file from a process that runs only a few commands.
	usesBeforeWatching = 4
	// The copies are dropped this often, so that one large command does not slow all later ones.
	usesBetweenDrops = 256

	// Each page has an entry in the page map, with these bits.
	entryBytes  = 8
	pageOfFile  = 1 << 61
	pageSwapped = 1 << 62
	pagePresent = 1 << 63
)

// writeWatcher finds the pages that commands have written in one instance.
type writeWatcher struct {
	uses    int
	entries []byte // nil unless the memory is such a mapping
}

// pageMap is nil where the system has none, or a wrong one, as some sandboxes do.
var pageMap = sync.OnceValue(func() *os.File {
	file, err := os.Open("/proc/self/pagemap")
	if err != nil {
		return nil
	}
	if !tellsWrites(file) {
		_ = file.Close()
		return nil
	}
	return file
})

func prepareToWatchWrites() { pageMap() }

// tellsWrites tries a page map on a page that is read, and one that is written.
func tellsWrites(pages *os.File) bool {
	size := os.Getpagesize()
	memory, err := reserve(2 * size)
	if err != nil {
		return false
	}
	defer func() { _ = release(memory) }()
	if mapPrivately(memory, nil) != nil {
		return false
	}
	memory[size] = memory[0] + 1
	entries := make([]byte, 2*entryBytes)
	return readEntries(pages, memory, entries) == nil && !isCopy(entries) && isCopy(entries[entryBytes:])
}

func readEntries(pages *os.File, memory, entries []byte) error {
	firstPage := uintptr(unsafe.Pointer(&memory[0])) / uintptr(os.Getpagesize())
	_, err := pages.ReadAt(entries, int64(firstPage)*entryBytes)
	return err
}

func isCopy(entry []byte) bool {
	bits := le.Uint64(entry)
	return bits&pageSwapped != 0 || bits&(pagePresent|pageOfFile) == pagePresent
}

// mapPrivately replaces memory by a mapping of a new file that holds the units.
func mapPrivately(memory []byte, units [][]byte) error {
	fd, err := unix.MemfdCreate("leash-snapshot", unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(fd), "")
	err = file.Truncate(int64(len(memory)))
	for i := 0; i < len(units) && err == nil; i++ {
		_, err = file.WriteAt(units[i], int64(i)*snapshotUnit)
	}
	if err == nil {
		_, err = unix.MmapPtr(fd, 0, unsafe.Pointer(&memory[0]), uintptr(len(memory)), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_FIXED)
	}
	return errors.Join(err, file.Close())
}

// restoreWritten restores the pages that may have been written. If it reports false, all have to be.
func (w *writeWatcher) restoreWritten(s *snapshot, memory []byte) bool {
	size := os.Getpagesize()
	w.uses++
	switch {
	case w.uses == usesBeforeWatching && pageMap() != nil && mapPrivately(memory, s.units) == nil:
		w.entries = make([]byte, len(memory)/size*entryBytes)
		return true
	case w.entries == nil:
		return false
	case w.uses%usesBetweenDrops == 0:
		return unix.Madvise(memory, unix.MADV_DONTNEED) == nil
	case readEntries(pageMap(), memory, w.entries) != nil:
		return false
	}
	for page := range len(memory) / size {
		if isCopy(w.entries[page*entryBytes:]) {
			s.restoreRange(memory, page*size, (page+1)*size)
		}
	}
	return true
}
