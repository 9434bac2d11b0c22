package gitstore

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zlib"
	"github.com/leash/leash/internal/gitobject"
)

// ErrMissing reports an object that the repository does not hold.
var ErrMissing = errors.New("no such object")

// Objects is a repository's object database. It is not safe for concurrent use.
type Objects struct {
	// Unreachable lists the alternate object folders that could not be seen.
	Unreachable []string

	files    Files
	handles  handles
	layered  bool
	dirs     []string
	packs    []*pack
	loose    map[string][]string // each folder of loose objects that was listed, sorted
	bases    baseCache
	inflater inflater
	maxSize  int64
}

// OpenObjects opens a repository's objects. None larger than maxSize is ever unpacked.
// The result can be closed even after an error.
func OpenObjects(files Files, layout Layout, maxSize int64) (*Objects, error) {
	o := &Objects{files: files, handles: handles{files: files}, layered: layout.Layered, loose: map[string][]string{}, maxSize: maxSize}
	o.bases.limit = int(min(maxSize/8, maxCachedBytes))
	if layout.Layered {
		o.dirs = append(o.dirs, layout.Writable(layout.CommonDir)+"/objects")
	}
	return o, o.addFolder(layout.CommonDir + "/objects")
}

// Close closes the packs.
func (o *Objects) Close() error { return o.handles.closeAll() }

func (o *Objects) addFolder(dir string) error {
	const maxFolders = 16
	if slices.Contains(o.dirs, dir) || len(o.dirs) == maxFolders {
		return nil
	}
	o.dirs = append(o.dirs, dir)
	names, err := o.files.List(dir + "/pack")
	if err != nil && !isAbsent(err) {
		return err
	}
	for _, name := range names {
		stem, isIndex := strings.CutSuffix(name, ".idx")
		if !isIndex || !slices.Contains(names, stem+".pack") {
			continue
		}
		p, err := openPack(&o.handles, dir+"/pack/"+stem)
		if err != nil {
			return fmt.Errorf("pack %s: %w", stem, err)
		}
		if last := len(o.packs) - 1; last >= 0 {
			p.start = o.packs[last].start + place(o.packs[last].size)
		}
		o.packs = append(o.packs, p)
	}
	return o.addAlternates(dir)
}

func (o *Objects) addAlternates(dir string) error {
	alternates, _ := o.files.ReadFile(dir + "/info/alternates") // most repositories have none
	for line := range strings.Lines(string(alternates)) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		other := resolve(dir, line)
		if _, err := o.files.List(other); err != nil {
			o.Unreachable = append(o.Unreachable, path.Clean(line))
		} else if err := o.addFolder(other); err != nil {
			return err
		}
	}
	return nil
}

// Read returns an object. The content may be shared, and must not be changed.
func (o *Objects) Read(id gitobject.ID) (gitobject.Kind, []byte, error) {
	kind, data, err := o.read(id)
	if err != nil && err != ErrMissing {
		return 0, nil, fmt.Errorf("object %s cannot be read: %w", id, err)
	}
	return kind, data, err
}

// Verify is Read that also hashes the object. Like git, Read relies on a pack's checksums, which cover content but not kinds or places.
func (o *Objects) Verify(id gitobject.ID) (gitobject.Kind, []byte, error) {
	kind, data, err := o.Read(id)
	if err == nil && gitobject.Sum(kind, data) != id {
		return 0, nil, fmt.Errorf("object %s cannot be read: %w", id, errDamaged)
	}
	return kind, data, err
}

func (o *Objects) read(id gitobject.ID) (gitobject.Kind, []byte, error) {
	for _, p := range o.packs {
		offset, found, err := p.index.find(id)
		if err != nil {
			return 0, nil, err
		}
		if found {
			return o.unpack(p, offset)
		}
	}
	for _, dir := range o.dirs {
		stored, err := o.files.ReadFile(LoosePath(dir, id))
		if err == nil {
			return o.decodeLoose(id, stored)
		} else if !isAbsent(err) {
			return 0, nil, err
		}
	}
	if id == gitobject.EmptyTree {
		return gitobject.KindTree, nil, nil
	}
	return 0, nil, ErrMissing
}

// Has reports whether the repository holds an object.
func (o *Objects) Has(id gitobject.ID) bool {
	return slices.Contains(o.Neighbours(id), id)
}

// Added takes note of an object that was just written loose.
func (o *Objects) Added(id gitobject.ID) {
	delete(o.loose, o.dirs[0]+"/"+id.String()[:2])
}

