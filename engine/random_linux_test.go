package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/leash/leash/engine"
	"github.com/leash/leash/internal/dev/randomfs"
)

func hostTree(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, randomfs.Make(dir, files))
	return dir
}

func describeTree(t testing.TB, f randomfs.Files, dir string) string {
	t.Helper()
	tree, err := randomfs.Describe(f, dir)
	must(t, err)
	return tree
}

// comparison keeps a sandbox and a real folder in step. The folder goes back in time by being made again.
type comparison struct {
	*testing.T
	engine  *engine.Engine
	config  engine.SandboxConfig
	sandbox *engine.Sandbox
	mirror  string
	// done holds the seeds of the calls that are in effect, and before what that was before each entry of the history.
	done   []uint64
	before map[int][]uint64
}

// operate draws one call's operations, and returns their outcomes.
func operate(t testing.TB, f randomfs.Posix, root string, seed uint64) (outcomes []string) {
	actor, r := randomfs.Actor{FS: f, Root: root}, rand.New(rand.NewPCG(seed, 1))
	for range 12 {
		outcomes = append(outcomes, actor.Step(r))
	}
	must(t, actor.CloseAll())
	return outcomes
}

func (c *comparison) call(seed uint64) {
	got, want := operate(c, c.sandbox.FS(), "/work", seed), operate(c, randomfs.Host, c.mirror, seed)
	if !slices.Equal(got, want) {
		c.Fatalf("got %q\nwant %q", got, want)
	}
	expect(c, c.sandbox, ":", 0, "")
	c.advanceTo(append(slices.Clone(c.done), seed))
}

func (c *comparison) calls() []engine.Call {
	calls, err := c.sandbox.Calls(c.Context())
	must(c, err)
	return calls
}

func (c *comparison) advanceTo(done []uint64) {
	for _, call := range c.calls() {
		if _, known := c.before[call.Number]; !known {
			c.before[call.Number] = c.done
		}
	}
	c.done = done
}

func (c *comparison) goBackTo(done []uint64) {
	c.advanceTo(done)
	c.mirror = hostTree(c, randomfs.StartingTree)
	for _, seed := range done {
		operate(c, randomfs.Host, c.mirror, seed)
	}
}

func (c *comparison) undo(r *rand.Rand) {
	calls := c.calls()
	if len(calls) == 0 {
		return
	}
	number := calls[r.IntN(len(calls))].Number
	_, err := c.sandbox.Undo(c.Context(), number)
	must(c, err)
	c.goBackTo(c.before[number])
}

func (c *comparison) restart() {
	must(c, c.sandbox.Close())
	c.sandbox = newSandbox(c, c.engine, c.config)
}

// goBackToFormat1 leaves a file that the next write has to migrate. It has no history.
func (c *comparison) goBackToFormat1() {
	var tar bytes.Buffer
	must(c, errors.Join(c.sandbox.Export(c.Context(), &tar), c.sandbox.Close()))
	must(c, os.WriteFile(c.config.StateFile, tar.Bytes(), 0o600))
	c.sandbox, c.before = newSandbox(c, c.engine, c.config), map[int][]uint64{}
}

func (c *comparison) check(what string, f randomfs.Files, dir string) {
	c.Helper()
	got, want := describeTree(c, f, dir), describeTree(c, randomfs.Host, c.mirror)
	if got != want {
		c.Fatalf("%s is\n%s\nwant\n%s", what, got, want)
	}
}

func TestRandomCallsUndosRestartsAndMigrationsMatchARealFolder(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	e := newEngine(t, open, engine.Config{})
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			host := hostTree(t, randomfs.StartingTree)
			c := &comparison{T: t, engine: e, mirror: hostTree(t, randomfs.StartingTree), before: map[int][]uint64{}}
			c.config = engine.SandboxConfig{StateFile: filepath.Join(t.TempDir(), "state"), Mounts: []engine.Mount{{Source: host}}}
			c.sandbox = newSandbox(t, e, c.config)
			r := rand.New(rand.NewPCG(seed, 2))
			for step := range 16 {
				choice := r.IntN(12)
				switch choice {
				case 0, 1:
					c.undo(r)
				case 2, 3:
					c.restart()
				case 4:
					c.goBackToFormat1()
				case 5:
					_, err := c.sandbox.Revert(t.Context())
					must(t, err)
					c.goBackTo(nil)
				default:
					c.call(r.Uint64())
				}
				c.check(fmt.Sprintf("after step %d, a %d, the sandbox", step, choice), c.sandbox.FS().Clone(), "/work")
			}
			c.restart()
			applied, err := c.sandbox.Apply(t.Context())
			must(t, err)
			// Random links may loop, and those are left out.
			if len(applied.LeftOut) == 0 {
				c.check("the host", randomfs.Host, host)
			}
			c.check("after apply the sandbox", c.sandbox.FS(), "/work")
		})
	}
}
