package wasi

import (
	"context"

	"github.com/leash/leash/internal/errno"
	"github.com/leash/leash/internal/meter"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/sys"
)

const (
	wasiModule      = "wasi_snapshot_preview1"
	extensionModule = "leash"
	// ticksPerCheck is a fraction of a millisecond of work.
	ticksPerCheck = 100_000
)

// call is a system call that returns an error number.
type call struct {
	name string
	// parameters has an "i" for each 32-bit parameter and an "I" for each of 64 bits.
	parameters string
	run        func(g *guest, a []uint64) error
}

func refuse(err error) func(*guest, []uint64) error {
	return func(*guest, []uint64) error { return err }
}

// wasiCalls is all of preview 1 but proc_exit, which does not return.
func wasiCalls() []call {
	return []call{
		{"args_get", "ii", (*guest).argsGet},
		{"args_sizes_get", "ii", (*guest).argsSizesGet},
		{"environ_get", "ii", (*guest).environGet},
		{"environ_sizes_get", "ii", (*guest).environSizesGet},
		{"clock_res_get", "ii", (*guest).clockResGet},
		{"clock_time_get", "iIi", (*guest).clockTimeGet},
		{"fd_advise", "iIIi", (*guest).fdCheck},
		{"fd_allocate", "iII", (*guest).fdAllocate},
		{"fd_close", "i", (*guest).fdClose},
		{"fd_datasync", "i", (*guest).fdCheck},
		{"fd_fdstat_get", "ii", (*guest).fdFdstatGet},
		{"fd_fdstat_set_flags", "ii", (*guest).fdFdstatSetFlags},
		{"fd_fdstat_set_rights", "iII", refuse(errno.ENOTSUP)},
		{"fd_filestat_get", "ii", (*guest).fdFilestatGet},
		{"fd_filestat_set_size", "iI", (*guest).fdFilestatSetSize},
		{"fd_filestat_set_times", "iIIi", (*guest).fdFilestatSetTimes},
		{"fd_pread", "iiiIi", (*guest).fdPread},
		{"fd_prestat_get", "ii", (*guest).fdPrestatGet},
		{"fd_prestat_dir_name", "iii", (*guest).fdPrestatDirName},
		{"fd_pwrite", "iiiIi", (*guest).fdPwrite},
		{"fd_read", "iiii", (*guest).fdRead},
		{"fd_readdir", "iiiIi", (*guest).fdReaddir},
		{"fd_renumber", "ii", (*guest).fdRenumber},
		{"fd_seek", "iIii", (*guest).fdSeek},
		{"fd_sync", "i", (*guest).fdCheck},
		{"fd_tell", "ii", (*guest).fdTell},
		{"fd_write", "iiii", (*guest).fdWrite},
		{"path_create_directory", "iii", (*guest).pathCreateDirectory},
		{"path_filestat_get", "iiiii", (*guest).pathFilestatGet},
		{"path_filestat_set_times", "iiiiIIi", (*guest).pathFilestatSetTimes},
		{"path_link", "iiiiiii", (*guest).pathLink},
		{"path_open", "iiiiiIIii", (*guest).pathOpen},
		{"path_readlink", "iiiiii", (*guest).pathReadlink},
		{"path_remove_directory", "iii", (*guest).pathRemoveDirectory},
		{"path_rename", "iiiiii", (*guest).pathRename},
		{"path_symlink", "iiiii", (*guest).pathSymlink},
		{"path_unlink_file", "iii", (*guest).pathUnlinkFile},
		{"poll_oneoff", "iiii", (*guest).pollOneoff},
		{"proc_raise", "i", refuse(errno.ENOSYS)},
		{"random_get", "ii", (*guest).randomGet},
		{"sched_yield", "", refuse(nil)},
		{"sock_accept", "iii", refuse(errno.ENOTSUP)},
		{"sock_recv", "iiiiii", refuse(errno.ENOTSUP)},
		{"sock_send", "iiiii", refuse(errno.ENOTSUP)},
		{"sock_shutdown", "ii", refuse(errno.ENOTSUP)},
	}
}

// extensionCalls adds what built-in commands need and WASI lacks. tools/internal/sys is the other side.
func extensionCalls() []call {
	return []call{
		{"open", "iiiii", (*guest).open},
		{"mkdir", "iii", (*guest).mkdir},
		{"mkfifo", "iii", (*guest).mkfifo},
		{"chmod", "iii", (*guest).chmod},
		{"stat", "iiii", (*guest).stat},
		{"fstat", "ii", (*guest).fstat},
		{"getcwd", "iii", (*guest).getcwd},
		{"limits", "i", (*guest).limits},
		{"sleep", "I", (*guest).sleep},
		{"pipe", "i", (*guest).pipe},
		{"spawn", "iiiiiiii", (*guest).spawn},
		{"wait", "iIi", (*guest).wait},
		{"kill", "ii", (*guest).kill},
		{"ignore_signal", "i", (*guest).ignoreSignal},
		{"delegate", "iii", (*guest).delegate},
	}
}

// invoke runs a call and returns its error number.
func (c *call) invoke(g *guest, a []uint64) (number uint32) {
	defer func() {
		if r := recover(); r == (fault{}) {
			number = errno.WASI(errno.EFAULT)
		} else if r != nil {
			panic(r)
		}
	}()
	for i := range len(c.parameters) {
		if c.parameters[i] == 'i' {
			a[i] = uint64(uint32(a[i])) // wazero leaves the upper half undefined
		}
	}
	g.stopIfKilled()
	err := c.run(g, a)
	g.stopIfKilled()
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

func exportCalls(ctx context.Context, r wazero.Runtime, builtIn bool) error {
	standard, metering := hostModule(r, wasiModule, wasiCalls()), r.NewHostModuleBuilder(meter.HostModule)
	export(standard, "proc_exit", "i", "", func(_ *guest, stack []uint64) { panic(sys.NewExitError(uint32(stack[0]) & 0xff)) })
	export(metering, meter.Refuel, "", "i", func(g *guest, stack []uint64) {
		g.stopIfKilled()
		stack[0] = ticksPerCheck
	})
	export(metering, meter.GrowStack, "i", "i", (*guest).growStack)
	modules := []wazero.HostModuleBuilder{standard, metering}
	if builtIn {
		modules = append(modules, hostModule(r, extensionModule, extensionCalls()))
	}
	for _, module := range modules {
		if _, err := module.Instantiate(ctx); err != nil {
			return err
		}
	}
	return nil
}

// growStack charges for a user's module's native stack, which wazero doubles as it fills.
func (g *guest) growStack(stack []uint64) {
	const least, most = 256 << 10, 32 << 20
	used := uint64(uint32(stack[0]))
	if used > most {
		g.stop(errStack)
	}
	stack[0] = max(least, 2*used)
	g.charge(int64(stack[0]))
}
