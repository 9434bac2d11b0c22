package merge

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var labels = Labels{Ours: "ours", Theirs: "theirs"}

func TestMarkers(t *testing.T) {
	merged, conflicts := Text("a\r\nb\r\n", "a\r\nmine\r\n", "a\r\nyours\r\n", labels)
	want := "a\r\n<<<<<<< ours\r\nmine\r\n=======\r\nyours\r\n>>>>>>> theirs\r\n"
	if merged != want || conflicts != 1 || !HasMarkers(merged, labels) || HasMarkers("Title\n=======\n", labels) {
		t.Errorf("got %q with %d conflicts", merged, conflicts)
	}
}

// edited drops, replaces and adds a few lines. Both sides may make the same edit.
func edited(r *rand.Rand, lines []string) string {
	var text strings.Builder
	for i, line := range lines {
		switch r.IntN(24) {
		case 0:
		case 1:
			fmt.Fprintf(&text, "changed %d.%d\n", i, r.IntN(2))
		case 2:
			fmt.Fprintf(&text, "added %d.%d\n%s", i, r.IntN(2), line)
		default:
			text.WriteString(line)
		}
	}
	return text.String()
}

func TestSeededEditsMergeAsInGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := t.TempDir()
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		lines := make([]string, 1+r.IntN(40))
		for i := range lines {
			lines[i] = fmt.Sprintf("line %d\n", i)
		}
		texts := map[string]string{"base": strings.Join(lines, ""), "ours": edited(r, lines), "theirs": edited(r, lines)}
		for name, text := range texts {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		git := exec.Command("git", "-c", "merge.conflictStyle=merge", "merge-file", "-p", "ours", "base", "theirs")
		git.Dir = dir
		want, _ := git.Output() // its status counts the conflicts
		got, conflicts := Text(texts["base"], texts["ours"], texts["theirs"], labels)
		if got != string(want) || conflicts != git.ProcessState.ExitCode() {
			t.Errorf("seed %d: got %d conflicts in\n%s\nwant %d in\n%s", seed, conflicts, got, git.ProcessState.ExitCode(), want)
		}
	}
}
