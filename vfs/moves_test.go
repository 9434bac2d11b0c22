package vfs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/record"
)

func TestMovingAFolderCopiesNothingAndCanBeCancelled(t *testing.T) {
	large := strings.Repeat("x", 2<<20) // twice the quota
	f := overlayOf(t, hostTree(t, map[string]string{"old/sub/large": large, "old/a.key": secret}))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	wantError(t, f.WithContext(ctx).Rename("/work/old", "/work/new"), errno.EINTR)
	wantChanges(t, f)
	must(t, f.Rename("/work/old", "/work/new"))
	wantContent(t, f, "/work/new/sub/large", large)
	_, err := f.Open("/work/new/a.key")
	wantError(t, err, fs.ErrNotExist)
}

func TestNoRecordReachesAHiddenOrUnmountedFile(t *testing.T) {
	base := hostTree(t, map[string]string{"outside": secret, "in/.env": secret, "in/a.key/file": secret, "in/link": "-> .env", "in/up": "-> .."})
	for _, origin := range []string{"/work/.env", "/work/.ENV", "/work/a.key/file", "/work/link", "/work/up/outside", "/work/../outside", base + "/outside", ""} {
		for _, name := range []string{"/work/mine", "/work/.env", "/elsewhere"} {
			f := overlayOf(t, base+"/in")
			stamp := record.Stamp{Exists: true, Mode: 0o644, Size: int64(len(secret))}
			node := &record.Node{Mode: 0o644, Origin: record.Origin{Path: origin, Stamp: stamp}}
			// Refusing the record is as good as refusing to read through it.
			_ = NewJournal(f, nil, nil).Put([]record.Entry{{Path: name, Taken: name != "/elsewhere", Base: record.Base{Stamp: stamp}, Node: node}})
			var shown strings.Builder
			_ = f.Diff(&shown, Selection{})
			_, _ = apply(f, PlanOptions{})
			_ = f.Save(&shown, nil)
			applied, _ := os.ReadFile(base + "/in/mine")
			if file, err := f.Open(name); err == nil {
				_ = errors.Join(copyUntil(t.Context(), &shown, file), file.Close())
			}
			if strings.Contains(shown.String()+string(applied), secret) {
				t.Errorf("%s from %s shows the secret", name, origin)
			}
		}
	}
}

func TestRevertRemovesWhatAnInterruptedApplyLeft(t *testing.T) {
	dir := hostTree(t, map[string]string{"file": "old"})
	f := overlayOf(t, dir)
	write(t, f, "/work/file", "new")
	plan, err := f.Plan(PlanOptions{})
	must(t, err)
	write(t, osFs, dir+"/"+plan.steps[0].stagedName(), "ne")
	_, err = f.Revert()
	must(t, err)
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the host has %v", entries)
	}
}
