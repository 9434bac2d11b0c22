package bridge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/leash/leash/policies"
)

const (
	maxMessageBytes = 32 << 20
	stderrKept      = 2 << 10
)

var errTooLong = fmt.Errorf("it sent a message of more than %v", policies.Size(maxMessageBytes))

// inherited returns the variables that the official SDKs pass to a server. Programs such as npx need them.
func inherited() (env []string) {
	names := "HOME LOGNAME PATH SHELL TERM USER"
	if runtime.GOOS == "windows" {
		names = "APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE"
	}
	env = []string{} // nil would pass on the whole environment
	for name := range strings.FieldsSeq(names) {
		if value, isSet := os.LookupEnv(name); isSet {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// child is a server's process. mcp-go's own would read a line of any length.
type child struct {
	stdout io.ReadCloser
	exited chan struct{}

	mu        sync.Mutex
	lineBytes int
	stderr    []byte
	exit      error
}

// startChild starts a server, which is killed when life ends.
func startChild(life context.Context, spec policies.MCPServer) (*child, transport.Interface, error) {
	words := slices.Concat(spec.Command, spec.Args)
	if len(words) == 0 {
		return nil, nil, errors.New("it has no command")
	}
	c := &child{exited: make(chan struct{})}
	cmd := exec.CommandContext(life, words[0], words[1:]...)
	cmd.Env, cmd.Stderr, cmd.WaitDelay = inherited(), c, time.Second
	for name, value := range spec.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	killWithItsChildren(cmd)
	// Unlike StdoutPipe, this lets the last answer be read after the process has ended.
	stdout, childsEnd, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	c.stdout, cmd.Stdout = stdout, childsEnd
	stdin, err := cmd.StdinPipe()
	err = errors.Join(err, cmd.Start(), childsEnd.Close())
	if err != nil {
		return nil, nil, errors.Join(err, stdout.Close())
	}
	context.AfterFunc(life, func() { _ = stdout.Close() })
	go func() {
		defer close(c.exited)
		c.exit = cmd.Wait()
	}()
	link := transport.NewIO(c, stdin, nil)
	transport.WithCommandLogger(slog.New(slog.DiscardHandler))(link)
	return c, link, nil
}

// Read reads the server's output, and fails at a line that is too long.
func (c *child) Read(p []byte) (int, error) {
	n, err := c.stdout.Read(p)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lineBytes += n
	if end := bytes.LastIndexByte(p[:n], '\n'); end >= 0 {
		c.lineBytes = n - end
	}
	if c.lineBytes > maxMessageBytes {
		return 0, errTooLong
	}
	return n, err
}

// Write keeps the end of the server's stderr.
func (c *child) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stderr = append(c.stderr, p...)
	if extra := len(c.stderr) - stderrKept; extra > 0 {
		// From a line's start, so that no secret is cut and then not recognised.
		_, c.stderr, _ = bytes.Cut(c.stderr[extra:], []byte("\n"))
	}
	return len(p), nil
}

func (c *child) hasExited() bool {
	select {
	case <-c.exited:
		return true
	default:
		return false
	}
}

func (c *child) overflowed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lineBytes > maxMessageBytes
}

// explain adds to an error how the server ended, and its last words. Call it once the server has been stopped.
func (c *child) explain(err error) error {
	<-c.exited
	if c.overflowed() {
		err = errTooLong
	}
	if exit, ok := errors.AsType[*exec.ExitError](c.exit); ok && exit.Exited() {
		err = fmt.Errorf("%w (%v)", err, exit)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if said := bytes.TrimSpace(c.stderr); len(said) > 0 {
		err = fmt.Errorf("%w; its stderr ends with: %s", err, said)
	}
	return err
}
