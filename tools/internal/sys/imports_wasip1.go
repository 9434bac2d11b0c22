package sys

import "unsafe"

// A string argument reaches the host as a pointer and a length.

//go:wasmimport wasi_snapshot_preview1 args_sizes_get
//go:noescape
func argsSizesGet(count, size *uint32) Errno

//go:wasmimport wasi_snapshot_preview1 args_get
//go:noescape
func argsGet(pointers *uint32, text *byte) Errno

//go:wasmimport wasi_snapshot_preview1 environ_sizes_get
//go:noescape
func environSizesGet(count, size *uint32) Errno

//go:wasmimport wasi_snapshot_preview1 environ_get
//go:noescape
func environGet(pointers *uint32, text *byte) Errno

//go:wasmimport wasi_snapshot_preview1 fd_read
//go:noescape
func fdRead(fd File, vector *[2]uint32, count uint32, n *uint32) Errno

//go:wasmimport wasi_snapshot_preview1 fd_pread
//go:noescape
func fdPread(fd File, vector *[2]uint32, count uint32, offset int64, n *uint32) Errno

//go:wasmimport wasi_snapshot_preview1 fd_write
//go:noescape
func fdWrite(fd File, vector *[2]uint32, count uint32, n *uint32) Errno

//go:wasmimport wasi_snapshot_preview1 fd_seek
//go:noescape
func fdSeek(fd File, offset int64, whence uint32, at *int64) Errno

//go:wasmimport wasi_snapshot_preview1 fd_close
func hostClose(fd File) Errno

//go:wasmimport wasi_snapshot_preview1 fd_filestat_set_size
func hostTruncate(fd File, size int64) Errno

//go:wasmimport wasi_snapshot_preview1 fd_readdir
//go:noescape
func fdReaddir(fd File, buf *byte, size uint32, cookie uint64, n *uint32) Errno

//go:wasmimport wasi_snapshot_preview1 path_remove_directory
//go:noescape
func pathRemoveDirectory(dir File, name string) Errno

//go:wasmimport wasi_snapshot_preview1 path_unlink_file
//go:noescape
func pathUnlinkFile(dir File, name string) Errno

//go:wasmimport wasi_snapshot_preview1 path_rename
//go:noescape
func pathRename(fromDir File, from string, toDir File, to string) Errno

//go:wasmimport wasi_snapshot_preview1 path_link
//go:noescape
func pathLink(fromDir File, follow bool, from string, toDir File, to string) Errno

//go:wasmimport wasi_snapshot_preview1 path_symlink
//go:noescape
func pathSymlink(target string, dir File, name string) Errno

//go:wasmimport wasi_snapshot_preview1 path_readlink
//go:noescape
func pathReadlink(dir File, name string, buf *byte, size uint32, n *uint32) Errno

//go:wasmimport wasi_snapshot_preview1 path_filestat_set_times
//go:noescape
func pathSetTimes(dir File, follow bool, name string, atime, mtime int64, which uint32) Errno

//go:wasmimport wasi_snapshot_preview1 random_get
//go:noescape
func randomGet(buf *byte, size uint32) Errno

//go:wasmimport leash open
//go:noescape
func leashOpen(name string, flag uint32, perm Mode, fd *File) Errno

//go:wasmimport leash mkfifo
//go:noescape
func hostMkfifo(name string, perm Mode) Errno

//go:wasmimport leash mkdir
//go:noescape
func hostMkdir(name string, perm Mode) Errno

//go:wasmimport leash chmod
//go:noescape
func hostChmod(name string, perm Mode) Errno

//go:wasmimport leash stat
//go:noescape
func leashStat(name string, follow bool, info unsafe.Pointer) Errno

//go:wasmimport leash fstat
//go:noescape
func leashFstat(fd File, info unsafe.Pointer) Errno

//go:wasmimport leash processes
//go:noescape
func leashProcesses(buf *byte, size uint32, n *uint32) Errno

//go:wasmimport leash getcwd
//go:noescape
func leashGetcwd(buf *byte, size uint32, n *uint32) Errno

//go:wasmimport leash limits
//go:noescape
func leashLimits(limits *[4]int64) Errno

//go:wasmimport leash sleep
func leashSleep(nanoseconds int64) Errno

//go:wasmimport leash pipe
//go:noescape
func leashPipe(ends *[2]File) Errno

//go:wasmimport leash spawn
//go:noescape
func leashSpawn(args, env, dir string, files *[3]File, process *Process) Errno

//go:wasmimport leash wait
//go:noescape
func leashWait(process Process, limit int64, exit *[4]int32) Errno

//go:wasmimport leash ignore_signal
func leashIgnoreSignal(signal uint32) Errno

//go:wasmimport leash kill
func leashKill(process Process, signal uint32) Errno

//go:wasmimport leash exec
//go:noescape
func leashExec(args, env, dir string, status *int32) Errno

//go:wasmimport leash delegate
//go:noescape
func leashDelegate(module string, status *int32) Errno
