package main

import "runtime/debug"

// What a server's heap may take besides its scripts, before Go collects garbage sooner than usual.
const (
	stdioServerMemory = 192 << 20
	httpServerMemory  = 256 << 20
)

// limitGarbage keeps garbage from doubling what scripts may take. The library cannot, since its process is
// someone else's. The limit is a soft one, and a lower GOMEMLIMIT stays.
func limitGarbage(heapBytes int64) {
	const onlyAsk = -1
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(onlyAsk), heapBytes))
}
