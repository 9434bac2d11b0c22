package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	gitFiles   = 10_000
	gitCommits = 15_000
	// A quick command meets its target if it takes no longer than quickEnough.
	quickEnough = 50 * time.Millisecond
	// busyFile is changed by one commit in busyEvery.
	busyFile, busyEvery = "src/area0/part0/file0.go", 30
)

var gitWorks = []struct {
	args  string
	limit float64
	quick bool
}{
	{"status", 4, false},
	{"diff", 4, false},
	{"log -20", 10, true},
	{"show", 10, true},
	{"log", 6, false},
	{"log --oneline -- " + busyFile, 6, false},
	{"log --stat -500", 6, false},
	{"blame " + busyFile, 8, false},
	{"grep -n total99", 6, false},
}

// git compares leash's git with the real one, on a repository that it generates.
func (b *bench) git() error {
	dir := filepath.Join(b.dir, "git")
	if err := writeRepository(dir); err != nil {
		return fmt.Errorf("making a repository: %w", err)
	}
	leash := b.leashOn(dir)
	server := leash.serve()
	defer server.stop()
	header("git", "leash, warm", "leash, fresh", "native", "warm ÷ native")
	for _, w := range gitWorks {
		script := into("/tmp/out", "git "+w.args)
		warm, fresh := server.warm(script), leash.afresh(script)
		native := &trial{run: func() (sample, error) {
			return runProcess("", append([]string{"git", "-C", dir}, strings.Fields(w.args)...)...)
		}}
		inTurns(warm, native)
		inTurns(fresh)
		want, wantErr := runProcess("", "sh", "-c", `git -C "$0" `+w.args+" | md5sum", dir)
		got, gotErr := leash.afresh("git " + w.args + " | md5sum").run()
		if err := errors.Join(warm.err, wantErr, gotErr); err != nil {
			return fmt.Errorf("git %s: %w", w.args, err)
		}
		if got.stdout != want.stdout {
			return fmt.Errorf("git %s: the output differs from the real one's", w.args)
		}
		if w.quick {
			w.limit = max(w.limit, float64(quickEnough)/float64(native.median))
		}
		row("`"+w.args+"`", warm.String(), fresh.String(), native.String(), warm.ratio(native, 0, w.limit))
	}
	return nil
}

// writeRepository makes a packed repository like a fresh clone, and edits a few of its files.
func writeRepository(dir string) error {
	// The pause lets git trust the files' times, which it does not in the second of a checkout.
	const script = `git init -q -b main "$0" && cd "$0" && git fast-import --quiet && git repack -adfq && git checkout -q &&
		sleep 1 && git update-index -q --refresh && for f in src/area1/part1/file1?21.go; do echo '// edited' >> $f; done`
	var stream strings.Builder
	writeHistory(&stream)
	cmd := exec.Command("sh", "-c", script, dir)
	cmd.Stdin = strings.NewReader(stream.String())
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

// writeHistory writes the input of git fast-import: all files, and then commits that each edit a few.
func writeHistory(out io.Writer) {
	const usualFunctions, busyFunctions, firstTime, hour = 15, 200, 1_500_000_000, 3600
	r := rand.New(rand.NewPCG(2, 2))
	function := func() string {
		name, n := pick(r, "read", "write", "parse", "check", "merge"), r.IntN(100_000)
		return fmt.Sprintf("func %s%d(items []int) (total%[2]d int) {\n\tfor _, item := range items {\n\t\ttotal%[2]d += item * %d\n\t}\n\treturn\n}\n\n", name, n, r.IntN(1000))
	}
	files := make([][]string, gitFiles)
	store := func(i int) {
		text := strings.Join(files[i], "")
		_, _ = fmt.Fprintf(out, "M 100644 inline src/area%d/part%d/file%d.go\ndata %d\n%s\n", i%20, i/20%25, i, len(text), text)
	}
	for commit := range gitCommits {
		message := fmt.Sprintf("%s the totals of part %d\n\nThe sum was wrong for %d items, as report %d shows.\n",
			pick(r, "Mend", "Speed up", "Simplify", "Test"), r.IntN(500), r.IntN(100), commit)
		_, _ = fmt.Fprintf(out, "commit refs/heads/main\ncommitter Author %d <author%[1]d@example.com> %d +0100\ndata %d\n%s",
			r.IntN(50), firstTime+commit*hour, len(message), message)
		for i := 0; commit == 0 && i < gitFiles; i++ {
			for len(files[i]) < usualFunctions || (i == 0 && len(files[i]) < busyFunctions) {
				files[i] = append(files[i], function())
			}
			store(i)
		}
		for edit := range 1 + r.IntN(3) {
			i := r.IntN(gitFiles)
			if edit == 0 && commit%busyEvery == 0 {
				i = 0
			}
			at := r.IntN(len(files[i]))
			files[i] = slices.Replace(files[i], at, at+min(r.IntN(4), 1), function())
			store(i)
		}
	}
}
