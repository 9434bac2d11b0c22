//go:build native && linux

package sys

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const statusSignaled = 128

func hostIgnore(number int) { signal.Ignore(syscall.Signal(number)) }

// brokenPipe does what SIGPIPE would, which Go's runtime catches.
func brokenPipe() {
	if !signal.Ignored(syscall.SIGPIPE) {
		os.Exit(statusSignaled + int(syscall.SIGPIPE))
	}
}

func hostPipe() (r, w File, e Errno) {
	var ends [2]int
	err := unix.Pipe2(ends[:], unix.O_CLOEXEC)
	return File(ends[0]), File(ends[1]), errnoOf(err)
}

// hostSpawn leaves the search of PATH to env, which also reports a missing command as the gate does.
func hostSpawn(c Command) (Process, Errno) {
	p, e := start("/usr/bin/env", slices.Concat([]string{"env", "--"}, c.Args), c)
	_, err := exec.LookPath(c.Args[0])
	missing[p] = err != nil
	return p, e
}

// missing tells a command that could not start from one that ended with the same status.
var missing = map[Process]bool{}

func start(program string, args []string, c Command) (Process, Errno) {
	files := []uintptr{uintptr(c.Files[Stdin]), uintptr(c.Files[Stdout]), uintptr(c.Files[Stderr])}
	pid, err := syscall.ForkExec(program, args, &syscall.ProcAttr{Dir: c.Dir, Env: c.Env, Files: files})
	return Process(pid), errnoOf(err)
}

func hostWait(p Process, limit time.Duration) (Exit, Errno) {
	options, deadline := 0, time.Now().Add(limit)
	if limit >= 0 {
		options = unix.WNOHANG
	}
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(int(p), &status, options, nil)
		switch {
		case err != nil:
			return Exit{}, errnoOf(err)
		case pid != 0 && status.Signaled():
			return Exit{Process: Process(pid), Status: statusSignaled + int(status.Signal()), Signal: int(status.Signal())}, 0
		case pid != 0:
			code := status.ExitStatus()
			return Exit{Process: Process(pid), Status: code, NotStarted: code != 0 && missing[Process(pid)]}, 0
		case time.Now().After(deadline):
			return Exit{}, ETIMEDOUT
		}
		time.Sleep(time.Millisecond)
	}
}

func hostKill(p Process, number int) Errno { return errnoOf(unix.Kill(int(p), syscall.Signal(number))) }

// hostExec stays alive beside the command, so that its coverage is written.
func hostExec(c Command) (int, Errno) {
	p, e := hostSpawn(c)
	if e != 0 {
		return 0, e
	}
	exit, e := hostWait(p, Forever)
	return exit.Status, e
}

// hostDelegate expects the other module's program beside this one.
func hostDelegate(module string) (int, Errno) {
	self, err := os.Executable()
	if err != nil {
		return 0, errnoOf(err)
	}
	p, e := start(filepath.Join(filepath.Dir(self), module), os.Args, NewCommand())
	if e != 0 {
		return 0, e
	}
	exit, e := hostWait(p, Forever)
	return exit.Status, e
}
