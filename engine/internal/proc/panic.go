package proc

import (
	"log"
	"runtime/debug"
)

// LogPanic writes a panic and its stack to the host's log, where no script can
// read them. Call it from the deferred function that recovered.
func LogPanic(value any) { log.Printf("leash: panic: %v\n%s", value, debug.Stack()) }
