package vfs

import (
	"archive/tar"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/printable"
	"github.com/leash/leash/internal/record"
	"github.com/leash/leash/internal/unixmode"
)

func damaged(cause error) error { return fmt.Errorf("it is damaged or not a state file: %w", cause) }

// ReadNote returns the note of a saved overlay, so that its mounts can be made before [FS.Load].
func ReadNote(r io.Reader) ([]byte, error) { return readNote(tar.NewReader(r)) }

func readNote(archive *tar.Reader) ([]byte, error) {
	h, err := archive.Next()
	if err != nil {
		return nil, damaged(err)
	}
	format, err := strconv.Atoi(h.PAXRecords[formatRecord])
	switch {
	case err != nil || format < 1 || h.Name != noteEntry || h.Size > maxNote:
		return nil, damaged(errors.New("it does not start with " + noteEntry))
	case format > layerFormat:
		return nil, fmt.Errorf("it has format version %d, and this leash reads up to version %d: use a newer leash", format, layerFormat)
	}
	note, err := io.ReadAll(archive)
	if err != nil {
		return nil, damaged(err)
	}
	return note, nil
}

// Load replaces the overlay by one that [FS.Save] wrote, but keeps what the
// excepted folders hold. The same targets must be mounted. The input is not
// trusted, and on an error nothing has changed. No file may be open.
func (f *FS) Load(r io.Reader, except ...string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	next := f.clone()
	next.clear(next.root, except)
	for _, m := range next.mounts {
		m.taken, m.private = map[string]takeover{}, 0
	}
	next.kept, next.ctx = 0, f.ctx
	input := &summingReader{source: r, sum: sha256.New()}
	archive := tar.NewReader(input)
	if _, err := readNote(archive); err != nil {
		return err
	}
	for {
		if err := f.interrupted(); err != nil {
			return err
		}
		before := input.checksum()
		h, err := archive.Next()
		if err != nil {
			return damaged(fmt.Errorf("it ends before its checksum: %w", err))
		}
		if h.PAXRecords[roleRecord] == roleChecksum {
			if stored, err := io.ReadAll(io.LimitReader(archive, 2*sha256.Size)); err != nil || string(stored) != before {
				return damaged(errors.New("its checksum does not match"))
			}
			next.keepBases()
			f.become(next)
			return nil
		}
		if err := next.loadEntry(h, archive); errors.Is(err, errno.ENOSPC) {
			return errors.New("it holds more than the overlay's quota (execution.max_disk_bytes)")
		} else if err != nil {
			return damaged(fmt.Errorf("%s: %w", printable.Path(h.Name), err))
		}
	}
}

// keepBases reads what the edits began from, which this format lacks, where the sources still have it.
func (f *FS) keepBases() {
	for _, m := range f.mounts {
		for _, name := range slices.Collect(maps.Keys(m.taken)) {
			n := f.cached(name).node
			if n != nil && (n.data != nil || n.isSymlink()) {
				f.keepBase(m, name)
			}
		}
	}
}

type summingReader struct {
	source io.Reader
	sum    hash.Hash
	count  int64
}

func (s *summingReader) Read(p []byte) (int, error) {
	n, err := s.source.Read(p)
	s.sum.Write(p[:n])
	s.count += int64(n)
	return n, err
}

// checksum covers all up to the next header. The padding before that has not been read yet.
func (s *summingReader) checksum() string {
	padded, _ := s.sum.(hash.Cloner).Clone() // SHA-256 can always be cloned
	padded.Write(make([]byte, -s.count&511))
	return fmt.Sprintf("%x", padded.Sum(nil))
}

// clear empties a folder of all but the mounts, the excepted folders and the way to them.
func (f *FS) clear(dir *node, except []string) {
	for name, n := range dir.dir.entries {
		at := place{dir, name, n}
		if n.dir != nil {
			f.clear(n, except)
		}
		switch {
		case excepted(at, except):
		case n.dir == nil || (len(n.dir.entries) == 0 && !n.isMountPoint()):
			detach(at)
			f.dropName(at)
		case n.owned && n.dir.mount != nil:
			f.used -= nameCost(at.path())
			n.owned = false
		}
	}
}

