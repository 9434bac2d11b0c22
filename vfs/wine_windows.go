//go:build wine

package vfs

import _ "unsafe" // for go:linkname

// Wine 8 lacks the call that Go deletes files with, and answers in a way that
// does not make Go fall back. Only `make test-windows` builds this file.
//
//go:linkname deleteatFallback internal/syscall/windows.TestDeleteatFallback
var deleteatFallback bool

func init() { deleteatFallback = true }
