//go:build !wasip1 && !(native && linux)

package sys

import "time"

// Without the tag native, commands are compiled natively only to be vetted, unit-tested and fuzzed.
// There they have no system at all, so that none can touch the machine.

func hostOpen(string, int, Mode) (File, Errno)      { return -1, ENOSYS }
func hostRead(File, []byte) (int, Errno)            { return 0, ENOSYS }
func hostReadAt(File, []byte, int64) (int, Errno)   { return 0, ENOSYS }
func hostWrite(File, []byte) (int, Errno)           { return 0, ENOSYS }
func hostSeek(File, int64, int) (int64, Errno)      { return 0, ENOSYS }
func hostTruncate(File, int64) Errno                { return ENOSYS }
func hostClose(File) Errno                          { return ENOSYS }
func hostStat(string, bool, *Info) Errno            { return ENOSYS }
func hostFstat(File, *Info) Errno                   { return ENOSYS }
func hostReadDir(File) ([]Entry, Errno)             { return nil, ENOSYS }
func hostMkfifo(string, Mode) Errno                 { return ENOSYS }
func hostMkdir(string, Mode) Errno                  { return ENOSYS }
func hostRmdir(string) Errno                        { return ENOSYS }
func hostUnlink(string) Errno                       { return ENOSYS }
func hostRename(string, string) Errno               { return ENOSYS }
func hostLink(string, string) Errno                 { return ENOSYS }
func hostSymlink(string, string) Errno              { return ENOSYS }
func hostReadlink(string) (string, Errno)           { return "", ENOSYS }
func hostChmod(string, Mode) Errno                  { return ENOSYS }
func hostSetTimes(string, int64, int64, bool) Errno { return ENOSYS }
func hostPipe() (File, File, Errno)                 { return -1, -1, ENOSYS }
func hostSpawn(Command) (Process, Errno)            { return 0, ENOSYS }
func hostWait(Process, time.Duration) (Exit, Errno) { return Exit{}, ENOSYS }
func hostKill(Process, int) Errno                   { return ENOSYS }
func hostIgnore(int)                                {}
func hostExec(Command) (int, Errno)                 { return 0, ENOSYS }
func hostDelegate(string) (int, Errno)              { return 0, ENOSYS }
func hostProcesses() (string, Errno)                { return "", ENOSYS }
func hostGetwd() string                             { return "/" }
func hostUmask() Mode                               { return 0o022 }
func hostDisk() (total, used int64)                 { return 0, 0 }
func hostMemoryLimit() int64                        { return 512 << 20 }
func hostArgs() []string                            { return nil }
func hostEnviron() []string                         { return nil }
func hostSleep(time.Duration)                       {}
func hostRandom([]byte)                             {}
