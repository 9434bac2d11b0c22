package wasi

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/leash/leash/engine/internal/capability"
	"github.com/leash/leash/engine/internal/proc"
	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/meter"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/sys"
)

const (
	wasiModule      = "wasi_snapshot_preview1"
	extensionModule = "leash"
	exitCall        = "proc_exit"
	// ticksPerCheck is a fraction of a millisecond of work.
	ticksPerCheck = 100_000
)

// wasiCalls is all of preview 1 but proc_exit, which does not return.
func wasiCalls() []call {
	return []call{
		call2("args_get", (*guest).argsGet),
		call2("args_sizes_get", (*guest).argsSizesGet),
		call2("environ_get", (*guest).environGet),
		call2("environ_sizes_get", (*guest).environSizesGet),
		call2("clock_res_get", (*guest).clockResGet),
		call3("clock_time_get", (*guest).clockTimeGet),
		call4("fd_advise", (*guest).fdAdvise),
		call3("fd_allocate", (*guest).fdAllocate),
		call1("fd_close", (*guest).fdClose),
		call1("fd_datasync", (*guest).fdCheck),
		call2("fd_fdstat_get", (*guest).fdFdstatGet),
		call2("fd_fdstat_set_flags", (*guest).fdFdstatSetFlags),
		constant("fd_fdstat_set_rights", "iII", errno.ENOTSUP),
		call2("fd_filestat_get", (*guest).fdFilestatGet),
		call2("fd_filestat_set_size", (*guest).fdFilestatSetSize),
		call4("fd_filestat_set_times", (*guest).fdFilestatSetTimes),
		call5("fd_pread", (*guest).fdPread),
		call2("fd_prestat_get", (*guest).fdPrestatGet),
		call3("fd_prestat_dir_name", (*guest).fdPrestatDirName),
		call5("fd_pwrite", (*guest).fdPwrite),
		call4("fd_read", (*guest).fdRead),
		call5("fd_readdir", (*guest).fdReaddir),
		call2("fd_renumber", (*guest).fdRenumber),
		call4("fd_seek", (*guest).fdSeek),
		call1("fd_sync", (*guest).fdCheck),
		call2("fd_tell", (*guest).fdTell),
		call4("fd_write", (*guest).fdWrite),
		call3("path_create_directory", (*guest).pathCreateDirectory),
		call5("path_filestat_get", (*guest).pathFilestatGet),
		call7("path_filestat_set_times", (*guest).pathFilestatSetTimes),
		call7("path_link", (*guest).pathLink),
		call9("path_open", (*guest).pathOpen),
		call6("path_readlink", (*guest).pathReadlink),
		call3("path_remove_directory", (*guest).pathRemoveDirectory),
		call6("path_rename", (*guest).pathRename),
		call5("path_symlink", (*guest).pathSymlink),
		call3("path_unlink_file", (*guest).pathUnlinkFile),
		call4("poll_oneoff", (*guest).pollOneoff),
		constant("proc_raise", "i", errno.ENOSYS),
		call2("random_get", (*guest).randomGet),
		constant("sched_yield", "", nil),
		constant("sock_accept", "iii", errno.ENOTSUP),
		constant("sock_recv", "iiiiii", errno.ENOTSUP),
		constant("sock_send", "iiiii", errno.ENOTSUP),
		call2("sock_shutdown", (*guest).sockShutdown),
	}
}

// extension adds what commands need and WASI lacks, under the capability that allows it.
// tools/internal/sys is the other side.
func extension() map[capability.Set][]call {
	return map[capability.Set][]call{
		capability.Files: {
			call5("open", (*guest).open),
			call3("mkdir", (*guest).mkdir),
			call3("mkfifo", (*guest).mkfifo),
			call3("chmod", (*guest).chmod),
			call4("stat", (*guest).stat),
			call2("fstat", (*guest).fstat),
			call3("getcwd", (*guest).getcwd),
			call1("limits", (*guest).limits),
			call1("sleep", (*guest).sleep),
		},
		capability.Commands: {
			call1("pipe", (*guest).pipe),
			call8("spawn", (*guest).spawn),
			call3("processes", (*guest).processes),
			call3("wait", (*guest).wait),
			call2("kill", (*guest).kill),
			call1("ignore_signal", (*guest).ignoreSignal),
		},
		capability.POSIX: posixCalls(),
		capability.Network: {
			call1("http", (*guest).http),
		},
		capability.Git: {
			call3("hidden", (*guest).hidden),
			call5("git_config", (*guest).gitConfig),
		},
		capability.Delegate: {
			call3("delegate", (*guest).delegate),
			call7("exec", (*guest).exec),
		},
	}
}

