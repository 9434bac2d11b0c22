package cases

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// HaveOracle reports whether [Oracle] can run on this machine.
func HaveOracle() bool {
	answer, _, err := Oracle("true")
	return err == nil && answer == Answer{}
}

// Oracle runs a script in the fixture under real bash, inside bubblewrap.
// ORACLE_PREFIX may name a folder whose bin holds newer tools, such as jq 1.8.
// Further arguments go to bubblewrap, after its others.
func Oracle(script string, arguments ...string) (answer Answer, stderr string, err error) {
	tree, err := os.MkdirTemp("", "leash-oracle")
	if err != nil {
		return answer, "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(tree)) }()
	if err := writeFixture(tree); err != nil {
		return answer, "", err
	}
	args := strings.Fields(`--unshare-all --die-with-parent --new-session --uid 1000 --gid 1000 --clearenv
		--ro-bind /usr /usr --ro-bind /bin /bin --ro-bind /lib /lib --ro-bind-try /lib64 /lib64
		--ro-bind /etc/alternatives /etc/alternatives --dev /dev --proc /proc --tmpfs /tmp --dir /home/agent
		--setenv HOME /home/agent --setenv USER agent --setenv LANG C.UTF-8 --setenv TZ UTC
		--setenv PATH /opt/tools/bin:/usr/bin:/bin --chdir /work`)
	if prefix := os.Getenv("ORACLE_PREFIX"); prefix != "" {
		args = append(args, "--ro-bind", prefix, "/opt/tools")
	}
	args = append(args, arguments...)
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "bwrap", append(args, "--bind", tree, "/work", "bash", "-c", script)...)
	var out, diagnostics bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &diagnostics
	if err := cmd.Run(); err != nil && (cmd.ProcessState == nil || ctx.Err() != nil) {
		return answer, "", fmt.Errorf("running bash under bubblewrap: %w", errors.Join(err, ctx.Err()))
	}
	return Answer{out.String(), cmd.ProcessState.ExitCode(), diagnostics.Len() > 0}, diagnostics.String(), nil
}

func writeFixture(dir string) error {
	fixture := Fixture()
	if err := os.CopyFS(dir, fixture); err != nil {
		return err
	}
	for name, file := range fixture {
		name = filepath.Join(dir, name)
		var err error
		if file.Mode&fs.ModeSymlink != 0 {
			err = exec.Command("touch", "-h", "-d", fmt.Sprint("@", file.ModTime.Unix()), name).Run()
		} else {
			err = errors.Join(os.Chmod(name, file.Mode.Perm()), os.Chtimes(name, file.ModTime, file.ModTime))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
