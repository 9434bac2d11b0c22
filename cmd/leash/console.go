package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/leash/leash/engine"
	"golang.org/x/term"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// console shares the terminal between a script, the prompt and questions to the person.
type console struct {
	keyboard *keyboard // nil unless standard input is a terminal
	// screen is held while a question is open, so that no script can draw over it.
	screen sync.Mutex
}

func newConsole() *console {
	c := &console{}
	if isTerminal(os.Stdin) {
		c.keyboard = newKeyboard(os.Stdin)
	}
	return c
}

// input returns standard input for as long as ctx lasts.
func (c *console) input(ctx context.Context) io.Reader {
	if c.keyboard != nil {
		return c.keyboard.reader(ctx, false)
	}
	if isNullDevice(os.Stdin) {
		return nil // any reader looks like a pipe, which rg would search in place of the directory
	}
	return os.Stdin
}

func isNullDevice(f *os.File) bool {
	info, err := f.Stat()
	null, nullErr := os.Stat(os.DevNull)
	return err == nil && nullErr == nil && info.Mode()&os.ModeCharDevice != 0 && os.SameFile(info, null)
}

func (c *console) output(w io.Writer) io.Writer { return gatedWriter{w, &c.screen} }

type gatedWriter struct {
	io.Writer
	gate *sync.Mutex
}

func (g gatedWriter) Write(p []byte) (int, error) {
	g.gate.Lock()
	defer g.gate.Unlock()
	return g.Writer.Write(p)
}

// approver returns nil if nobody is there to see a question.
func (c *console) approver() engine.Approver {
	if !isTerminal(os.Stderr) {
		return nil
	}
	// If standard input is a pipe it is the script's, and nothing in it may count as an answer.
	keys := sync.OnceValues(func() (*keyboard, error) {
		if c.keyboard != nil {
			return c.keyboard, nil
		}
		name := "/dev/tty"
		if runtime.GOOS == "windows" {
			name = "CONIN$"
		}
		tty, err := os.Open(name)
		if err != nil {
			return nil, errNoKeyboard
		}
		return newKeyboard(tty), nil
	})
	return func(ctx context.Context, request engine.ApprovalRequest) (bool, error) {
		k, err := keys()
		if err != nil {
			return false, err
		}
		return c.ask(ctx, k, request.Text)
	}
}

var errNoKeyboard = errors.New("there is nobody to ask")

// resetTerminal ends any escape sequence that a script began, and undoes hidden text and other character sets.
const resetTerminal = "\x18\x1b[0m\x1b(B\x0f\x1b[?7h"

func (c *console) ask(ctx context.Context, k *keyboard, question string) (bool, error) {
	c.screen.Lock()
	defer c.screen.Unlock()
	defer k.reserve()()
	if runtime.GOOS != "windows" {
		fmt.Fprint(os.Stderr, resetTerminal)
	}
	answer, _ := readAnswer(ctx, k, fmt.Sprintf("\nleash: %s\n\nApprove? [y/N] ", question))
	return isYes(answer), nil
}

func isYes(answer string) bool {
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}

// readAnswer shows a prompt on stderr and returns the line that is typed, or false if the input ends first.
func readAnswer(ctx context.Context, k *keyboard, prompt string) (answer string, answered bool) {
	fmt.Fprint(os.Stderr, prompt)
	var line strings.Builder
	for key := make([]byte, 1); key[0] != '\n'; line.WriteByte(key[0]) {
		if _, err := k.reader(ctx, true).Read(key); err != nil {
			fmt.Fprintln(os.Stderr)
			return "", false
		}
	}
	return strings.TrimSpace(line.String()), true
}

// attended reports whether a person is there to be asked.
func (c *console) attended() bool { return c.keyboard != nil && isTerminal(os.Stderr) }

// choose asks until the answer starts with one of the letters, and returns that, or 0 if the input ends.
func (c *console) choose(ctx context.Context, prompt, letters string) byte {
	for {
		answer, answered := readAnswer(ctx, c.keyboard, prompt)
		if !answered {
			return 0
		}
		answer = strings.ToLower(answer)
		if answer != "" && strings.IndexByte(letters, answer[0]) >= 0 {
			return answer[0]
		}
	}
}
