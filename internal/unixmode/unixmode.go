// Package unixmode converts between fs.FileMode and the mode bits of Unix.
package unixmode

import "io/fs"

var specialBits = [...]struct {
	unix uint32
	mode fs.FileMode
}{{0o4000, fs.ModeSetuid}, {0o2000, fs.ModeSetgid}, {0o1000, fs.ModeSticky}}

// Perm returns the permissions in bits, with setuid, setgid and sticky.
func Perm(bits uint32) fs.FileMode {
	mode := fs.FileMode(bits) & fs.ModePerm
	for _, special := range specialBits {
		if bits&special.unix != 0 {
			mode |= special.mode
		}
	}
	return mode
}

// Type returns the file type in bits.
func Type(bits uint32) fs.FileMode {
	for _, kind := range [...]fs.FileMode{0, fs.ModeDir, fs.ModeSymlink, fs.ModeDevice} {
		if Of(kind) == bits&0o170000 {
			return kind
		}
	}
	return fs.ModeNamedPipe
}

// Of returns a mode's permission and type bits.
func Of(mode fs.FileMode) uint32 {
	bits := uint32(mode.Perm())
	for _, special := range specialBits {
		if mode&special.mode != 0 {
			bits |= special.unix
		}
	}
	switch {
	case mode.IsDir():
		return bits | 0o040000
	case mode.IsRegular():
		return bits | 0o100000
	case mode&fs.ModeSymlink != 0:
		return bits | 0o120000
	case mode&fs.ModeDevice != 0:
		return bits | 0o020000
	case mode&fs.ModeSocket != 0:
		return bits | 0o140000
	}
	return bits | 0o010000
}
