package engine_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/policies"
)

const (
	// agentCommits edits a and commits it.
	agentCommits = "echo agent >>a; git commit -qam agent"
	// gitSummary prints the branch, what is uncommitted, and the subjects of the history.
	gitSummary = "git status -sb; git log --format=%s | xargs"
	// hostGitFiles prints a checksum of each of the host's files in .git.
	hostGitFiles = "find .git -type f -exec cksum {} + | sort -k3"
)

// hostRepository has the commits one and two on main, and the branch old at the first. It tracks two hidden files.
func hostRepository(t *testing.T) string {
	t.Helper()
	dir := hostFolder(t, "a", "a\n", "b", "b\n", ".env", "TOKEN=first\n", "conf/app", "app\n", "conf/secret", "TOKEN=conf\n")
	onHost(t, dir, `git init -q; git symbolic-ref HEAD refs/heads/main; git add .; git commit -qm one; git branch old
		echo two >>b; echo TOKEN=second >.env; git commit -qam two`)
	return dir
}

const gitPolicy = open + "hidden_paths: [conf/secret]\n"

func sandboxOnRepository(t *testing.T) (*engine.Sandbox, string) {
	t.Helper()
	dir := hostRepository(t)
	return sandboxUnder(t, gitPolicy, engine.Mount{Source: dir}), dir
}

func TestGitsWritesAreNoChangesAndAreNeverApplied(t *testing.T) {
	dir := hostRepository(t)
	before := onHost(t, dir, hostGitFiles)
	s := sandboxUnder(t, gitPolicy+"apply: always", engine.Mount{Source: dir, Mode: policies.ReadWrite})
	expect(t, s, "git checkout -qb work; "+agentCommits+"; git tag v1; git branch -qD old; git config user.name Bo; git diff HEAD~ --output=.git/hooks/x", 0, "")
	expect(t, s, "changes list; git branch; git log -1 --format=%an", 0, "  main\n* work\nagent\n")
	_, err := s.Apply(t.Context(), ".git")
	must(t, err)
	wantOnHost(t, dir, "a", "a\nagent\n")
	if after := onHost(t, dir, hostGitFiles); after != before {
		t.Errorf("the host's .git was\n%s\nand is\n%s", before, after)
	}
}

func TestGitsWritesLastWithTheStateFileAndFollowUndo(t *testing.T) {
	e := newEngine(t, gitPolicy, engine.Config{})
	config := engine.SandboxConfig{Mounts: []engine.Mount{{Source: hostRepository(t)}}, StateFile: filepath.Join(t.TempDir(), "state")}
	first := newSandbox(t, e, config)
	expect(t, first, "echo agent >>a; git add a", 0, "")
	expect(t, first, "git commit -qm agent", 0, "")
	must(t, first.Close())
	s := newSandbox(t, e, config)
	expect(t, s, gitSummary, 0, "## main\nagent two one\n")
	expect(t, s, "changes undo >/dev/null; "+gitSummary, 0, "## main\nM  a\ntwo one\n")
	expect(t, s, "changes revert .git; "+gitSummary, 0, "## main\n M a\ntwo one\n")
	expect(t, s, "git commit -qam again; changes revert >/dev/null; "+gitSummary, 0, "## main\ntwo one\n")
}

