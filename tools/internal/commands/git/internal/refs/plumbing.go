package refs

import (
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// SymbolicRef is git symbolic-ref.
func SymbolicRef(r *repo.Repo, args []string) {
	var quiet, short, deletes bool
	var reason string
	p := opts.New("symbolic-ref [-q] [--short] [-d] [-m <reason>] <name> [<ref>]")
	p.Bool(&quiet, "q,quiet")
	p.Bool(&short, "short")
	p.Bool(&deletes, "d,delete")
	p.String(&reason, "m")
	operands := p.Parse(args).All()
	if len(operands) == 0 || len(operands) > 2 || (deletes && len(operands) > 1) {
		p.Usage()
	}
	name, target := operands[0], r.Refs.Follow(operands[0])
	switch {
	case len(operands) == 2:
		setSymbolic(r, name, operands[1], reason)
	case target == name && quiet && !deletes:
		fail.Quietly(fail.StatusError)
	case target == name:
		fail.Fatalf("ref %s is not a symbolic ref", name)
	case deletes && name == "HEAD":
		fail.Fatalf("deleting 'HEAD' is not allowed")
	case deletes:
		r.DeleteRef(name)
	case short:
		r.Println(r.ShortRef(target))
	default:
		r.Println(target)
	}
}

func setSymbolic(r *repo.Repo, name, target, reason string) {
	id, _ := r.Refs.Resolve(target)
	switch {
	case name == "HEAD" && !strings.HasPrefix(target, "refs/"):
		fail.Fatalf("Refusing to point HEAD outside of refs/")
	case !gitstore.ValidRef(target):
		fail.Fatalf("Refusing to set '%s' to invalid ref '%s'", name, target)
	case name == "HEAD":
		r.MoveHead(target, id, reason)
	default:
		r.SetRef(name, gitstore.SymbolicPrefix+target)
	}
}

// UpdateRef is git update-ref.
func UpdateRef(r *repo.Repo, args []string) {
	var deletes, itself bool
	var reason string
	p := opts.New("update-ref [-m <reason>] [--no-deref] (-d <ref> | <ref> <new>) [<old>]")
	p.Bool(&deletes, "d")
	p.Bool(&itself, "no-deref")
	p.String(&reason, "m")
	p.Refuse("stdin,z,create-reflog")
	operands := p.Parse(args).All()
	needed, failure := 2, fail.StatusFatal
	if deletes {
		needed, failure = 1, fail.StatusError
	}
	if len(operands) != needed && len(operands) != needed+1 {
		p.Usage()
	}
	name := operands[0]
	if now, _ := r.Refs.Resolve(name); len(operands) > needed && now != objectOrZero(r, operands[needed]) {
		fail.With(failure, "error: cannot lock ref '%s': is at %s but expected %s", name, now, operands[needed])
	}
	if !itself {
		name = r.Refs.Follow(name)
	}
	var id gitobject.ID
	if !deletes {
		id = objectOrZero(r, operands[1])
	}
	switch {
	case id.IsZero() && name == "HEAD":
		fail.Fatalf("deleting 'HEAD' is not allowed")
	case id.IsZero():
		r.DeleteRef(name)
	case r.Kind(id) != gitobject.KindCommit && (name == "HEAD" || strings.HasPrefix(name, repo.Heads)):
		fail.Fatalf("cannot update ref '%s': trying to write non-commit object %s to a branch", name, id)
	case itself && name == "HEAD":
		r.MoveHead("", id, reason)
	case r.Refs.Follow(name) != name:
		r.SetRef(name, id.String())
	default:
		r.UpdateRef(name, id, reason)
	}
}

func objectOrZero(r *repo.Repo, name string) gitobject.ID {
	if id, isID := gitobject.ParseID(name); isID || name == "" {
		return id
	}
	return revision.MustResolve(r, name).ID
}

// CheckRefFormat is git check-ref-format.
func CheckRefFormat(r *repo.Repo, args []string) {
	var oneLevel, normalizes, isPattern bool
	var branch string
	p := opts.New("check-ref-format [--normalize] [--allow-onelevel] <ref> | --branch <name>")
	p.Bool(&oneLevel, "allow-onelevel")
	p.Bool(&normalizes, "normalize,print")
	p.Bool(&isPattern, "refspec-pattern")
	p.String(&branch, "branch")
	operands := p.Parse(args).All()
	if branch != "" {
		if r.Missing == nil {
			branch = revision.PreviousCheckout(r, branch)
		}
		if !gitstore.ValidBranch(branch) {
			fail.Fatalf("'%s' is not a valid branch name", branch)
		}
		r.Println(branch)
		return
	}
	if len(operands) != 1 {
		p.Usage()
	}
	name := operands[0]
	for normalizes && strings.Contains("/"+name, "//") {
		name = strings.Replace("/"+name, "//", "/", 1)[1:]
	}
	checked := name
	if isPattern {
		checked = strings.Replace(name, "*", "x", 1)
	}
	if !gitstore.ValidRef(checked) || (!oneLevel && !strings.Contains(name, "/")) {
		fail.Quietly(fail.StatusError)
	}
	if normalizes {
		r.Println(name)
	}
}
