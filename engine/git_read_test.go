package engine_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
)

// smallHistory makes a repository with a merge, a rename and a tag in the current folder.
const smallHistory = `git init -qb main; mkdir src docs; seq 100 >src/a; echo b >docs/b; echo top >top; git add .; git commit -qm one
git tag -am first v1; git checkout -qb side; seq 101 >src/a; git commit -qam two; git checkout -q main; seq 0 100 >src/a; git commit -qam three
git merge -q --no-edit side >/dev/null; git mv src/a src/c; echo more >>src/c; git commit -qam four
`

const readEverything = `git status; git status --porcelain=v2 -b; git diff; git diff HEAD --stat; git ls-files -st; git log --all --graph --decorate -p
git blame -s main -- src/c; git grep -n 10; git grep -c . HEAD; git describe --always --dirty; git for-each-ref; git submodule status --recursive
git archive --prefix=p/ HEAD | cksum; git log --format='%(trailers:only)' --numstat --compact-summary`

// folderMadeBy runs a script in a new folder, whose real path it returns.
func folderMadeBy(t *testing.T, script string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	onHost(t, dir, "set -e\n"+script)
	return dir
}

func TestGitReadsRepositoriesAsPeopleHaveThem(t *testing.T) {
	const clone = "git clone -q file://$PWD .git/copy "
	for name, c := range map[string]struct{ script, in string }{
		"loose":            {"echo edit >>top; echo new >new", ""},
		"packed":           {"git gc -q --aggressive; git commit -q --allow-empty -m loose", ""},
		"deltas by id":     {"git -c repack.useDeltaBaseOffset=false repack -adfq", ""},
		"many packs":       {"git repack -dq; echo 1 >>top; git commit -qam five; git repack -dq --write-midx; git commit-graph write --reachable", ""},
		"index 3":          {"echo new >new; git add -N new; git update-index --skip-worktree top --assume-unchanged docs/b; rm top", ""},
		"index 4":          {"git update-index --index-version 4 --untracked-cache; git status; echo edit >>top", ""},
		"sparse checkout":  {"git sparse-checkout set src; echo edit >>top; mkdir docs; echo back >docs/b", ""},
		"sparse index":     {"git sparse-checkout set --sparse-index src; echo edit >>top", ""},
		"shallow":          {clone + "--depth 2; mv .git/copy copy", "copy"},
		"replaced":         {"git replace --graft HEAD~1 v1^{}", ""},
		"alternates":       {"git clone -q --shared . copy; echo ../../../.git/objects >copy/.git/objects/info/alternates", "copy"},
		"linked work tree": {"git worktree add -q linked -b other; echo edit >>linked/top", "linked"},
		"odd messages": {`for m in 'caf\xe9\ttab' 'one\r\n\r\nKey: value\r\n' '\x93quoted\x94'; do for e in utf-8 cp1252; do
			printf "$m" | git -c i18n.commitEncoding=$e commit -q --allow-empty --cleanup=verbatim -F - 2>/dev/null; done; done`, ""},
		"detached":           {"git checkout -q v1; git checkout -q main~1", ""},
		"conflict":           {"git checkout -qb other v1; echo x >>src/a; git commit -qam x; git merge main >/dev/null || true", ""},
		"autocrlf":           {"git config core.autocrlf true; rm top src/c; git checkout -q .; printf 'edit\\r\\n' >>top; touch src/c", ""},
		"attributes":         {"printf 'top eol=crlf\\ndocs/* -diff\\n* text=auto\\n' >.gitattributes; printf 'top\\r\\n' >top; echo c >>docs/b", ""},
		"submodule":          {"git -c protocol.file.allow=always submodule add -q $PWD sub; git commit -qm sub; git -C sub checkout -q v1; echo x >>sub/top", ""},
		"inside a submodule": {"git -c protocol.file.allow=always submodule add -q $PWD sub; echo x >>sub/top", "sub"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := folderMadeBy(t, smallHistory+c.script)
			script := "cd ./" + c.in + "; " + readEverything
			s := sandboxUnder(t, "extends: default", engine.Mount{Source: dir})
			got, err := s.Run(t.Context(), script+"; find /work -path '*/leash/*'")
			must(t, err)
			if want := onHost(t, dir, script); got.Stdout != want || got.Stderr != "" {
				t.Errorf("got\n%s%s\nwant\n%s", got.Stdout, got.Stderr, want)
			}
		})
	}
}

