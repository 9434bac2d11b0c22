package gitstore

import (
	"maps"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
)

// override is a ref that the sandbox set, with the value that the host had for it then.
// The layer's file has one on a line: the name, the value and the host's value, with tabs between.
type override struct{ value, hostValue string }

func (r *Refs) layerFile(dir string) string { return r.layout.Writable(dir) + "/ref-table" }

func (r *Refs) readLayer() error {
	r.layer = map[string]override{}
	for _, dir := range slices.Compact([]string{r.layout.CommonDir, r.layout.GitDir}) {
		table, err := r.files.ReadFile(r.layerFile(dir))
		if err != nil && !isAbsent(err) {
			return err
		}
		for line := range strings.SplitSeq(string(table), "\n") {
			fields := strings.Split(line, "\t")
			if len(fields) == 3 && r.layout.DirOf(fields[0]) == dir {
				r.layer[fields[0]] = override{fields[1], fields[2]}
			}
		}
	}
	return nil
}

func (r *Refs) setInLayer(name, value string) Update {
	r.layer[name] = override{value, r.base.Value(name)}
	dir := r.layout.DirOf(name)
	var table []byte
	for _, other := range slices.Sorted(maps.Keys(r.layer)) {
		if r.layout.DirOf(other) == dir {
			table = append(table, other+"\t"+r.layer[other].value+"\t"+r.layer[other].hostValue+"\n"...)
		}
	}
	return Update{r.layerFile(dir), table}
}

// Overridden reports whether a ref has the sandbox's value, and not the host's.
func (r *Refs) Overridden(name string) bool {
	r.Value(name)
	_, found := r.layer[name]
	return found
}

// Host returns the refs as the host has them.
func (r *Refs) Host() *Refs {
	if r.base == nil {
		return r
	}
	return r.base
}

// layeredValue gives the sandbox's value, until the person moves the ref to where none of the sandbox's commits is lost.
func (r *Refs) layeredValue(name string) string {
	own, overridden := r.layer[name]
	host := r.base.Value(name)
	if !overridden {
		return host
	}
	if host == own.hostValue {
		return own.value
	}
	r.values[name] = own.value
	ours, hasCommit := r.Resolve(name)
	theirs, hostHasCommit := r.base.Resolve(name)
	if hasCommit && (!hostHasCommit || !r.objects.Reaches(theirs, ours)) {
		return own.value
	}
	delete(r.layer, name)
	return host
}

// Reaches reports whether a commit is another, or descends from it. It may miss a path on which the clock was far off.
func (o *Objects) Reaches(from, wanted gitobject.ID) bool {
	const clockSkew = 24 * 60 * 60
	target, _ := o.Commit(wanted) // without it the whole history is searched
	seen := map[gitobject.ID]bool{from: true}
	for queue := []gitobject.ID{from}; len(queue) > 0 && !seen[wanted]; queue = queue[1:] {
		commit, err := o.Commit(queue[0])
		if err != nil || commit.Committer.Time < target.Committer.Time-clockSkew {
			continue
		}
		for _, parent := range commit.Parents {
			if !seen[parent] {
				seen[parent], queue = true, append(queue, parent)
			}
		}
	}
	return seen[wanted]
}

// Commit reads a commit.
func (o *Objects) Commit(id gitobject.ID) (gitobject.Commit, error) {
	_, data, err := o.Read(id)
	if err != nil {
		return gitobject.Commit{}, err
	}
	return gitobject.ParseCommit(data)
}
