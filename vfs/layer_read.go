package vfs

import (
	"archive/tar"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/printable"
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
		m.taken = map[string]takeover{}
	}
	input := &summingReader{source: r, sum: sha256.New()}
	archive := tar.NewReader(input)
	if _, err := readNote(archive); err != nil {
		return err
	}
	for {
		before := input.checksum()
		h, err := archive.Next()
		if err != nil {
			return damaged(fmt.Errorf("it ends before its checksum: %w", err))
		}
		if h.PAXRecords[roleRecord] == roleChecksum {
			if stored, err := io.ReadAll(io.LimitReader(archive, 2*sha256.Size)); err != nil || string(stored) != before {
				return damaged(errors.New("its checksum does not match"))
			}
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
		case n.dir == nil || len(n.dir.entries) == 0 && !n.isMountPoint():
			delete(dir.dir.entries, name)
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
	_, err = fmt.Sscanf(text, "%o %d %d %x", &bits, &s.size, &s.modified, &sum)
	copy(s.hash[:], sum)
	s.exists, s.mode = true, unixmode.Perm(bits)|unixmode.Type(bits)
	return s, err
}

func (f *FS) mountOf(name string) (innermost *mount) {
	for _, m := range f.mounts {
		if within(name, m.Target) && (innermost == nil || len(m.Target) > len(innermost.Target)) {
			innermost = m
		}
	}
	return innermost
}

func entryPath(name string) (string, error) {
	name = "/" + strings.TrimSuffix(name, "/")
	if name == "/" || name != path.Clean(name) || strings.Contains(name, "\x00") {
		return "", errors.New("the name is not a clean relative path")
	}
	return name, nil
}

func (f *FS) loadEntry(h *tar.Header, data io.Reader) error {
	name, err := entryPath(h.Name)
	if err != nil {
		return err
	}
	isWhiteout := h.PAXRecords[roleRecord] == roleWhiteout
	if isWhiteout {
		dir, marker := path.Split(name[1:])
		if name, err = entryPath(dir + strings.TrimPrefix(marker, whiteoutPrefix)); err != nil {
			return err
		}
	}
	if len(name) > maxPath || slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return len(part) > maxName }) {
		return errno.ENAMETOOLONG
	}
	m := f.mountOf(name)
	record, hasBase := h.PAXRecords[baseRecord]
	if m != nil && !hasBase && h.Typeflag == tar.TypeDir && name == m.Target {
		return nil // an empty folder then, a mount now
	}
	if hasBase != (m != nil) || isWhiteout && (m == nil || f.holdsMount(name)) {
		return errors.New("it was saved with other mounts than these")
	}
	if m != nil {
		base, err := decodeStamp(record)
		if err != nil {
			return err
		}
		f.version++
		m.taken[name] = takeover{base, f.version}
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
		if n, err = f.nodeFrom(h, data); err != nil {
			return err
		}
		parent.dir.put(at.name, n)
		if n.dir != nil {
			n.dir = &directory{parent: parent, path: name, mount: parent.dir.mount, merged: parent.dir.merges(name)}
			parent.links++
		}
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
		if n = f.cached("/" + h.Linkname).node; n != nil && (n.data != nil || n.target != "") {
			n.links++
			return n, nil
		}
	case h.Typeflag == tar.TypeReg && h.PAXRecords[roleRecord] == roleAttributes:
		// Its bytes are read from the source, so it must not be a way to a hidden file.
		name := "/" + h.Name
		if m := f.mountOf(name); m != nil {
			now, err := sourceView{m, map[string]bool{}}.stamp(name)
			if n = f.newNode(0); now.exists && now.mode.IsRegular() {
				n.data, n.sourceSize = nil, now.size
			}
			return n, err
		}
	case h.Typeflag == tar.TypeReg:
		n = f.newNode(0)
		n.data, err = f.readContent(data, h.Size)
		return n, err
	}
	return nil, errors.New("this sort of entry is not allowed")
}
