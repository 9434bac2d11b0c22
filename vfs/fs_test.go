package vfs

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/leash/leash/internal/content"
	"github.com/leash/leash/internal/errno"
	"github.com/spf13/afero"
	"github.com/spf13/afero/zipfs"
)

func wantError(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got error %v, want %v", err, want)
	}
}

func TestMountsAnyAferoFs(t *testing.T) {
	relative, absolute := afero.NewMemMapFs(), afero.NewMemMapFs()
	write(t, relative, "dir/file", "content")
	write(t, absolute, "/dir/file", "content")
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	plain := fstest.MapFS{"dir/file": {Data: []byte("content"), Mode: 0o644}}
	must(t, errors.Join(archive.AddFS(plain), archive.Close()))
	unpacked, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	must(t, err)
	for name, source := range map[string]afero.Fs{
		"memory, relative names": relative, "memory, absolute names": absolute,
		"io/fs": afero.FromIOFS{FS: plain}, "zip as io/fs": afero.FromIOFS{FS: unpacked}, "zipfs": zipfs.New(unpacked),
		"base path": afero.NewBasePathFs(osFs, hostTree(t, map[string]string{"dir/file": "content"})),
	} {
		t.Run(name, func(t *testing.T) {
			f := New(1 << 20)
			must(t, f.Mount(Mount{Target: "/m", Source: source}))
			if entries, err := f.Entries("/m/dir"); err != nil || len(entries) != 1 || entries[0].Name != "file" {
				t.Errorf("the folder lists %v, %v", entries, err)
			}
			file, err := f.Open("/m/dir/file")
			must(t, err)
			_, err = file.Seek(3, io.SeekStart)
			must(t, err)
			if rest, err := io.ReadAll(file); err != nil || string(rest) != "tent" {
				t.Errorf("after a seek it reads %q, %v", rest, err)
			}
			must(t, errors.Join(file.Close(), f.Rename("/m/dir", "/m/moved")))
			wantContent(t, f, "/m/moved/file", "content")
			write(t, f, "/m/new", "x")
			wantChanges(t, f, "D /m/dir/file", "A /m/moved/file", "A /m/new")
		})
	}
}

type countingFs struct {
	afero.Fs
	calls int
}

func (c *countingFs) Open(name string) (afero.File, error) { c.calls++; return c.Fs.Open(name) }

func TestMountingAndLookingUpListNothing(t *testing.T) {
	source := &countingFs{Fs: afero.NewMemMapFs()}
	write(t, source, "/a/b/c", "x")
	f := New(1 << 20)
	must(t, f.Mount(Mount{Target: "/m", Source: source}))
	_, err := f.Stat("/m/a/b/c")
	must(t, err)
	if source.calls != 0 {
		t.Errorf("%d files or folders were opened", source.calls)
	}
}

func TestReadOnlyMountRefusesEveryWrite(t *testing.T) {
	source := afero.NewMemMapFs()
	write(t, source, "/dir/file", "x")
	f := New(1 << 20)
	must(t, f.Mount(Mount{Target: "/m", Source: source, ReadOnly: true}))
	write(t, f, "/own", "y")
	_, opening := f.OpenFile("/m/dir/file", os.O_WRONLY, 0)
	_, creating := f.Create("/m/new")
	for _, err := range []error{
		opening, creating, f.Mkdir("/m/new", 0o755), f.Unlink("/m/dir/file"), f.Rmdir("/m/dir"), f.Symlink("x", "/m/new"),
		f.Rename("/m/dir/file", "/out"), f.Rename("/own", "/m/in"), f.Link("/own", "/m/in"),
		f.Chmod("/m/dir/file", 0o600), f.Chtimes("/m", time.Now(), time.Now()),
	} {
		wantError(t, err, errno.EROFS)
	}
	wantError(t, f.Link("/m/dir/file", "/out"), errno.EXDEV)
}

