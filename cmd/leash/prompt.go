package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// lineReader shows a prompt, if there is anyone to see it, and reads a line.
type lineReader func(prompt string) (string, error)

var errInterrupted = errors.New("interrupted")

func plainLines(ctx context.Context, limit int) lineReader {
	scanner := bufio.NewScanner(newKeyboard(os.Stdin).reader(ctx, false))
	scanner.Buffer(nil, limit)
	return func(string) (string, error) {
		if scanner.Scan() {
			return scanner.Text(), nil
		} else if err := scanner.Err(); err != nil {
			return "", fmt.Errorf("reading a line of at most execution.max_script_bytes: %w", err)
		}
		return "", io.EOF
	}
}

// editedLines reads with line editing and history. The terminal is raw only
// meanwhile, so that Ctrl-C is a signal while a script runs.
func editedLines(ctx context.Context, k *keyboard, history *lineHistory, complete completer) lineReader {
	const ctrlC = 3
	var interrupted bool
	// One key at a time, so that what is pasted after a line stays for whoever reads next.
	keys := readerFunc(func(p []byte) (int, error) {
		n, err := k.reader(ctx, false).Read(p[:1])
		// The editor takes Ctrl-C for the end of input, so it is given Enter instead.
		if n == 1 && p[0] == ctrlC {
			p[0], interrupted = '\r', true
		} else if n == 1 && p[0] == '\n' {
			p[0] = '\r'
		}
		return n, err
	})
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keys, os.Stdout}, "")
	editor.History, editor.AutoCompleteCallback = history, onTab(editor, complete)
	return func(prompt string) (line string, err error) {
		fd := int(os.Stdin.Fd())
		cooked, err := term.MakeRaw(fd)
		if err != nil {
			return "", err
		}
		defer closeAfter(&err, func() error { return term.Restore(fd, cooked) })
		if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
			_ = editor.SetSize(width, height) // a failure to write shows in ReadLine
		}
		editor.SetPrompt(prompt)
		interrupted = false
		line, err = editor.ReadLine()
		if interrupted {
			return "", errInterrupted
		} else if err == io.EOF {
			fmt.Print("\r\n")
		}
		history.keep(line)
		return line, err
	}
}

// onTab extends the word before the cursor, or else lists the choices above the prompt.
func onTab(editor *term.Terminal, complete completer) func(line string, cursor int, key rune) (string, int, bool) {
	const mostListed = 200
	return func(line string, cursor int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		extended, choices := complete(line[:cursor])
		if len(choices) > mostListed {
			choices = append(choices[:mostListed], fmt.Sprintf("(and %d more)", len(choices)-mostListed))
		}
		if len(choices) > 0 {
			_, _ = fmt.Fprintln(editor, strings.Join(choices, "  ")) // a failure to write shows in ReadLine
		}
		return extended + line[cursor:], len(extended), true
	}
}
