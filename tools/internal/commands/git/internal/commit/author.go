package commit

import (
	"strings"

	"github.com/leash/leash/internal/gitobject"
	"github.com/leash/leash/internal/regex"
	"github.com/leash/leash/tools/internal/commands/git/internal/dates"
	"github.com/leash/leash/tools/internal/commands/git/internal/fail"
	"github.com/leash/leash/tools/internal/commands/git/internal/repo"
	"github.com/leash/leash/tools/internal/commands/git/internal/revision"
	"github.com/leash/leash/tools/internal/commands/git/internal/search"
)

func (c *committer) keepsAuthor() bool { return c.source() != nil && !c.resetsAuthor }

func (c *committer) authorOf() gitobject.Signature {
	author := c.r.Identity(repo.Author)
	if c.keepsAuthor() {
		author = c.source().Author
	}
	if c.author != "" {
		named := gitobject.ParseSignature(c.author)
		if !strings.Contains(c.author, ">") {
			named = c.findAuthor()
		}
		author.Name, author.Email = repo.CleanName(named.Name), repo.CleanName(named.Email)
		if author.Name == "" {
			fail.Fatalf("empty ident name (for <%s>) not allowed", author.Email)
		}
	}
	if c.date != "" {
		when := c.r.Clock.Approximate(c.date)
		author.Time, author.Zone = when.Unix(), dates.ZoneOf(when)
	}
	return author
}

// findAuthor returns the latest author whom --author matches.
func (c *committer) findAuthor() gitobject.Signature {
	wanted, walk := search.Compile(regex.Options{IgnoreCase: true}, c.author), revision.NewWalk(c.r)
	for _, ref := range c.r.Refs.List("refs/") {
		if commit := c.r.CommitOf(ref.ID); commit != nil {
			walk.Include(commit.ID)
		}
	}
	for n := walk.Next(); n != nil; n = walk.Next() {
		if author := c.r.Proper(n.Author); wanted.Matches(author.Who()) {
			return author
		}
	}
	fail.Fatalf("--author '%s' is not 'Name <email>' and matches no existing author", c.author)
	return gitobject.Signature{}
}
