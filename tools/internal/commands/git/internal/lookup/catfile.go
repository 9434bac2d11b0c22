package lookup

import (
	"strconv"
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/opts"
	"github.com/leash/leash/tools/internal/commands/git/internal/pretty"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
)

// CatFile is git cat-file.
func CatFile(r *repo.Repo, args []string) {
	p := opts.New("cat-file (-t | -s | -e | -p | <type>) <object> | (--batch | --batch-check)[=<format>]")
	question, b := "", batch{r: r, end: "\n"}
	for _, letter := range [...]string{"t", "s", "e", "p"} {
		opts.Assign(p, &question, letter, letter)
	}
	opts.Assign(p, &question, "p", "textconv")
	p.Optional("batch", usualBatchFormat, func(format string) { b.format, b.withContent = format, true })
	p.Optional("batch-check", usualBatchFormat, func(format string) { b.format = format })
	p.Bool(&b.all, "batch-all-objects")
	opts.Assign(p, &b.end, "\x00", "z")
	p.NoEffect("buffer,unordered")
	operands := p.Parse(args).All()
	switch {
	case b.format != "" && question == "" && len(operands) == 0:
		b.run()
	case b.format == "" && question != "" && len(operands) == 1:
		answer(r, question, revision.MustResolve(r, operands[0]))
	case b.format == "" && question == "" && len(operands) == 2:
		printAs(r, operands[0], operands[1])
	default:
		p.Usage()
	}
}

func answer(r *repo.Repo, question string, object revision.Object) {
	if question == "e" {
		if kind, _ := r.TryRead(object.ID); kind == 0 {
			r.Status = fail.StatusError
		}
		return
	}
	kind, data := r.Read(object.ID)
	switch {
	case question == "t":
		r.Println(kind.String())
	case question == "s":
		r.Println(strconv.Itoa(len(data)))
	case kind == gitobject.KindTree:
		(&treeLister{r: r, format: usualTreeFormat}).list(object.ID, "")
	default:
		printContent(r, object, kind, data)
	}
}

func printContent(r *repo.Repo, object revision.Object, kind gitobject.Kind, data []byte) {
	if kind == gitobject.KindBlob {
		r.RefuseWithheld(object.Path, object.ID)
	}
	r.Out.Bytes(data)
}

func printAs(r *repo.Repo, kindName, name string) {
	object, kind := revision.MustResolve(r, name), gitobject.ParseKind(kindName)
	if kind == 0 {
		fail.Fatalf("invalid object type \"%s\"", kindName)
	}
	var fits bool
	object.ID, fits = r.Peel(object.ID, kind)
	if !fits {
		fail.Fatalf("git cat-file %s: bad file", name)
	}
	printContent(r, object, kind, r.ReadAs(kind, object.ID))
}

const usualBatchFormat = "%(objectname) %(objecttype) %(objectsize)"

// batch describes many objects.
type batch struct {
	r                *repo.Repo
	format, end      string
	withContent, all bool
}

func (b *batch) run() {
	if b.all {
		for _, id := range b.r.Objects().All() {
			b.print(id.String(), "")
		}
		return
	}
	b.r.EachLine([]string{"-"}, b.end[0], func(line, _ []byte) {
		name, rest := strings.TrimSuffix(string(line), "\r"), ""
		if gap := strings.IndexAny(name, " \t"); gap >= 0 && strings.Contains(b.format, "%(rest)") {
			name, rest = name[:gap], strings.TrimLeft(name[gap:], " \t")
		}
		b.print(name, rest)
	})
}

func (b *batch) print(name, rest string) {
	var kind gitobject.Kind
	var data []byte
	object, found := revision.Resolve(b.r, name)
	if found {
		kind, data = b.r.TryRead(object.ID)
	}
	if kind == 0 {
		b.r.Println(name + " missing")
		return
	}
	b.r.Println(pretty.Fill(b.format, func(field string) string {
		switch field {
		case "objectname":
			return object.ID.String()
		case "objecttype":
			return kind.String()
		case "objectsize":
			return strconv.Itoa(len(data))
		case "rest":
			return rest
		}
		return pretty.UnknownField(field)
	}))
	if b.withContent {
		printContent(b.r, object, kind, data)
		b.r.Println("")
	}
}