func TestGitNamesWhatItCannotRead(t *testing.T) {
	const flip = `flip() { chmod +w $1; printf XXXX | dd of=$1 bs=1 seek=$2 conv=notrunc 2>/dev/null; }; top=$(git rev-parse :top)` + "\n"
	for name, c := range map[string]struct{ script, mount, command, message string }{
		"SHA-256":       {"git init -q --object-format=sha256 other", "other", "status", "SHA-256"},
		"reftable":      {"git config core.repositoryFormatVersion 1; git config extensions.refStorage reftable", "", "log", "reftable"},
		"split index":   {"git update-index --split-index", "", "status", "--no-split-index"},
		"grafts":        {"git rev-parse HEAD >.git/info/grafts", "", "log", "--convert-graft-file"},
		"partial clone": {"git config uploadpack.allowFilter true; git clone -q --filter=blob:none file://$PWD copy", "copy", "show v1:src/a", "partial clone"},
		"alternates":    {"git clone -q --shared . copy", "copy", "log", "--mount HOST/.git/objects:"},
		"work tree":     {"git worktree add -q linked", "linked", "status", "--mount HOST/.git:"},
		"submodule":     {"git -c protocol.file.allow=always submodule add -q $PWD sub", "sub", "status", "outside the mounts"},
		"subfolder":     {"", "src", "status", "mount the top"},
		"loose object":  {"flip .git/objects/${top:0:2}/${top:2} 8", "", "show HEAD:top", "corrupt"},
		"missing":       {"rm -f .git/objects/${top:0:2}/${top:2}", "", "grep --cached nothing", "bad object"},
		"pack":          {"git gc -q; flip .git/objects/pack/*.pack 30", "", "log --all --format=", "corrupt"},
		"pack index":    {"git gc -q; flip .git/objects/pack/*.idx 8", "", "log", "corrupt"},
		"index":         {"flip .git/index 0", "", "status", "corrupt"},
		"branch":        {"echo junk >.git/refs/heads/main", "", "log", "broken"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := folderMadeBy(t, smallHistory+flip+c.script)
			s := sandboxUnder(t, "extends: default", engine.Mount{Source: filepath.Join(dir, c.mount)})
			expect(t, s, "git "+c.command, 128, "", strings.Replace(c.message, "HOST", dir, 1))
		})
	}
}

func TestGitWorksOnceTheHintedFolderIsMounted(t *testing.T) {
	dir := folderMadeBy(t, smallHistory+"git config remote.origin.url https://me:s3cret@example.com/r; git worktree add -q linked; echo edit >>linked/top")
	data := filepath.Join(dir, ".git")
	s := sandboxUnder(t, "extends: default", engine.Mount{Source: filepath.Join(dir, "linked")}, engine.Mount{Source: data, Target: data})
	expect(t, s, "git status -sb; git log -1 --format=%s; git config remote.origin.url", 0, "## linked\n M top\nfour\nhttps://example.com/r\n")
	expect(t, s, "cat "+data+"/config", 1, "")
}

