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

// Unnamed is leash's own flag, for a file that a command has come upon and was
// not given by name. Such a read does not show that the agent knows the file's present content.
const Unnamed = 1 << 30
