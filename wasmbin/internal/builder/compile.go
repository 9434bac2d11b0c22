package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/leash/leash/internal/meter"
	"github.com/leash/leash/wasmbin/internal/reflow"
)

// goTool runs the go command for wasip1, with nothing from the environment that changes its output.
func goTool(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0",
		"GOFLAGS=-buildvcs=false", "GOEXPERIMENT=", "GOWASM=", "GOWORK=off")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return string(out), err
}

func compile(name string) (binary []byte, err error) {
	dir, err := os.MkdirTemp("", "leash-wasm")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	file := filepath.Join(dir, name+".wasm")
	_, err = goTool("build", "-trimpath", "-buildmode=c-shared", "-ldflags=-w -buildid=", "-o", file, "./"+sourceDir+"/"+name)
	if err != nil {
		return nil, err
	}
	binary, err = os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	binary, err = reflow.Rewrite(binary)
	if err != nil {
		return nil, err
	}
	return meter.Rewrite(binary, true)
}

// hashSources covers all that shapes a module: its packages, the builder's own, and the libraries' versions.
func hashSources(name string) (string, error) {
	const format = `{{if .Standard}}{{else if .Module.Main}}{{range .GoFiles}}{{$.ImportPath}}/{{.}}|{{$.Dir}}/{{.}}
{{end}}{{range .EmbedFiles}}{{$.ImportPath}}/{{.}}|{{$.Dir}}/{{.}}
{{end}}{{else}}{{.Module.Path}}@{{.Module.Version}}{{end}}`
	listing, err := goTool("list", "-deps", "-f", format, "./"+sourceDir+"/"+name, "./wasmbin/internal/builder")
	if err != nil {
		return "", err
	}
	var lines []string
	for line := range strings.Lines(listing) {
		label, file, isFile := strings.Cut(strings.TrimSpace(line), "|")
		if isFile {
			data, err := os.ReadFile(file)
			if err != nil {
				return "", err
			}
			label += " " + hashOf(data)
		}
		lines = append(lines, label)
	}
	slices.Sort(lines)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(slices.Compact(lines), "\n")))), nil
}

// listCommands reads the names in a module's reactor.Commands literal.
func listCommands(name string) ([]string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(sourceDir, name, "main.go"), nil, 0)
	if err != nil {
		return nil, err
	}
	names := []string{}
	for node := range ast.Preorder(file) {
		table, ok := node.(*ast.CompositeLit)
		if !ok {
			continue
		}
		if kind, ok := table.Type.(*ast.SelectorExpr); !ok || kind.Sel.Name != "Commands" {
			continue
		}
		for _, element := range table.Elts {
			key, ok := element.(*ast.KeyValueExpr).Key.(*ast.BasicLit)
			if !ok {
				return nil, errors.New("a command's name is not a string literal")
			}
			command, err := strconv.Unquote(key.Value)
			if err != nil {
				return nil, err
			}
			names = append(names, command)
		}
	}
	slices.Sort(names)
	return names, nil
}
