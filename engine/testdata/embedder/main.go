// Embedder is a program of another Go module that adds a command of its own.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/leash/leash/engine"
)

func main() {
	greet := engine.Command{Name: "greet", Run: func(_ context.Context, call *engine.Invocation) error {
		_, err := fmt.Fprintln(call.Stdout, "hello", call.Args[0])
		return err
	}}
	e, err := engine.New(engine.Config{Commands: []engine.Command{greet}})
	if err != nil {
		log.Fatal(err)
	}
	sandbox, err := e.NewSandbox(engine.SandboxConfig{})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := sandbox.Exec(context.Background(), engine.Script{Text: "greet world | tr a-z A-Z", Stdout: os.Stdout}); err != nil {
		log.Fatal(err)
	}
}
