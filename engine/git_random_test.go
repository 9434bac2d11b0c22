package engine_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
)

var (
	gitSeeds     = flag.Int("git-seeds", 2, "how many random sequences to compare with the real git")
	firstGitSeed = flag.Int("git-first-seed", 0, "the seed of the first of those")
)

// gitSteps are picked at random. FILE, PATH, BRANCH, COMMIT and LINE stand for random ones, and N for the step's number.
var gitSteps = strings.Split(`put FILE N
put FILE N
edit FILE LINE N
edit FILE LINE N
edit FILE LINE N; edit FILE LINE N; git commit -am 'edit N'
edit FILE LINE N; git add -A; git commit -m 'all N'
rm -f FILE
chmod +x FILE
git add PATH
git add -A
git add -uv PATH
git commit -m 'staged N'
git commit -m 'only N' PATH
git commit --amend --no-edit
git rm PATH
git rm -r --cached PATH
git rm -rf PATH
git mv FILE FILE
git mv FILE moved-N
git restore PATH
git restore --staged PATH
git restore --source=COMMIT PATH
git checkout COMMIT -- PATH
git checkout BRANCH
git checkout -b BRANCH COMMIT
git checkout -f COMMIT
git switch BRANCH
git switch -C BRANCH
git branch -d BRANCH
git branch -m BRANCH
git branch -v --contains COMMIT
git tag -m 'tag N' vN COMMIT; git tag -n
git reset COMMIT
git reset --soft COMMIT
git reset --hard COMMIT
git reset --keep COMMIT
git reset -- PATH
git clean -fd
git clean -fX
git clean -fx PATH
git stash
git stash -u
git stash push -k -m N
git stash push -- FILE
git stash pop
git stash pop
git stash apply --index
git stash show -p; git stash drop; git stash list
git diff >"$HOME/patch"; git checkout -q .; edit FILE LINE N; git apply "$HOME/patch"
git diff COMMIT HEAD >"$HOME/patch"; git apply --stat --summary "$HOME/patch"; git apply -R --index "$HOME/patch"`, "\n")

const gitPrelude = `
put() { mkdir -p "$(dirname "$1")"; seq "$2"00 "$2"11 >"$1"; }
edit() { [ -f "$1" ] && sed -i "$2s/\$/ $3/" "$1"; }
state() { git status -sb --ignored; git rev-parse -q --verify HEAD; git ls-files -s | cksum; find . -name .git -prune -o -type f -exec cksum {} + | sort | cksum; }
`

// randomGitScript returns steps that each begin with a line "step N", and end with the state of the repository.
func randomGitScript(seed, steps int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	const files = "a b c.log d/e d/f d/g/h i/j.log i/k"
	choices := [][2]string{
		{"FILE", files}, {"PATH", files + " . d i 'd/*'"}, {"BRANCH", "main one two"},
		{"COMMIT", "HEAD HEAD~ HEAD~2 main one"}, {"LINE", "1 2 4 8 12"},
	}
	var script strings.Builder
	for n := 1; n <= steps; n++ {
		step := gitSteps[random.IntN(len(gitSteps))]
		for _, choice := range choices {
			for words := strings.Fields(choice[1]); strings.Contains(step, " "+choice[0]) || strings.Contains(step, "="+choice[0]); {
				step = strings.Replace(step, choice[0], words[random.IntN(len(words))], 1)
			}
		}
		step = strings.ReplaceAll(step, "N", fmt.Sprint(n))
		fmt.Fprintf(&script, "echo step %d: %q; { %s; } 2>\"$HOME/errors\"; echo \"status $?\"\n", n, strings.ReplaceAll(step, "$", ""), step)
		script.WriteString("grep 'not supported' \"$HOME/errors\"; state\n")
	}
	return script.String() + "echo step last; git log --all --graph --format='%H%d %s'; git reflog\n"
}

func TestRandomGitAgreesWithTheRealOne(t *testing.T) {
	const steps = 40
	const start = "git init -qb main; for f in a b d/e d/f d/g/h; do put $f 7${#f}; echo $f >>$f; done; echo '*.log' >.gitignore; git add .; git commit -qm start\n"
	if version, _ := exec.Command("git", "version").Output(); runtime.GOOS != "linux" || !strings.Contains(string(version), " 2.39.") {
		t.Skip("needs git 2.39 and GNU's tools")
	}
	e := newEngine(t, open+"execution: {max_duration: 10m, max_output_bytes: 1MiB}\nrate_limits: {global: 100000/minute}", engine.Config{})
	for seed := *firstGitSeed; seed < *firstGitSeed+*gitSeeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			script, dir := randomGitScript(seed, steps), t.TempDir()
			want := onHost(t, t.TempDir(), gitPrelude+start+script)
			// Half of the repositories are the host's, where git writes to a layer, and half are the sandbox's own.
			if seed%2 == 0 {
				onHost(t, dir, gitPrelude+start)
			} else {
				script = start + script
			}
			s := newSandbox(t, e, engine.SandboxConfig{Mounts: []engine.Mount{{Source: dir}}})
			got, err := s.Run(t.Context(), gitIdentity+gitPrelude+script)
			must(t, err)
			compareSteps(t, got.Stdout, want)
			copyGitFolder(t, s, dir)
			onHost(t, dir, "if [ -d .git/leash ]; then cp -rf .git/leash/objects .git/leash/index .git; fi; git fsck --strict --full")
		})
	}
}

func compareSteps(t *testing.T, got, want string) {
	t.Helper()
	ours, theirs := strings.Split(got, "step "), strings.Split(want, "step ")
	for i, step := range theirs {
		own := append(ours, make([]string, len(theirs))...)[i]
		if strings.Contains(own, "not supported") {
			t.Log("the comparison ends at a refusal, in step", own)
			return
		}
		if own != step {
			t.Fatalf("after step %s\nleash has step %s\ngit has step %s", theirs[max(i-1, 0)], cmp.Or(own, "(none)"), step)
		}
	}
}
