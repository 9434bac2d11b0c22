package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leash/leash/internal/dev/testbuild"
)

// asLeash makes the test binary behave as leash, where there is no go command to build the real one.
const asLeash = "LEASH_TEST_AS_MAIN"

var binary string

func TestMain(m *testing.M) {
	if os.Getenv(asLeash) != "" {
		main()
	}
	dir, err := os.MkdirTemp("", "leash-test")
	binary = filepath.Join(dir, "leash.exe")
	if err == nil && testbuild.Available() {
		err = testbuild.Build(binary, ".", "")
	} else if err == nil {
		binary, err = os.Executable()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	status := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project is a folder that leash is started in, with a state folder of its own.
type project struct {
	*testing.T
	dir, state string
	env        []string
}

func newProject(t *testing.T, namesAndContents ...string) *project {
	p := &project{T: t, dir: t.TempDir(), state: t.TempDir()}
	for i := 0; i < len(namesAndContents); i += 2 {
		p.write(namesAndContents[i], namesAndContents[i+1])
	}
	return p
}

func (p *project) write(name, content string) {
	name = filepath.Join(p.dir, name)
	must(p, os.MkdirAll(filepath.Dir(name), 0o755))
	must(p, os.WriteFile(name, []byte(content), 0o644))
}

func (p *project) wantFile(name, want string) {
	p.Helper()
	if got, _ := os.ReadFile(filepath.Join(p.dir, name)); string(got) != want {
		p.Errorf("on the host %s holds %q, want %q", name, got, want)
	}
}

// command has an empty PATH, so nothing of the host can help.
func (p *project) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cache, _ := os.UserCacheDir()
	cmd.Dir = p.dir
	cmd.Env = append([]string{asLeash + "=1", "PATH=", "XDG_STATE_HOME=" + p.state, "LEASH_CACHE_DIR=" + filepath.Join(cache, "leash")}, p.env...)
	return cmd
}

type outcome struct {
	stdout, stderr string
	status         int
}

func (p *project) run(stdin string, args ...string) outcome {
	p.Helper()
	var stdout, stderr strings.Builder
	cmd := p.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		p.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// expect wants exactly that stdout and status, and that fragment in stderr, or none if it is empty.
func (p *project) expect(want outcome, stdin string, args ...string) {
	p.Helper()
	got := p.run(stdin, args...)
	if got.stdout != want.stdout || got.status != want.status || !strings.Contains(got.stderr, want.stderr) || (want.stderr == "" && got.stderr != "") {
		p.Errorf("leash %q\n got %#v\nwant %#v", args, got, want)
	}
}
