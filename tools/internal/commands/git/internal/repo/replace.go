package repo

import (
	"cmp"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/sys"
)

const replaceRefs = "refs/replace/"

// readReplacements finds the objects that `git replace` has put others in the place of.
func (r *Repo) readReplacements() {
	if ReadText(r.CommonDir+"/info/grafts") != "" {
		fail.Fatalf("info/grafts is not supported by the sandbox's git; on the host, run `git replace --convert-graft-file`")
	}
	if _, off := sys.LookupEnv("GIT_NO_REPLACE_OBJECTS"); off || !r.Config.Bool("core.usereplacerefs", true) {
		return
	}
	for _, ref := range r.Refs.List(replaceRefs) {
		if id, valid := gitobject.ParseID(ref.Name[len(replaceRefs):]); valid {
			if r.replaced == nil {
				r.replaced = map[gitobject.ID]gitobject.ID{}
			}
			r.replaced[id] = ref.ID
		}
	}
}

// Replaced returns the objects that are read as others.
func (r *Repo) Replaced() map[gitobject.ID]gitobject.ID { return r.replaced }

// standIn returns the object that is read for an id.
func (r *Repo) standIn(id gitobject.ID) gitobject.ID {
	const longestChain = 5
	for i := 0; r.replaced != nil && i < longestChain; i++ {
		id = cmp.Or(r.replaced[id], id)
	}
	return id
}
