package addon

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/flate"
)

// maxFileSize bounds a file of the library, which is unpacked whole so that it can be read in any order.
const maxFileSize = 32 << 20

// libraryTime is the time of every file, since nothing in a library ever changes.
var libraryTime = time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)

// index holds the library's files and folders by path. archive/zip's own fs.FS opens a file to describe it, and cannot seek.
type index map[string]*node

// node is a file or a folder, and its own description.
type node struct {
	name     string
	entry    *zip.File // nil for a folder
	children []fs.DirEntry
}

func (n *node) Name() string       { return n.name }
func (n *node) IsDir() bool        { return n.entry == nil }
func (n *node) ModTime() time.Time { return libraryTime }
func (n *node) Sys() any           { return nil }

func (n *node) Size() int64 {
	if n.IsDir() {
		return 0
	}
	return int64(min(n.entry.UncompressedSize64, maxFileSize))
}

func (n *node) Mode() fs.FileMode {
	if n.IsDir() {
		return fs.ModeDir | 0o755
	}
	return 0o644 | (n.entry.Mode() & 0o111)
}

// packedLibrary returns the library where it lies in the add-on.
func (a *AddOn) packedLibrary() (*io.SectionReader, error) {
	entry, err := a.entry(LibraryFile)
	if err != nil {
		return nil, err
	}
	if entry.Method != zip.Store {
		return nil, fmt.Errorf("%s must be stored without compression", LibraryFile)
	}
	offset, err := entry.DataOffset()
	return io.NewSectionReader(a.file, offset, int64(min(entry.CompressedSize64, MaxSize))), err
}

func (a *AddOn) readIndex() (index, error) {
	packed, err := a.packedLibrary()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(packed, packed.Size())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", LibraryFile, err)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	entries := make(index, len(archive.File))
	entries["."] = &node{name: "."}
	for _, entry := range archive.File {
		const longestName = 4096
		name, isFolder := strings.CutSuffix(entry.Name, "/")
		if !fs.ValidPath(name) || name == "." || len(name) > longestName {
			return nil, fmt.Errorf("%s: %.200q is not a plain path", LibraryFile, entry.Name)
		}
		if added := entries.ensure(name); !isFolder {
			added.entry = entry
		}
	}
	return entries, nil
}

func (x index) ensure(name string) *node {
	if x[name] == nil {
		x[name] = &node{name: path.Base(name)}
		parent := x.ensure(path.Dir(name))
		parent.children = append(parent.children, fs.FileInfoToDirEntry(x[name]))
	}
	return x[name]
}

// Folder returns what the library holds for one of its mounts. Describing its root reads nothing.
func (a *AddOn) Folder(target string) fs.FS { return folder{a, target[1:]} }

type folder struct {
	addOn *AddOn
	root  string
}

func (f folder) find(name string) (*node, error) {
	if !fs.ValidPath(name) {
		return nil, fs.ErrInvalid
	}
	entries, err := f.addOn.index()
	if err != nil {
		return nil, err
	}
	if found := entries[path.Join(f.root, name)]; found != nil {
		return found, nil
	}
	return nil, fs.ErrNotExist
}

func (f folder) Stat(name string) (fs.FileInfo, error) {
	if name == "." {
		return &node{name: path.Base(f.root)}, nil
	}
	found, err := f.find(name)
	if err != nil {
		return nil, err
	}
	return found, nil
}

func (f folder) Open(name string) (fs.File, error) {
	found, err := f.find(name)
	if err != nil {
		return nil, err
	}
	return &openNode{node: found, unlisted: found.children}, nil
}

// openNode is an open file or folder.
type openNode struct {
	node     *node
	offset   int64
	unlisted []fs.DirEntry
}

func (o *openNode) Stat() (fs.FileInfo, error) { return o.node, nil }
func (o *openNode) Close() error               { return nil }

func (o *openNode) Read(buf []byte) (int, error) {
	n, err := o.ReadAt(buf, o.offset)
	o.offset += int64(n)
	if n > 0 {
		return n, nil
	}
	return 0, err
}

func (o *openNode) ReadAt(buf []byte, offset int64) (int, error) {
	if o.node.IsDir() {
		return 0, fs.ErrInvalid
	}
	data, err := recent.content(o.node.entry)
	if err != nil {
		return 0, err
	}
	return bytes.NewReader(data).ReadAt(buf, offset)
}

func (o *openNode) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(o.unlisted) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(o.unlisted) {
		count = len(o.unlisted)
	}
	listed := slices.Clone(o.unlisted[:count])
	o.unlisted = o.unlisted[count:]
	return listed, nil
}

// recent holds the files that were unpacked lately. Open files hold none, so they take no memory however many there are.
var recent unpacked

type unpacked struct {
	mu    sync.Mutex
	files map[*zip.File][]byte
	size  int
}

func (u *unpacked) content(entry *zip.File) ([]byte, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if data, ok := u.files[entry]; ok {
		return data, nil
	}
	data, err := unpack(entry, maxFileSize)
	if err != nil {
		return nil, err
	}
	if u.files == nil || u.size+len(data) > maxFileSize {
		u.files, u.size = map[*zip.File][]byte{}, 0
	}
	u.files[entry] = data
	u.size += len(data)
	return data, nil
}
