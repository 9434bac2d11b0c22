package conformance

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/leash/leash/wasmbin"
)

// builtCommands returns the sorted commands of each module.
func builtCommands(t *testing.T) map[string][]string {
	t.Helper()
	modules, err := wasmbin.Modules()
	if err != nil || len(modules) == 0 {
		t.Fatalf("no modules: %v", err)
	}
	built := map[string][]string{}
	for _, m := range modules {
		if len(m.Commands) > 0 {
			built[m.Name] = slices.Sorted(slices.Values(m.Commands))
		}
	}
	return built
}

func allCommands(t *testing.T) []string {
	t.Helper()
	all := slices.Concat(slices.Collect(maps.Values(builtCommands(t)))...)
	slices.Sort(all)
	return slices.Compact(all)
}

func findInManual(t *testing.T, pattern string) [][]string {
	t.Helper()
	page, err := os.ReadFile("../../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	found := regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r", ""), -1)
	if len(found) == 0 {
		t.Fatalf("docs/commands.md has nothing like %s", pattern)
	}
	return found
}

func TestManualListsTheModules(t *testing.T) {
	listed := map[string][]string{}
	for _, row := range findInManual(t, "^\\| `(\\w+)` \\| (.*) \\|$") {
		listed[row[1]] = strings.Fields(row[2])
	}
	if built := builtCommands(t); !maps.EqualFunc(listed, built, slices.Equal) {
		t.Errorf("docs/commands.md lists\n%v\nbut the modules have\n%v", listed, built)
	}
}

func TestManualSectionsAreCommandsInOrder(t *testing.T) {
	commands, previous := allCommands(t), ""
	for _, heading := range findInManual(t, "^### (.*)$") {
		name := heading[1]
		if !slices.Contains(commands, name) {
			t.Errorf("section %q is not a command", name)
		}
		if name <= previous {
			t.Errorf("section %q follows %q", name, previous)
		}
		previous = name
	}
}

// The scripts name each command through env, since the shell has builtins of some names.

func TestEveryCommandHasHelp(t *testing.T) {
	t.Parallel()
	aliases := map[string]string{"egrep": "grep", "fgrep": "grep", "gunzip": "gzip", "zcat": "gzip", "unzstd": "zstd", "zstdcat": "zstd"}
	for _, name := range allCommands(t) {
		if name == "test" { // POSIX makes --help a string to test
			continue
		}
		got, stderr := runLeash(t, "env "+name+" --help")
		usage, _, _ := strings.Cut(got.Stdout, "\n")
		if !strings.HasPrefix(usage, "Usage: "+cmp.Or(aliases[name], name)+" ") || got.Warns || (got.Status != 0) != (name == "false") {
			t.Errorf("%s --help: %q, status %d, stderr %q", name, usage, got.Status, stderr)
		}
	}
}

func TestEveryCommandRejectsAnUnknownOption(t *testing.T) {
	t.Parallel()
	takeAnyWord := []string{"[", "echo", "expr", "false", "printf", "test", "true"}
	for _, name := range allCommands(t) {
		if slices.Contains(takeAnyWord, name) {
			continue
		}
		got, stderr := runLeash(t, "env "+name+" --zebra Makefile Makefile")
		if got.Status == 0 || got.Stdout != "" || !strings.Contains(stderr, "zebra") {
			t.Errorf("%s --zebra: %q, status %d, stderr %q", name, got.Stdout, got.Status, stderr)
		}
	}
}
