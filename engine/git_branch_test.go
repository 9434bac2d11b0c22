package engine_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/policies"
)

func TestBranchAddsObjectsAndOneRef(t *testing.T) {
	dir, log := hostRepository(t), &logBuffer{}
	onHost(t, dir, "git gc -q")
	s := newSandbox(t, newEngine(t, gitPolicy, engine.Config{AuditLog: log}), engine.SandboxConfig{Mounts: []engine.Mount{{Source: dir}}})
	expect(t, s, `mkdir -p .github/workflows; echo x >.github/workflows/ci.yml; git add .; git commit -qm ci
		git rm -rq .github; git rm -q --cached .env; `+agentCommits, 0, "")
	before := onHost(t, dir, hostGitFiles)
	delivered, err := s.Branch(t.Context(), "agent/work", engine.BranchOptions{Dir: "conf"})
	must(t, err)
	if after := onHost(t, dir, hostGitFiles+" | grep -vE 'objects/../|refs/heads/agent/work$'"); after != before {
		t.Errorf("the host's other files were\n%s\nand are\n%s", before, after)
	}
	if want := []string{"/work/.env", "/work/.github/workflows/ci.yml"}; !slices.Equal(delivered.Protected, want) {
		t.Errorf("the protected paths are %q", delivered.Protected)
	}
	if got := onHost(t, dir, "git fsck --strict; git status -sb; git rev-list --reverse main..agent/work"); got != "## main\n"+strings.Join(delivered.Commits, "\n")+"\n" {
		t.Errorf("the host has %q after %q", got, delivered.Commits)
	}
	if want := "branch agent/work of /work at " + delivered.Commits[1]; strings.Count(log.String(), want) != 2 {
		t.Errorf("the audit log lacks %q: %s", want, log)
	}
	again, err := s.Branch(t.Context(), "again", engine.BranchOptions{From: "main"})
	if err != nil || !slices.Equal(again.Protected, delivered.Protected) {
		t.Errorf("a second time: %v, %v", again, err)
	}
	_, err = s.Revert(t.Context(), "a")
	must(t, err)
	onHost(t, dir, "git merge -q agent/work; git commit -q --allow-empty -m person")
	expect(t, s, gitSummary, 0, "## main\nperson agent ci two one\n")
}

// wantNoBranch checks that a delivery is refused, and that the host's repository stays as it is.
func wantNoBranch(t *testing.T, s *engine.Sandbox, dir, name string, options engine.BranchOptions, reason string) {
	t.Helper()
	before := onHost(t, dir, hostGitFiles)
	if _, err := s.Branch(t.Context(), name, options); err == nil || !strings.Contains(err.Error(), reason) {
		t.Errorf("branch %s: got %v, want %q", name, err, reason)
	}
	if after := onHost(t, dir, hostGitFiles); after != before {
		t.Errorf("branch %s: the host's .git was\n%s\nand is\n%s", name, before, after)
	}
}

func TestBranchReplacesNoRef(t *testing.T) {
	s, dir := sandboxOnRepository(t)
	onHost(t, dir, "git branch packed/x; git pack-refs --all; git branch loose; touch .git/refs/heads/broken")
	wantNoBranch(t, s, dir, "new", engine.BranchOptions{}, "HEAD has no commit that was made in the sandbox")
	expect(t, s, "git checkout -qb work; "+agentCommits+"; git branch -qD loose old", 0, "")
	for _, name := range []string{"main", "MAIN", "old", "loose", "loose/x", "packed", "broken"} {
		wantNoBranch(t, s, dir, name, engine.BranchOptions{}, "already")
	}
	for _, name := range []string{"../../HEAD", "HEAD", "x.lock", "-x", ""} {
		wantNoBranch(t, s, dir, name, engine.BranchOptions{}, "not a valid name")
	}
	wantNoBranch(t, s, dir, "new", engine.BranchOptions{From: "main"}, `name "work" after`)
}

func TestBranchObeysThePolicy(t *testing.T) {
	dir := hostRepository(t)
	config := engine.SandboxConfig{Mounts: []engine.Mount{{Source: dir}}, StateFile: filepath.Join(t.TempDir(), "state")}
	strict := newSandbox(t, newEngine(t, gitPolicy+"apply: never", engine.Config{}), config)
	expect(t, strict, agentCommits+"; changes branch x", 2, "", "not supported")
	must(t, strict.Close())
	if _, err := newSandbox(t, newEngine(t, gitPolicy, engine.Config{}), config).Branch(t.Context(), "x", engine.BranchOptions{}); !errors.Is(err, engine.ErrApplyForbidden) {
		t.Errorf("with a state that was made under `apply: never`: %v", err)
	}

	config.StateFile += "2"
	log := &logBuffer{}
	e := newEngine(t, gitPolicy, engine.Config{AuditLog: log})
	s := newSandbox(t, e, config)
	expect(t, s, agentCommits, 0, "")
	log.failAfter = 1
	wantNoBranch(t, s, dir, "x", engine.BranchOptions{}, "audit log")
	must(t, s.Close())
	e = newEngine(t, gitPolicy, engine.Config{})
	config.Mounts[0].Mode = policies.ReadOnly
	wantNoBranch(t, newSandbox(t, e, config), dir, "x", engine.BranchOptions{}, "not in a mount that may be written")
}

func TestBranchTrustsNoObjectOfTheSandbox(t *testing.T) {
	const helpers = `blob=$(echo x | git hash-object -w --stdin); absent=1111111111111111111111111111111111111111
		tree() { while (($#)); do printf '%s\0' "$1"; printf "$(sed 's/../\\x&/g' <<<$2)"; shift 2; done | git hash-object -w -t tree --stdin; }
		commit() { git commit-tree -p HEAD -m made-up $(tree "$@"); }
		raw() { printf "tree $(git write-tree)\n$1\ncommitter A <a> 1 +0000\n\nx" | git hash-object -w -t commit --stdin; }
		file() { echo .git/leash/objects/${1:0:2}/${1:2}; }
	`
	s, dir := sandboxOnRepository(t)
	for script, reason := range map[string]string{
		"commit '40000 .git' $(tree '100644 config' $blob)":   "forbidden name",
		"commit '40000 d' $(tree '100644 .GiT. ' $blob)":      "forbidden name",
		"commit '100644 git~1' $blob":                         "forbidden name",
		"commit '40000 ..' $(tree '100644 x' $blob)":          "forbidden name",
		"commit '100644 d/x' $blob":                           "forbidden name",
		"commit '120000 d' $blob '40000 d' $(git write-tree)": "twice",
		"commit '100644 z' $blob '100644 y' $blob":            "out of order",
		"commit '104755 x' $blob":                             "mode",
		"commit '120000 .gitmodules' $blob":                   "not a regular file",
		"commit '100644 x' $absent":                           "is missing",
		"commit '40000 x' $blob":                              "is a blob, not a tree",
		"raw \"parent $absent\\nauthor A <a> 1 +0000\"":       "is missing",
		"raw 'author A a'":                                    "malformed",
		"echo $blob":                                          "not a commit",
		`commit '100644 .gitmodules' $(printf '[submodule "x"]\nurl=-u' | git hash-object -w --stdin)`:   "not safe",
		"y=$(echo y | git hash-object -w --stdin); commit '100644 y' $y; cp -f $(file $blob) $(file $y)": "cannot be read",
	} {
		r, err := s.Run(t.Context(), helpers+script)
		must(t, err)
		wantNoBranch(t, s, dir, "x", engine.BranchOptions{From: strings.TrimSpace(r.Stdout)}, reason)
	}
}
