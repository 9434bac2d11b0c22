package engine_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/leash/leash/engine"
	"github.com/spf13/afero"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	files := afero.NewMemMapFs()
	check(afero.WriteFile(files, "names.txt", []byte("minh\nada\n"), 0o644))

	e, err := engine.New(engine.Config{})
	check(err)
	sandbox, err := e.NewSandbox(engine.SandboxConfig{Mounts: []engine.Mount{{FS: files}}})
	check(err)
	result, err := sandbox.Run(context.Background(), "sort names.txt > sorted.txt; wc -l < sorted.txt")
	check(err)
	sorted, err := afero.ReadFile(sandbox.FS(), "/work/sorted.txt")
	check(err)

	fmt.Print(result.Stdout, string(sorted), result.Changes)
	check(sandbox.Close())
	check(e.Close())
	// Output:
	// 2
	// ada
	// minh
	// [A /work/sorted.txt]
}

func ExampleCommand() {
	shout := engine.Command{
		Name:        "shout",
		Description: "copy standard input in capitals",
		Help:        "Usage: shout < FILE",
		Run: func(_ context.Context, call *engine.Invocation) error {
			text, err := io.ReadAll(call.Stdin)
			if err == nil {
				_, err = io.WriteString(call.Stdout, strings.ToUpper(string(text)))
			}
			return err
		},
	}
	e, err := engine.New(engine.Config{Commands: []engine.Command{shout}})
	check(err)
	sandbox, err := e.NewSandbox(engine.SandboxConfig{})
	check(err)
	_, err = sandbox.Exec(context.Background(), engine.Script{
		Text: "shout | grep -n B", Stdin: strings.NewReader("a\nb\n"), Stdout: os.Stdout,
	})
	check(err)
	check(sandbox.Close())
	check(e.Close())
	// Output: 2:B
}

func ExampleSandbox_Snapshot() {
	ctx := context.Background()
	e, err := engine.New(engine.Config{})
	check(err)
	sandbox, err := e.NewSandbox(engine.SandboxConfig{})
	check(err)
	before, err := sandbox.Snapshot(ctx)
	check(err)
	_, err = sandbox.Run(ctx, "echo oops > /tmp/file; cd /tmp")
	check(err)
	check(sandbox.Restore(ctx, before))
	result, err := sandbox.Run(ctx, "pwd; echo /tmp/*")
	check(err)

	fmt.Print(result.Stdout)
	check(sandbox.Close())
	check(e.Close())
	// Output:
	// /work
	// /tmp/*
}
