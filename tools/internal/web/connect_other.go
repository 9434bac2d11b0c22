//go:build !wasip1

package web

import "github.com/leash/leash/tools/internal/sys"

// Outside the sandbox there is no host to make a request.
func hostConnect(*sys.File) sys.Errno { return sys.ENOSYS }
