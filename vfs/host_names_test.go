package vfs_test

import (
	"errors"
	"io/fs"
	"testing"

	"github.com/leash/leash/vfs"
	"github.com/spf13/afero"
)

func TestWindowsSpellingsLeadToTheMount(t *testing.T) {
	for _, hostPath := range []string{`C:\Users\Me\proj`, "/mnt/c/Users/Me/proj"} {
		source, f := afero.NewMemMapFs(), vfs.New(1<<20)
		err := errors.Join(afero.WriteFile(source, "/src/a.txt", nil, 0o644), afero.WriteFile(source, "/.env", nil, 0o644),
			f.Mount(vfs.Mount{Target: "/work", Source: source, HostPaths: []string{hostPath}, Hidden: []vfs.Globs{{".env"}}}))
		if err != nil {
			t.Fatal(err)
		}
		// A name with a drive looks relative, so it arrives behind the working directory.
		for _, name := range []string{
			`/work/C:\Users\Me\proj\src\a.txt`, `/work/src/c:/users/me/PROJ/src/a.txt`, `/work/\\?\C:\Users\Me\proj\src/a.txt`,
			"/c/Users/Me/proj/src/a.txt", "/mnt/c/Users/Me/proj/src/a.txt", "/cygdrive/c/Users/Me/proj/src/a.txt", "/C:/Users/Me/proj/src/a.txt",
		} {
			if got, err := f.Realpath(name); got != "/work/src/a.txt" {
				t.Errorf("%s is %q, %v", name, got, err)
			}
		}
		for _, name := range []string{`/work/C:\Users\Me\proj\.env`, `/work/D:\Users\Me\proj\src`, `/work/C:\Users\Me\project`, "/c/Users/Me"} {
			if got, err := f.Realpath(name); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s is %q, %v", name, got, err)
			}
		}
	}
}

func TestAHostPathDoesNotTakeOverTheSandboxsOwnNames(t *testing.T) {
	source, f := afero.NewMemMapFs(), vfs.New(1<<20)
	err := errors.Join(afero.WriteFile(source, "/a.txt", nil, 0o644), f.Mkdir("/tmp", 0o755),
		f.Mount(vfs.Mount{Target: "/work", Source: source, HostPaths: []string{"/work/app", "/tmp"}}))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"/work/app", "/work/app/a.txt", "/tmp/a.txt"} {
		if got, err := f.Realpath(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is %q, %v", name, got, err)
		}
	}
}
