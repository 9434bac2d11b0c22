package sys

//go:wasmimport leash hidden
//go:noescape
func leashHidden(name string, hidden *uint32) Errno

//go:wasmimport leash git_config
//go:noescape
func leashGitConfig(dir string, buf *byte, size uint32, needed *uint32) Errno

func hostHidden(name string) bool {
	var hidden uint32
	return leashHidden(name, &hidden) != 0 || hidden != 0
}

func hostGitConfig(dir string) (string, Errno) {
	for size := uint32(pathMax); ; {
		buf := make([]byte, size)
		e := leashGitConfig(dir, &buf[0], size, &size)
		if e != 0 || int(size) <= len(buf) {
			return string(buf[:size]), e
		}
	}
}
