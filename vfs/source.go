package vfs

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/leash/leash/internal/errno"
	"github.com/spf13/afero"
)

// This file reads a mount's source. It takes the overlay's paths and returns bare errnos.

func isRooted(source afero.Fs) bool {
	if _, isHost := source.(*HostDir); isHost {
		return false
	}
	_, err := source.Stat("/")
	return err == nil
}

// relative returns a path of the overlay as it is from the mount's target.
func (m *mount) relative(name string) string {
	if name == m.Target {
		return "."
	}
	return name[len(m.Target)+1:]
}

// sourceName spells a path as the source does. afero.MemMapFs keeps "a" and
// "/a" apart, and its users write either, so there the one that exists wins.
func (m *mount) sourceName(name string) string {
	relative := m.relative(name)
	if !m.rooted {
		return relative
	}
	absolute := "/" + strings.TrimPrefix(name[len(m.Target):], "/")
	if _, isOS := m.Source.(*afero.OsFs); !isOS {
		if _, err := m.Source.Stat(absolute); err != nil {
			if _, err := m.Source.Stat(relative); err == nil {
				return relative
			}
		}
	}
	return absolute
}

func sourceError(err error) error {
	if err == nil {
		return nil
	}
	if e := errno.Of(err); e != errno.ENOTDIR {
		return e
	}
	return errno.ENOENT
}

func (m *mount) lstat(name string) (info fs.FileInfo, err error) {
	switch source := m.Source.(type) {
	case afero.Lstater:
		info, _, err = source.LstatIfPossible(m.sourceName(name))
	case afero.FromIOFS:
		info, err = fs.Lstat(source.FS, m.sourceName(name))
	default:
		info, err = source.Stat(m.sourceName(name))
	}
	if err != nil {
		return nil, sourceError(err)
	}
	return m.withUsableMode(info), nil
}

// withUsableMode gives the owner the permissions that a source leaves out only
// because it has no way to be written, as embed.FS, or keeps none, as some archives.
func (m *mount) withUsableMode(info fs.FileInfo) fs.FileInfo {
	mode := info.Mode()
	if _, isHost := m.Source.(*HostDir); isHost {
		return info
	}
	if _, isIOFS := m.Source.(afero.FromIOFS); (isIOFS && !m.ReadOnly) || mode.Perm() == 0 {
		mode |= mayRead | mayWrite
	}
	if info.IsDir() {
		mode |= fs.ModeDir | mayRead | maySearch
	}
	return fileInfo{info.Name(), Info{Mode: mode, Size: info.Size(), Modified: info.ModTime()}}
}

func (m *mount) readlink(name string) (target string, err error) {
	switch source := m.Source.(type) {
	case afero.LinkReader:
		target, err = source.ReadlinkIfPossible(m.sourceName(name))
	case afero.FromIOFS:
		target, err = fs.ReadLink(source.FS, m.sourceName(name))
	}
	if err == nil && target == "" {
		err = errno.EINVAL
	}
	return target, sourceError(err)
}

func (m *mount) open(name string) (afero.File, error) {
	file, err := m.Source.Open(m.sourceName(name))
	return file, sourceError(err)
}

func (m *mount) list(name string) ([]Entry, error) {
	folder, err := m.open(name)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	if fast, ok := folder.(fs.ReadDirFile); ok {
		entries, err = readEntriesOf(fast)
	} else {
		var found []fs.FileInfo
		found, err = folder.Readdir(-1)
		for _, info := range found {
			entries = append(entries, Entry{info.Name(), info.Mode().Type()})
		}
	}
	return entries, sourceError(errors.Join(err, folder.Close()))
}

func portableType(kind fs.FileMode) fs.FileMode {
	if isJunction(kind) {
		return fs.ModeSymlink
	}
	return kind
}

// storedForm returns a name as the source's folder has it, where a host takes two Unicode forms for one.
func (m *mount) storedForm(dir, name string) string {
	if host, isHost := m.Source.(*HostDir); isHost && !isASCII(name) {
		return host.storedForm(m.relative(dir + "/" + name))
	}
	return name
}