func TestGitFollowsThePersonUnlessCommitsWouldBeLost(t *testing.T) {
	const personCommits = "echo person >>b; git commit -qam person"
	for name, c := range map[string]struct {
		agent        string
		applies      bool
		person, want string
		notes        bool
	}{
		"a commit, with files staged":  {agent: "echo x >>a; git add a", person: personCommits, want: "## main\nM  a\nperson two one\n"},
		"a commit, after a stash":      {agent: "echo x >>a; git stash -q", person: personCommits, want: "## main\nperson two one\n"},
		"a commit beside the agent's":  {agent: agentCommits, person: personCommits, want: "## main\n M b\nagent two one\n", notes: true},
		"a commit beside an empty one": {agent: "git commit -q --allow-empty -m agent", person: personCommits, want: "## main\n M b\nagent two one\n", notes: true},
		"another branch":               {agent: "git checkout -qb work", person: "git checkout -q old", want: "## old\none\n"},
		"another branch, with commits": {agent: agentCommits, person: "git checkout -q old", want: "## main\n M b\nagent two one\n", notes: true},
		"deleting the agent's branch":  {agent: "git checkout -q old", person: "git branch -qD old", want: "## old\none\n"},
		"gc":                           {agent: agentCommits, person: "git gc -q --prune=now", want: "## main\nagent two one\n"},
		"an apply":                     {agent: agentCommits, applies: true, person: "git status", want: "## main\nagent two one\n"},
		"committing what was applied":  {agent: agentCommits, applies: true, person: personCommits, want: "## main\nperson two one\n"},
		"the same, from a branch, and going on": {
			agent: "git checkout -qb work; " + agentCommits, applies: true,
			person: "git commit -qam applied; echo more >>a; git commit -qam more", want: "## main\nmore applied two one\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, dir := sandboxOnRepository(t)
			expect(t, s, c.agent, 0, "")
			if c.applies {
				_, err := s.Apply(t.Context())
				must(t, err)
			}
			onHost(t, dir, c.person)
			if r := expect(t, s, gitSummary, 0, c.want); strings.Contains(r.Stderr, "HEAD has moved") != c.notes {
				t.Errorf("status says %q", r.Stderr)
			}
			expect(t, s, "changes list >/dev/null", 0, "")
			conflicts, err := s.Conflicts(t.Context())
			if len(conflicts) > 0 || err != nil {
				t.Errorf("conflicts: %v, %v", conflicts, err)
			}
		})
	}
}

func TestTheHostsGcTakesNoObjectOfTheSandbox(t *testing.T) {
	s, dir := sandboxOnRepository(t)
	onHost(t, dir, "echo same | git hash-object -w --stdin")
	expect(t, s, "echo same >n; git add n; git commit -qm agent", 0, "")
	onHost(t, dir, "git gc -q --prune=now")
	expect(t, s, "git show HEAD:n", 0, "same\n")
}

func TestARepositoryMadeInAMountStaysInTheSandbox(t *testing.T) {
	dir := hostFolder(t, "a", "a\n")
	s := sandboxUnder(t, open+"apply: always", engine.Mount{Source: dir})
	expect(t, s, "git init -qb main; git config user.name Bo; echo n >n; git add .; git commit -qm first; changes list", 0, "A /work/n\n")
	expect(t, s, "changes apply; git log --format='%an %s'", 0, "A /work/n\nBo first\n")
	wantOnHost(t, dir, ".git/HEAD", absent)
	if _, err := s.Branch(t.Context(), "main", engine.BranchOptions{}); err == nil || !strings.Contains(err.Error(), "git init") {
		t.Errorf("without a repository on the host: %v", err)
	}
	onHost(t, dir, "git init -q; git symbolic-ref HEAD refs/heads/main")
	expect(t, s, "echo more >>n; git commit -qam second; git log --format='%an %s'", 0, "Bo second\nBo first\n")
	_, err := s.Branch(t.Context(), "main", engine.BranchOptions{})
	must(t, err)
	if got := onHost(t, dir, "git fsck --strict; git log --format=%s"); got != "second\nfirst\n" {
		t.Errorf("the host has %q", got)
	}
	expect(t, s, "changes revert .git; git log --format=%s", 0, "second\nfirst\n")
}

