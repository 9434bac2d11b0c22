// Package addon reads add-ons: zips that hold a manifest, WASI modules and a library of files.
// Nothing in one is trusted, and only its manifest is read before one of its commands runs.
package addon

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// The most that is read of a whole add-on, and of one file in it.
const (
	MaxSize         = 1 << 30
	maxModuleSize   = 256 << 20
	maxManifestSize = 1 << 20
)

// AddOn is an open add-on. It is safe for concurrent use.
type AddOn struct {
	Manifest
	// Path is the zip's on the host.
	Path string

	file    *os.File
	archive *zip.Reader
	index   func() (index, error)
}

// Open reads an add-on's manifest.
func Open(path string) (*AddOn, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	a := &AddOn{Path: path, file: file}
	a.index = sync.OnceValues(a.readIndex)
	if err := a.readManifest(); err != nil {
		return nil, errors.Join(fmt.Errorf("not a usable add-on: %w", err), file.Close())
	}
	return a, nil
}

func (a *AddOn) readManifest() error {
	info, err := a.file.Stat()
	if err != nil {
		return err
	}
	a.archive, err = zip.NewReader(a.file, info.Size())
	if err != nil {
		return err
	}
	text, err := a.read(ManifestFile, maxManifestSize)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, &a.Manifest); err != nil {
		return fmt.Errorf("%s: %w", ManifestFile, err)
	}
	return a.validate()
}

// Close closes the zip. No sandbox may still use its library.
func (a *AddOn) Close() error { return a.file.Close() }

func (a *AddOn) entry(name string) (*zip.File, error) {
	for _, entry := range a.archive.File {
		if entry.Name == name {
			return entry, nil
		}
	}
	return nil, fmt.Errorf("it holds no %q", name)
}

func (a *AddOn) read(name string, limit uint64) ([]byte, error) {
	entry, err := a.entry(name)
	if err != nil {
		return nil, err
	}
	return unpack(entry, limit)
}

func unpack(entry *zip.File, limit uint64) ([]byte, error) {
	if entry.UncompressedSize64 > limit {
		return nil, fmt.Errorf("%s is larger than %d MiB", entry.Name, limit>>20)
	}
	r, err := entry.Open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Name, err)
	}
	data := make([]byte, entry.UncompressedSize64)
	_, err = io.ReadFull(r, data)
	if err == nil {
		_, err = io.Copy(io.Discard, r) // the checksum is compared at the end
	}
	err = errors.Join(err, r.Close())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Name, err)
	}
	return data, nil
}

func compareHash(name string, content io.Reader, pinned string) error {
	hash := sha256.New()
	if _, err := io.Copy(hash, content); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if sum := fmt.Sprintf("%x", hash.Sum(nil)); sum != pinned {
		return fmt.Errorf("the sha256 of %s is %s, but the manifest pins %s", name, sum, pinned)
	}
	return nil
}

// Binary returns a module, once it has been compared with its hash.
func (a *AddOn) Binary(module Module) ([]byte, error) {
	binary, err := a.read(module.File, maxModuleSize)
	if err != nil {
		return nil, err
	}
	return binary, compareHash(module.File, bytes.NewReader(binary), module.SHA256)
}

// VerifyLibrary compares the library with its hash, and sees that it has the folders to mount.
func (a *AddOn) VerifyLibrary() error {
	if a.Library == nil {
		return nil
	}
	packed, err := a.packedLibrary()
	if err != nil {
		return err
	}
	if err := compareHash(LibraryFile, packed, a.Library.SHA256); err != nil {
		return err
	}
	entries, err := a.index()
	if err != nil {
		return err
	}
	for _, target := range a.Library.Mounts {
		if folder := entries[target[1:]]; folder == nil || !folder.IsDir() {
			return fmt.Errorf("%s has no folder %s", LibraryFile, target)
		}
	}
	return nil
}

// Stamp changes when the zip is replaced or written to.
func (a *AddOn) Stamp() (string, error) {
	info, err := a.file.Stat()
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, info.Size(), info.ModTime().UnixNano()) // a hash takes anything
	for _, entry := range a.archive.File {
		_, _ = fmt.Fprintln(hash, entry.Name, entry.CRC32)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}
