package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/leash/leash/policies"
)

const root = "../.."

func eachPage(t *testing.T, check func(t *testing.T, file, text string)) {
	files, err := filepath.Glob(root + "/docs/*.md")
	must(t, err)
	for _, file := range append(files, root+"/README.md", root+"/SECURITY.md") {
		text, err := os.ReadFile(file)
		must(t, err)
		t.Run(filepath.Base(file), func(t *testing.T) { check(t, file, string(text)) })
	}
}

func captured(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func blocks(language, text string) []string { return captured("(?s)```"+language+"\n(.*?)```", text) }

func TestConsoleExamplesInTheDocs(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil || runtime.GOOS == "windows" {
		t.Skip("the examples are for a Unix shell")
	}
	eachPage(t, func(t *testing.T, _, text string) {
		for _, block := range blocks("console", text) {
			script, want := `leash() { "$LEASH" "$@"; }`+"\n", ""
			for line := range strings.Lines(block) {
				if command, typed := strings.CutPrefix(line, "$ "); typed {
					script += command
				} else {
					want += line
				}
			}
			shell, leash := exec.Command("sh", "-c", script), newProject(t).command()
			shell.Dir, shell.Env = leash.Dir, append(leash.Env, "PATH="+os.Getenv("PATH"), "LEASH="+binary)
			if got, _ := shell.CombinedOutput(); string(got) != want {
				t.Errorf("%s\nprints\n%s", block, got)
			}
		}
	})
}

func TestPoliciesLinksAndTestNamesInTheDocs(t *testing.T) {
	var tests strings.Builder
	must(t, filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, "_test.go") {
			source, _ := os.ReadFile(name)
			tests.Write(source)
		}
		return err
	}))
	t.Setenv("API_TOKEN", "for the network's example")
	eachPage(t, func(t *testing.T, file, text string) {
		for _, block := range blocks("yaml", text) {
			if _, err := policies.Parse([]byte(block)); err != nil {
				t.Error(err)
			}
		}
		for _, link := range captured(`\]\(([\w./-]+)(?:#[\w-]+)?\)`, text) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(file), link)); err != nil {
				t.Error(err)
			}
		}
		for _, name := range captured("`((?:Test|Fuzz)[A-Z]\\w+)`", text) {
			if !strings.Contains(tests.String(), "func "+name+"(") {
				t.Errorf("there is no %s", name)
			}
		}
	})
}
