package refs

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/tools/internal/commands/git/internal/commit"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/reflist"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

type tagger struct {
	r      *repo.Repo
	lister *reflist.Lister

	message                          commit.Message
	cleanup                          string
	lines                            int
	lists, deletes, annotated, force bool
}

// Tag is git tag.
func Tag(r *repo.Repo, args []string) {
	t := &tagger{r: r, lister: reflist.New(r), cleanup: "strip"}
	p := opts.New("tag [-a] [-f] [-m <message>] <name> [<object>] | -d <name>... | -l [<options>] [<pattern>...]")
	t.lister.Declare(p)
	t.message.Declare(p)
	p.Bool(&t.lists, "l,list")
	p.Optional("n", "1", func(count string) { t.lists, t.lines = true, opts.Number(count) })
	p.Bool(&t.deletes, "d,delete")
	p.Bool(&t.annotated, "a,annotate")
	p.Bool(&t.force, "f,force")
	p.Value("cleanup", func(mode string) { t.cleanup = opts.Choice("--cleanup", mode, "strip whitespace verbatim") })
	p.NoEffect("no-column,no-sign")
	p.Refuse("s,sign,u,local-user,v,verify,e,edit,column,create-reflog")
	operands := p.Parse(args).All()
	t.message.RefuseMixed()
	t.annotated = t.annotated || t.message.Given
	t.lists = t.lists || t.lister.Filters() || (len(operands) == 0 && !t.deletes)
	switch {
	case (t.lists && t.deletes) || ((t.lists || t.deletes) && (t.annotated || t.force)):
		p.Usage()
	case t.lists:
		t.list(operands)
	case t.deletes:
		for _, name := range operands {
			t.delete(name)
		}
	case len(operands) > 2:
		fail.Fatalf("too many arguments")
	default:
		t.create(operands[0], append(operands, "HEAD")[1])
	}
}

func (t *tagger) list(patterns []string) {
	l := t.lister
	if l.Format == "" && t.lines > 0 {
		l.Format = "%(align:15)%(refname:lstrip=2)%(end) %(contents:lines=" + strconv.Itoa(t.lines) + ")"
	}
	l.Format = cmp.Or(l.Format, "%(refname:lstrip=2)")
	if len(l.Sort) == 0 {
		l.Sort = t.r.Config.All("tag.sort")
	}
	for _, ref := range l.Select(l.Matching(t.r.Refs.List(repo.Tags), patterns)) {
		t.r.Println(l.Expand(ref))
	}
}

func (t *tagger) delete(name string) {
	id, exists := t.r.Refs.Resolve(repo.Tags + name)
	if !exists {
		t.r.Complain("tag '%s' not found.", name)
		return
	}
	t.r.DeleteRef(repo.Tags + name)
	t.r.Println("Deleted tag '" + name + "' (was " + t.r.Short(id) + ")")
}

func (t *tagger) create(name, target string) {
	r := t.r
	object, found := revision.Resolve(r, target)
	old, exists := r.Refs.Resolve(repo.Tags + name)
	switch {
	case !found:
		fail.Fatalf("Failed to resolve '%s' as a valid ref.", target)
	case strings.HasPrefix(name, "-") || !gitstore.ValidRef(repo.Tags+name):
		fail.Fatalf("'%s' is not a valid tag name.", name)
	case exists && !t.force:
		fail.Fatalf("tag '%s' already exists", name)
	case t.annotated && !t.message.Given:
		commit.NeedNoEditor(r, "give the message with -m or -F")
		fail.Fatalf("no tag message?")
	}
	id, kind := object.ID, r.Kind(object.ID)
	if t.annotated {
		if kind == gitobject.KindTag {
			r.Stderrf("hint: '%s' is itself a tag. To tag what it points to, name '%[1]s^{}'.\n", target)
		}
		tag := gitobject.Tag{Object: id, Kind: kind, Name: name, Tagger: r.Identity(repo.Committer)}
		tag.Message = commit.Clean(r, t.message.Text, t.cleanup)
		id = r.Store(gitobject.KindTag, tag.Encode())
	}
	r.SetRef(repo.Tags+name, id.String())
	if exists && old != id {
		r.Println("Updated tag '" + name + "' (was " + r.Short(old) + ")")
	}
}
