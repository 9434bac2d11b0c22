// Pack makes an add-on of a folder: pack [-reflow] FOLDER OUTPUT
//
// The folder holds manifest.json, without its hashes, version and components; the modules; library, a tree
// of files, if there is one; and about/NAME/{version,licence} for each component. The add-on takes
// the version of the component that the manifest gives as its version.
package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/leash/leash/internal/addon"
	"github.com/leash/leash/wasmbin/internal/reflow"
)

var fromGo = flag.Bool("reflow", false, "Go built the modules: make them smaller and faster, as the built-in ones are")

func main() {
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: pack [-reflow] FOLDER OUTPUT")
	}
	packed, err := pack(os.DirFS(flag.Arg(0)))
	if err == nil {
		err = os.WriteFile(flag.Arg(1), packed, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// files holds contents by name. A folder's name ends in a slash.
type files map[string][]byte

func pack(folder fs.FS) ([]byte, error) {
	var manifest addon.Manifest
	text, err := fs.ReadFile(folder, addon.ManifestFile)
	err = errors.Join(err, json.Unmarshal(text, &manifest))
	if err != nil {
		return nil, err
	}
	manifest.Format = addon.Format
	content := files{}
	for i, module := range manifest.Modules {
		content[module.File], err = fs.ReadFile(folder, module.File)
		if err == nil && *fromGo {
			content[module.File], err = reflow.Rewrite(content[module.File])
		}
		if err != nil {
			return nil, err
		}
		manifest.Modules[i].SHA256 = hash(content[module.File])
	}
	if manifest.Library != nil {
		content[addon.LibraryFile], err = packLibrary(folder)
		if err != nil {
			return nil, err
		}
		manifest.Library.SHA256 = hash(content[addon.LibraryFile])
	}
	if err := addComponents(folder, &manifest, content); err != nil {
		return nil, err
	}
	content[addon.ManifestFile], err = json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return nil, err
	}
	return content.zip()
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func addComponents(folder fs.FS, manifest *addon.Manifest, content files) error {
	components, err := fs.ReadDir(folder, "about")
	if err != nil {
		return err
	}
	for _, entry := range components {
		name := entry.Name()
		version, versionErr := fs.ReadFile(folder, path.Join("about", name, "version"))
		licence, licenceErr := fs.ReadFile(folder, path.Join("about", name, "licence"))
		if err := errors.Join(versionErr, licenceErr); err != nil {
			return err
		}
		component := addon.Component{Name: name, Version: strings.TrimSpace(string(version)), Licence: "licences/" + name + ".txt"}
		content[component.Licence] = licence
		manifest.Components = append(manifest.Components, component)
		if name == manifest.Version {
			manifest.Version = component.Version
		}
	}
	return nil
}

func packLibrary(folder fs.FS) ([]byte, error) {
	const root = "library"
	content := files{}
	err := fs.WalkDir(folder, root, func(name string, entry fs.DirEntry, err error) error {
		inside := strings.TrimPrefix(name, root+"/")
		switch {
		case err != nil || name == root:
		case entry.IsDir():
			content[inside+"/"] = nil
		default:
			content[inside], err = fs.ReadFile(folder, name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return content.zip()
}

// zip leaves out times and modes, so that the same files give the same bytes.
func (f files) zip() ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if name == addon.LibraryFile {
			header.Method = zip.Store
		}
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = w.Write(f[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
