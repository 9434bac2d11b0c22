package wasi

import (
	"slices"

	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/errno"
)

func (g *guest) pids(idsAt word) error {
	g.put64(idsAt, uint64(g.process.PID)|uint64(g.process.ParentPID())<<32)
	return nil
}

// The request of a start holds these, each as an address and a length, and then a set of signals.
const (
	startPath = iota
	startArgs
	startEnv
	startDir
	startFiles
	startSignals
)

// start is spawn that also takes the program's path, all of its descriptors, and signals that it is not to ignore.
func (g *guest) start(requestAt, pidAt word) error {
	const fieldSize = 2 * wordSize
	request, result := g.bytes(requestAt, (startSignals+1)*fieldSize), g.bytes(pidAt, wordSize)
	field := func(index int) (address, length word) {
		pair := request[index*fieldSize:]
		return word(le.Uint32(pair)), word(le.Uint32(pair[wordSize:]))
	}
	argsAt, argsLen := field(startArgs)
	envAt, envLen := field(startEnv)
	filesAt, fileCount := field(startFiles)
	if argsLen+envLen > maxCommandLine || fileCount > proc.MaxFiles {
		return errno.E2BIG
	}
	cmd := proc.Command{Path: g.name(field(startPath)), Args: g.strings(argsAt, argsLen), Env: g.strings(envAt, envLen)}
	files, restored := g.bytes(filesAt, fileCount*wordSize), le.Uint64(request[startSignals*fieldSize:])
	return g.launch(cmd, g.name(field(startDir)), result, func(child *proc.Process) {
		for fd := range len(g.files) {
			child.SetFile(fd, nil)
		}
		g.handOver(child, files)
		for signal := range signalsIn(restored) {
			child.SetDisposition(signal, proc.Default)
		}
	})
}

// find returns a process of the script that runs, or a child that has not been waited for.
func (g *guest) find(pid int) *proc.Process {
	if i := slices.IndexFunc(g.children, func(child *proc.Process) bool { return child.PID == pid }); i >= 0 {
		return g.children[i]
	}
	return g.process.Find(pid)
}

// watch opens a descriptor that becomes readable when a process ends.
func (g *guest) watch(pid, fdAt word) error {
	g.put32(fdAt, 0) // a bad address must fail before there is anything to clean up
	watched := g.find(int(pid))
	if watched == nil {
		return errno.ESRCH
	}
	r, w, err := g.process.Pipe()
	if err != nil {
		return err
	}
	// Its goroutine may outlast the descriptor, so it is paid for until the guest ends.
	const goroutineCost = 4 << 10
	err = g.reserve(goroutineCost)
	if err != nil {
		r.Release()
		w.Release()
		return errno.ENOMEM
	}
	go func(watcher *proc.Process) {
		defer w.Release()
		select {
		case <-watched.Done():
		case <-watcher.Done():
		}
	}(g.process)
	return g.install(&descriptor{file: r}, fdAt)
}

// signal is kill(2). A negative id means a process and all that descend from it.
func (g *guest) signal(id, number word) error {
	pid, signal := int(int32(id)), proc.Signal(int32(number))
	target := g.find(max(pid, -pid))
	switch {
	case target == nil:
		return errno.ESRCH
	case pid < 0:
		return target.SignalTree(signal)
	}
	return target.Signal(signal)
}
