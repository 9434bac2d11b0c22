package shell

import (
	"strconv"
	"strings"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/engine/internal/shell/option"
	"github.com/leash/leash/internal/errno"
)

func builtinKill(sh *shell, args []string) (status int) {
	if len(args) > 0 && (args[0] == "-l" || args[0] == "-L") {
		return sh.translateSignals(args[1:])
	}
	name := "TERM"
	switch {
	case len(args) == 0 || args[0] == "--":
	case args[0] == "-s" || args[0] == "-n":
		if len(args) == 1 {
			return sh.failf(1, "%s: option requires an argument", args[0])
		}
		name, args = args[1], args[2:]
	case strings.HasPrefix(args[0], "-s") || strings.HasPrefix(args[0], "-n"):
		name, args = args[0][2:], args[1:]
	case len(args[0]) > 1 && args[0][0] == '-':
		name, args = args[0][1:], args[1:]
	}
	signal, ok := parseSignal(name)
	if !ok || signal > lastSignal {
		return sh.failf(1, "%s: invalid signal specification", name)
	}
	args = skipDashes(args)
	if len(args) == 0 {
		return sh.usage()
	}
	status = 1
	for _, target := range args {
		if sh.kill(target, signal) {
			status = 0
		}
	}
	return status
}

func (sh *shell) kill(target string, signal proc.Signal) bool {
	var processes []*proc.Process
	pid, err := strconv.Atoi(target)
	switch {
	case strings.HasPrefix(target, "%"):
		j := sh.findJob(target)
		if j == nil {
			return false
		}
		processes, pid = j.processes, j.pid()
	case err != nil:
		sh.failf(1, "%s: arguments must be process or job IDs", target)
		return false
	case pid == 0:
		processes = append(processes, sh.proc.Find(proc.RootPID))
	default:
		processes = append(processes, sh.proc.Find(max(pid, -pid)))
	}
	for _, p := range processes {
		if p == nil {
			err = errno.ESRCH
		} else if pid <= 0 {
			err = p.SignalTree(signal)
		} else {
			err = p.Signal(signal)
		}
	}
	if err != nil {
		sh.failf(1, "(%d) - %s", pid, errno.Text(err))
	}
	return err == nil
}

func (sh *shell) translateSignals(args []string) (status int) {
	if len(args) == 0 && sh.opts[option.Posix] {
		sh.print(strings.Join(namedSignals(), " ") + "\n")
		return 0
	}
	if len(args) == 0 {
		return sh.listSignals()
	}
	for _, arg := range args {
		n, numeric := parseInteger(arg)
		if n > proc.StatusKilled {
			n -= proc.StatusKilled
		}
		if name := signalName(proc.Signal(n)); numeric && name != "" && n <= int64(lastSignal) {
			sh.print(name + "\n")
		} else if s, ok := parseSignal(arg); ok && !numeric {
			sh.printf("%d\n", s)
		} else {
			status = sh.failf(1, "%s: invalid signal specification", arg)
		}
	}
	return status
}
