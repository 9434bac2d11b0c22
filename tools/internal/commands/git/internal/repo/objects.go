package repo

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/gitstore"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
)

// Commit is a commit that was read. One at the edge of a shallow clone has no parents.
type Commit struct {
	ID gitobject.ID
	gitobject.Commit
}

// Time returns when the commit was made.
func (c *Commit) Time() int64 { return c.Committer.Time }

// TryRead returns an object, or the kind 0 if there is none.
func (r *Repo) TryRead(id gitobject.ID) (gitobject.Kind, []byte) {
	kind, data, err := r.objects.Verify(r.standIn(id))
	if err != gitstore.ErrMissing {
		fail.Check(err)
	}
	return kind, data
}

// Read returns an object. Its content must not be changed.
func (r *Repo) Read(id gitobject.ID) (gitobject.Kind, []byte) {
	kind, data := r.TryRead(id)
	isPromise := func(s Setting) bool {
		return strings.HasSuffix(s.Key, ".promisor") || s.Key == "extensions.partialclone"
	}
	switch {
	case kind != 0:
	case len(r.objects.Unreachable) > 0:
		other := r.objects.Unreachable[0]
		fail.Fatalf("object %s is missing: %v\n%s", id, &gitstore.OutsideError{Dir: other}, mountHint(other))
	case slices.ContainsFunc(r.Config, isPromise):
		fail.Fatalf("object %s is missing from this partial clone, and the sandbox's git cannot fetch it", id)
	default:
		fail.Fatalf("bad object %s", id)
	}
	return kind, data
}

// ReadAs returns the content of an object that must be of a kind.
func (r *Repo) ReadAs(kind gitobject.Kind, id gitobject.ID) []byte {
	found, data, err := r.objects.Read(r.standIn(id))
	if err != nil {
		found, data = r.Read(id) // which says what is wrong
	}
	if found != kind {
		fail.Fatalf("object %s is a %s, not a %s", id, found, kind)
	}
	return data
}

// Blob returns a file's content.
func (r *Repo) Blob(id gitobject.ID) []byte {
	if id == gitobject.EmptyBlob {
		return nil
	}
	return r.ReadAs(gitobject.KindBlob, id)
}

// BlobSize returns the size of a file's content, mostly without unpacking it.
func (r *Repo) BlobSize(id gitobject.ID) int {
	if size, known := r.objects.PackedSize(r.standIn(id)); known {
		return int(size)
	}
	return len(r.Blob(id))
}

// Has reports whether an object exists.
func (r *Repo) Has(id gitobject.ID) bool { return r.objects.Has(id) }

// Objects returns the store of objects.
func (r *Repo) Objects() *gitstore.Objects { return r.objects }

// WithPrefix returns the objects whose ids begin with some digits.
func (r *Repo) WithPrefix(digits string) []gitobject.ID { return r.objects.WithPrefix(digits) }

func checkObject(id gitobject.ID, err error) {
	if err != nil {
		fail.Fatalf("object %s: %v", id, err)
	}
}

// Commit returns a commit.
func (r *Repo) Commit(id gitobject.ID) *Commit {
	if c := r.commits[id]; c != nil {
		return c
	}
	parsed, err := gitobject.ParseCommit(r.ReadAs(gitobject.KindCommit, id))
	checkObject(id, err)
	if r.shallow[id] {
		parsed.Parents = nil
	}
	recode(&parsed)
	c := &Commit{id, parsed}
	r.commits[id] = c
	return c
}

// WasRead reports whether [Repo.Commit] has been asked for a commit.
func (r *Repo) WasRead(id gitobject.ID) bool { return r.commits[id] != nil }

// windowsCharacters stand, in Windows-1252, for Latin-1's second set of control characters.
const windowsCharacters = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ"

// recode turns a commit in Latin-1 or Windows-1252, the other encodings that histories commonly have, into UTF-8.
func recode(c *gitobject.Commit) {
	var upper []rune
	switch strings.ToLower(c.Encoding) {
	case "iso-8859-1", "iso8859-1", "latin1", "latin-1":
	case "windows-1252", "cp1252":
		upper = []rune(windowsCharacters)
	default:
		return
	}
	c.Headers = strings.Replace(c.Headers, "\nencoding "+c.Encoding, "", 1)
	for _, text := range [...]*string{&c.Headers, &c.Message, &c.Author.Name, &c.Committer.Name} {
		runes := make([]rune, len(*text))
		for i, b := range []byte(*text) {
			runes[i] = rune(b)
			if b >= utf8.RuneSelf && int(b-utf8.RuneSelf) < len(upper) {
				runes[i] = upper[b-utf8.RuneSelf]
			}
		}
		*text = string(runes)
	}
}

