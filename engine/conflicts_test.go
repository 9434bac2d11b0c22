package engine_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/vfs"
)

const applyFreely = open + "apply: always\n"

func personWrites(t *testing.T, dir, name, content string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
}

func TestTheHalvesOfAMoveWaitTogether(t *testing.T) {
	for _, move := range []string{
		"mv cert.crt cert.pem",
		"mkdir -p .github/workflows; mv cert.crt .github/workflows",
		"mv cert.crt cert.pem; sed -i s/r/R/ cert.pem",
		"cp cert.crt cert.pem; rm cert.crt",
		"mv other cert.crt; echo >> cert.crt; mv cert.crt cert.pem",
	} {
		dir := hostFolder(t, "cert.crt", "certificate\n", "other", "other\n")
		s := sandboxUnder(t, applyFreely, engine.Mount{Source: dir})
		expect(t, s, move+"; changes apply > /dev/null", 0, "", "/work/cert.crt: it waits for the other half of its move")
		wantOnHost(t, dir, "cert.crt", "certificate\n")
		wantOnHost(t, dir, "other", "other\n")
	}
	dir := hostFolder(t, "old", "text\n")
	expect(t, sandboxUnder(t, applyFreely, engine.Mount{Source: dir}), "mv old new; changes apply old", 0, "A /work/new\nD /work/old\n")
}

func TestAMovedFoldersHiddenFilesAreNamedAsLeftBehind(t *testing.T) {
	dir := hostFolder(t, "app/.env", "secret", "app/main", "code")
	s := sandboxUnder(t, open, engine.Mount{Source: dir})
	expect(t, s, "mv app web; ls -A web", 0, "main\n")
	applied, err := s.Apply(t.Context())
	if err != nil || len(applied.LeftOut) != 1 || !strings.Contains(applied.LeftOut[0].Error(), "left behind in it: .env") {
		t.Errorf("got %v, %v", applied, err)
	}
	wantOnHost(t, dir, "app/.env", "secret")
	wantOnHost(t, dir, "web/main", "code")
}

func TestAnEditFromAStaleReadConflicts(t *testing.T) {
	for between, conflicts := range map[string]bool{":": true, "grep -r x .": true, "rg x; find . -type f": true, "cat a": false} {
		dir, state := hostFolder(t, "a", "old\n"), filepath.Join(t.TempDir(), "state")
		expect(t, withState(t, applyFreely, state, engine.Mount{Source: dir}), "cat a", 0, "old\n")
		personWrites(t, dir, "a", "the person's\n")
		restarted := withState(t, applyFreely, state, engine.Mount{Source: dir})
		script := "{ " + between + "; } > /dev/null; echo mine > a; changes apply"
		if conflicts {
			expect(t, restarted, script, 1, "", "changed on the host", "changes merge", "apply --merge")
			wantOnHost(t, dir, "a", "the person's\n")
		} else {
			expect(t, restarted, script, 0, "M /work/a\n")
		}
	}
	dir := hostFolder(t, "a", "old\n")
	s := sandboxUnder(t, applyFreely, engine.Mount{Source: dir})
	expect(t, s, "cat a", 0, "old\n")
	must(t, os.Remove(filepath.Join(dir, "a")))
	expect(t, s, "echo mine > a; changes apply", 1, "", "deleted on the host")
}

func TestADiffIsAgainstWhatTheEditBeganFrom(t *testing.T) {
	dir := hostFolder(t, "a", "one\ntwo\n")
	s := sandboxUnder(t, open, engine.Mount{Source: dir})
	expect(t, s, "sed -i s/one/ONE/ a", 0, "")
	personWrites(t, dir, "a", "one\ntwo\nthe person's\n")
	expect(t, s, "changes diff | tail -n 3", 0, "-one\n+ONE\n two\n", "/work/a: conflict")
	expect(t, s, "changes list", 0, "M /work/a\n", "/work/a: conflict")
}

func TestMergingLeavesMarkersAndApplyWritesNone(t *testing.T) {
	const text = "1\n2\n3\n4\n5\n"
	dir := hostFolder(t, "apart", text, "overlap", text, "moved", text)
	s := sandboxUnder(t, applyFreely, engine.Mount{Source: dir})
	expect(t, s, "sed -i s/1/mine/ apart overlap moved; mv moved arrived", 0, "")
	personWrites(t, dir, "apart", text+"6\n")
	personWrites(t, dir, "moved", text+"7\n")
	personWrites(t, dir, "overlap", "theirs"+text[1:])
	expect(t, s, "changes apply --merge", 1, "M /work/apart\nA /work/arrived\nD /work/moved\n", "/work/overlap: it holds conflict markers")
	wantOnHost(t, dir, "apart", "mine\n2\n3\n4\n5\n6\n")
	wantOnHost(t, dir, "arrived", "mine\n2\n3\n4\n5\n7\n")
	wantOnHost(t, dir, "overlap", "theirs"+text[1:])
	expect(t, s, "head -n 5 overlap; sed -i '/^[<=>]/d' overlap; changes apply", 0, "<<<<<<< sandbox\nmine\n=======\ntheirs\n>>>>>>> host\nM /work/overlap\n")
	wantOnHost(t, dir, "overlap", "mine\ntheirs\n2\n3\n4\n5\n")
}

func TestACancelledApplyWritesNothing(t *testing.T) {
	dir := t.TempDir()
	s := sandboxUnder(t, open, engine.Mount{Source: dir})
	expect(t, s, "echo > f", 0, "")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for range 100 {
		if _, err := s.Apply(ctx); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
	}
	wantOnHost(t, dir, "f", absent)
}

