//go:build linux || darwin

package vfs

import (
	"bytes"
	"errors"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// notCarried are the attributes that describe the old content, or that the system would drop at a write too.
var notCarried = map[string]bool{
	"security.capability": true, "security.ima": true, "security.evm": true,
	"com.apple.decmpfs": true, "com.apple.provenance": true, "com.apple.macl": true,
}

// linuxACL is the attribute in which Linux keeps a file's ACL.
const linuxACL = "system.posix_acl_access"

func copyAttributes(from, to *os.File) error {
	keepOwner(from, to)
	if hasSeparateACL(from) {
		return unix.ENOTSUP
	}
	wanted, err := attributesOf(from)
	if err != nil {
		return err
	}
	present, err := attributesOf(to)
	if err != nil {
		return err
	}
	for name, value := range wanted {
		own, has := present[name]
		if notCarried[name] || (has && bytes.Equal(own, value)) {
			continue
		}
		if err := unix.Fsetxattr(int(to.Fd()), name, value, 0); err != nil {
			return err
		}
	}
	// A new file inherits its folder's ACL, which would let in more users than the original did.
	if present[linuxACL] != nil && wanted[linuxACL] == nil {
		return unix.Fremovexattr(int(to.Fd()), linuxACL)
	}
	return nil
}

func attributesOf(file *os.File) (map[string][]byte, error) {
	fd := int(file.Fd())
	names, err := sized(func(buf []byte) (int, error) { return unix.Flistxattr(fd, buf) })
	if errors.Is(err, unix.ENOTSUP) || errors.Is(err, unix.ENOSYS) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	attributes := map[string][]byte{}
	for name := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == 0 }) {
		attributes[name], err = sized(func(buf []byte) (int, error) { return unix.Fgetxattr(fd, name, buf) })
		if err != nil {
			return nil, err
		}
	}
	return attributes, nil
}

// sized makes a call that tells the size of its answer when it is given no buffer.
func sized(call func(buf []byte) (int, error)) ([]byte, error) {
	size, err := call(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buf := make([]byte, size)
	size, err = call(buf)
	return buf[:max(size, 0)], err
}
