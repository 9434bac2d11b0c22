// Builder compiles tools/modules into wasmbin/modules, reproducibly. Run it
// from the repository's root, with the modules to build or none for all.
// With -check it only verifies that the built modules match their sources.
package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/klauspost/compress/zstd"
)

const (
	sourceDir    = "tools/modules"
	outputDir    = "wasmbin/modules"
	manifestFile = outputDir + "/manifest.json"
)

type manifest struct {
	Modules []module `json:"modules"`
}

type module struct {
	Name     string   `json:"name"`
	SHA256   string   `json:"sha256"`
	Sources  string   `json:"sources"`
	Go       string   `json:"go"`
	Commands []string `json:"commands"`
}

func main() {
	check := flag.Bool("check", false, "fail if a built module is stale, and write nothing")
	quick := flag.Bool("quick", false, "with -check, compare the sources' hash and rebuild nothing")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*check, *quick, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(check, quick bool, only []string) error {
	var old, built manifest
	data, err := os.ReadFile(manifestFile)
	if err == nil {
		err = json.Unmarshal(data, &old)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", manifestFile, err)
	}
	folders, err := os.ReadDir(sourceDir)
	if err != nil {
		return err
	}
	if check && len(folders) != len(old.Modules) {
		return errors.New("the manifest does not list the modules in " + sourceDir + ": run `make wasm`")
	}
	for _, folder := range folders {
		m := module{Name: folder.Name()}
		if i := slices.IndexFunc(old.Modules, func(o module) bool { return o.Name == m.Name }); i >= 0 {
			m = old.Modules[i]
		}
		if check {
			err = m.verify(quick)
		} else if len(only) == 0 || slices.Contains(only, m.Name) {
			err = m.update()
		}
		if err != nil {
			return fmt.Errorf("module %s: %w", m.Name, err)
		}
		if m.SHA256 != "" {
			built.Modules = append(built.Modules, m)
		}
	}
	data, err = json.MarshalIndent(built, "", "  ")
	if err != nil || check {
		return err
	}
	return os.WriteFile(manifestFile, append(data, '\n'), 0o644)
}

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (m *module) file() string { return filepath.Join(outputDir, m.Name+".wasm.zst") }

// intact reports whether the stored file is the one that the manifest describes.
func (m *module) intact() bool {
	packed, err := os.ReadFile(m.file())
	if err != nil {
		return false
	}
	decoder, err := zstd.NewReader(bytes.NewReader(packed))
	if err != nil {
		return false
	}
	defer decoder.Close()
	var binary bytes.Buffer
	_, err = decoder.WriteTo(&binary)
	return err == nil && hashOf(binary.Bytes()) == m.SHA256
}

func (m *module) verify(quick bool) error {
	sources, err := hashSources(m.Name)
	if err != nil {
		return err
	}
	commands, err := listCommands(m.Name)
	if err != nil {
		return err
	}
	if sources != m.Sources || !slices.Equal(commands, m.Commands) || !m.intact() {
		return errors.New("it is stale: run `make wasm`")
	}
	if quick {
		return nil
	}
	if m.Go != runtime.Version() {
		log.Printf("%s matches its sources; only %s could rebuild it to compare", m.Name, m.Go)
		return nil
	}
	binary, err := compile(m.Name)
	if err == nil && hashOf(binary) != m.SHA256 {
		err = errors.New("it differs from what its sources build to: delete it and run `make wasm`")
	}
	return err
}

func (m *module) update() error {
	sources, err := hashSources(m.Name)
	if err != nil || (sources == m.Sources && m.Go == runtime.Version() && m.intact()) {
		return err
	}
	m.Commands, err = listCommands(m.Name)
	if err != nil {
		return err
	}
	binary, err := compile(m.Name)
	if err != nil {
		return err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	packed := encoder.EncodeAll(binary, nil)
	m.SHA256, m.Sources, m.Go = hashOf(binary), sources, runtime.Version()
	log.Printf("%s: %.2f MB, %.2f MB packed", m.Name, float64(len(binary))/1e6, float64(len(packed))/1e6)
	return errors.Join(os.MkdirAll(outputDir, 0o755), os.WriteFile(m.file(), packed, 0o644))
}
