package wasi

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/leash/leash/engine/internal/capability"
	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/vfs"
	"github.com/leash/leash/wasmbin"
	"github.com/tetratelabs/wazero/sys"
)

const everything = ^capability.Set(0)

type closedGate struct{ proc.Gate }

func (closedGate) Exec(*proc.Process, proc.Command) int { return proc.StatusNotFound }

// inProcess runs a function as the first process of a new system.
func inProcess(stdin string, limit time.Duration, run func(p *proc.Process)) (stop error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	system := proc.NewSystem(ctx, proc.Config{FS: vfs.New(1 << 20), Gate: closedGate{}, MaxMemory: 64 << 20, MaxProcesses: 64})
	stdout, stderr := proc.FromWriters(io.Discard, io.Discard)
	system.Root("/", proc.FromReader(strings.NewReader(stdin)), stdout, stderr).Run(func(p *proc.Process) int {
		run(p)
		return 0
	})
	_, stop = system.Shutdown()
	return stop
}

func plainGuest(p *proc.Process, memory []byte) *guest {
	g := newGuest(&Module{host: &Host{}}, p, proc.Command{Args: []string{"x"}, Env: []string{"A=b"}})
	// The capacity reaches past the guest's memory, so only the host's own check keeps it inside.
	g.memory = &linearMemory{reserved: memory, size: len(memory) / 2}
	return g
}

func TestAllOfPreview1IsThere(t *testing.T) {
	if got := len(wasiCalls()) + len([]string{"proc_exit"}); got != 46 {
		t.Errorf("there are %d calls", got)
	}
}

func TestBadPointersAndDescriptors(t *testing.T) {
	const size, wrap = 1024, 1<<32 - 1
	for _, c := range []struct {
		name string
		args []uint64
		want error
	}{
		{"random_get", []uint64{size - 1, 2}, errno.EFAULT},
		{"random_get", []uint64{wrap, 2}, errno.EFAULT},
		{"args_get", []uint64{0, size - 1}, errno.EFAULT},
		{"fd_write", []uint64{1, size - 4, 1, 0}, errno.EFAULT},
		{"fd_write", []uint64{1, 0, wrap, 0}, errno.EINVAL},
		{"fd_write", []uint64{0, 8, 1, 0}, errno.EBADF},
		{"fd_read", []uint64{wrap, 0, 0, 0}, errno.EBADF},
		{"fd_renumber", []uint64{1, wrap}, errno.EBADF},
		{"path_unlink_file", []uint64{1, 0, 1}, errno.ENOTDIR},
		{"path_unlink_file", []uint64{rootFD, 0, wrap}, errno.EFAULT},
		{"poll_oneoff", []uint64{0, 0, wrap, 0}, errno.EINVAL},
	} {
		stop := inProcess("", time.Minute, func(p *proc.Process) {
			g := plainGuest(p, make([]byte, 2*size))
			defer g.close()
			g.put32(12, 1)
			calls := wasiCalls()
			if got := calls[slices.IndexFunc(calls, func(k call) bool { return k.name == c.name })].invoke(g, c.args); got != errno.WASI(c.want) {
				t.Errorf("%s%v: got %d, want %v", c.name, c.args, got, c.want)
			}
		})
		if stop != nil {
			t.Errorf("%s%v: %v", c.name, c.args, stop)
		}
	}
}

// FuzzCalls makes any calls with any arguments. None may panic, write outside the guest's memory or leak from the budget.
func FuzzCalls(f *testing.F) {
	calls := append(wasiCalls(), extensionCalls(everything)...)
	for i := range calls {
		f.Add([]byte{45, 0, 2, 66, 255, 64, byte(i), 4, 0, 1, 2, 3, 4, 5, 6, 7}, []byte("/f\x00\x00\x10\x00\x00\x00"))
		f.Add([]byte{byte(i), 3, 250, 251, 252, 253, 254, 255, 250, 251}, []byte("a/../b"))
	}
	f.Fuzz(func(t *testing.T, program, content []byte) {
		memory := make([]byte, 1024)
		copy(memory[:512], content)
		next := func() (b byte) {
			if len(program) > 0 {
				b, program = program[0], program[1:]
			}
			return b
		}
		stop := inProcess("input", 50*time.Millisecond, func(p *proc.Process) {
			g := plainGuest(p, memory)
			if len(content)%2 == 0 {
				g.module.Can = capability.Linux
			}
			defer func() {
				if r := recover(); r != nil {
					if _, stopped := r.(*sys.ExitError); !stopped {
						panic(r)
					}
				}
				g.close()
				if len(g.children) == 0 && p.Memory().Check(p.Memory().Limit()) != nil {
					t.Error("memory is still charged")
				}
			}()
			for len(program) > 0 {
				c, args := calls[int(next())%len(calls)], make([]uint64, 9)
				for i := range c.parameters {
					args[i] = uint64(next())
					if args[i] >= 250 {
						args[i] = []uint64{511, 512, 1<<31 - 1, 1<<32 - 1, 1 << 63, 1<<64 - 1}[args[i]-250]
					}
				}
				c.invoke(g, args)
			}
		})
		if (stop != nil && strings.Contains(stop.Error(), "internal error")) || !bytes.Equal(memory[512:], make([]byte, 512)) {
			t.Errorf("%v, or memory past the end was written", stop)
		}
	})
}