// Neighbours returns a few of the ids that are nearest to id, in no order and with repeats. Among them
// are id itself if it exists, and the other one that shares the longest prefix with it.
func (o *Objects) Neighbours(id gitobject.ID) (ids []gitobject.ID) {
	for _, p := range o.packs {
		ids = append(ids, p.index.around(id)...)
	}
	return append(ids, o.looseIDs(id)...)
}

// WithPrefix returns the ids that begin with at least two hexadecimal digits in lower case.
func (o *Objects) WithPrefix(prefix string) []gitobject.ID {
	lowest, _ := gitobject.ParseID(prefix + strings.Repeat("0", gitobject.HexSize-len(prefix)))
	ids := o.looseIDs(lowest)
	for _, p := range o.packs {
		ids = append(ids, p.index.from(lowest, prefix)...)
	}
	ids = slices.DeleteFunc(ids, func(id gitobject.ID) bool { return !strings.HasPrefix(id.String(), prefix) })
	slices.SortFunc(ids, func(a, b gitobject.ID) int { return bytes.Compare(a[:], b[:]) })
	return slices.Compact(ids)
}

// looseIDs returns the loose objects that share their first byte with like.
func (o *Objects) looseIDs(like gitobject.ID) (ids []gitobject.ID) {
	first := like.String()[:2]
	for _, dir := range o.dirs {
		names, listed := o.loose[dir+"/"+first]
		if !listed {
			names, _ = o.files.List(dir + "/" + first) // a folder that is absent holds none
			o.loose[dir+"/"+first] = names
		}
		for _, name := range names {
			if id, ok := gitobject.ParseID(first + name); ok {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// All returns the ids of all objects, in order.
func (o *Objects) All() (ids []gitobject.ID) {
	for first := range buckets {
		ids = append(ids, o.WithPrefix(hex.EncodeToString([]byte{byte(first)}))...)
	}
	return ids
}

// IsPacked reports whether a pack holds an object.
func (o *Objects) IsPacked(id gitobject.ID) bool {
	return slices.ContainsFunc(o.packs, func(p *pack) bool { return slices.Contains(p.index.around(id), id) })
}

// Packed counts the objects in packs.
func (o *Objects) Packed() (count int) {
	for _, p := range o.packs {
		count += p.index.count()
	}
	return count
}

// LoosePath returns the file of a loose object in a folder of objects.
func LoosePath(dir string, id gitobject.ID) string {
	text := id.String()
	return dir + "/" + text[:2] + "/" + text[2:]
}

// LooseEncoder makes the files of loose objects. Its zero value is ready, and keeps its tables between objects.
type LooseEncoder struct{ writer *zlib.Writer }

// Encode returns the content of an object's file.
func (e *LooseEncoder) Encode(kind gitobject.Kind, data []byte) []byte {
	var stored bytes.Buffer
	if e.writer == nil {
		e.writer, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is valid
	}
	e.writer.Reset(&stored)
	// Writing to memory cannot fail.
	_, _ = e.writer.Write(gitobject.Header(kind, len(data)))
	_, _ = e.writer.Write(data)
	_ = e.writer.Close()
	return stored.Bytes()
}

func (o *Objects) decodeLoose(id gitobject.ID, stored []byte) (gitobject.Kind, []byte, error) {
	const longestHeader = 32
	head := make([]byte, longestHeader)
	n, _ := o.inflater.unpack(head, stored) // most objects are longer, and damage shows below
	header, _, _ := strings.Cut(string(head[:n]), "\x00")
	kindName, sizeText, _ := strings.Cut(header, " ")
	kind := gitobject.ParseKind(kindName)
	const sizeBits = 62
	size, err := strconv.ParseUint(sizeText, 10, sizeBits)
	if kind == 0 || err != nil {
		return 0, nil, errDamaged
	}
	whole, err := o.inflate(stored, int64(len(header)+1)+int64(size))
	if err != nil {
		return 0, nil, err
	}
	data := whole[len(header)+1:]
	if gitobject.Sum(kind, data) != id {
		return 0, nil, errDamaged
	}
	return kind, data, nil
}

func (o *Objects) checkSize(size int64) error {
	if size < 0 || size > o.maxSize {
		return fmt.Errorf("it has %d bytes, and the limit is %d", size, o.maxSize)
	}
	return nil
}

// inflate unpacks a stream that must hold exactly size bytes, and match its checksum.
func (o *Objects) inflate(stored []byte, size int64) ([]byte, error) {
	if err := o.checkSize(size); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	if n, err := o.inflater.unpack(data, stored); err != nil || n != len(data) {
		return nil, errDamaged
	}
	return data, nil
}
