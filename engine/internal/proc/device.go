package proc

import (
	"context"
	"crypto/rand"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/leash/leash/internal/errno"
)

const deviceMode = fs.ModeDevice | fs.ModeCharDevice

type device struct {
	fill       func([]byte) // nil reads as empty
	writeError error
}

func fillZero(buf []byte)   { clear(buf) }
func fillRandom(buf []byte) { _, _ = rand.Read(buf) } // documented never to fail

var devices = map[string]device{
	"/dev/null":    {},
	"/dev/zero":    {fill: fillZero},
	"/dev/full":    {fill: fillZero, writeError: errno.ENOSPC},
	"/dev/random":  {fill: fillRandom},
	"/dev/urandom": {fill: fillRandom},
}

var standardStreams = map[string]int{"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}

func (d device) read(_ context.Context, buf []byte, delimiter int) (int, error) {
	if d.fill == nil {
		return 0, io.EOF
	}
	d.fill(buf)
	return len(upTo(buf, len(buf), delimiter)), nil
}

func (d device) write(_ context.Context, data []byte) (int, error) {
	if d.writeError != nil {
		return 0, d.writeError
	}
	return len(data), nil
}

func (d device) close() {}

// DeviceFolder returns the names to mount at /dev. Processes supply what is behind them.
func DeviceFolder() fs.FS {
	folder := fstest.MapFS{"fd": {Mode: fs.ModeDir | 0o555}}
	for name := range devices {
		folder[path.Base(name)] = &fstest.MapFile{Mode: deviceMode | 0o666}
	}
	for name := range standardStreams {
		folder[path.Base(name)] = &fstest.MapFile{Mode: deviceMode | 0o666}
	}
	return folder
}

// IsDevice reports whether an absolute, clean name is one of the standard devices.
func IsDevice(name string) bool {
	_, isDevice := devices[name]
	_, isDescriptor := descriptorNamed(name)
	return isDevice || isDescriptor
}

func descriptorNamed(name string) (int, bool) {
	if !strings.Contains(name, "/dev/") {
		return 0, false
	}
	name = path.Clean(name)
	if number, ok := strings.CutPrefix(name, "/dev/fd/"); ok {
		fd, err := strconv.Atoi(number)
		return fd, err == nil
	}
	fd, ok := standardStreams[name]
	return fd, ok
}

// FileNamed returns the open file that a name such as /dev/stdout stands for, or nil.
func (p *Process) FileNamed(name string) *File {
	if fd, ok := descriptorNamed(name); ok {
		return p.File(fd)
	}
	return nil
}
