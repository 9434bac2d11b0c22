// Package openflag repeats the flags of os.OpenFile, for packages that may not import os.
package openflag

import "os"

// The flags.
const (
	ReadOnly  = os.O_RDONLY
	WriteOnly = os.O_WRONLY
	ReadWrite = os.O_RDWR
	Create    = os.O_CREATE
	Exclusive = os.O_EXCL
	Truncate  = os.O_TRUNC
	Append    = os.O_APPEND
)
