//go:build !unix

package bridge

import "os/exec"

// killWithItsChildren does nothing here: a launcher's child only sees its input end.
func killWithItsChildren(*exec.Cmd) {}