func TestQuota(t *testing.T) {
	f := overlayOf(t, hostTree(t, map[string]string{"dir/small": "x", "dir/large": strings.Repeat("x", 2<<20)}))
	wantError(t, f.Rename("/work/dir", "/outside"), errno.ENOSPC)
	wantContent(t, f, "/work/dir/small", "x")
	wantChanges(t, f)
	must(t, errors.Join(f.Rename("/work/dir", "/work/moved"), f.Chmod("/work/moved/large", 0o444))) // neither needs a copy
	_, err := f.Revert()
	must(t, err)

	file, err := f.Create("/big")
	must(t, err)
	wantError(t, file.Truncate(1<<40), errno.ENOSPC)
	n, err := file.Write(make([]byte, 2<<20))
	wantError(t, err, errno.ENOSPC)
	if n == 0 {
		t.Error("nothing was written, though part would fit")
	}
	wantError(t, f.Mkdir("/dir", 0o755), errno.ENOSPC)
	must(t, f.Unlink("/big"))
	wantError(t, f.Symlink(strings.Repeat("x", 1000), "/link"), errno.ENOSPC) // it is still open
	must(t, file.Close())
	if used, _ := f.Usage(); used != 0 {
		t.Errorf("%d bytes are still charged", used)
	}
}

func TestPermissionsAndTimes(t *testing.T) {
	f := overlayOf(t, hostTree(t, map[string]string{"dir/file": "x"}))
	then := time.Unix(1e9, 0)
	must(t, errors.Join(f.Chtimes("/work/dir/file", time.Time{}, then), f.Rename("/work/dir", "/work/moved")))
	if info, err := f.Stat("/work/moved/file"); err != nil || !info.ModTime().Equal(then) {
		t.Errorf("after a rename the file is %v, %v", info, err)
	}
	must(t, errors.Join(f.Chmod("/work/moved/file", 0o400), f.Chmod("/work/moved", 0o500)))
	_, err := f.OpenFile("/work/moved/file", os.O_WRONLY, 0)
	wantError(t, err, fs.ErrPermission)
	wantError(t, f.Unlink("/work/moved/file"), fs.ErrPermission)
	must(t, f.Chmod("/work/moved", 0))
	_, err = f.Stat("/work/moved/file")
	wantError(t, err, fs.ErrPermission)
	_, err = f.Stat("/missing")
	if !os.IsNotExist(err) {
		t.Errorf("os.IsNotExist does not know %v", err)
	}
}

func TestCloneSharesNoWrites(t *testing.T) {
	f, original := New(1<<20), strings.Repeat("ab", content.BlockSize)
	write(t, f, "/file", original)
	clone := f.Clone()
	file, err := f.OpenFile("/file", os.O_WRONLY, 0)
	must(t, err)
	_, err = file.WriteAt([]byte("XY"), content.BlockSize-1)
	must(t, errors.Join(err, file.Close()))
	wantContent(t, f, "/file", original[:content.BlockSize-1]+"XY"+original[content.BlockSize+1:])
	wantContent(t, clone, "/file", original)
	f.Restore(clone)
	wantContent(t, f, "/file", original)
}

func TestOpenSourceFilesHaveALimit(t *testing.T) {
	source, f := afero.NewMemMapFs(), New(1<<20)
	write(t, source, "/file", "x")
	must(t, f.Mount(Mount{Target: "/m", Source: source}))
	var last afero.File
	var err error
	for range maxOpenSources {
		last, err = f.Open("/m/file")
		must(t, err)
	}
	_, err = f.Open("/m/file")
	wantError(t, err, errno.EMFILE)
	must(t, last.Close())
	wantContent(t, f, "/m/file", "x")
}

func TestPathsHaveALimit(t *testing.T) {
	f, name := New(64<<20), ""
	var err error
	for err == nil {
		name += "/d"
		err = f.Mkdir(name, 0o755)
	}
	wantError(t, err, errno.ENAMETOOLONG)
	wantError(t, f.Rename("/d", "/longer"), errno.ENAMETOOLONG)
}
