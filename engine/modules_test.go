package engine_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/dev/testbuild"
	"github.com/leash/leash/policies"
)

func needGo(t *testing.T) {
	if !testbuild.Available() {
		t.Skip("needs the go command")
	}
}

func pinned(t *testing.T, name, file string) string {
	binary, err := os.ReadFile(file)
	must(t, err)
	return fmt.Sprintf("modules: [{name: %s, path: '%s', sha256: '%x', description: a module}]\n", name, file, sha256.Sum256(binary))
}

func goModule(t *testing.T) string {
	needGo(t)
	file := filepath.Join(t.TempDir(), "gocat.wasm")
	must(t, testbuild.Build(file, "testdata/gocat", "wasip1"))
	return file
}

func wantTimeout(t *testing.T, s *engine.Sandbox, script string) {
	t.Helper()
	timeOutAfter(t, s, engine.Script{Text: script}, "ready")
}

func TestGoModule(t *testing.T) {
	s := sandboxUnder(t, open+"execution: {max_memory_bytes: 64MiB}\n"+pinned(t, "gocat", goModule(t)), engine.Mount{Source: hostFolder(t, "sub/f", "x\n", ".env", "x")})
	expect(t, s, "cd sub; gocat f; yes | gocat | head -n 1", 0, `{"n":1,"line":"x"}`+"\n"+`{"n":1,"line":"y"}`+"\n")
	expect(t, s, "TEXT=abc gocat files; cat a/link; stat -c ' %Y' a/g", 0, "[- g L link]\nab 5\n")
	expect(t, s, "gocat ../.env", 3, "", "No such file")
	expect(t, s, "gocat grow", 137, "", "max_memory_bytes")
	expect(t, s, "leash-help | grep gocat; leash-help gocat", 3, "- gocat: a module\ngocat: a module\n", "--help")
	wantTimeout(t, s, "gocat spin")
	wantTimeout(t, s, "gocat sleep")
}

func TestCModule(t *testing.T) {
	file := filepath.Join(t.TempDir(), "libc.wasm")
	probe := exec.Command("clang", "--target=wasm32-wasi", "-x", "c", "-o", file, "-")
	probe.Stdin = strings.NewReader("#include <stdio.h>\nint main(void) {}")
	if probe.Run() != nil {
		t.Skip("needs clang, lld, wasi-libc and clang's runtime for wasm32")
	}
	if out, err := exec.Command("clang", "--target=wasm32-wasi", "-O1", "-mbulk-memory", "-o", file, "testdata/libc.c").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	s := sandboxUnder(t, open+pinned(t, "c", file))
	expect(t, s, "mkdir sub; cd sub; echo x > f; c f g; c ../sub/f /tmp/h; c /work/sub/g /tmp/h; cat /tmp/h; c list .", 0, "x\nx\n.\n..\nf\ng\n")
	expect(t, s, "c missing g", 1, "", "No such file")
	expect(t, s, "c socket", 57, "") // ENOTSOCK
	expect(t, s, "c crash", 134, "", "crashed")
	expect(t, s, "c deep", 137, "", "nesting depth")
	wantTimeout(t, s, "c wide")
}

func TestBadModulesAreRefusedBeforeAnythingRuns(t *testing.T) {
	file := goModule(t)
	good, err := os.ReadFile(file)
	must(t, err)
	wrongHash := pinned(t, "m", file)
	for want, binary := range map[string][]byte{
		"the policy pins":        append(bytes.Clone(good), 0, 0),
		"not a WebAssembly":      []byte("#!/bin/sh"),
		"ends too early":         good[:len(good)/2],
		`imports "fd_wrote"`:     bytes.ReplaceAll(good, []byte("fd_write"), []byte("fd_wrote")),
		"wasi_snapshot_preview2": bytes.ReplaceAll(good, []byte("preview1"), []byte("preview2")),
		"no _start":              []byte("\x00asm\x01\x00\x00\x00"),
	} {
		must(t, os.WriteFile(file, binary, 0o644))
		text := pinned(t, "m", file)
		if want == "the policy pins" {
			text = wrongHash
		}
		policy, err := policies.Parse([]byte(text))
		must(t, err)
		if _, err := engine.New(engine.Config{Policy: policy}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEmbeddingFromAnotherGoModule(t *testing.T) {
	needGo(t)
	root, err := filepath.Abs("..")
	must(t, err)
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(root, name))
		must(t, err)
		return string(data)
	}
	const leash = "github.com/leash/leash"
	dir := hostFolder(t, "main.go", read("engine/testdata/embedder/main.go"), "go.sum", read("go.sum"),
		"go.mod", strings.Replace(read("go.mod"), leash, "example.com/embedder", 1)+fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", leash, root))
	program := filepath.Join(dir, "embedder.exe")
	must(t, testbuild.Build(program, dir, ""))
	if out, err := exec.Command(program).CombinedOutput(); err != nil || string(out) != "HELLO WORLD\n" {
		t.Errorf("got %q, %v", out, err)
	}
}
