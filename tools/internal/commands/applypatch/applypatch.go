// Package applypatch is the apply_patch command, which takes the patches that many coding agents are trained to write.
package applypatch

import (
	"cmp"

	"github.com/leash/leash/tools/internal/cli"
	"github.com/leash/leash/tools/internal/paths"
	"github.com/leash/leash/tools/internal/sys"
)

const summary = `Change all the files that PATCH, or standard input, names, or none of them.

  *** Begin Patch
  *** Add File: new.txt
  +each line
  *** Update File: old.py
  *** Move to: renamed.py
  @@ def a_line_somewhere_above():
   a line that stays
  -a line that goes
  +a line that comes
  *** Delete File: gone.txt
  *** End Patch

"Move to" and the text after @@ are optional. "*** End of File" after a hunk ties it to the end.`

// Main is the apply_patch command.
func Main(c *cli.Call) {
	operands := cli.OrStdin(c.Options("[PATCH]", summary).ParseBetween(0, 1))
	patch := operands[0]
	if patch == "-" {
		patch = string(c.MustRead("-"))
	}
	sections, err := parse(patch)
	if err != nil {
		c.Fatalf("invalid patch, so no file was changed: %v", err)
	}
	var t transaction
	for _, s := range sections {
		err := s.apply(&t)
		if err == nil {
			continue
		}
		if failure := t.rollBack(); failure != nil {
			c.Fatalf("%s: %v; and not every file could be put back from its .apply_patch copy: %v", s.name, err, failure)
		}
		c.Fatalf("no file was changed: %s: %v", s.name, err)
	}
	c.Check("removing the old copies", t.commit())
	c.Out.String("Success. Updated the following files:\n")
	for _, kind := range [...]struct{ mark, letter string }{{addMark, "A"}, {updateMark, "M"}, {deleteMark, "D"}} {
		for _, s := range sections {
			if s.mark == kind.mark {
				c.Out.String(kind.letter + " " + cmp.Or(s.moveTo, s.name) + "\n")
			}
		}
	}
}

func (s section) apply(t *transaction) error {
	switch s.mark {
	case addMark:
		return t.write(s.name, s.content)
	case deleteMark:
		return t.remove(s.name)
	}
	old, err := sys.ReadFile(s.name)
	if err != nil {
		return err
	}
	content, err := edit(string(old), s.hunks)
	if err == nil && content != string(old) {
		err = t.write(s.name, content)
	}
	if err != nil || s.moveTo == "" || samePlace(s.name, s.moveTo) {
		return err
	}
	return t.move(s.name, s.moveTo)
}

func samePlace(a, b string) bool {
	first, firstErr := paths.Resolve(a, paths.None, true)
	second, secondErr := paths.Resolve(b, paths.None, true)
	return firstErr == nil && secondErr == nil && first == second
}
