package gitstore

import (
	"maps"
	"slices"
	"strings"

	"github.com/leash/leash/internal/gitobject"
)

// override is a ref that the sandbox set, with what the host had for it then.
// The layer's file has one on a line: the name and these fields, with tabs between.
type override struct {
	value, hostValue string
	hostCommit       gitobject.ID
}

// RefTable returns the layer's file for the refs that belong in GitDir or CommonDir.
func (l Layout) RefTable(dir string) string { return l.Writable(dir) + "/ref-table" }

func (r *Refs) readLayer() error {
	r.layer = map[string]override{}
	for _, dir := range slices.Compact([]string{r.layout.CommonDir, r.layout.GitDir}) {
		table, err := r.files.ReadFile(r.layout.RefTable(dir))
		if err != nil && !isAbsent(err) {
			return err
		}
		for line := range strings.SplitSeq(string(table), "\n") {
			fields := strings.Split(line, "\t")
			if len(fields) == 4 && r.layout.DirOf(fields[0]) == dir {
				hostCommit, _ := gitobject.ParseID(fields[3])
				r.layer[fields[0]] = override{fields[1], fields[2], hostCommit}
			}
		}
	}
	return nil
}

func (r *Refs) setInLayer(name, value string) Update {
	hostCommit, _ := r.base.Resolve(name)
	r.layer[name] = override{value, r.base.Value(name), hostCommit}
	dir := r.layout.DirOf(name)
	var table []byte
	for _, other := range slices.Sorted(maps.Keys(r.layer)) {
		own := r.layer[other]
		if r.layout.DirOf(other) == dir {
			table = append(table, other+"\t"+own.value+"\t"+own.hostValue+"\t"+own.hostCommit.String()+"\n"...)
		}
	}
	return Update{r.layout.RefTable(dir), table}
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

// layeredValue gives the sandbox's value, until the person moves the ref and none of the sandbox's work is lost by following.
func (r *Refs) layeredValue(name string) string {
	own, overridden := r.layer[name]
	if !overridden {
		return r.base.Value(name)
	}
	r.values[name] = own.value
	if !r.givesWay(name, own) {
		return own.value
	}
	delete(r.layer, name)
	return r.base.Value(name)
}

func (r *Refs) givesWay(name string, own override) bool {
	host := r.base.Value(name)
	theirs, hostHasCommit := r.base.Resolve(name)
	if host == own.hostValue && theirs == own.hostCommit {
		return false
	}
	ours, hasCommit := r.Resolve(name)
	switch {
	case hasCommit && !hostHasCommit:
		return false
	case host != own.hostValue && (!hasCommit || r.objects.onHost(ours)):
		return true
	case host == own.value:
		return !r.Overridden(r.Follow(name))
	}
	isBranch := name == "HEAD" || strings.HasPrefix(name, "refs/heads/")
	return isBranch && r.objects.InLayer(ours) && r.objects.tookOver(theirs, own.hostCommit, ours)
}

// HostMovedOn returns the host's current commit, if that has changed since the sandbox's HEAD went its own way.
func (r *Refs) HostMovedOn() (gitobject.ID, bool) {
	theirs, exists := r.Host().Resolve("HEAD")
	ours, _ := r.Resolve("HEAD")
	return theirs, exists && theirs != ours && r.Overridden("HEAD") && theirs != r.layer["HEAD"].hostCommit
}