// extensionCalls returns the calls that a module may import from the extension.
func extensionCalls(can capability.Set) (allowed []call) {
	groups := extension()
	for _, needed := range slices.Sorted(maps.Keys(groups)) {
		if can.Has(needed) {
			allowed = append(allowed, groups[needed]...)
		}
	}
	return allowed
}

// capabilityFor returns what a module needs in order to import a function.
func capabilityFor(module, name string) capability.Set {
	if module != extensionModule {
		return 0
	}
	for needed, calls := range extension() {
		if slices.ContainsFunc(calls, func(c call) bool { return c.name == name }) {
			return needed
		}
	}
	return 0
}

// invoke runs a call and returns its error number.
func (c *call) invoke(g *guest, stack []uint64) (number uint32) {
	defer func() {
		if r := recover(); r == (fault{}) {
			number = errno.WASI(errno.EFAULT)
		} else if r != nil {
			if _, isStop := r.(*sys.ExitError); !isStop {
				proc.LogPanic(r)
			}
			panic(r)
		}
	}()
	for i := range len(c.parameters) {
		if c.parameters[i] == 'i' {
			stack[i] = uint64(uint32(stack[i])) // wazero leaves the upper half undefined
		}
	}
	g.stopIfKilled()
	err := c.run(g, stack)
	g.stopIfKilled()
	g.deliverSignals()
	return errno.WASI(err)
}

func export(to wazero.HostModuleBuilder, name, parameters, results string, run func(g *guest, stack []uint64)) {
	types := func(letters string) (list []api.ValueType) {
		for _, letter := range letters {
			list = append(list, map[rune]api.ValueType{'i': api.ValueTypeI32, 'I': api.ValueTypeI64}[letter])
		}
		return list
	}
	to.NewFunctionBuilder().WithGoFunction(api.GoFunc(func(ctx context.Context, stack []uint64) {
		run(ctx.Value(guestKey{}).(*guest), stack)
	}), types(parameters), types(results)).Export(name)
}

func hostModule(r wazero.Runtime, name string, calls []call) wazero.HostModuleBuilder {
	module := r.NewHostModuleBuilder(name)
	for _, c := range calls {
		export(module, c.name, c.parameters, "i", func(g *guest, stack []uint64) { stack[0] = uint64(c.invoke(g, stack)) })
	}
	return module
}

func exportCalls(ctx context.Context, r wazero.Runtime, can capability.Set) error {
	standard, metering := hostModule(r, wasiModule, wasiCalls()), r.NewHostModuleBuilder(meter.HostModule)
	export(standard, exitCall, "i", "", func(_ *guest, stack []uint64) { panic(sys.NewExitError(uint32(stack[0]) & 0xff)) })
	export(metering, meter.Refuel, "", "i", func(g *guest, stack []uint64) {
		g.stopIfKilled()
		g.deliverSignals()
		stack[0] = ticksPerCheck
	})
	export(metering, meter.GrowStack, "i", "i", (*guest).growStack)
	modules := []wazero.HostModuleBuilder{standard, metering}
	if calls := extensionCalls(can); len(calls) > 0 {
		modules = append(modules, hostModule(r, extensionModule, calls))
	}
	for _, module := range modules {
		if _, err := module.Instantiate(ctx); err != nil {
			return err
		}
	}
	return nil
}

// growStack charges for a foreign module's native stack, which wazero doubles as it fills. The meter's estimate is
// several times too high for an interpreter, so it only sets the charge, and wazero's own ceiling ends a recursion.
func (g *guest) growStack(stack []uint64) {
	const least, ceiling = 256 << 10, 100 << 20
	used := int64(uint32(stack[0]))
	allowed := min(max(least, 2*used), ceiling)
	if allowed > g.stackCharged {
		g.charge(allowed - g.stackCharged)
		g.stackCharged = allowed
	}
	stack[0] = uint64(allowed)
	if allowed == ceiling {
		stack[0] = math.MaxUint32
	}
}
