package web

import "github.com/leash/leash/tools/internal/sys"

// hostConnect is here rather than in sys, since only a module with the network capability may import it.
//
//go:wasmimport leash http
//go:noescape
func hostConnect(fd *sys.File) sys.Errno
