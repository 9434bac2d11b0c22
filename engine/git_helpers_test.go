package engine_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/spf13/afero"
)

const gitIdentity = "export GIT_{AUTHOR,COMMITTER}_{NAME=Ada,EMAIL=ada@example.com,DATE='1767268800 +0100'}\n"

// onHost runs a script with the real bash and git, as the person would, and returns its output.
func onHost(t *testing.T, dir, script string) string {
	t.Helper()
	needUnix(t)
	for _, tool := range []string{"bash", "git"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip("needs", tool)
		}
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "bash", "-c", gitIdentity+script)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1", "TZ=UTC", "LC_ALL=C"}
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("on the host, %.300s: %v\n%s%s", script, err, out, stderr.String())
	}
	return string(out)
}

// copyGitFolder adds the files of the sandbox's /work/.git to those in a folder of the host.
func copyGitFolder(t *testing.T, s *engine.Sandbox, dir string) {
	t.Helper()
	must(t, afero.Walk(s.FS(), "/work/.git", func(name string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		target := filepath.Join(dir, strings.TrimPrefix(name, "/work"))
		if info.IsDir() {
			return os.MkdirAll(target, 0o755)
		}
		data, err := afero.ReadFile(s.FS(), name)
		if _, absent := os.Stat(target); err == nil && absent != nil {
			err = os.WriteFile(target, data, 0o644)
		}
		return err
	}))
}