func TestHiddenTrackedFilesStayTrackedAndUnread(t *testing.T) {
	s, dir := sandboxOnRepository(t)
	const check = "; git ls-files | grep -E 'env|secret' | xargs; grep -rl TOKEN . --exclude-dir=.git; changes revert >/dev/null"
	for _, script := range []string{
		"echo x >>a; git add -A; git commit -qm all",
		"echo x >>a; git commit -qam all; git commit -q --allow-empty -m paths .",
		"echo x >>a; git stash -qu; git stash pop -q",
		"git rm -rq --cached .; git add .",
		"git checkout -q old; git checkout -qf main",
		"git reset -q --hard old",
		"git checkout old -- .; git restore -s old .env",
		"git mv conf moved; git checkout -q .; git reset -q --hard",
		"git mv .env shown; git checkout -q .",
		"git checkout HEAD:conf -- secret; git restore -s HEAD:conf secret; git reset -q HEAD:conf secret; git checkout -q .",
		"printf 'diff --git a/.env b/n\\ncopy from .env\\ncopy to n\\n' >/tmp/p; git apply /tmp/p; git apply --cached /tmp/p; git checkout -q .",
		"git clean -qfdx",
		"cp -r . /tmp/copy; (cd /tmp/copy; git status -s; git diff; git stash -q; git checkout -q old; git log -p main | grep TOKEN; grep -rl TOKEN . --exclude-dir=.git)",
	} {
		expect(t, s, script+check, 0, ".env conf/secret\n")
	}
	expect(t, s, "git checkout -q old; git reset -q --hard; changes list", 0, "M /work/b\n")
	wantOnHost(t, dir, ".env", "TOKEN=second\n")
}

func TestGitSeesOnlyHarmlessSettings(t *testing.T) {
	s, dir := sandboxOnRepository(t)
	onHost(t, dir, `git remote add origin https://ada:TOKEN@example.com/r.git; git config http.extraheader TOKEN; git config user.name Ada
		git config alias.x '!echo TOKEN'; printf '#!/bin/sh\nexit 1\n' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
	expect(t, s, "git remote get-url origin; git config a.b c; { git config -l; git config -f .git/config -l; cat .git/config .git/leash/config; } 2>&1 | grep -c TOKEN",
		1, "https://example.com/r.git\n0\n")
	expect(t, s, agentCommits+"; git log -1 --format=%an", 0, "Ada\n")
	expect(t, s, "git remote remove origin; git config --unset user.name; git remote; git config user.name", 1, "")
	onHost(t, dir, "git config user.email ada@example.com")
	expect(t, s, "git config user.email", 0, "ada@example.com\n")
}

func TestGitWritesNothingInAReadOnlyMount(t *testing.T) {
	s := sandboxUnder(t, gitPolicy, engine.Mount{Source: hostRepository(t), Mode: policies.ReadOnly})
	for _, command := range []string{"commit --allow-empty -m x", "branch x", "checkout old", "config a.b c", "rm a", "tag x", "init new"} {
		expect(t, s, "git "+command+" >/dev/null", 128, "", "Read-only file system")
	}
	expect(t, s, gitSummary, 0, "## main\ntwo one\n")
}

func TestGitCommandsSideBySideLoseNoWriteInSilence(t *testing.T) {
	s, _ := sandboxOnRepository(t)
	// Each first command has read the repository, and waits at the pipe while the second one writes.
	expect(t, s, "mkfifo /tmp/pipe; git tag -F /tmp/pipe first & { git tag second; echo message; } >/tmp/pipe; wait $!; echo $?; git tag",
		0, "128\nsecond\n", "another git process")
	expect(t, s, `new() { printf -- "--- /dev/null\n+++ $1\n@@ -0,0 +1 @@\n+x\n"; }; touch added
		new one | git apply --cached - /tmp/pipe & { git add added; new two; } >/tmp/pipe; wait $!; echo $?; git diff --cached --name-only`,
		0, "128\nadded\none\n", "another git process")
}

func TestGitInALinkedWorkTreeAndDuringTheHostsMerge(t *testing.T) {
	s, dir := sandboxOnRepository(t)
	onHost(t, dir, `echo linked >.git/info/exclude; git worktree add -q linked -b side old
		cd linked; echo side >>b; git commit -qam side; git merge -q main || true`)
	expect(t, s, "cd linked; git checkout main", 128, "", "already checked out")
	expect(t, s, "git commit -m early", 128, "U\tb\n", "unmerged")
	expect(t, s, "echo both >b; git commit -qam merged; git log -1 --format=%p | wc -w; git status -sb; cd ..; "+gitSummary, 0, "2\n## side\n## main\ntwo one\n")
	_, err := s.Branch(t.Context(), "merged", engine.BranchOptions{Dir: "linked"})
	must(t, err)
	if got := onHost(t, dir, "git fsck --strict --no-dangling; git show merged:b; git -C linked status -s b"); got != "both\nUU b\n" {
		t.Errorf("the host has %q", got)
	}
}
