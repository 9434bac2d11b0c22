package vfs

import "os"

// hasSeparateACL is false, since Linux keeps an ACL among the extended attributes.
func hasSeparateACL(*os.File) bool { return false }
