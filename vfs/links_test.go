package vfs

import (
	"errors"
	"io/fs"
	"path/filepath"
	"testing"
)

func TestWhatAGuardedPathLinksToIsGuarded(t *testing.T) {
	dir := hostTree(t, map[string]string{
		".git/hooks": "-> ../current", "current": "-> hooks", "hooks/pre-commit": "safe", "hooks/post-commit": "-> ../scripts/run", "scripts/run": "safe",
		".env": "-> config/real", "config/real": secret, ".github": "-> ci", "ci/workflows/build": "safe", "ci/notes": "old",
	})
	f := overlayOf(t, dir)
	_, err := f.Open("/work/config/real")
	wantError(t, err, fs.ErrNotExist)
	for _, name := range []string{"hooks/pre-commit", "hooks/new", "scripts/run", "ci/workflows/build", "ci/notes"} {
		write(t, f, "/work/"+name, "edited")
	}
	must(t, errors.Join(f.Unlink("/work/current"), f.Symlink("scripts", "/work/current")))
	plan, err := apply(f, PlanOptions{})
	must(t, err)
	if len(plan.Changes) != 1 || plan.Changes[0].Path != "/work/ci/notes" {
		t.Errorf("applied %v", plan.Changes)
	}
	wantContent(t, osFs, filepath.Join(dir, ".git/hooks/pre-commit"), "safe")
}
