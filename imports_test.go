package leash

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/leash/leash/"

// developerTools never become part of leash or of a program that imports it.
var developerTools = []string{
	"tools/internal/reactor/export_native", "tools/internal/sys/host_native",
	"cmd/audit-bot/", "internal/dev/", "wasmbin/internal/builder/", "wasmbin/addons/",
}

// pure lists the packages that both the host and the commands in tools/ import. They import only each other.
var pure = []string{
	"internal/cformat/", "internal/condition/", "internal/printf/", "internal/zone/", "internal/httpwire/", "internal/weburl/",
	"internal/glob/", "internal/linediff/", "internal/lines/", "internal/plural/", "internal/regex/", "internal/strftime/",
	"internal/gitconfig/", "internal/gitobject/", "internal/gitpatch/", "internal/gitstore/", "internal/merge/",
}

// mayImport lists, for each way to the host, the only files that have it.
var mayImport = map[string][]string{
	"os": {
		"cmd/leash/", "vfs/host", "policies/", "internal/openflag/", "internal/addon/",
		"internal/hostpath/", "internal/content/spill", "engine/internal/store/", "internal/workspace/", "engine/internal/bridge/child.go",
		"engine/approval.go", "engine/engine.go", "engine/hostpaths.go", "engine/programs.go", "engine/sandbox.go", "engine/state",
		"engine/internal/wasi/cache", "engine/internal/wasi/platform_", "engine/internal/network/dial.go",
	},
	"os/exec":                        {"cmd/leash/mcp.go", "engine/internal/bridge/child"},
	"os/signal":                      {"cmd/leash/"},
	"os/user":                        nil,
	"net":                            {"engine/internal/network/", "cmd/leash/http.go", "internal/httpserver/"},
	"net/http":                       {"cmd/leash/addon_fetch.go", "engine/internal/bridge/connection.go", "internal/httpserver/", "engine/internal/network/"},
	"plugin":                         nil,
	"io/ioutil":                      nil,
	"path/filepath":                  {"cmd/leash/", "vfs/host", "policies/", "internal/addon/folders.go", "internal/workspace/", "internal/hostpath/", "internal/content/spill", "engine/internal/store/", "engine/engine.go", "engine/hostpaths.go", "engine/mounts.go", "engine/state", "engine/internal/wasi/cache"},
	"syscall":                        {"cmd/leash/", "vfs/host_", "internal/errno/", "engine/internal/bridge/child_unix.go", "engine/internal/wasi/platform_"},
	"golang.org/x/sys/unix":          {"vfs/host_", "engine/internal/wasi/platform_"},
	"golang.org/x/sys/windows":       {"vfs/host_", "internal/content/spill", "engine/internal/wasi/platform_"},
	"github.com/gofrs/flock":         {"engine/internal/store/lock.go"},
	"modernc.org/sqlite":             {"engine/internal/store/"},
	"github.com/openai/openai-go/v3": nil,
	"mvdan.cc/sh/v3/interp":          nil,
	"mvdan.cc/sh/v3/expand":          nil,
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1": nil,
}

func hasPrefixAmong(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func forbidden(file, imported string) bool {
	if owners, guarded := mayImport[imported]; guarded {
		return !hasPrefixAmong(file, owners...)
	}
	own, isOwn := strings.CutPrefix(imported+"/", module)
	if !isOwn || hasPrefixAmong(own, pure...) {
		return false
	}
	crossesSides := strings.HasPrefix(file, "tools/") != strings.HasPrefix(own, "tools/")
	return crossesSides || hasPrefixAmong(file, pure...) || hasPrefixAmong(own, developerTools...)
}

func TestOnlyTheOwningFilesReachTheHost(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		name = filepath.ToSlash(name)
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") ||
			strings.Contains(name, "/testdata/") || name[0] == '.' || hasPrefixAmong(name, developerTools...) {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); forbidden(name, imported) {
				t.Errorf("%s imports %s", name, imported)
			}
		}
		checked++
		return nil
	})
	if err != nil || checked < 100 {
		t.Errorf("%d files were checked: %v", checked, err)
	}
}