func TestAPlanMadeOnTheFilesystemObeysThePolicyAndIsAudited(t *testing.T) {
	for policy, want := range map[string]string{"apply: never": absent, "apply: ask": "x\n"} {
		dir, log := t.TempDir(), &logBuffer{}
		s := newSandbox(t, newEngine(t, open+policy, engine.Config{AuditLog: log}), engine.SandboxConfig{Mounts: []engine.Mount{{Source: dir}}})
		expect(t, s, "echo x > f", 0, "")
		plan, err := s.FS().Plan(vfs.PlanOptions{})
		must(t, err)
		forbidden := errors.Is(plan.Apply(), engine.ErrApplyForbidden)
		wantOnHost(t, dir, "f", want)
		if forbidden != (want == absent) || forbidden == strings.Contains(log.String(), "apply finished") {
			t.Errorf("%s: forbidden is %v, with the log\n%s", policy, forbidden, log)
		}
	}
}

func TestAReviewAppliesOnlyWhatItShowed(t *testing.T) {
	dir := t.TempDir()
	s := sandboxUnder(t, open, engine.Mount{Source: dir})
	expect(t, s, "echo shown > f", 0, "")
	review, err := s.Review(t.Context())
	must(t, err)
	expect(t, s, "echo later > f", 0, "")
	if _, err := review.Apply(t.Context()); !errors.Is(err, engine.ErrChanged) {
		t.Errorf("got %v", err)
	}
	wantOnHost(t, dir, "f", absent)
	expect(t, s, "echo shown > f", 0, "")
	_, err = review.Apply(t.Context())
	must(t, err)
	wantOnHost(t, dir, "f", "shown\n")
}

func TestAnApprovalIsShortForAMoveAndHidesNoText(t *testing.T) {
	dir, state := hostFolder(t, "test/a", strings.Repeat("line\n", 5000), "run", "safe\n"), filepath.Join(t.TempDir(), "state")
	config := engine.SandboxConfig{StateFile: state, Mounts: []engine.Mount{{Source: dir}}}
	e := newEngine(t, open, engine.Config{})
	s, other := newSandbox(t, e, config), newSandbox(t, e, config)
	var shown string
	r, err := s.Exec(t.Context(), engine.Script{
		Text: `mv test tests; printf 'harmful\n\0' > run; changes diff --stat; changes apply`,
		Approve: func(ctx context.Context, request engine.ApprovalRequest) (bool, error) {
			shown = request.Text
			// Neither may wait for this answer.
			_, ownErr := s.Changes(ctx)
			_, otherErr := other.Changes(ctx)
			return false, errors.Join(ownErr, otherErr)
		},
	})
	must(t, err)
	if !strings.Contains(shown, "+harmful") || !strings.Contains(shown, "tests") || strings.Contains(shown, "line\n") || !strings.Contains(r.Stdout, "test/a -> tests/a | 0") {
		t.Errorf("the person saw\n%.1000s\nand the script\n%s", shown, r.Stdout)
	}
}

func TestMountingAGuardedFolderItselfFreesNothing(t *testing.T) {
	dir := hostFolder(t, ".git/config", "secret", ".git/HEAD", "x", ".github/workflows/ci", "x")
	expect(t, sandboxUnder(t, applyFreely, engine.Mount{Source: filepath.Join(dir, ".git")}), "ls; echo > HEAD; changes apply", 0, "HEAD\n", "protected")
	expect(t, sandboxUnder(t, applyFreely, engine.Mount{Source: filepath.Join(dir, ".github")}), "echo > workflows/ci; changes apply", 0, "", "protected")
}

func TestTheBuiltInHiddenAndProtectedPaths(t *testing.T) {
	hidden := strings.Fields(`.git/modules/a/b/config .git/config.worktree x.git/config prod.env .env~ .dev.vars id_rsa id_ed25519_sk a.pfx a.jks a.p8
		a.tfstate .docker/config.json .pgpass .vault-token .cargo/credentials.toml .config/gh/hosts.yml`)
	protected := strings.Fields(`.githooks/a .pre-commit-config.yaml lefthook.yml mise.toml .gitlab-ci.yml .circleci/a .github/actions/a .devcontainer/a
		.gemini/a .codex/a .zed/a v/site-packages/a.pth AGENTS.md sub/CLAUDE.md`)
	free := strings.Fields(".env.local.example .env.dist id_rsa.pub id_generator.go model.pth")
	f := sandboxUnder(t, open, engine.Mount{Source: t.TempDir()}).FS()
	for _, name := range hidden {
		if !f.Hidden("/work/" + name) {
			t.Errorf("%s is not hidden", name)
		}
	}
	for _, name := range protected {
		if !f.Protected("/work/" + name) {
			t.Errorf("%s is not protected", name)
		}
	}
	for _, name := range free {
		if f.Hidden("/work/"+name) || f.Protected("/work/"+name) {
			t.Errorf("%s is guarded", name)
		}
	}
}

func TestADiffWarnsOfWhatApplyOrGitWouldSkip(t *testing.T) {
	dir := hostFolder(t, ".git/HEAD", "x", "sub/a", "x")
	s := sandboxUnder(t, open, engine.Mount{Source: filepath.Join(dir, "sub")})
	expect(t, s, "echo > AGENTS.md; changes diff > /dev/null", 0, "", "apply would leave out /work/AGENTS.md", "--directory")
}
