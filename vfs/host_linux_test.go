package vfs

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// aclForOneMoreUser is user::rw-, user:1234:rw-, group::---, mask::rw-, other::--- as Linux stores it.
func aclForOneMoreUser() []byte {
	const version, noID, readWrite = 2, 1<<32 - 1, 6
	const owner, user, group, mask, other = 1, 2, 4, 0x10, 0x20
	type entry struct {
		Tag, Permissions uint16
		ID               uint32
	}
	acl, _ := binary.Append(binary.LittleEndian.AppendUint32(nil, version), binary.LittleEndian,
		[]entry{{owner, readWrite, noID}, {user, readWrite, 1234}, {group, 0, noID}, {mask, readWrite, noID}, {other, 0, noID}})
	return acl
}

func TestApplyKeepsACLsAndExtendedAttributes(t *testing.T) {
	dir := hostTree(t, map[string]string{"edited": "old", "moved": "old"})
	attributes := map[string][]byte{"system.posix_acl_access": aclForOneMoreUser(), "user.note": []byte("kept")}
	for attribute, value := range attributes {
		err := errors.Join(unix.Setxattr(dir+"/edited", attribute, value, 0), unix.Setxattr(dir+"/moved", attribute, value, 0))
		if errors.Is(err, errors.ErrUnsupported) {
			t.Skip("this filesystem has no ", attribute)
		}
		must(t, err)
	}
	f := overlayOf(t, dir)
	write(t, f, "/work/edited", "new")
	must(t, f.Rename("/work/moved", "/work/arrived"))
	_, err := apply(f, PlanOptions{})
	must(t, err)
	for _, name := range []string{"edited", "arrived"} {
		for attribute, want := range attributes {
			got := make([]byte, os.Getpagesize())
			size, err := unix.Getxattr(dir+"/"+name, attribute, got)
			if err != nil || !bytes.Equal(got[:size], want) {
				t.Errorf("%s has lost %s: %v", name, attribute, err)
			}
		}
	}
}
