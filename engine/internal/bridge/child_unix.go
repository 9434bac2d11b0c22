//go:build unix

package bridge

import (
	"os/exec"
	"syscall"
)

// killWithItsChildren is for launchers such as npx, whose child is the real server.
func killWithItsChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
