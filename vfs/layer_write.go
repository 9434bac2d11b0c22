package vfs

import (
	"archive/tar"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/leash/leash/internal/unixmode"
)

// Format 1 of a stored overlay is a tar file: the caller's note, the entries,
// OCI whiteouts for deletions, and a checksum. docs/state.md specifies it.
const (
	layerFormat    = 1
	noteEntry      = ".leash-state.json"
	checksumEntry  = ".leash-state.sha256"
	whiteoutPrefix = ".wh."
	maxNote        = 1 << 20

	formatRecord = "LEASH.format"
	roleRecord   = "LEASH.role" // tells the entries below from files that only have such names
	baseRecord   = "LEASH.base"

	roleWhiteout, roleAttributes, roleChecksum = "whiteout", "attributes", "checksum"
)

// Save writes the overlay, with a note for the reader and without what the
// excepted folders hold outside mounts. Of the sources' own files only those that
// were moved are written. What git wrote in their repositories is left out.
func (f *FS) Save(w io.Writer, note []byte, except ...string) error {
	f.mu.Lock()
	frozen := f.clone()
	f.mu.Unlock()
	defer frozen.refresh()
	sum := sha256.New()
	l := layerWriter{tar.NewWriter(io.MultiWriter(w, sum)), f.ctx, except, map[*node]string{}}
	if err := l.special(noteEntry, formatRecord, strconv.Itoa(layerFormat), note); err != nil {
		return err
	}
	if err := l.folder(frozen.root); err != nil {
		return err
	}
	for _, m := range frozen.mounts {
		for _, name := range slices.Sorted(maps.Keys(m.taken)) {
			n, _ := frozen.lastTouched(name, takeover{})
			if n != nil || m.taken[name].private {
				continue
			}
			records := map[string]string{roleRecord: roleWhiteout, baseRecord: encodeStamp(m.taken[name].base.Stamp)}
			marker := path.Join(path.Dir(name), whiteoutPrefix+path.Base(name))
			if err := l.WriteHeader(&tar.Header{Name: marker[1:], PAXRecords: records, Format: tar.FormatPAX}); err != nil {
				return err
			}
		}
	}
	if err := l.Flush(); err != nil {
		return err
	}
	if err := l.special(checksumEntry, roleRecord, roleChecksum, fmt.Appendf(nil, "%x", sum.Sum(nil))); err != nil {
		return err
	}
	return l.Close()
}

type layerWriter struct {
	*tar.Writer
	ctx    context.Context
	except []string
	names  map[*node]string // the first name of each file, for hard links
}

func (l layerWriter) special(name, key, value string, data []byte) error {
	err := l.WriteHeader(&tar.Header{
		Name: name, Mode: 0o600, Size: int64(len(data)), PAXRecords: map[string]string{key: value}, Format: tar.FormatPAX,
	})
	if err == nil {
		_, err = l.Write(data)
	}
	return err
}

func excepted(at place, except []string) bool {
	return at.mount() == nil && slices.ContainsFunc(except, func(dir string) bool { return within(at.path(), dir) })
}

func (l layerWriter) folder(dir *node) error {
	for _, name := range slices.Sorted(maps.Keys(dir.dir.entries)) {
		at := place{dir, name, dir.dir.entries[name]}
		private := at.mount() != nil && at.mount().taken[at.path()].private
		if at.node.lasts() && !private && !excepted(at, l.except) {
			if err := l.entry(at); err != nil {
				return err
			}
		}
		if at.node.dir != nil {
			if err := l.folder(at.node); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l layerWriter) entry(at place) error {
	n := at.node
	h := &tar.Header{
		Name: at.path()[1:], Mode: int64(unixmode.Of(n.mode) & 0o7777), ModTime: n.modified, AccessTime: n.accessed,
		Typeflag: tar.TypeReg, PAXRecords: map[string]string{}, Format: tar.FormatPAX,
	}
	if m := at.mount(); m != nil {
		h.PAXRecords[baseRecord] = encodeStamp(m.taken[at.path()].base.Stamp)
	}
	switch first, linked := l.names[n]; {
	case linked:
		h.Typeflag, h.Linkname = tar.TypeLink, first
	case n.dir != nil:
		h.Typeflag, h.Name = tar.TypeDir, h.Name+"/"
	case n.isSymlink():
		h.Typeflag, h.Linkname, l.names[n] = tar.TypeSymlink, n.target, h.Name
	case n.isMovedOnly():
		return l.moved(at, h)
	case n.data == nil:
		h.PAXRecords[roleRecord] = roleAttributes
	default:
		h.Size, l.names[n] = n.data.Size(), h.Name
	}
	err := l.WriteHeader(h)
	if err == nil && h.Size > 0 {
		err = copyUntil(l.ctx, l, n.data.Reader())
	}
	return err
}

// moved writes a file whose bytes are the source's at another path, which this format cannot say.
func (l layerWriter) moved(at place, h *tar.Header) error {
	name, found, err := at.mount().view().locate(at.path(), at.node)
	if err != nil {
		return pathError("save", at.path(), err)
	}
	file, err := at.mount().open(name)
	if err != nil {
		return pathError("save", at.path(), err)
	}
	h.Size = found.Size
	err = l.WriteHeader(h)
	if err == nil {
		err = copyUntil(l.ctx, l, file)
	}
	return errors.Join(err, file.Close())
}

func encodeStamp(s stamp) string {
	if !s.Exists {
		return "absent"
	}
	return fmt.Sprintf("%o %d %d %x", unixmode.Of(s.Mode), s.Size, s.Modified, s.Hash)
}