func TestPooledInstancesKeepNothing(t *testing.T) {
	sources, err := wasmbin.Modules()
	if err != nil {
		t.Fatal(err)
	}
	host := &Host{MaxMemory: 64 << 20}
	m := host.BuiltIn(sources[slices.IndexFunc(sources, func(s wasmbin.Module) bool { return s.Name == "core" })], everything)
	if err := m.Load(); err != nil {
		t.Fatal(err)
	}
	first := m.pool.idle[0]
	pristine := bytes.Clone(first.memory.bytes())
	// One command ends by itself, and one is killed halfway.
	// They take turns often enough to meet each way of restoring.
	for turn := range 300 {
		limit, args := time.Minute, [][]string{{"sort"}, {"cat"}, {"sed", "s/a/b/"}}[turn%3]
		if turn%50 == 1 {
			limit, args = 20*time.Millisecond, []string{"yes", "a secret"}
		}
		_ = inProcess("a secret\n", limit, func(p *proc.Process) {
			m.Run(p, proc.Command{Args: args, Env: []string{"A=a secret"}})
			if p.Memory().Check(p.Memory().Limit()) != nil {
				t.Error("memory is still charged")
			}
		})
		m.pool.restored.Wait()
		in := m.pool.idle[0]
		if in != first || !bytes.Equal(in.memory.bytes(), pristine) {
			t.Fatalf("after %q the instance was not reused, or not restored", args)
		}
		for i, global := range in.globals {
			if global.Get() != m.pool.globals[i] {
				t.Errorf("after %q global %d is not restored", args, i)
			}
		}
	}
	if err := host.Close(); err != nil || first.memory.reserved != nil {
		t.Errorf("closing gave %v, or left the memory mapped", err)
	}
}

// importing returns a command that imports one function of the extension, with two parameters.
func importing(name string) []byte {
	section := func(id byte, content string) string { return string([]byte{id, byte(len(content))}) + content }
	return []byte("\x00asm\x01\x00\x00\x00" +
		section(1, "\x02\x60\x02\x7f\x7f\x01\x7f\x60\x00\x00") + // the types (i32, i32) i32 and ()
		section(2, "\x01\x05leash"+string(rune(len(name)))+name+"\x00\x00") +
		section(3, "\x01\x01") + section(7, "\x01\x06_start\x00\x01") + section(10, "\x01\x02\x00\x0b"))
}

func TestCapabilitiesDecideTheImports(t *testing.T) {
	host := &Host{MaxMemory: 64 << 20}
	load := func(name string, can capability.Set) error {
		return host.Foreign(name, name, can, func() ([]byte, error) { return importing(name), nil }).Load()
	}
	for name, needed := range map[string]capability.Set{"fstat": capability.Files, "kill": capability.Commands} {
		if err := load(name, needed); err != nil {
			t.Errorf("%s with %v: %v", name, needed, err)
		}
		want := fmt.Sprintf("needs the capability %q", needed)
		if err := load(name, everything&^needed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
	if err := host.Close(); err != nil {
		t.Error(err)
	}
}

func TestDelegationGainsNoCapability(t *testing.T) {
	host := &Host{}
	host.Add(Spec{Name: "online", Pooled: true, Can: capability.Delegate | capability.Network})
	_ = inProcess("", time.Minute, func(p *proc.Process) {
		g := plainGuest(p, append([]byte("online"), make([]byte, 64)...))
		defer g.close()
		g.module = host.Add(Spec{Name: "offline", Pooled: true, Can: capability.Delegate})
		if err := g.delegate(0, word(len("online")), 8); err != errno.ENOENT {
			t.Errorf("got %v", err)
		}
	})
}