// Tag returns an annotated tag.
func (r *Repo) Tag(id gitobject.ID) gitobject.Tag {
	tag, err := gitobject.ParseTag(r.ReadAs(gitobject.KindTag, id))
	checkObject(id, err)
	return tag
}

// Kind returns an object's kind.
func (r *Repo) Kind(id gitobject.ID) gitobject.Kind {
	if r.commits[id] != nil {
		return gitobject.KindCommit
	}
	kind, _ := r.Read(id)
	return kind
}

// Peel follows tags, and from a commit its tree, to an object of a kind. The kind 0 asks for any but a tag.
func (r *Repo) Peel(id gitobject.ID, wanted gitobject.Kind) (gitobject.ID, bool) {
	for {
		switch kind := r.Kind(id); {
		case kind == wanted:
			return id, true
		case kind == gitobject.KindTag:
			id = r.Tag(id).Object
		case kind == gitobject.KindCommit && wanted == gitobject.KindTree:
			return r.Commit(id).Tree, true
		default:
			return id, wanted == 0
		}
	}
}

// CommitOf returns the commit that an object is or tags, or nil.
func (r *Repo) CommitOf(id gitobject.ID) *Commit {
	if peeled, ok := r.Peel(id, gitobject.KindCommit); ok {
		return r.Commit(peeled)
	}
	return nil
}

func (r *Repo) loosePath(id gitobject.ID) string {
	return gitstore.LoosePath(r.Writable(r.CommonDir)+"/objects", id)
}

// Store writes an object, unless it exists. The sandbox's layer keeps a copy of its own, which the host's gc cannot take.
func (r *Repo) Store(kind gitobject.Kind, data []byte) gitobject.ID {
	id := gitobject.Sum(kind, data)
	if !r.Has(id) || (r.Layered && !r.objects.InLayer(id)) {
		Replace(r.loosePath(id), r.encoder.Encode(kind, data))
		r.objects.Added(id)
	}
	return id
}

func (r *Repo) readShallow() {
	for line := range strings.FieldsSeq(ReadText(r.CommonDir + "/shallow")) {
		if r.shallow == nil {
			r.shallow = map[gitobject.ID]bool{}
		}
		id, _ := gitobject.ParseID(line) // a bad line names no commit
		r.shallow[id] = true
	}
}

// Shallow returns the commits whose parents a shallow clone lacks.
func (r *Repo) Shallow() map[gitobject.ID]bool { return r.shallow }

// MinAbbrev is the fewest digits that can name an object.
const MinAbbrev = 4

// DefaultAbbrev returns how many digits of an id are shown, which grows with the repository.
func (r *Repo) DefaultAbbrev() int {
	const usual = 7
	if r.abbrev == 0 {
		r.abbrev = usual
		if r.objects != nil {
			r.abbrev = max(usual, (bits.Len(uint(r.objects.Packed()))+1)/2)
		}
		if !r.Config.Bool("core.abbrev", true) {
			r.abbrev = gitobject.HexSize
		}
		r.abbrev = r.Config.Int("core.abbrev", r.abbrev)
	}
	return r.abbrev
}

// Short returns the usual abbreviation of an id.
func (r *Repo) Short(id gitobject.ID) string { return r.Abbreviate(id, r.DefaultAbbrev()) }

// Abbreviate returns at least so many digits of an id, and enough to tell it from all others. 0 asks for all.
func (r *Repo) Abbreviate(id gitobject.ID, digits int) string {
	text := id.String()
	if digits <= 0 || digits >= len(text) {
		return text
	}
	digits = max(digits, MinAbbrev)
	if r.objects == nil {
		return text[:digits]
	}
	for _, other := range r.objects.Neighbours(id) {
		if other != id {
			digits = max(digits, sharedDigits(id, other)+1)
		}
	}
	return text[:digits]
}

func sharedDigits(a, b gitobject.ID) int {
	i := 0
	for a[i] == b[i] {
		i++
	}
	return 2*i + bits.LeadingZeros8(a[i]^b[i])/4
}
