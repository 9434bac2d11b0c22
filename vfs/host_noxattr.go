//go:build unix && !linux && !darwin

package vfs

import "os"

func copyAttributes(from, to *os.File) error {
	keepOwner(from, to)
	return nil
}
