package engine_test

import (
	"io"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/dev/exhaust"
)

func TestExhaustionEndsWithAStatusAndRecovers(t *testing.T) {
	e := newEngine(t, exhaust.Policy(128, 8), engine.Config{})
	neverEnds, closeInput := io.Pipe()
	// Loading a module must not be all that a command has time for.
	expect(t, newSandbox(t, e, engine.SandboxConfig{}), "cat; awk 1; jq .; bc", 0, "")
	goroutines, noDescriptorsLeft := runtime.NumGoroutine(), watchDescriptors(t)
	for _, c := range exhaust.Cases {
		s := newSandbox(t, e, engine.SandboxConfig{})
		script := engine.Script{Text: c.Script(), Stdin: neverEnds}
		var r engine.Result
		if c.Status == 124 {
			script.Text = "echo ready; " + script.Text
			r = timeOutAfter(t, s, script, "ready")
		} else {
			var err error
			r, err = s.Exec(t.Context(), script)
			must(t, err)
		}
		if r.ExitCode != c.Status || !strings.Contains(r.Stderr, c.Message) || strings.Contains(r.Stderr, "goroutine ") {
			t.Errorf("%s: got %d %.300q, want %d %q", c.Name(), r.ExitCode, r.Stderr, c.Status, c.Message)
		}
		expect(t, s, "echo ok | tr a-z A-Z", 0, "OK\n")
	}
	must(t, closeInput.Close())
	for range 500 {
		if runtime.NumGoroutine() > goroutines {
			time.Sleep(10 * time.Millisecond)
		}
	}
	if runtime.NumGoroutine() > goroutines {
		stacks := make([]byte, 1<<16)
		t.Errorf("goroutines are left over:\n%s", stacks[:runtime.Stack(stacks, true)])
	}
	noDescriptorsLeft()
}

// watchDescriptors returns a check that no more are open than now. It is a subtest, which skips where they cannot be seen.
func watchDescriptors(t *testing.T) (check func()) {
	const folder = "/proc/self/fd"
	before, unseen := os.ReadDir(folder)
	return func() {
		t.Run("descriptors", func(t *testing.T) {
			if unseen != nil || runtime.GOOS != "linux" {
				t.Skip("this system does not list a process's descriptors")
			}
			after, err := os.ReadDir(folder)
			if err != nil || len(after) > len(before) {
				t.Errorf("%d descriptors are left over: %v", len(after)-len(before), err)
			}
		})
	}
}

func TestKilledCommandsCloseHostFiles(t *testing.T) {
	s := sandboxUnder(t, open, engine.Mount{Source: hostFolder(t, "a/b/file", "x\n")})
	expect(t, s, "cat a/b/file", 0, "x\n")
	noDescriptorsLeft := watchDescriptors(t)
	timeOutAfter(t, s, engine.Script{Text: "exec 3< a/b/file; tail -f a/b/file & tail -f a/b/file"}, "x\nx\n")
	noDescriptorsLeft()
}

func TestNothingOfTheHostReachesAScript(t *testing.T) {
	t.Setenv("HOST_ONLY", "hunter2")
	dir := hostFolder(t, "file", "x", "audit.log", "")
	log, err := os.OpenFile(filepath.Join(dir, "audit.log"), os.O_WRONLY, 0)
	must(t, err)
	t.Cleanup(func() { must(t, log.Close()) })
	s := newSandbox(t, newEngine(t, open, engine.Config{AuditLog: log}), engine.SandboxConfig{Mounts: []engine.Mount{{Source: dir}}})
	expect(t, s, "env | sort; echo $$ $PPID $UID $HOSTNAME; ls; ls / | xargs", 0,
		"HOME=/home/agent\nLANG=C.UTF-8\nPATH=/usr/bin:/bin\nPWD=/work\nSHLVL=1\nTZ=UTC\nUSER=agent\n_=/usr/bin/env\n100 1 1000 leash\nfile\nbin dev etc home tmp usr work\n")
	r, err := s.Run(t.Context(), `set; id; uname -a; df; pwd -P; realpath . ..; ls -la . ..; stat file; leash-help; echo ~ ~root
		cat file/x /etc/passwd /proc/self/environ $'\xff' $(printf 'x%.0s' {1..300}); jq -n env; awk 'BEGIN { for (k in PROCINFO) print k }'
		echo y > file; changes diff; changes apply`)
	must(t, err)
	private := []string{"hunter2", filepath.Base(filepath.Dir(dir)), runtime.Version(), "openat"}
	if me, err := user.Current(); err == nil && len(me.HomeDir) > len("/root") && me.HomeDir != "/home/agent" {
		private = append(private, me.HomeDir)
	}
	for _, text := range private {
		if strings.Contains(r.Stdout+r.Stderr, text) {
			t.Errorf("%q shows in\n%s%s", text, r.Stdout, r.Stderr)
		}
	}
}

func TestNoCommandFindsAHiddenFile(t *testing.T) {
	s := sandboxUnder(t, open, engine.Mount{Source: hostFolder(t, ".env", "hunter2", "app/.git/config", "hunter2", "app/x.pem", "hunter2", "app/open", "visible")})
	r, err := s.Run(t.Context(), `shopt -s dotglob globstar nocaseglob; cat .env .e* **; grep -r . .; rg -uuu .; find . -type f -exec cat {} +
		ln -s .env l; cat l; ln .env h; cat h; source .env; cp -r . /tmp/c; grep -r . /tmp/c; tar cf - . .env; zip -qr /tmp/z.zip . .env; unzip -p /tmp/z.zip
		mv app/.git app/git; cat app/git/config; mv app other; cat other/x.pem; echo mine >> .env; cat .env; changes diff`)
	must(t, err)
	if strings.Contains(r.Stdout+r.Stderr, "hunter2") || !strings.Contains(r.Stdout, "visible") {
		t.Errorf("got %q %q", r.Stdout, r.Stderr)
	}
}

func TestHostProgramsNeverRun(t *testing.T) {
	needUnix(t)
	dir := hostFolder(t, "script.py", "#!/usr/bin/python3\n", "binary", "\x7fELF\x02\x01\x01\x00")
	s := sandboxUnder(t, open, engine.Mount{Source: dir})
	expect(t, s, "chmod +x *; ./binary", 126, "", "cannot execute binary file")
	expect(t, s, "./script.py", 127, "", "python3: command not found")
	self, err := os.Executable()
	must(t, err)
	expect(t, s, "'"+self+"'", 127, "", "No such file")
}

func TestSandboxesShareNothing(t *testing.T) {
	e := newEngine(t, open, engine.Config{})
	first, second := newSandbox(t, e, engine.SandboxConfig{}), newSandbox(t, e, engine.SandboxConfig{})
	expect(t, first, "export V=1; cd /tmp; umask 077; echo x | tee f ~/f; env -C /dev true", 0, "x\n")
	expect(t, second, "env | grep ^V=; find /tmp ~ -type f; realpath .; touch g; stat -c %a g", 0, "/work\n644\n")
	expect(t, second, "{ mktemp -u; mktemp -u; shuf -i 1-999999999 -n 1; shuf -i 1-999999999 -n 1; } | sort -u | wc -l", 0, "4\n")
}
