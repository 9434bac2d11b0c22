// Dist builds the release archives and their checksums into dist/. Run it from the repository's root.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"testing/fstest"
	"time"
)

func main() {
	version := flag.String("version", "devel", "the release's name")
	manifestFor := flag.String("manifest", "", "only print the bundle's manifest for this system")
	flag.Parse()
	log.SetFlags(0)
	if *manifestFor != "" {
		fmt.Printf("%s\n", bundleManifest(*version, *manifestFor))
		return
	}
	if err := build(*version); err != nil {
		log.Fatal(err)
	}
}

func goTool(goos, goarch string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0"), os.Stderr
	out, err := cmd.Output()
	return string(out), err
}

func build(version string) error {
	addOns, err := readAddOns()
	err = errors.Join(err, removeOldArchives())
	if err != nil {
		return err
	}
	var checksums []byte
	for _, name := range slices.Sorted(maps.Keys(addOns)) {
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(addOns[name].Data), path.Base(name))
	}
	publish := func(name string, pack func(*bytes.Buffer, fstest.MapFS) error, files fstest.MapFS) error {
		var archive bytes.Buffer
		err := pack(&archive, files)
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
		log.Println("dist/" + name)
		return errors.Join(err, os.WriteFile("dist/"+name, archive.Bytes(), 0o644))
	}
	for _, goos := range []string{"linux", "darwin", "windows"} {
		for _, goarch := range []string{"amd64", "arm64"} {
			files, err := gather(version, goos, goarch)
			if err != nil {
				return err
			}
			maps.Copy(files, addOns)
			files["addons"] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: packedAt}
			stem := fmt.Sprintf("leash_%s_%s_%s", version, goos, goarch)
			if goos == "windows" {
				err = publish(stem+".zip", packZip, files)
			} else {
				err = publish(stem+".tar.gz", packTar, files)
			}
			files["manifest.json"] = &fstest.MapFile{Data: bundleManifest(version, goos), Mode: 0o644, ModTime: packedAt}
			err = errors.Join(err, publish(stem+".mcpb", packZip, files))
			if err != nil {
				return err
			}
		}
	}
	return os.WriteFile("dist/checksums.txt", checksums, 0o644)
}

// readAddOns returns what `make addons` built, under the names by which leash finds them beside itself.
func readAddOns() (fstest.MapFS, error) {
	files := fstest.MapFS{}
	for _, name := range []string{"addons/python.zip", "addons/sqlite3.zip", "addons/yq.zip"} {
		data, err := os.ReadFile("dist/" + name)
		if err != nil {
			return nil, fmt.Errorf("%w: run make addons", err)
		}
		files[name] = &fstest.MapFile{Data: data, Mode: 0o644, ModTime: packedAt}
	}
	return files, nil
}

func removeOldArchives() error {
	archives, err := filepath.Glob("dist/leash_*")
	for _, archive := range archives {
		err = errors.Join(err, os.Remove(archive))
	}
	return err
}

// packedAt is every file's time, so that the archives are reproducible.
var packedAt = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func gather(version, goos, goarch string) (fstest.MapFS, error) {
	program := "leash"
	if goos == "windows" {
		program += ".exe"
	}
	_, err := goTool(goos, goarch, "build", "-trimpath", "-o", "dist/"+program,
		"-ldflags=-s -w -X github.com/leash/leash/internal/version.release="+version, "./cmd/leash")
	if err != nil {
		return nil, err
	}
	notices, err := thirdPartyNotices(goos, goarch)
	files := fstest.MapFS{"THIRD_PARTY_NOTICES.txt": {Data: notices, Mode: 0o644, ModTime: packedAt}}
	for name, source := range map[string]string{program: "dist/" + program, "LICENSE": "LICENSE", "README.md": "README.md"} {
		data, failure := os.ReadFile(source)
		files[name], err = &fstest.MapFile{Data: data, Mode: 0o644, ModTime: packedAt}, errors.Join(err, failure)
	}
	files[program].Mode = 0o755
	return files, errors.Join(err, os.Remove("dist/"+program))
}

func packTar(to *bytes.Buffer, files fstest.MapFS) error {
	compressor := gzip.NewWriter(to)
	archive := tar.NewWriter(compressor)
	return errors.Join(archive.AddFS(files), archive.Close(), compressor.Close())
}

// packZip writes no entries for folders, since the official tool cannot unpack a bundle that has one.
func packZip(to *bytes.Buffer, files fstest.MapFS) error {
	archive := zip.NewWriter(to)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file := files[name]
		if file.Mode.IsDir() {
			continue
		}
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: file.ModTime}
		header.SetMode(file.Mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(file.Data); err != nil {
			return err
		}
	}
	return archive.Close()
}
