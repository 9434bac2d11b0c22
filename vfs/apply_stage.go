package vfs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"runtime"
	"strings"
	"time"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/openflag"
	"github.com/spf13/afero"
)

// stagingPrefix starts the name of a file that waits to replace another. The
// rest depends only on that file's name, so a second attempt clears up after a crash.
const stagingPrefix = ".leash-apply-"

// stager writes each new file beside its place, and then moves them all in.
type stager struct {
	ctx     context.Context
	sources views
	// unflushed holds for each host folder a staged file that may still be in the drive's own cache.
	unflushed  map[*HostDir]string
	committing bool
}

// stagedPath returns where a file waits, as a path of the overlay.
func (d *difference) stagedPath() string {
	sum := sha256.Sum256([]byte(path.Base(d.path)))
	return fmt.Sprintf("%s/%s%x", parentOf(d.path), stagingPrefix, sum[:8])
}

// stagedName is stagedPath as the source spells it.
func (d *difference) stagedName() string {
	return path.Join(path.Dir(d.mount.sourceName(d.path)), path.Base(d.stagedPath()))
}

func (d *difference) unstage() {
	if d.hasContent() {
		_ = d.mount.Source.Remove(d.stagedName()) // usually there is none
	}
}

// makeFolder makes a folder of the source and those above it, unless they exist.
func (m *mount) makeFolder(name string) error {
	info, err := m.lstat(name)
	if (err == nil && info.IsDir()) || name == m.Target {
		return err
	}
	if err := m.makeFolder(parentOf(name)); err != nil {
		return err
	}
	return m.Source.Mkdir(m.sourceName(name), 0o755)
}

func (s *stager) stage(d *difference) error {
	switch {
	case s.ctx.Err() != nil:
		return errno.EINTR
	case d.wantsDir():
		return d.mount.makeFolder(d.path)
	case !d.hasContent():
		return nil
	}
	if err := d.mount.makeFolder(parentOf(d.path)); err != nil {
		return err
	}
	d.unstage()
	switch {
	case d.want.isSymlink():
		linker, ok := d.mount.Source.(afero.Linker)
		if !ok {
			return errno.ENOTSUP
		}
		return linker.SymlinkIfPossible(d.want.target, d.stagedName())
	case d.want.isMovedOnly():
		return s.stageMoved(d)
	}
	return s.stageFile(d, d.want.data.Reader())
}

// stageMoved links a moved file to its new place where it can, so that it stays the same file.
// Either way it keeps its time, by which a later attempt knows that it has arrived.
func (s *stager) stageMoved(d *difference) error {
	m := d.mount
	from, found, err := s.sources.of(m).locate(d.path, d.want)
	if err != nil {
		return err
	}
	host, isHost := m.Source.(*HostDir)
	unchanged := found.Mode == d.want.mode && d.movedFrom != nil && d.movedFrom.goesLast()
	if isHost && unchanged && host.link(m.relative(from), d.stagedName()) == nil {
		return nil
	}
	file, err := m.open(from)
	if err != nil {
		return err
	}
	if err := errors.Join(s.stageFile(d, file), file.Close()); err != nil {
		return err
	}
	modified := time.Unix(0, found.Modified)
	return m.Source.Chtimes(m.nativeName(d.stagedName()), modified, modified)
}

func (s *stager) stageFile(d *difference, data io.Reader) error {
	m := d.mount
	file, err := m.Source.OpenFile(d.stagedName(), openflag.WriteOnly|openflag.Create|openflag.Exclusive, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(copyUntil(s.ctx, file, data), flushToDrive(file), file.Close()); err != nil {
		return err
	}
	if host, isHost := m.Source.(*HostDir); isHost {
		if s.unflushed == nil {
			s.unflushed = map[*HostDir]string{}
		}
		s.unflushed[host] = d.stagedName()
		if original := d.original(); original != "" {
			if err := host.keepAttributes(m.relative(original), d.stagedName()); err != nil {
				return err
			}
		}
	}
	return m.chmod(d.stagedName(), d.want.mode.Perm())
}

// original returns the source's file whose owner and attributes the new one takes on, or "".
func (d *difference) original() string {
	if d.source.IsFile() {
		return d.path
	}
	if from := d.movedFrom; from != nil && from.mount == d.mount && from.source.IsFile() && !from.early {
		return from.path
	}
	return ""
}

func (s *stager) commit(d *difference) error {
	if !s.committing {
		if s.ctx.Err() != nil {
			return errno.EINTR
		}
		for host, name := range s.unflushed {
			host.flushDrive(name)
		}
		s.committing = true
	}
	if !d.hasContent() {
		return nil
	}
	return d.mount.Source.Rename(d.stagedName(), d.mount.sourceName(d.path))
}

// nativeName takes the source's name. Some of afero.MemMapFs's methods find it only with the system's own separator.
func (m *mount) nativeName(sourceName string) string {
	if _, inMemory := m.Source.(*afero.MemMapFs); inMemory && runtime.GOOS == "windows" {
		return strings.ReplaceAll(sourceName, "/", `\`)
	}
	return sourceName
}

func (m *mount) chmod(sourceName string, mode fs.FileMode) error {
	return m.Source.Chmod(m.nativeName(sourceName), mode)
}
