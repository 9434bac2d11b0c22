package gitstore

import (
	"maps"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
)

// SymbolicPrefix begins the value of a ref that names another.
const SymbolicPrefix = "ref: "

// Ref is a name for an object.
type Ref struct {
	Name string
	ID   gitobject.ID
}

// Refs is a repository's refs. A ref's value is an id, or SymbolicPrefix and a name, or "" if it does not exist.
type Refs struct {
	files   Files
	layout  Layout
	objects *Objects
	packed  map[string]string
	layer   map[string]override
	values  map[string]string // those that were looked up
	base    *Refs             // the same refs without the layer
}

// OpenRefs reads a repository's packed refs, and those of the sandbox's layer.
func OpenRefs(files Files, layout Layout, objects *Objects) (*Refs, error) {
	r := &Refs{files: files, layout: layout, objects: objects, packed: map[string]string{}, values: map[string]string{}}
	packed, err := files.ReadFile(layout.CommonDir + "/packed-refs")
	if err != nil && !isAbsent(err) {
		return nil, err
	}
	for line := range strings.Lines(string(packed)) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if len(id) == gitobject.HexSize {
			r.packed[name] = id
		}
	}
	if !layout.Layered {
		return r, nil
	}
	layered := &Refs{files: files, layout: layout, objects: objects, values: map[string]string{}, base: r}
	return layered, layered.readLayer()
}

// Value returns what a ref holds.
func (r *Refs) Value(name string) string {
	value, known := r.values[name]
	if known || !ValidRef(name) {
		return value
	}
	if r.base != nil {
		value = r.layeredValue(name)
	} else if loose, err := r.files.ReadFile(r.layout.DirOf(name) + "/" + name); err == nil {
		value, _, _ = strings.Cut(strings.TrimSpace(string(loose)), "\n")
		value, _, _ = strings.Cut(value, "\t") // FETCH_HEAD goes on with a description
	} else {
		value = r.packed[name]
	}
	r.values[name] = value
	return value
}

// Follow returns the ref that a chain of symbolic ones ends at, which need not exist.
func (r *Refs) Follow(name string) string {
	const maxDepth = 5
	for range maxDepth {
		target, isSymbolic := strings.CutPrefix(r.Value(name), SymbolicPrefix)
		if !isSymbolic {
			break
		}
		name = target
	}
	return name
}

// Resolve returns the object that a ref names.
func (r *Refs) Resolve(name string) (gitobject.ID, bool) {
	return gitobject.ParseID(r.Value(r.Follow(name)))
}

// List returns the refs below a prefix that ends in a slash, in order.
func (r *Refs) List(prefix string) (refs []Ref) {
	names := slices.Collect(maps.Keys(r.layer))
	if r.base != nil {
		names = r.base.appendNames(names, prefix)
	} else {
		names = r.appendNames(names, prefix)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !strings.HasPrefix(name, prefix) {
			continue
		}
		if id, ok := r.Resolve(name); ok {
			refs = append(refs, Ref{name, id})
		}
	}
	return refs
}

func (r *Refs) appendNames(names []string, prefix string) []string {
	loose := map[string]bool{}
	r.findLoose(prefix, loose)
	for name, id := range r.packed {
		if strings.HasPrefix(name, prefix) && !loose[name] {
			names, r.values[name] = append(names, name), id // which spares a look for its file
		}
	}
	return slices.AppendSeq(names, maps.Keys(loose))
}

func (r *Refs) findLoose(dir string, found map[string]bool) {
	names, _ := r.files.List(r.layout.CommonDir + "/" + dir) // a folder that is absent holds none
	for _, name := range names {
		if strings.HasSuffix(name, "/") {
			r.findLoose(dir+name, found)
		} else {
			found[dir+name] = true
		}
	}
}

// Blocker returns a ref that keeps one of this name from existing, since one would be a folder of the other.
func (r *Refs) Blocker(name string) string {
	if below := r.List(name + "/"); len(below) > 0 {
		return below[0].Name
	}
	for i := range len(name) {
		if name[i] == '/' && r.Value(name[:i]) != "" {
			return name[:i]
		}
	}
	return ""
}

// Update is a file to write, or to remove if it has no content.
type Update struct {
	File    string
	Content []byte
}

// Set changes a ref's value in memory, and returns what to do to the files.
func (r *Refs) Set(name, value string) []Update {
	r.values[name] = value
	if r.base != nil {
		return []Update{r.setInLayer(name, value)}
	}
	file := r.layout.DirOf(name) + "/" + name
	if value != "" {
		return []Update{{file, []byte(value + "\n")}}
	}
	if r.packed[name] == "" {
		return []Update{{File: file}}
	}
	delete(r.packed, name)
	var packed []byte
	for _, other := range slices.Sorted(maps.Keys(r.packed)) {
		packed = append(packed, r.packed[other]+" "+other+"\n"...)
	}
	return []Update{{r.layout.CommonDir + "/packed-refs", packed}, {File: file}}
}
