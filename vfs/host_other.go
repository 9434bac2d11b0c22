//go:build !darwin

package vfs

import "github.com/spf13/afero"

func flushToDrive(file afero.File) error { return file.Sync() }

// flushDrive has nothing left to do after flushToDrive, except on macOS.
func (h *HostDir) flushDrive(string) {}