func decodeStamp(text string) (s stamp, err error) {
	if text == "absent" {
		return s, nil
	}
	var bits uint32
	var sum []byte
	_, err = fmt.Sscanf(text, "%o %d %d %x", &bits, &s.Size, &s.Modified, &sum)
	copy(s.Hash[:], sum)
	s.Exists, s.Mode = true, unixmode.Perm(bits)|unixmode.Type(bits)
	return s, err
}

func entryPath(name string) (string, error) {
	name = "/" + strings.TrimSuffix(name, "/")
	return name, checkName(name)
}

func (f *FS) loadEntry(h *tar.Header, data io.Reader) error {
	name, err := entryPath(h.Name)
	if err != nil {
		return err
	}
	isWhiteout := h.PAXRecords[roleRecord] == roleWhiteout
	if isWhiteout {
		dir, marker := path.Split(name[1:])
		name, err = entryPath(dir + strings.TrimPrefix(marker, whiteoutPrefix))
		if err != nil {
			return err
		}
	}
	m := f.mountOf(name)
	encoded, hasBase := h.PAXRecords[baseRecord]
	if m != nil && !hasBase && h.Typeflag == tar.TypeDir && name == m.Target {
		return nil // an empty folder then, a mount now
	}
	if hasBase != (m != nil) || (isWhiteout && (m == nil || f.holdsMount(name))) {
		return errOtherMounts
	}
	if m != nil {
		base, err := decodeStamp(encoded)
		if err != nil {
			return err
		}
		f.setTaken(m, name, takeover{base: record.Base{Stamp: base}})
	}
	if isWhiteout {
		return nil
	}
	return f.loadNode(name, h, data)
}

func (f *FS) loadNode(name string, h *tar.Header, data io.Reader) error {
	parent, err := f.ensureFolder(path.Dir(name))
	if err != nil {
		return err
	}
	at := place{parent, path.Base(name), parent.dir.entries[path.Base(name)]}
	if at.node != nil && (at.node.dir == nil || h.Typeflag != tar.TypeDir) {
		return errno.EEXIST
	}
	n, wasOwned := at.node, at.node != nil && at.node.owned
	if n == nil {
		n, err = f.nodeFrom(h, data)
		if err != nil {
			return err
		}
		attach(at, n)
	}
	n.owned, n.mode = true, n.mode.Type()|unixmode.Perm(uint32(h.Mode))
	n.accessed, n.modified = h.AccessTime, h.ModTime
	if wasOwned {
		return nil
	}
	return f.charge(nameCost(name))
}

func (f *FS) nodeFrom(h *tar.Header, data io.Reader) (n *node, err error) {
	switch {
	case h.Typeflag == tar.TypeDir:
		return f.newNode(fs.ModeDir), nil
	case h.Typeflag == tar.TypeSymlink && h.Linkname != "" && len(h.Linkname) <= maxPath:
		n = f.newNode(fs.ModeSymlink)
		n.target = h.Linkname
		return n, f.charge(n.held())
	case h.Typeflag == tar.TypeLink:
		n = f.cached("/" + h.Linkname).node
		if n != nil && (n.data != nil || n.target != "") {
			n.links, n.linkID = n.links+1, newLinkID()
			return n, nil
		}
	case h.Typeflag == tar.TypeReg && h.PAXRecords[roleRecord] == roleAttributes:
		// Its bytes are read from the source, so it must not be a way to a hidden file.
		name := "/" + h.Name
		if m := f.mountOf(name); m != nil {
			now, err := m.view().stamp(name)
			n = f.newNode(0)
			if now.IsFile() {
				n.data, n.sourceSize = nil, now.Size
			}
			return n, err
		}
	case h.Typeflag == tar.TypeReg:
		n = f.newNode(0)
		n.data, err = f.readContent(data, h.Size)
		return n, err
	}
	return nil, errBadEntry
}