func TestGitComparesFilesOfLFSByTheirPointers(t *testing.T) {
	pointer := fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize 6", sha256.Sum256([]byte("large\n")))
	dir := folderMadeBy(t, "git init -q; echo '*.bin filter=lfs' >.gitattributes; echo '"+pointer+"' >a.bin; git add .; git commit -qm one; git read-tree HEAD; echo large >a.bin")
	s := sandboxUnder(t, "extends: default", engine.Mount{Source: dir})
	expect(t, s, "git status -s; echo more >>a.bin; git status -s; git diff | tail -n 1", 0, " M a.bin\n+size 11\n")
}

func TestGitWithholdsHiddenFiles(t *testing.T) {
	dir := folderMadeBy(t, `git init -qb main; mkdir conf .ssh; echo KEY=s3cret1 | tee .env .ssh/key >conf/.env; echo plain >file; git add .; git commit -qm one
		git checkout -qb side; echo KEY=s3cret2 >.env; git commit -qam two; git checkout -q main; echo KEY=s3cret3 >.env; git commit -qam three
		git merge side >/dev/null || true; echo KEY=s3cret4 >.env; git commit -qam merge; echo KEY=s3cret5 >.env; git stash -q; echo KEY=s3cret6 >.env; git add .env`)
	index, err := os.ReadFile(filepath.Join(dir, ".git", "index"))
	must(t, err)
	s := sandboxUnder(t, "extends: default", engine.Mount{Source: dir})
	expect(t, s, "git status -s; git diff; git ls-files -dm; git ls-files", 0, "M  .env\n.env\n.ssh/key\nconf/.env\nfile\n")
	expect(t, s, "git log --all --oneline -S s3cret1; git log --all --oneline -G s3cret; git log --oneline --pickaxe-regex -S KEY", 0, "")
	expect(t, s, "git grep KEY || git grep --cached KEY || git grep KEY HEAD HEAD:.ssh || git grep --untracked KEY", 1, "")
	for _, command := range []string{
		"diff --cached", "diff HEAD~1 --word-diff", "diff -R --binary --text HEAD~1", "diff HEAD:.env side:.env", "show", "show -m", "log -p --all",
		"log --cc --follow .env", "log -L 1,1:.env", "format-patch --stdout --root HEAD", "status -vv", "stash show -p", "diff-tree -p side",
		"show HEAD:.env", "show :.env", "-C conf show HEAD:./.env", "-C .git show HEAD:.env", "--work-tree=/tmp show HEAD:.env",
		"cat-file -p HEAD:conf/.env", "cat-file blob :.env", "cat-file --batch <<<HEAD:.env", "show $(git rev-parse :.env)",
		"archive HEAD", "archive HEAD:.ssh", "diff HEAD:.ssh $(git hash-object -t tree /dev/null)",
		"blame .env", "blame HEAD -- .env", "blame --contents file .env", "grep KEY HEAD:.env",
	} {
		r, err := s.Run(t.Context(), "git "+command)
		must(t, err)
		if output := r.Stdout + r.Stderr; strings.Contains(output, "s3cret") || !strings.Contains(output, "withh") {
			t.Errorf("git %s:\n%s", command, output)
		}
	}
	wantOnHost(t, dir, ".git/index", string(index))
}

func TestGitRefusesOptionsThatItLacks(t *testing.T) {
	s := sandboxUnder(t, "extends: default")
	expect(t, s, "git init -q /tmp/r; cd /tmp/r; echo a >a; git add a; git commit -qm one; git -c color.ui=never -c diff.relative=false grep a", 0, "a:a\n")
	for command, named := range map[string]string{
		"diff -B": "-B", "log --remerge-diff": "--remerge-diff", "log --color --graph": "colour in --graph", "grep --color a": "colour", "blame --reverse a": "--reverse", "blame --no-follow a": "--no-follow",
		"archive -o /tmp/a.zip HEAD": "format", "rev-parse --parseopt": "--parseopt", "worktree add /tmp/w": "worktree add",
		"-c color.ui=always branch": "color.ui", "-c diff.relative diff": "diff.relative",
	} {
		expect(t, s, "! git "+command, 0, "", named, "not supported")
	}
}
